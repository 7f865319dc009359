package work

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/flipstack/flipstack/agent"
	"github.com/flipstack/flipstack/internal/tetris/hazard"
	"github.com/flipstack/flipstack/internal/tetris/lockstep"
	"github.com/flipstack/flipstack/internal/tetris/splitting"
)

// A Rank is the splitting run by which training ranks one candidate.
type Rank struct {
	Bot agent.Bot `json:"bot"`
	splitting.Run
}

// A Split is one splitting run of an evaluation.
type Split struct {
	Bot agent.Bot `json:"bot"`
	splitting.Measurement
}

// A Lesson teaches a network how near the bot is to a loss, for the levels of a [Split].
type Lesson struct {
	Bot agent.Bot `json:"bot"`
	hazard.Lesson
}

// Splits takes what [RunAll] gave for splitting runs out of its wrapping.
func Splits(results []Result, err error) ([]*splitting.Result, error) {
	splits := make([]*splitting.Result, len(results))
	for i, result := range results {
		splits[i] = result.Split
	}
	return splits, err
}

func (r *Rank) validate() error {
	if err := r.Bot.Validate(); err != nil {
		return err
	}
	return checkRun(&r.Run, hazard.DangerLevels(r.Bot.Rules.Size))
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
			return fmt.Errorf("the target of level %d must be from %g to 1, not %g",
				level, splitting.LeastTarget, target)
		}
	}
	return nil
}

func (r *Rank) size() jobSize {
	return jobSize{float64(r.Limit), Cost(r.Bot), levelBytes * len(r.Targets)}
}

func (r *Rank) answeredBy(result Result) bool { return answersRun(result, r.Targets) }

func answersRun(result Result, targets []float64) bool {
	return result.Split != nil && result.Split.Pieces > 0 && countsFit(result.Split.Counts, targets)
}

func countsFit(counts splitting.Counts, targets []float64) bool {
	return len(counts.Visits) == len(targets) && len(counts.Peaks) == len(targets)
}

func (r *Rank) perform(ctx context.Context) (Result, error) {
	result, err := r.Rank(ctx, r.Bot.Rules, botPolicy(r.Bot).withoutIDs)
	return Result{Split: result}, err
}

func (s *Split) validate() error {
	bot := s.Bot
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

func (s *Split) size() jobSize {
	bytes := levelBytes * (len(s.Targets) + len(slices.Concat(s.Lookouts...)))
	if s.FindLoss {
		bytes += gameBytes + lossMoveBytes*splitting.MaxLossMoves
	}
	return jobSize{float64(s.Limit), Cost(s.Bot), bytes}
}

func (s *Split) answeredBy(result Result) bool {
	return answersRun(result, s.Targets) && slices.EqualFunc(result.Split.Lookouts, s.Lookouts, countsFit)
}

func (s *Split) perform(ctx context.Context) (Result, error) { return s.playBy(ctx, botPolicy(s.Bot)) }

func (s *Split) playBy(ctx context.Context, policy Policy) (Result, error) {
	result, err := s.Play(ctx, s.Bot.Rules, policy.withoutIDs)
	return Result{Split: result}, err
}

func (l *Lesson) validate() error {
	return errors.Join(l.Bot.Validate(), within("the pieces of a lesson", l.Pieces, MaxTaskPieces))
}

func (l *Lesson) size() jobSize { return jobSize{float64(l.Pieces), Cost(l.Bot), hazard.MostTextBytes} }

func (l *Lesson) answeredBy(result Result) bool { return result.Network != nil }

func (l *Lesson) perform(ctx context.Context) (Result, error) { return l.playBy(ctx, botPolicy(l.Bot)) }

func (l *Lesson) playBy(ctx context.Context, policy Policy) (Result, error) {
	network, err := l.Play(ctx, l.Bot.Rules, policy.withoutIDs)
	return Result{Network: network}, err
}
