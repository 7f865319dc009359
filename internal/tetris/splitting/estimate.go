package splitting

import (
	"cmp"

	"github.com/flipstack/flipstack/env/tetris"
	"github.com/flipstack/flipstack/internal/tetris/hazard"
	"github.com/flipstack/flipstack/internal/tetris/lockstep"
)

const (
	// leastLearnedBudget is the smallest budget at which networks repay their lessons.
	leastLearnedBudget = 250_000
	// Two networks seldom share a blind spot, and their lessons keep two cores busy.
	networks = 2
	// A lesson takes a sixth of the budget. A longer lesson than this teaches little more.
	lessonShare, longestLesson = 6, 1_500_000
	// Most bots have no trap, so the lookouts get few pieces. After a short lesson they get
	// their full share, since its networks have seen too few gaps to help.
	lookoutThrift, shortLesson = 4, 120_000

	mostTuningRounds = 6
	// A run should outlast its largest excursion, and still take only seconds.
	smallRun, largeRun, hugeRun = 400_000, 2_000_000, 8_000_000
	// A round is at least this many runs, where the budget allows, and at most that many.
	smallRound, largeRound = 2, 1024
	// A lane starts on an empty board and ends on one that is only safe, so a shorter lane would flatter a bot.
	leastLane = 1000
	// The largest excursions are the ones that end in a loss, and cutting them short would flatter the bot.
	closingShare = 4
)

// An Estimator plays rounds of independent runs, and sums them up in constant memory.
// Set the fields before Total, then call Prepare and Measure.
type Estimator struct {
	Size     tetris.Size
	Play     func([]*Measurement) ([]*Result, error)
	Teach    func([]*hazard.Lesson) ([]*hazard.Network, error)
	Seed     func(purpose string, index int64) uint64
	Budget   int64 // the pieces that are left
	Rough    bool  // keeps to the levels of danger
	FindLoss bool
	// Tight, if set, is the ratio of the interval's ends at which to stop early.
	Tight float64

	Total   Result   // of the measured runs
	Learned *Learned // nil if the levels are those of danger

	windows        *Windows
	lookoutWindows []*Windows // used with learned levels
	thrift         float64    // the factor on the lookouts' targets
	// safe is the highest safe level of danger, once the windows are for learned levels.
	safe int
	// started counts all runs, measured the runs in Total, and stalled those of them that left games stranded.
	started, measured, stalled int64
}

// Prepare finds the levels and their windows. Its results are too noisy to count.
func (e *Estimator) Prepare() error {
	levels := hazard.DangerLevels(e.Size)
	e.windows, e.Total = newWindows(levels), newResult(levels)
	budget := e.Budget
	if e.Rough || budget < leastLearnedBudget {
		return e.tune(budget/6, mostTuningRounds)
	}
	// A little ordinary play shows which boards are safe.
	if err := e.tune(min(budget/50, 100_000), 2); err != nil || !e.Recovers() {
		return err
	}
	e.safe = e.windows.Safe
	pieces := min(budget/lessonShare, longestLesson)
	lessons := make([]*hazard.Lesson, networks)
	for i := range lessons {
		lessons[i] = &hazard.Lesson{Seed: e.Seed("lesson", int64(i)), Pieces: pieces, Safe: e.safe}
		e.Budget -= pieces
	}
	taught, err := e.Teach(lessons)
	if err != nil {
		return err
	}
	e.Learned, e.thrift = &Learned{taught}, lookoutThrift
	if pieces < shortLesson {
		e.thrift = 1
	}
	e.windows, e.Total = newLearnedWindows(), newResult(LearnedLevels)
	for range LookoutKinds {
		e.lookoutWindows = append(e.lookoutWindows, newWindows(e.Size.Height+1))
	}
	return e.tune(min(budget/16, smallRun), mostTuningRounds)
}

// tune spends some pieces on the windows. Each round reaches higher levels than the last.
func (e *Estimator) tune(pieces, rounds int64) error {
	kept := e.Budget - pieces
	rounds = min(rounds, pieces/500)
	for round := range rounds {
		// The rounds get 1, 2, 3... parts of the pieces.
		partsLeft := (rounds*(rounds+1) - round*(round+1)) / 2
		pieces := (e.Budget - kept) * (round + 1) / partsLeft
		runs := min(1+pieces/(smallRun/10), 2)
		results, err := e.round(runs, pieces/runs)
		if err != nil {
			return err
		}
		for _, result := range results {
			e.Total.Loss = cmp.Or(result.Loss, e.Total.Loss)
		}
	}
	return nil
}

// Recovers reports whether the bot gets back to safety well within a run, as splitting needs.
func (e *Estimator) Recovers() bool { return e.windows.ample(e.runSize()) }

func (e *Estimator) runSize() int64 {
	size := min(max(e.Budget/32, smallRun), largeRun)
	// A bot that stays in danger for long needs longer runs, even if they are few.
	for size < hugeRun && !e.windows.ample(size/lockstep.Lanes) {
		size *= 2
	}
	return max(min(size, e.Budget/2), 1)
}

// Measure spends the rest of the budget on runs that count.
func (e *Estimator) Measure() error {
	lossRandom := newRandom(e.Seed("loss", 0))
	// Runs end early, and what they leave is worth a last round of shorter ones.
	for size := e.runSize(); e.Budget >= max(size/2, 1); {
		runs := min(max(e.measured/2, smallRound), largeRound, max(e.Budget/size, 2), e.Budget)
		if runs > 1 {
			runs -= runs % 2 // so that two cores end together
		}
		results, err := e.round(runs, min(size, e.Budget/runs))
		if err != nil {
			return err
		}
		for _, run := range results {
			e.measured++
			if run.Stranded > 0 {
				e.stalled++
			}
			e.Total.add(run)
			// Drawing by weight shows a typical loss.
			if run.Loss != nil && lossRandom.Float64()*e.Total.Lines.Losses < run.Lines.Losses {
				e.Total.Loss = run.Loss
			}
		}
		if lines := e.Lines(); !lines.LowerBound && lines.High <= e.Tight*lines.Low {
			break
		}
	}
	return nil
}

func (e *Estimator) round(count, limit int64) ([]*Result, error) {
	var lookouts [][]float64
	for _, windows := range e.lookoutWindows {
		targets := make([]float64, len(windows.Targets))
		for value, target := range windows.Targets {
			targets[value] = min(e.thrift*target, 1)
		}
		lookouts = append(lookouts, targets)
	}
	runs := make([]*Measurement, count)
	for i := range runs {
		run := e.windows.run(e.Seed("split", e.started), limit, closingShare)
		run.Lanes = min(run.Lanes, int(max(limit/leastLane, 1)))
		if e.Learned != nil {
			run.Safe = e.safe
		}
		runs[i] = &Measurement{Run: *run, Learned: e.Learned, Lookouts: lookouts, FindLoss: e.FindLoss}
		e.started++
	}
	results, err := e.Play(runs)
	if err != nil {
		return nil, err
	}
	for _, result := range results {
		e.Budget -= result.Pieces
	}
	e.windows.learn(results)
	for i, windows := range e.lookoutWindows {
		seen, losses := newCounts(len(windows.Targets)), 0.0
		for _, result := range results {
			seen.add(result.Lookouts[i])
			losses += result.Lines.Losses
		}
		windows.renew(seen, losses*lossVisits)
	}
	return results, nil
}
