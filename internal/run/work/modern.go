package work

import (
	"context"
	"errors"
	"fmt"
	"math/bits"
	"slices"

	"github.com/flipstack/flipstack/agent"
	"github.com/flipstack/flipstack/agent/modernbot"
	"github.com/flipstack/flipstack/env/modern"
	"github.com/flipstack/flipstack/internal/base/seed"
)

// ModernGames has a bot of modern Tetris play a game from each of some seeds. As
// a [Task]'s work it brings its own bot, and the task's is left out.
type ModernGames struct {
	Bot modernbot.Bot `json:"bot"`
	// Weights, if any, each play all the games in place of the bot's own.
	Weights [][]float64 `json:"weights,omitempty"`
	Seeds   []uint64    `json:"seeds"`
	// Pieces caps a game. With Restart, a game that ends sooner is followed by
	// another, until so many have been played in all.
	Pieces  int64 `json:"pieces"`
	Restart bool  `json:"restart,omitempty"`
	// Blind hides queued garbage from the player, as the Tetris Bot Protocol does.
	// With a Glimpse, it sees it on one move in so many.
	Blind   bool  `json:"blind,omitempty"`
	Glimpse int64 `json:"glimpse,omitempty"`
	// FollowCombos has the bot search as after [modernbot.Lookahead.FollowCombos].
	FollowCombos bool `json:"follow_combos,omitempty"`
}

// ModernTotals is what a player did from one seed.
type ModernTotals struct {
	modern.Tally
	Losses int64
	// Peril sums the peril of the position after each move.
	Peril int64
	// Forfeit is the cause of a loss that a policy gave up. A task's bots never do.
	Forfeit string `json:"-" msgpack:"-"`
}

// FullPeril is the peril of a stack as high as the visible rows.
const FullPeril = modern.VisibleHeight * modern.VisibleHeight * modern.VisibleHeight * modern.VisibleHeight

// peril grows with a position's risk of losing: it is the fourth power of the
// height of the four columns where pieces spawn. Losses are rare, but this
// tells bots apart at every move.
func peril(b *modern.Board) int64 {
	height := int64(min(bits.Len64(b[3]|b[4]|b[5]|b[6]), modern.VisibleHeight))
	return height * height * height * height
}

// Play plays any number of games, and returns the results by weight vector and
// then by seed. It passes each task's result to arrived, if set.
func (g ModernGames) Play(ctx context.Context, runner Runner, arrived func(Result)) ([][]ModernTotals, error) {
	if err := g.validateBots(); err != nil {
		return nil, err
	}
	capacity := runner.Capacity()
	each := min(capacity.Work/g.gameWork(), float64(g.vectors()*len(g.Seeds)/(max(capacity.Workers, 1)*tasksPerWorker)))
	var tasks []Task
	for v := range g.vectors() {
		for seeds := range slices.Chunk(g.Seeds, int(min(max(each, 1), maxTaskGames))) {
			part := g
			part.Bot, part.Weights, part.Seeds = g.bot(v), nil, seeds
			tasks = append(tasks, Task{Modern: &part})
		}
	}
	results, err := RunAll(ctx, runner, tasks, arrived)
	if err != nil {
		return nil, err
	}
	var all []ModernTotals
	for _, result := range results {
		all = append(all, result.Modern...)
	}
	return slices.Collect(slices.Chunk(all, max(len(g.Seeds), 1))), nil
}

func (g *ModernGames) vectors() int { return max(len(g.Weights), 1) }

func (g *ModernGames) bot(vector int) modernbot.Bot {
	bot := g.Bot
	if len(g.Weights) > 0 {
		bot.Weights = g.Weights[vector]
	}
	return bot
}

func (g *ModernGames) validateBots() error {
	for v := range g.vectors() {
		if err := g.bot(v).Validate(); err != nil {
			return err
		}
	}
	return nil
}

func (g *ModernGames) validate(agent.Bot) error {
	return errors.Join(
		within("the number of games in a task", g.vectors()*len(g.Seeds), maxTaskGames),
		within("the pieces of a game", g.Pieces, MaxTaskPieces),
		g.validateBots(),
	)
}

func (g *ModernGames) mostPieces() float64 {
	return float64(g.vectors()*len(g.Seeds)) * float64(g.Pieces)
}

// ModernCost is [Cost] for a bot of modern Tetris.
func ModernCost(bot modernbot.Bot) float64 {
	const nodesPerUnit, unitsPerSecond, moveWork = 4, 8e6, 40
	byNodes, byTime := float64(bot.Search.Nodes)/nodesPerUnit, bot.Search.Time.Seconds()*unitsPerSecond
	if byNodes == 0 || byTime > 0 && byTime < byNodes {
		return moveWork + byTime
	}
	return moveWork + byNodes
}

func (g *ModernGames) gameWork() float64 {
	return float64(g.Pieces) * ModernCost(g.Bot)
}

func (g *ModernGames) work() float64 { return g.mostPieces() * ModernCost(g.Bot) }

func (g *ModernGames) mostResultBytes() int { return totalsBytes * g.vectors() * len(g.Seeds) }

func (g *ModernGames) answeredBy(result Result) bool {
	return len(result.Modern) == g.vectors()*len(g.Seeds)
}

func (g *ModernGames) perform(ctx context.Context, _ agent.Bot) (result Result, _ error) {
	for v := range g.vectors() {
		policy, _ := g.bot(v).Policy() // The bot is valid.
		if g.FollowCombos {
			policy.FollowCombos()
		}
		for _, first := range g.Seeds {
			totals, err := g.PlaySeed(ctx, first, policy)
			if err != nil {
				return Result{}, err
			}
			result.Modern = append(result.Modern, totals)
		}
	}
	return result, nil
}

// PlaySeed has a policy play by the rules of the bot. Its first game is the one
// that [modern.New] deals for the seed.
func (g *ModernGames) PlaySeed(ctx context.Context, first uint64, policy modernbot.Policy) (totals ModernTotals, err error) {
	state, err := modern.New(g.Bot.Rules, first)
	for err == nil && totals.Moves < g.Pieces {
		var played modern.Result
		if played, err = g.playMove(ctx, policy, &state); err != nil {
			return totals, fmt.Errorf("move %d from seed %d: %w", totals.Moves+1, first, err)
		}
		totals.Moves++
		totals.Lines += int64(played.Lines)
		totals.Attack += int64(played.Attack)
		totals.Garbage += int64(len(played.Holes))
		totals.Peril += peril(state.Board())
		if state.Lost() {
			if totals.Losses++; !g.Restart {
				break
			}
			state, err = modern.New(g.Bot.Rules, seed.Derive(first, "modern game", uint64(totals.Losses)))
		}
	}
	return totals, err
}

func (g *ModernGames) playMove(ctx context.Context, policy modernbot.Policy, state *modern.State) (modern.Result, error) {
	if err := ctx.Err(); err != nil {
		return modern.Result{}, err
	}
	// The policy gets a game without generators, so it cannot see what is to come.
	at := state.Position()
	if g.Blind && (g.Glimpse <= 0 || state.Tally().Moves%g.Glimpse != 0) {
		at.Incoming = nil
	}
	seen, _ := modern.Scripted(g.Bot.Rules, at, state.Tally()) // It is a position of a real game.
	move, err := policy.Choose(ctx, &seen)
	if err != nil {
		return modern.Result{}, err
	}
	return state.Play(move)
}
