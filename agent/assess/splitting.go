package assess

import (
	"context"

	"github.com/flipstack/flipstack/internal/run/work"
	"github.com/flipstack/flipstack/internal/tetris/hazard"
	"github.com/flipstack/flipstack/internal/tetris/splitting"
)

// SplittingReport is the part of a [Report] that only splitting has.
type SplittingReport struct {
	// Losses counts the independent ways to lose that were found.
	Losses int64 `json:"losses"`
	// Unsettled says that games often stayed in danger to the end of a run. The
	// low end of the estimate then counts them as lost.
	Unsettled bool `json:"unsettled"`
	// Levels has one entry: the kind of level that the estimate came from.
	Levels []Level `json:"levels"`
}

// A Level is what splitting found with one way of judging how near a board is to a loss.
type Level struct {
	By     string   `json:"by"` // "learned", or "danger" on a small budget
	Lines  Estimate `json:"lines"`
	Losses int64    `json:"losses"`
}

const (
	// tight is the ratio of an interval's ends at which an evaluation may stop early.
	tight = 1.1
	// Where ordinary play alone would have lost so often, no rare way to lose can matter much.
	plainLosses = 30
)

// split estimates lines per game by splitting. If the choice was Auto's, and games stay in
// danger for longer than a run lasts, it plays games after all.
func (e *evaluation) split(ctx context.Context, report *Report) error {
	s := e.estimator(ctx)
	if e.stopEarly {
		s.Tight = tight
		s.Budget = min(s.Budget, work.SplittingBudget(e.bot))
		e.expected = e.played + s.Budget
	}
	err := s.Prepare()
	if err == nil && e.automatic && !s.Recovers() {
		report.Method, e.expected = Games, e.Budget
		return e.playGames(ctx, report)
	}
	if err == nil {
		err = s.Measure()
	}
	report.fromSplitting(s)
	return err
}

func (e *evaluation) estimator(ctx context.Context) *splitting.Estimator {
	return &splitting.Estimator{
		Size: e.bot.Rules.Size, Budget: e.Budget - e.played, Rough: e.Rough, FindLoss: e.FindLoss, Seed: e.seed,
		Play: func(runs []*splitting.Measurement) ([]*splitting.Result, error) {
			tasks := make([]Task, len(runs))
			for i, run := range runs {
				tasks[i] = Task{Job: &work.Split{Bot: e.bot, Measurement: *run}}
			}
			return work.Splits(e.run(ctx, tasks))
		},
		Teach: func(lessons []*hazard.Lesson) ([]*hazard.Network, error) {
			tasks := make([]Task, len(lessons))
			for i, lesson := range lessons {
				tasks[i] = Task{Job: &work.Lesson{Bot: e.bot, Lesson: *lesson}}
			}
			results, err := e.run(ctx, tasks)
			var networks []*hazard.Network
			for _, result := range results {
				networks = append(networks, result.Network)
			}
			return networks, err
		},
	}
}

func (r *Report) fromSplitting(s *splitting.Estimator) {
	r.Lines, r.ScorePerPiece = Estimate(s.Lines()), s.Total.ScorePerPiece()
	level := Level{By: "learned", Lines: r.Lines, Losses: int64(s.Total.Lines.WithLoss)}
	if s.Learned == nil {
		level.By = "danger"
	}
	r.SplittingReport = SplittingReport{Losses: level.Losses, Unsettled: s.Unsettled(), Levels: []Level{level}}
	switch {
	case r.Unsettled:
		r.warn("Games often stayed in danger to the end of a run; the low end counts them as lost.")
	case r.Lines.LowerBound:
		r.warn("Too few losses were found for more than a lower bound.")
	case s.Learned == nil && s.Total.Lines.Losses < plainLosses:
		r.warn("So few pieces can't learn how the bot loses, and the estimate may miss a rare way.")
	}
	if loss := s.Total.Loss; loss != nil {
		r.Loss = &Loss{Start: loss.Start, Moves: int64(len(loss.Moves)), pieces: loss.Pieces, played: loss.Moves}
	}
}
