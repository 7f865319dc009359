package work

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/flipstack/flipstack/agent"
	"github.com/flipstack/flipstack/env/tetris"
	"github.com/flipstack/flipstack/internal/tetris/hazard"
	"github.com/flipstack/flipstack/internal/tetris/lockstep"
	"github.com/flipstack/flipstack/internal/tetris/splitting"
)

// These make jobs of the three kinds of work that splitting has.
type (
	rankJob   struct{ *splitting.Run }
	splitJob  struct{ *splitting.Measurement }
	lessonJob struct{ *hazard.Lesson }
)

// Splits takes what [RunAll] gave for splitting runs out of its wrapping.
func Splits(results []Result, err error) ([]*splitting.Result, error) {
	splits := make([]*splitting.Result, len(results))
	for i, result := range results {
		splits[i] = result.Split
	}
	return splits, err
}

func (r rankJob) validate(bot agent.Bot) error {
	if err := bot.Validate(); err != nil {
		return err
	}
	return checkRun(r.Run, hazard.DangerLevels(bot.Rules.Size))
}

func checkRun(run *splitting.Run, levels int) error {
	if err := checkTargets(run.Targets, levels); err != nil {
		return err
	}
	return errors.Join(
		within("the limit of a splitting run", run.Limit, MaxTaskPieces),
		within("the pieces for which a splitting run branches", run.Branch, run.Limit),
		within("the pieces for which a splitting run is open", run.Open, run.Branch),
		within("the lanes of a splitting run", run.Lanes, lockstep.Lanes))
}

func checkTargets(targets []float64, levels int) error {
	if len(targets) != levels {
		return fmt.Errorf("a splitting run on this board needs %d targets, not %d", levels, len(targets))
	}
	for level, target := range targets {
		if !(target >= splitting.LeastTarget && target <= 1) {
			return fmt.Errorf("the target of level %d must be from %g to 1, not %g", level, splitting.LeastTarget, target)
		}
	}
	return nil
}

func (r rankJob) mostPieces() float64  { return float64(r.Limit) }
func (r rankJob) mostResultBytes() int { return levelBytes * len(r.Targets) }

func (r rankJob) answeredBy(result Result) bool {
	return result.Split != nil && result.Split.Pieces > 0 && countsFit(result.Split.Counts, r.Targets)
}

func countsFit(counts splitting.Counts, targets []float64) bool {
	return len(counts.Visits) == len(targets) && len(counts.Peaks) == len(targets)
}

func (r rankJob) perform(ctx context.Context, bot agent.Bot) (Result, error) {
	result, err := r.Rank(ctx, bot.Rules, policyOf(bot))
	return Result{Split: result}, err
}

func (s splitJob) validate(bot agent.Bot) error {
	if err := bot.Validate(); err != nil {
		return err
	}
	if s.Lookouts != nil && len(s.Lookouts) != splitting.LookoutKinds {
		return fmt.Errorf("a splitting run has %d lookouts, or none", splitting.LookoutKinds)
	}
	for _, targets := range s.Lookouts {
		if err := checkTargets(targets, bot.Rules.Size.Height+1); err != nil {
			return err
		}
	}
	if s.Learned == nil {
		return checkRun(&s.Run, hazard.DangerLevels(bot.Rules.Size))
	}
	for _, network := range s.Learned.Networks {
		if !network.Fits(bot.Rules) {
			return errors.New("a splitting run has a network for other rules")
		}
	}
	return checkRun(&s.Run, splitting.LearnedLevels)
}

func (s splitJob) mostPieces() float64 { return float64(s.Limit) }

func (s splitJob) answeredBy(result Result) bool {
	return rankJob{&s.Run}.answeredBy(result) && slices.EqualFunc(result.Split.Lookouts, s.Lookouts, countsFit)
}

func (s splitJob) mostResultBytes() int {
	bytes := levelBytes * (len(s.Targets) + len(slices.Concat(s.Lookouts...)))
	if s.FindLoss {
		bytes += gameBytes + lossMoveBytes*splitting.MaxLossMoves
	}
	return bytes
}

func (s splitJob) perform(ctx context.Context, bot agent.Bot) (Result, error) {
	return s.play(ctx, bot.Rules, policyOf(bot))
}

func (s splitJob) play(ctx context.Context, rules tetris.Rules, policy lockstep.Policy) (Result, error) {
	result, err := s.Play(ctx, rules, policy)
	return Result{Split: result}, err
}

func (l lessonJob) validate(bot agent.Bot) error {
	return errors.Join(bot.Validate(), within("the pieces of a lesson", l.Pieces, MaxTaskPieces))
}

func (l lessonJob) mostPieces() float64           { return float64(l.Pieces) }
func (l lessonJob) mostResultBytes() int          { return hazard.MostTextBytes }
func (l lessonJob) answeredBy(result Result) bool { return result.Network != nil }

func (l lessonJob) perform(ctx context.Context, bot agent.Bot) (Result, error) {
	return l.play(ctx, bot.Rules, policyOf(bot))
}

func (l lessonJob) play(ctx context.Context, rules tetris.Rules, policy lockstep.Policy) (Result, error) {
	network, err := l.Play(ctx, rules, policy)
	return Result{Network: network}, err
}
