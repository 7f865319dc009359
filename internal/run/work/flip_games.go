package work

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/flipstack/flipstack/agent"
	"github.com/flipstack/flipstack/agent/flipbot"
	"github.com/flipstack/flipstack/env"
	"github.com/flipstack/flipstack/flipbfs"
)

// FlipGames has a flip bot play each of some boards to the end of its episode.
// As a [Task]'s work it brings its own bot, and the task's is left out.
type FlipGames struct {
	Bot flipbot.Bot `json:"bot"`
	// Weights, if any, each play all the boards in place of the bot's own.
	Weights [][]float64 `json:"weights,omitempty"`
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

func (t *FlipTotals) add(more FlipTotals) {
	t.Boards += more.Boards
	t.Presses += more.Presses
	t.Solved += more.Solved
	t.Missed += more.Missed
	t.Optimal += more.Optimal
	t.Wasted += more.Wasted
}

// Play plays any number of games, and returns the totals of each weight vector, or
// of the bot's own if there are none. It passes each task's result to arrived, if set.
func (g FlipGames) Play(ctx context.Context, runner Runner, arrived func(Result)) ([]FlipTotals, error) {
	if err := g.validateBots(); err != nil {
		return nil, err
	}
	capacity, vectors := runner.Capacity(), g.vectors()
	games := min(int(capacity.Work/FlipCost(g.Bot)), ceilDiv(vectors*len(g.Boards), max(capacity.Workers, 1)*tasksPerWorker))
	// Many boards need many tasks, but not so many that the list of them fills the memory.
	boardsEach := min(max(games, 1+len(g.Boards)/10_000), len(g.Boards), maxTaskSeeds)
	vectorsEach := min(max(games/max(boardsEach, 1), 1), maxTaskVectors)
	var tasks []Task
	var firstVector []int
	for v := 0; v < vectors; v += vectorsEach {
		for boards := range slices.Chunk(g.Boards, max(boardsEach, 1)) {
			part := g
			part.Boards, part.Weights = boards, g.Weights[v:min(v+vectorsEach, len(g.Weights))]
			tasks, firstVector = append(tasks, Task{Flip: &part}), append(firstVector, v)
		}
	}
	results, err := RunAll(ctx, runner, tasks, arrived)
	if err != nil {
		return nil, err
	}
	totals := make([]FlipTotals, vectors)
	for i, result := range results {
		for v, part := range result.Flip {
			totals[firstVector[i]+v].add(part)
		}
	}
	return totals, nil
}

func (g *FlipGames) vectors() int { return max(len(g.Weights), 1) }

func (g *FlipGames) bot(vector int) flipbot.Bot {
	bot := g.Bot
	if len(g.Weights) > 0 {
		bot.Weights = g.Weights[vector]
	}
	return bot
}

func (g *FlipGames) validateBots() error {
	for v := range g.vectors() {
		if err := g.bot(v).Validate(); err != nil {
			return err
		}
	}
	return nil
}

func (g *FlipGames) validate(agent.Bot) error {
	if err := errors.Join(
		within("the number of weight vectors in a task", g.vectors(), maxTaskVectors),
		within("the number of boards in a task", len(g.Boards), maxTaskSeeds),
	); err != nil {
		return err
	}
	if err := g.validateBots(); err != nil {
		return err
	}
	if size := g.Bot.Rules.Size; slices.Max(g.Boards)>>size.Cells() != 0 {
		return fmt.Errorf("a board of the task has cells outside %v", size)
	}
	return nil
}

func (g *FlipGames) mostPieces() float64 {
	return float64(g.vectors()) * float64(len(g.Boards)) * float64(g.Bot.Rules.Size.Cells())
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

func (g *FlipGames) work() float64 { return float64(g.vectors()*len(g.Boards)) * FlipCost(g.Bot) }

func (g *FlipGames) mostResultBytes() int { return totalsBytes * g.vectors() }

func (g *FlipGames) answeredBy(result Result) bool { return len(result.Flip) == g.vectors() }

func (g *FlipGames) perform(ctx context.Context, _ agent.Bot) (result Result, err error) {
	result.Flip = make([]FlipTotals, g.vectors())
	for v := 0; v < len(result.Flip) && err == nil; v++ {
		policy, _ := g.bot(v).Policy() // The bot is valid.
		result.Flip[v], err = g.play(ctx, FlipPolicyOf(policy))
	}
	return result, err
}

func (g *FlipGames) play(ctx context.Context, policy FlipPolicy) (totals FlipTotals, err error) {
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
			best, _ := solver.Solve(board) // It is of the rules' size.
			if one.Wasted = one.Presses - int64(best.Presses.Count()); one.Wasted == 0 {
				one.Optimal = 1
			}
		}
		totals.add(one)
	}
	return totals, nil
}

func playFlipBoard(game *env.Flip, rules flipbfs.Rules, policy FlipPolicy, board flipbfs.Board) (FlipTotals, error) {
	_, _ = game.ResetTo(board) // It is of the rules' size.
	now, missed := game.Observe(), rules.Size.Cells()
	for !now.Terminated {
		seen := now.Observation
		cell, err := policy(seen.Board, seen.Pressed)
		if err != nil {
			return FlipTotals{}, err
		}
		if !rules.Size.Contains(cell) || seen.Pressed.On(cell) {
			return FlipTotals{}, fmt.Errorf("the policy chose an illegal press: row %d, column %d is outside the board or was pressed before\n"+
				"The board:\n%v\nPressed:\n%v", cell.Row, cell.Column, seen.Board, seen.Pressed)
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
