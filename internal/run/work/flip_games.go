package work

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/flipstack/flipstack/agent/flipbot"
	"github.com/flipstack/flipstack/env"
	"github.com/flipstack/flipstack/flipbfs"
)

// FlipGames has a flip bot play each of some boards to the end of its episode.
type FlipGames struct {
	Bot flipbot.Bot `json:"bot"`
	// Weights each play all the boards in place of the bot's own.
	Weights [][]float64 `json:"weights"`
	Boards  []uint64    `json:"boards"` // packed by [flipbfs.Board.Bits]
	// Judge compares each solved game with the solver's answer.
	Judge bool `json:"judge,omitempty"`
}

// FlipTotals is what one weight vector did in [FlipGames], summed over the boards.
type FlipTotals struct {
	Boards  int64 `json:"boards"`
	Presses int64 `json:"presses"`
	Solved  int64 `json:"solved"`
	// Missed sums, over the unsolved games, the fewest cells by which each missed
	// the goal on its way. It tells apart bots that solve nothing.
	Missed int64 `json:"missed"`
	// Optimal counts the games solved in the fewest presses, and Wasted the
	// presses past the fewest in the other solved games. Both need Judge.
	Optimal int64 `json:"optimal"`
	Wasted  int64 `json:"wasted"`
}

func (t FlipTotals) plus(more FlipTotals) FlipTotals {
	t.Boards += more.Boards
	t.Presses += more.Presses
	t.Solved += more.Solved
	t.Missed += more.Missed
	t.Optimal += more.Optimal
	t.Wasted += more.Wasted
	return t
}

// Play plays any number of games, and returns the totals of each weight vector.
// It passes each task's result to arrived, if set.
func (g FlipGames) Play(ctx context.Context, runner Runner, arrived func(Result)) ([]FlipTotals, error) {
	return sums(cut[FlipTotals]{
		gameWork:  FlipCost(g.Bot),
		lanes:     1,
		mostGames: maxTaskVectors * maxTaskSeeds,
		job:       func(part grid) Job { return &FlipGames{g.Bot, part.weights, part.starts, g.Judge} },
		totals:    func(result Result) []FlipTotals { return result.Flip },
	}.play(ctx, runner, g.grid(), arrived))
}

func (g *FlipGames) grid() grid { return grid{g.Weights, g.Boards} }

func (g *FlipGames) botWith(weights []float64) flipbot.Bot {
	bot := g.Bot
	bot.Weights = weights
	return bot
}

func (g *FlipGames) validate() error {
	if err := g.grid().validate(func(weights []float64) error { return g.botWith(weights).Validate() }); err != nil {
		return err
	}
	if size := g.Bot.Rules.Size; slices.Max(g.Boards)>>size.Cells() != 0 {
		return fmt.Errorf("a board of the task has cells outside %v", size)
	}
	return nil
}

// FlipCost is about what a game costs, in the units of [Cost].
func FlipCost(bot flipbot.Bot) float64 {
	const boardsPerUnit, stepWork = 12, 2
	cells := float64(bot.Rules.Size.Cells())
	scored := 1.0 // boards, for one press
	for n := range min(bot.Depth, flipbot.MaxDepth) {
		scored *= cells / float64(n+1)
	}
	return cells / 2 * (stepWork + scored/boardsPerUnit)
}

func (g *FlipGames) size() jobSize {
	cells := float64(g.Bot.Rules.Size.Cells())
	return jobSize{g.grid().games() * cells, FlipCost(g.Bot) / max(cells, 1), totalsBytes * len(g.Weights)}
}

func (g *FlipGames) answeredBy(result Result) bool { return len(result.Flip) == len(g.Weights) }

func (g *FlipGames) perform(ctx context.Context) (result Result, err error) {
	result.Flip = make([]FlipTotals, len(g.Weights))
	for v := 0; v < len(result.Flip) && err == nil; v++ {
		policy, _ := g.botWith(g.Weights[v]).Policy() // The bot is valid.
		result.Flip[v], err = g.playBoards(ctx, FlipPolicyOf(policy))
	}
	return result, err
}

func (g *FlipGames) playBy(ctx context.Context, policy FlipPolicy) (Result, error) {
	totals, err := g.playBoards(ctx, policy)
	return Result{Flip: []FlipTotals{totals}}, err
}

func (g *FlipGames) playBoards(ctx context.Context, policy FlipPolicy) (totals FlipTotals, err error) {
	rules := g.Bot.Rules
	game, err := env.NewFlip(rules, env.FlipOptions{})
	if err != nil {
		return totals, err
	}
	var solver *flipbfs.Solver
	if g.Judge {
		solver, _ = flipbfs.NewSolver(rules, flipbfs.Algebra) // The rules are valid.
	}
	for _, packed := range g.Boards {
		board := flipbfs.FromBits(rules.Size, packed)
		one, err := playFlipBoard(game, rules, policy, board)
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return totals, err
		}
		if g.Judge && one.Solved == 1 {
			best, _ := solver.Solve(board) // The board is of the rules' size.
			one.Wasted = one.Presses - int64(best.Presses.Count())
			if one.Wasted == 0 {
				one.Optimal = 1
			}
		}
		totals = totals.plus(one)
	}
	return totals, nil
}

func playFlipBoard(game *env.Flip, rules flipbfs.Rules, policy FlipPolicy, board flipbfs.Board) (FlipTotals, error) {
	_, _ = game.ResetTo(board) // The board is of the rules' size.
	now, missed := game.Observe(), rules.Size.Cells()
	for !now.Terminated {
		seen := now.Observation
		cell, err := policy(seen.Board, seen.Pressed)
		if err != nil {
			return FlipTotals{}, err
		}
		if !rules.Size.Contains(cell) || seen.Pressed.On(cell) {
			return FlipTotals{}, fmt.Errorf("the policy chose an illegal press: "+
				"row %d, column %d is outside the board or was pressed before\nThe board:\n%v\nPressed:\n%v",
				cell.Row, cell.Column, seen.Board, seen.Pressed)
		}
		now = game.Step(rules.Size.Index(cell))
		on := now.Observation.Board.Count()
		if rules.Goal != flipbfs.On {
			missed = min(missed, on)
		}
		if rules.Goal != flipbfs.Off {
			missed = min(missed, rules.Size.Cells()-on)
		}
	}
	if now.Info.Solved {
		return FlipTotals{Boards: 1, Presses: now.Info.Steps, Solved: 1}, nil
	}
	return FlipTotals{Boards: 1, Presses: now.Info.Steps, Missed: int64(missed)}, nil
}
