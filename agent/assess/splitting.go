package assess

import (
	"context"
	"math/rand/v2"

	"github.com/flipstack/flipstack/internal/seed"
)

// SplittingReport is the part of a [Report] that only splitting has.
type SplittingReport struct {
	Runs         int64 `json:"runs"`
	RunsWithLoss int64 `json:"runs_with_loss"`
	// Unsettled says that games often stayed in danger to the end of a run. The
	// low end of the estimate then counts them as lost.
	Unsettled bool `json:"unsettled"`
}

const (
	learningRounds = 6
	mostLearning   = 6_000_000 // pieces
	// Runs grow with the budget, up to a size that takes seconds.
	wantedRuns         = 64
	leastRuns          = 8
	smallRun, largeRun = 10_000, 2_000_000
	// A round is at least this many runs and at most that many.
	smallRound, largeRound = 16, 1024
	// With fewer runs that saw a loss, only a lower bound is given.
	leastRunsWithLoss = 5
	// tight is the ratio of an interval's ends at which the default budget stops.
	tight = 1.1
)

// split estimates lines per game from independent splitting runs.
func (e *evaluation) split(ctx context.Context, report *Report) error {
	levels := newGauge(e.bot.Rules.Size).levels
	s := &splitter{evaluation: e, guide: newGuide(levels), reaching: make([]sample, levels)}
	s.lossStream = seed.Stream(e.seed("loss", 0))
	defer s.fill(report)
	if err := s.learn(ctx); err != nil {
		return err
	}
	return s.measure(ctx)
}

// A splitter runs rounds of splitting and sums them up in constant memory.
type splitter struct {
	*evaluation
	guide   *guide
	started int64

	// Each of these has one pair for each measured run.
	lost       sample   // lines, losses
	unresolved sample   // lines, losses and stranded games
	reaching   []sample // lines, losses and moves at a level or above

	score, moves float64
	stalled      float64 // runs with stranded games
	loss         *Loss
	lossStream   seed.Stream
}

// learn finds good targets. Each round reaches further up than the last. Their
// results are too noisy to count.
func (s *splitter) learn(ctx context.Context) error {
	budget := min((s.Budget-s.played)/6, mostLearning)
	end := s.played + budget
	rounds := min(learningRounds, budget/1000)
	for round := range rounds {
		// The rounds get 1, 2, 3... parts of the budget.
		partsLeft := (rounds*(rounds+1) - round*(round+1)) / 2
		pieces := (end - s.played) * (round + 1) / partsLeft
		runs := min(max(pieces/(5*smallRun), 1), 4)
		if _, err := s.round(ctx, runs, pieces/runs); err != nil {
			return err
		}
	}
	return nil
}

func (s *splitter) measure(ctx context.Context) error {
	budget := s.Budget - s.played
	for {
		// A run must be long enough for games to come back to safety.
		size := max(min(budget/wantedRuns, largeRun), smallRun, int64(min(100*s.guide.away, 10*largeRun)))
		size = max(min(size, budget/leastRuns), 1)
		runs := min(max(int64(s.lost.count)/2, smallRound), largeRound, (s.Budget-s.played)/size)
		if runs == 0 {
			return nil
		}
		results, err := s.round(ctx, runs, size)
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
		run := s.guide.run(s.seed("split", s.started), limit)
		run.FindLoss = s.FindLoss
		tasks[i] = Task{Bot: s.bot, Split: run}
		s.started++
	}
	results, err := s.run(ctx, tasks)
	if err != nil {
		return nil, err
	}
	s.guide.learn(results)
	for _, result := range results {
		if s.loss == nil {
			s.loss = result.Split.Loss
		}
	}
	return results, nil
}

func (s *splitter) add(run *SplitResult) {
	s.lost.add(run.Lines, run.Losses)
	s.unresolved.add(run.Lines, run.Losses+run.Stranded)
	above := 0.0
	for level := len(run.Visits) - 1; level >= 0; level-- {
		above += run.Visits[level]
		s.reaching[level].add(run.Lines, above+run.Losses)
	}
	s.score += run.Score
	s.moves += above
	if run.Stranded > 0 {
		s.stalled++
	}
	// Drawing by weight shows a typical loss.
	if run.Loss != nil && rand.New(&s.lossStream).Float64()*s.lost.losses < run.Losses {
		s.loss = run.Loss
	}
}

// unsettled reports whether stranded games are the rule. A rare one is only slow;
// many suggest a bot that sinks slowly and never recovers.
func (s *splitter) unsettled() bool { return s.stalled > s.lost.count/4 }

func (s *splitter) estimate() Estimate {
	switch {
	case s.lost.count < leastRuns:
		return atLeast(0)
	case s.unsettled():
		low := s.unresolved.ofRuns().Low
		if s.lost.withLoss < leastRunsWithLoss || s.unresolved.losses > 1.5*s.lost.losses {
			return atLeast(low)
		}
		lines := s.lost.ofRuns()
		lines.Low = min(lines.Low, low)
		return lines
	case s.lost.withLoss >= leastRunsWithLoss:
		return s.lost.ofRuns()
	}
	// A game climbs through the levels to be lost, so it is lost no more often than
	// it is at one of them. Take the highest that enough runs saw.
	for level := len(s.reaching) - 1; level >= 0; level-- {
		if seen := &s.reaching[level]; seen.withLoss >= max(leastRunsWithLoss, seen.count/4) {
			return atLeast(seen.ofRuns().Low)
		}
	}
	return atLeast(0)
}

func (s *splitter) fill(report *Report) {
	report.Lines, report.Loss = s.estimate(), s.loss
	report.ScorePerPiece = s.score / max(s.moves, 1)
	report.SplittingReport = &SplittingReport{int64(s.lost.count), int64(s.lost.withLoss), s.unsettled()}
}
