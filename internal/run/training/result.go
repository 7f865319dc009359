package training

import (
	"context"
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"
	"sort"
	"time"

	"github.com/flipstack/flipstack/agent/evolve"
	"github.com/flipstack/flipstack/internal/base/files"
	"github.com/flipstack/flipstack/internal/base/text"
	"github.com/flipstack/flipstack/internal/game"
	"github.com/flipstack/flipstack/models"
)

func (t *training) print(outcome Outcome) {
	outcome.Model, outcome.work, outcome.program = t.out, t.game.Work, t.Program
	outcome.TrainSize = t.lastGeneration().Size
	t.report(outcome)
}

// saveFinished marks the checkpoint finished last of all.
func (t *training) saveFinished(ctx context.Context, result evolve.Result) error {
	if result.Generations == 0 {
		t.Notef("The budget is too small for one generation, which takes %s, so nothing was trained; "+
			"give a much larger --budget.",
			text.Plural(t.leastBudget(), t.game.Work))
	}
	// A model that can't be worse than its start is saved at once, in case the measurement is killed.
	if t.plan.From == "" {
		if err := t.saveModelAndPlot(result, newOutcome(result), t.trainer.Bot(result.Weights)); err != nil {
			return err
		}
	}
	update, end := t.Progress("measuring")
	bot, outcome, err := t.judge(ctx, result, result.Spent, update)
	end()
	if err != nil {
		t.Notef("To measure the model, go on with: %s", t.resumeCommand())
		return errors.Join(t.saveUnmeasured(ctx, result), err)
	}
	if err := t.saveModelAndPlot(result, outcome, bot); err != nil {
		return err
	}
	t.plan.Outcome = &outcome
	if err := t.saveCheckpoint(); err != nil {
		return err
	}
	t.print(outcome)
	return nil
}

// leastBudget is the smallest that allows the run another generation.
func (t *training) leastBudget() int {
	return 1 + sort.Search(math.MaxInt32, func(less int) bool {
		return t.run.Reached(evolve.Limits{Budget: int64(less) + 1}) == ""
	})
}

// saveInterrupted keeps the best model so far.
func (t *training) saveInterrupted(ctx context.Context, result evolve.Result) error {
	defer t.Notef("Go on with: %s", t.resumeCommand())
	if result.Generations == 0 {
		t.Notef("No generation had finished, so there is no model to save.")
		return nil
	}
	return t.saveUnmeasured(ctx, result)
}

// saveUnmeasured ends a run that was cut short. A run from a model still gets
// a moment to see whether it is clearly worse than its start.
func (t *training) saveUnmeasured(ctx context.Context, result evolve.Result) error {
	const moment, mostSpent = 5 * time.Second, 1_000_000
	bot, outcome := t.trainer.Bot(result.Weights), newOutcome(result)
	if t.plan.From != "" {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), moment)
		defer cancel()
		kept, judged, err := t.judge(ctx, result, min(result.Spent, mostSpent), func(int64, int64, string) {})
		if err == nil {
			bot, outcome.ChangeText, outcome.KeptStart = kept, judged.ChangeText, judged.KeptStart
		}
	}
	if err := t.saveModelAndPlot(result, outcome, bot); err != nil {
		t.Notef("%v", err) // An interrupted command shows no error of its own.
		return err
	}
	t.print(outcome)
	return nil
}

func (t *training) saveModelAndPlot(result evolve.Result, outcome Outcome, bot game.Bot) error {
	if err := t.saveModel(result, outcome, bot); err != nil || t.plan.Plot == "" {
		return err
	}
	path := t.besideModel(t.plan.Plot)
	title := fmt.Sprintf("%s, seed %d: %s", t.settings.Method, t.settings.Seed, game.DescribeBot(bot))
	points, unit := t.curve()
	var curve line
	for _, point := range points {
		curve.add(point.Spent, point.Value)
	}
	switch measure := outcome.Measure; {
	case measure == nil || outcome.KeptStart:
	case measure.Unit == unit:
		curve.add(outcome.Pieces, measure.Value)
	default:
		title += fmt.Sprintf(". In the end, by its own rules and search: %v %s", measure.Value, measure.Unit)
	}
	plot, err := drawCurves([]line{curve}, title, t.game.Work, unit+", with its 95% interval", plotFormat(path))
	if err != nil {
		return files.WriteError(path, err)
	}
	return t.writeResult(path, plot)
}

// record returns what a model says of the training that has led to it, whenever that was.
func (t *training) record(generations int, spent int64) *models.Training {
	return &models.Training{
		Version: t.Version, Platform: runtime.GOOS + "/" + runtime.GOARCH,
		Optimizer: string(t.settings.Method), Population: t.settings.Population, Seed: t.settings.Seed,
		Objective: t.trainer.Course().Objective, From: t.plan.From, Generations: generations, Pieces: spent,
		TrainSize: t.lastGeneration().Size,
	}
}

func (t *training) saveModel(result evolve.Result, outcome Outcome, bot game.Bot) error {
	record := t.record(outcome.Generations, outcome.Pieces)
	record.Commands = append(slices.Clone(t.plan.Earlier), t.repeatCommand(result))
	record.Budget, record.Seconds, record.Workers = t.plan.Limits.Budget, outcome.Seconds, t.runner.Capacity().Workers
	record.StoppedBy, record.HeldOut = string(outcome.StoppedBy), outcome.HeldOut
	model := models.Of(bot)
	model.Training = record
	data, err := model.Encode()
	if err != nil {
		return files.WriteError(t.out, err)
	}
	return t.writeResult(t.out, data)
}
