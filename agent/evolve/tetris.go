package evolve

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/flipstack/flipstack/agent"
	"github.com/flipstack/flipstack/agent/assess"
	"github.com/flipstack/flipstack/agent/feature"
	"github.com/flipstack/flipstack/env/tetris"
	"github.com/flipstack/flipstack/internal/base/seed"
	"github.com/flipstack/flipstack/internal/run/work"
	"github.com/flipstack/flipstack/internal/tetris/hazard"
	"github.com/flipstack/flipstack/internal/tetris/splitting"
)

// An Objective is what a Tetris bot is trained for.
type Objective string

// The objectives.
const (
	// Lines rewards long games. Fitness is lines per loss.
	Lines Objective = "lines"
	// Score rewards clearing several rows at once. Fitness is score per piece,
	// less a share for a bot whose games are short.
	Score Objective = "score"
)

// TetrisGoal describes the bot to train, all but its weights.
type TetrisGoal struct {
	Rules     tetris.Rules `json:"rules"`
	Search    agent.Search `json:"search"`
	Features  feature.Set  `json:"features"`
	Objective Objective    `json:"objective"` // Lines if empty

	// TrainSize fixes the board that the candidates play on. Without it, Score
	// trains on the board of the rules, and Lines on a shorter board that grows
	// as the candidates get more pieces: candidates that never lose can't be told apart.
	TrainSize tetris.Size `json:"train_size,omitzero"`
}

// Bot returns the goal's bot with the given weights.
func (g TetrisGoal) Bot(weights []float64) agent.Bot {
	return agent.Bot{Rules: g.Rules, Search: g.Search, Features: g.Features, Weights: weights}
}

// Validate says what, if anything, keeps the goal from being trained for.
func (g TetrisGoal) Validate() error {
	if g.Objective != "" && g.Objective != Lines && g.Objective != Score {
		return fmt.Errorf("unknown objective %q: use %s or %s", g.Objective, Lines, Score)
	}
	bot := g.Bot(slices.Repeat([]float64{1}, len(g.Features)))
	if err := bot.Validate(); err != nil {
		return err
	}
	bot.Rules.Size = cmp.Or(g.TrainSize, bot.Rules.Size)
	if err := bot.Validate(); err != nil {
		return fmt.Errorf("the training board: %w", err)
	}
	return nil
}

type tetrisProblem struct {
	goal   TetrisGoal
	runner assess.Runner
}

// NewTetris returns the problem of reaching goal, whose work is counted in
// pieces. Its games are played by runner, such as [assess.Local].
func NewTetris(goal TetrisGoal, runner assess.Runner) (Problem, error) {
	if err := goal.Validate(); err != nil {
		return nil, err
	}
	return &tetrisProblem{goal, runner}, nil
}

func (t *tetrisProblem) Features() []Feature {
	features := make([]Feature, len(t.goal.Features))
	for i, f := range t.goal.Features {
		features[i] = Feature{Name: f.Name, Spread: f.Spread}
	}
	return features
}

func (t *tetrisProblem) Cost(round Round) int64 {
	games, pieces := t.goal.stage(round).workload(round)
	return int64(round.Population) * int64(games) * pieces
}

// Evaluate implements [Problem]. A round's level is the height of its board.
func (t *tetrisProblem) Evaluate(ctx context.Context, round Round, candidates [][]float64) (Evaluation, error) {
	stage := &tetrisProblem{t.goal.stage(round), t.runner}
	evaluation, err := stage.evaluate(ctx, round, candidates)
	round.Spent += evaluation.Spent
	if t.goal.stage(round).Search != stage.goal.Search {
		games, pieces := t.goal.workload(round)
		evaluation.NextLevel = t.goal.heightFor(int64(games) * pieces)
	}
	return evaluation, err
}

