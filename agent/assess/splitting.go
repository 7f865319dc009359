package assess

import (
	"cmp"
	"context"
	"math/rand/v2"

	"github.com/flipstack/flipstack/internal/work"
)

// SplittingReport is the part of a [Report] that only splitting has.
type SplittingReport struct {
	// Losses counts the independent ways to lose that were found.
	Losses int64 `json:"losses"`
	// Unsettled says that games often stayed in danger to the end of a run. The
	// low end of the estimate then counts them as lost.
	Unsettled bool `json:"unsettled"`
}

const (
	learningRounds = 6
	mostLearning   = 6_000_000 // pieces
	// A run should outlast its largest excursion, and still take only seconds.
	smallRun, largeRun, hugeRun = 400_000, 2_000_000, 8_000_000
	// A round is at least this many runs, where the budget allows, and at most that many.
	smallRound, largeRound = 8, 1024
	// With fewer excursions that ended in a loss, only a lower bound is given.
	leastLosses = 8
	// tight is the ratio of an interval's ends at which the default budget stops.
	tight = 1.1
)

// split estimates lines per game from independent splitting runs. If the choice
// was Auto's, and games stay in danger for longer than a run lasts, it plays games after all.
func (e *evaluation) split(ctx context.Context, report *Report) error {
	levels := work.Levels(e.bot.Rules.Size)
	s := &splitter{evaluation: e, guide: work.NewGuide(levels), total: work.NewSplitTotal(levels), lossRandom: work.NewRandom(e.seed("loss", 0))}
	err := s.learn(ctx)
	if err == nil && e.automatic && !s.guide.Suits(s.runSize()) {
		report.Method = Games
		return e.playGames(ctx, report)
	}
	if err == nil {
		err = s.measure(ctx)
	}
	s.fill(report)
	return err
}

// A splitter runs rounds of splitting and sums them up in constant memory.
type splitter struct {
	*evaluation
	guide      *work.Guide
	started    int64
	lossRandom *rand.Rand

	total work.SplitResult // of the measured runs
	// runs counts those, and stalled the ones that left games stranded.
	runs, stalled int64
}

// learn finds good targets. Each round reaches further up than the last. Their
// results are too noisy to count.
func (s *splitter) learn(ctx context.Context) error {
	budget := min((s.Budget-s.played)/6, mostLearning)
	end := s.played + budget
	rounds := min(learningRounds, budget/500)
	for round := range rounds {
		// The rounds get 1, 2, 3... parts of the budget.
		partsLeft := (rounds*(rounds+1) - round*(round+1)) / 2
		pieces := (end - s.played) * (round + 1) / partsLeft
		runs := min(1+pieces/(smallRun/4), 2)
		results, err := s.round(ctx, runs, pieces/runs)
		if err != nil {
			return err
		}
		for _, result := range results {
			s.total.Loss = cmp.Or(result.Split.Loss, s.total.Loss)
		}
	}
	return nil
}

func (s *splitter) runSize() int64 {
	left := s.Budget - s.played
	size := min(max(left/32, smallRun), largeRun)
	// A bot that stays away for long needs longer runs, even if they are few.
	for size < hugeRun && !s.guide.Suits(size/work.PoolSize) {
		size *= 2
	}
	return max(min(size, left/2), 1)
}

func (s *splitter) measure(ctx context.Context) error {
	size := s.runSize()
	for {
		// Runs end early, and what they leave is worth a last round of shorter ones.
		left := s.Budget - s.played
		if left < max(size/2, 1) {
			return nil
		}
		runs := min(max(s.runs/2, smallRound), largeRound, max(left/size, 2), left)
		if runs > 1 {
			runs -= runs % 2 // so that two cores end together
		}
		results, err := s.round(ctx, runs, min(size, left/runs))
		if err != nil {
			return err
		}
		for _, result := range results {
			s.add(result.Split)
		}
		if lines := s.estimate(); s.stopEarly && !lines.LowerBound && lines.High <= tight*lines.Low {
			return nil
		}
	}
}

func (s *splitter) round(ctx context.Context, runs, limit int64) ([]Result, error) {
	tasks := make([]Task, runs)
	for i := range tasks {
		run := s.guide.Run(s.seed("split", s.started), limit)
		run.FindLoss = s.FindLoss
		tasks[i] = Task{Bot: s.bot, Split: run}
		s.started++
	}
	results, err := s.run(ctx, tasks)
	if err == nil {
		s.guide.Learn(results)
	}
	return results, err
}

func (s *splitter) add(run *work.SplitResult) {
	s.runs++
	if run.Stranded > 0 {
		s.stalled++
	}
	s.total.Add(run)
	// Drawing by weight shows a typical loss.
	if run.Loss != nil && s.lossRandom.Float64()*s.total.Lines.Losses < run.Lines.Losses {
		s.total.Loss = run.Loss
	}
}

// unsettled reports whether stranded games are the rule. A rare one is only slow;
// many suggest a bot that sinks slowly and never recovers.
func (s *splitter) unsettled() bool { return 3*s.stalled > s.runs }

func (s *splitter) estimate() Estimate {
	seen := s.total.Lines
	worst := seen
	if s.unsettled() {
		worst.Add(0, s.total.Stranded)
	}
	if seen.WithLoss >= leastLosses && worst.Losses < 1.5*seen.Losses {
		lines := ofExcursions(&seen)
		lines.Low *= seen.Losses / worst.Losses
		return lines
	}
	// A game climbs through the levels to be lost, so it is lost no more often than
	// it is at any one of them. Take the highest that enough excursions reached.
	visits, excursions := 0.0, int64(0)
	for level := len(s.total.Visits) - 1; level >= 0 && excursions < leastLosses; level-- {
		visits += s.total.Visits[level]
		excursions += s.total.Peaks[level]
	}
	byLevel := unseenLosses * max(visits+worst.Losses, work.LeastTarget)
	// No weight is over 1, so the evidence is also at least that of plain play.
	byCount := gammaQuantile(worst.Losses+1, 1-tail)
	return atLeast(seen.Gain / min(byLevel, byCount))
}

func (s *splitter) fill(report *Report) {
	moves := 0.0
	for _, visits := range s.total.Visits {
		moves += visits
	}
	report.Lines = s.estimate()
	if loss := s.total.Loss; loss != nil {
		report.Loss = &Loss{Start: loss.Start, Moves: loss.Moves, forks: loss.Forks}
	}
	report.ScorePerPiece = s.total.Score / max(moves, 1)
	report.SplittingReport = &SplittingReport{int64(s.total.Lines.WithLoss), s.unsettled()}
}
