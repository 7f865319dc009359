package training

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/flipstack/flipstack/agent/assess"
	"github.com/flipstack/flipstack/agent/evolve"
	"github.com/flipstack/flipstack/internal/base/text"
	"github.com/flipstack/flipstack/internal/game"
	"github.com/flipstack/flipstack/internal/game/ability"
	"github.com/flipstack/flipstack/internal/tetris/tetrisplay"
)

// judge measures the trained bot on held-out games, with the effort that so much spent work deserves.
// It returns the bot to save, which is the run's start if training made that clearly worse.
func (t *training) judge(ctx context.Context, result evolve.Result, spent int64,
	progress func(done, most int64, status string)) (game.Bot, Outcome, error) {
	job := ability.Job{Runner: t.runner, Model: t.out, Program: t.Program, Progress: progress}
	bot, outcome := t.trainer.Bot(result.Weights), newOutcome(result)
	after, err := t.trainer.HeldOut(ctx, job, bot, t.settings.Seed, spent)
	if err != nil {
		return nil, outcome, err
	}
	saved := after
	start, err := t.startingBot()
	if err != nil {
		return nil, outcome, err
	}
	if start != nil {
		before, err := t.trainer.HeldOut(ctx, job, start, t.settings.Seed, spent)
		if err != nil {
			return nil, outcome, err
		}
		if err := t.noteChange(&outcome, before, after); err != nil {
			return nil, outcome, err
		}
		if outcome.KeptStart {
			bot, saved = start, before
		}
	}
	outcome.HeldOutText, outcome.Measure = saved.String(), &saved.Measure
	outcome.HeldOut, err = json.Marshal(saved.JSON)
	return bot, outcome, err
}

func (t *training) noteChange(outcome *Outcome, before, after *ability.Report) (err error) {
	var verdicts []assess.Verdict
	compare := func(before, after *ability.Measure) {
		if before == nil || after == nil {
			return
		}
		outcome.ChangeText += fmt.Sprintf("Before training: %v %s. After: %v.\n",
			before.Value, before.Unit, after.Value)
		verdicts = append(verdicts, after.Value.Against(before.Value).Verdict)
	}
	compare(&before.Measure, &after.Measure)
	compare(before.Second, after.Second)
	if slices.Contains(verdicts, assess.Worse) && !slices.Contains(verdicts, assess.Better) {
		outcome.KeptStart = true
		outcome.ChangeText += "So far training has made it worse, so the model is saved as it began. " +
			"To train further, add a higher limit to: " + t.resumeCommand() + "\n"
	}
	if outcome.Before, err = json.Marshal(before.JSON); err != nil {
		return err
	}
	outcome.After, err = json.Marshal(after.JSON)
	return err
}

// keepStartingNetwork notes the network of the model that a run starts from, if it suits the run's features and rules.
func (t *training) keepStartingNetwork(from game.Bot) (err error) {
	if tetrisplay.NetworkOf(from) == nil {
		return nil
	}
	given, start := from.(tetrisplay.Bot).Data, t.trainer.Bot(t.settings.Start).(tetrisplay.Bot).Data
	start.Network = given.Network
	if slices.Equal(given.Features.Names(), start.Features.Names()) && start.Validate() == nil {
		t.plan.FromNetwork, err = json.Marshal(given.Network)
	}
	return err
}

// startingBot returns the model of --from under the run's rules, search and features, or nil if there is none.
func (t *training) startingBot() (game.Bot, error) {
	if t.plan.From == "" {
		return nil, nil
	}
	bot := t.trainer.Bot(t.settings.Start)
	start, ok := bot.(tetrisplay.Bot)
	if !ok {
		return bot, nil
	}
	start.Data.Network = nil
	if t.plan.FromNetwork == nil {
		return bot, nil
	}
	return bot, text.InFile(t.checkpointPath(), json.Unmarshal(t.plan.FromNetwork, &start.Data.Network))
}