func (t *tetrisProblem) evaluate(ctx context.Context, round Round, candidates [][]float64) (Evaluation, error) {
	bot := t.goal.Bot(nil)
	bot.Rules.Size = t.goal.board(round)
	games, pieces := t.goal.workload(round)
	if all := int64(games) * pieces; all >= leastSplitPieces {
		return t.rank(ctx, round, bot, candidates, all)
	}
	trial := work.Trial{Bot: bot, Weights: candidates, Seeds: gameSeeds(round.Seed, games), Pieces: pieces}
	trial.Restart = t.goal.Objective != Score
	totals, err := trial.Play(ctx, t.runner)
	if err != nil {
		return Evaluation{}, err
	}
	evaluation := Evaluation{Size: bot.Rules.Size.String()}
	var losses []int64
	for _, total := range totals {
		fitness := linesPerLoss(total, bot.Rules.Size)
		if t.goal.Objective == Score {
			fitness = scorePerPiece(total, int64(games)*pieces)
		}
		evaluation.Fitness = append(evaluation.Fitness, fitness)
		evaluation.Spent += total.Pieces
		losses = append(losses, total.Losses)
	}
	evaluation.NextLevel = t.goal.nextHeight(bot.Rules.Size.Height, int64(games)*pieces, losses, risePlayed)
	return evaluation, nil
}

// rank is Evaluate by splitting. The memo holds the weight windows.
func (t *tetrisProblem) rank(ctx context.Context, round Round, bot agent.Bot,
	candidates [][]float64, pieces int64) (Evaluation, error) {
	var windows splitting.Windows
	if len(round.Memo) > 0 {
		if err := json.Unmarshal(round.Memo, &windows); err != nil {
			return Evaluation{}, fmt.Errorf("the memo of the last generation: %w", err)
		}
	}
	if len(candidates) == 0 {
		return Evaluation{}, errors.New("there are no candidates to rank")
	}
	size := bot.Rules.Size
	ranking := splitting.NewRanking(windows, hazard.DangerLevels(size), round.Seed, pieces, bot.Search.Depth == 1)
	tasks := make([]work.Task, len(candidates))
	for i, weights := range candidates {
		bot.Weights = weights
		tasks[i] = work.Task{Job: &work.Rank{Bot: bot, Run: *ranking.Run}}
	}
	results, err := work.Splits(work.RunAll(ctx, t.runner, tasks, nil))
	if err != nil {
		return Evaluation{}, err
	}
	evaluation := Evaluation{Size: size.String()}
	var losses []int64
	for _, result := range results {
		evaluation.Spent += result.Pieces
		losses = append(losses, int64(result.Lines.WithLoss))
	}
	evaluation.NextLevel = t.goal.nextHeight(size.Height, pieces, losses, riseSplit)
	evaluation.Fitness, windows = ranking.Finish(results)
	if t.goal.Objective == Score {
		for i, result := range results {
			evaluation.Fitness[i] = lastingScore(result.ScorePerPiece(), evaluation.Fitness[i])
		}
	}
	evaluation.Memo, err = json.Marshal(windows)
	return evaluation, err
}

func gameSeeds(from uint64, count int) []uint64 {
	seeds := make([]uint64, count)
	for i := range seeds {
		seeds[i] = seed.Derive(from, "game", uint64(i))
	}
	return seeds
}

// linesPerLoss counts the mean share of the board that the stack took as a part
// of one more loss. So it is finite without a loss, and of candidates that lost
// equally often, the candidate that kept lower wins. The half line does the same for
// candidates that cleared nothing.
func linesPerLoss(total work.Totals, size tetris.Size) float64 {
	stack := float64(total.Height+1) / float64(total.Pieces*int64(size.Width*size.Height)+1)
	return (float64(total.Lines) + 0.5) / (float64(total.Losses) + stack)
}

// lastingScore discounts a score a piece by about a tenth for each factor of ten by
// which games fall short of lasting. Short runs overstate lines, so bots end somewhat under the mark.
func lastingScore(score, lines float64) float64 {
	const lasting, exponent = 1e7, 0.04
	// The added point ranks by their lines the bots that scored nothing.
	return (score + 1) * math.Pow(min(lines/lasting, 1), exponent)
}

// scorePerPiece adds less than a point for lasting, which ranks the candidates
// that scored nothing.
func scorePerPiece(total work.Totals, allowed int64) float64 {
	return (float64(total.Score) + float64(total.Pieces)/float64(allowed)) / float64(allowed)
}
