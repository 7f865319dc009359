package work

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/flipstack/flipstack/agent"
)

// A Contest gives each of many weight vectors, in place of the bot's own, one
// short splitting run. It ranks vectors that a [Relay] would never see lose. Its
// figures are too rough to report: use assess.Evaluate for that.
type Contest struct {
	Weights [][]float64
	Seed    uint64
	Pieces  int64 // the most for each vector
	// Aim comes from an earlier contest between like vectors. Without one the
	// games are not split, so the board must be short enough to lose on.
	Aim Aim
}

// An Aim says where splitting should spend its pieces. It is plain data.
type Aim struct {
	Targets []float64 `json:"targets"`
	Safe    int       `json:"safe"`
	Away    float64   `json:"away"`
}

// A ContestResult has an entry for each weight vector in Lines and Found.
type ContestResult struct {
	Lines  []float64 // per game; always finite
	Found  []int64   // the independent ways to lose that the run found
	Pieces int64     // played in all
	Aim    Aim       // for the next contest, whose board may differ in height
}

// PlayContest plays a contest. The bot gives the rules, search and features.
func PlayContest(ctx context.Context, runner Runner, bot agent.Bot, contest Contest) (ContestResult, error) {
	if len(contest.Weights) == 0 {
		return ContestResult{}, errors.New("a contest needs at least one weight vector")
	}
	guide := contest.Aim.guide(Levels(bot.Rules.Size))
	run := guide.Run(contest.Seed, contest.Pieces)
	if bot.Search.Depth == 1 {
		// Only games in step fill this search's vectors. They leave more unfinished
		// at the end, which costs a ranking little.
		run.Lanes = min(max(run.Lanes, int(float64(contest.Pieces)/(homeward*guide.away))), PoolSize)
	}
	tasks := make([]Task, len(contest.Weights))
	for i, weights := range contest.Weights {
		bot.Weights = weights
		tasks[i] = Task{Bot: bot, Split: run}
	}
	results, err := RunAll(ctx, runner, tasks, nil)
	if err != nil {
		return ContestResult{}, err
	}
	lines := rankedLines(run, results)
	guide.Learn(withoutOutliers(results, lines))
	outcome := ContestResult{Lines: lines, Aim: Aim{guide.targets, guide.safe, guide.away}}
	for _, result := range results {
		outcome.Found = append(outcome.Found, int64(result.Split.Lines.WithLoss))
		outcome.Pieces += result.Split.Pieces
	}
	return outcome, nil
}

// guide fits the aim to a board. Danger falls off steadily, so a taller board
// repeats the step of a level in the middle, and a shorter one leaves such steps out.
func (a Aim) guide(levels int) *Guide {
	g := NewGuide(levels)
	if len(a.Targets) < 10 {
		return g
	}
	middle, added := min(len(a.Targets), levels)*2/5, levels-len(a.Targets)
	step := math.Pow(a.Targets[middle+2]/a.Targets[middle-2], 0.25)
	for level := range g.targets {
		if level <= middle+max(added, 0) {
			g.targets[level] = a.Targets[min(level, middle)] * math.Pow(step, float64(max(level-middle, 0)))
		} else {
			g.targets[level] = a.Targets[level-added] * math.Pow(step, float64(added))
		}
		g.targets[level] = max(LeastTarget, min(g.targets[level], 1))
	}
	g.safe, g.away = min(a.Safe, levels-1), max(a.Away, 1)
	return g
}

// nearMissShare is the part of a run's losses that is guessed from its near misses:
// its moves, of which the highest count most.
const nearMissShare = 0.25

// rankedLines returns each run's lines per loss. A run may find no loss by luck,
// or because its games hover in danger to the end, so its near misses count too,
// at the rate at which a typical run turned them into losses.
func rankedLines(run *Split, results []Result) []float64 {
	nearMisses := make([]float64, len(results))
	var rates []float64
	for i, result := range results {
		for level, visits := range result.Split.Visits {
			nearMisses[i] += visits / run.Targets[level] * math.Pow(float64(level+1), 4)
		}
		if losses := result.Split.Lines.Losses; losses > 0 {
			rates = append(rates, losses/nearMisses[i])
		}
	}
	if rates == nil {
		// One loss of the lightest weight stands in.
		rates = []float64{slices.Min(run.Targets) / slices.Max(nearMisses)}
	}
	rate := median(rates)
	lines := make([]float64, len(results))
	for i, result := range results {
		seen := result.Split.Lines
		// Half a line ranks the runs that cleared none.
		lines[i] = (seen.Gain + 0.5) / ((1-nearMissShare)*seen.Losses + nearMissShare*rate*nearMisses[i])
	}
	return lines
}

// withoutOutliers leaves out the runs that did far worse than most. In a sum
// their losses would drown the rest, and the next contest would be aimed at them.
func withoutOutliers(results []Result, lines []float64) (kept []Result) {
	const farWorse = 10
	least := median(lines) / farWorse
	for i, result := range results {
		if lines[i] >= least {
			kept = append(kept, result)
		}
	}
	return kept
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }
