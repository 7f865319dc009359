package training

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"runtime"
	"slices"
	"sort"
	"time"

	"github.com/flipstack/flipstack/agent/evolve"
	"github.com/flipstack/flipstack/internal/files"
	"github.com/flipstack/flipstack/internal/game"
	"github.com/flipstack/flipstack/internal/game/ability"
	"github.com/flipstack/flipstack/internal/text"
	"github.com/flipstack/flipstack/models"
)

// An Outcome is how a run ended.
type Outcome struct {
	Summary
	HeldOutText string `json:"held_out_text"`
	// Measure is nil until the model has been measured.
	Measure *ability.Measure `json:"measure,omitempty"`

	work string
	// otherBoard is the last generation's, if that is not the model's own.
	otherBoard string
}

// A Summary is an [Outcome] for programs.
type Summary struct {
	Model       string          `json:"model"`
	Generations int             `json:"generations"`
	Pieces      int64           `json:"pieces"`
	Seconds     float64         `json:"seconds"`
	StoppedBy   evolve.Stop     `json:"stopped_by"`
	HeldOut     json.RawMessage `json:"held_out"`
}

func newOutcome(result evolve.Result) Outcome {
	return Outcome{Summary: Summary{
		Generations: result.Generations, Pieces: result.Spent, StoppedBy: result.StoppedBy,
		Seconds: math.Round(result.Elapsed.Seconds()*1000) / 1000,
	}}
}

// String gives whole lines.
func (o Outcome) String() string {
	ending := "stopped by the limit on " + string(o.StoppedBy)
	switch o.StoppedBy {
	case evolve.ByBudget:
		ending = "stopped by the budget"
	case evolve.Idle:
		ending = "stopped because its games needed no move, so nothing was learned"
	case evolve.Interrupted:
		ending = "interrupted"
	}
	elapsed := time.Duration(o.Seconds * float64(time.Second)).Round(100 * time.Millisecond)
	words := fmt.Sprintf("Saved %s after %s and %s in %v; %s.\n",
		text.Safe(o.Model), text.Plural(o.Generations, "generation"), text.Plural(o.Pieces, o.work), elapsed, ending)
	if o.otherBoard != "" {
		words += "The last generation played on " + text.Safe(o.otherBoard) + ", not on the model's own board.\n"
	}
	if o.HeldOutText != "" {
		words += "On games it never trained on:\n" + o.HeldOutText + "\n"
	}
	return words
}

func (t *training) print(outcome Outcome) {
	outcome.Model, outcome.work = t.out, t.game.Work
	if own, played := t.trainer.Bot(nil).Rules().Fields().Get("size"), t.record(0, 0).TrainSize; own != nil && own != played {
		outcome.otherBoard = played
	}
	t.report(outcome)
}

// saveFinished saves the model before it is measured, so that nothing is lost
// if that is cut short, and marks the checkpoint finished last of all.
func (t *training) saveFinished(ctx context.Context, result evolve.Result) error {
	if result.Generations == 0 {
		t.Notef("The budget is too small for one generation, which takes %s, so nothing was trained; give a much larger --budget.",
			text.Plural(t.leastBudget(), t.game.Work))
	}
	outcome := newOutcome(result)
	if err := t.saveModelAndPlot(result, outcome); err != nil {
		return err
	}
	update, end := t.Progress("measuring")
	job := ability.Job{Runner: t.runner, Model: t.out, Program: t.Program, Progress: update}
	heldOut, err := t.trainer.HeldOut(ctx, job, result.Weights, t.settings.Seed, result.Spent)
	end()
	if err != nil {
		t.Notef("To measure the model, go on with: %s", t.resumeCommand())
		t.print(outcome)
		return err
	}
	if outcome.HeldOut, err = json.Marshal(heldOut.JSON); err != nil {
		return err
	}
	outcome.HeldOutText, outcome.Measure = heldOut.String(), &heldOut.Measure
	if err := t.saveModelAndPlot(result, outcome); err != nil {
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
	return 1 + sort.Search(math.MaxInt32, func(less int) bool { return t.run.Reached(evolve.Limits{Budget: int64(less) + 1}) == "" })
}

// saveInterrupted keeps the best model so far, unmeasured.
func (t *training) saveInterrupted(result evolve.Result) error {
	defer t.Notef("Go on with: %s", t.resumeCommand())
	if result.Generations == 0 {
		t.Notef("No generation had finished, so there is no model to save.")
		return nil
	}
	outcome := newOutcome(result)
	if err := t.saveModelAndPlot(result, outcome); err != nil {
		t.Notef("%v", err) // An interrupted command shows no error of its own.
		return err
	}
	t.print(outcome)
	return nil
}

func (t *training) saveModelAndPlot(result evolve.Result, outcome Outcome) error {
	if err := t.saveModel(result, outcome); err != nil || t.plan.Plot == "" {
		return err
	}
	path := t.besideModel(t.plan.Plot)
	title := fmt.Sprintf("%s, seed %d: %s", t.settings.Method, t.settings.Seed, game.DescribeBot(t.trainer.Bot(nil)))
	var curve line
	for _, point := range t.plan.Curve {
		curve.add(point.Spent, point.Value)
	}
	if outcome.Measure != nil {
		curve.add(outcome.Pieces, outcome.Measure.Value)
	}
	plot, err := drawCurves([]line{curve}, title, t.game.Work, t.trainer.Course().Unit+", with its 95% interval", plotFormat(path))
	if err != nil {
		return files.WriteError(path, err)
	}
	return t.writeResult(path, plot)
}

// record returns what a model says of the training that has led to it, whenever that was.
func (t *training) record(generations int, spent int64) *models.Training {
	record := &models.Training{
		Version: t.Version, Platform: runtime.GOOS + "/" + runtime.GOARCH,
		Optimizer: string(t.settings.Method), Population: t.settings.Population, Seed: t.settings.Seed,
		Objective: t.trainer.Course().Objective, From: t.plan.From, Generations: generations, Pieces: spent,
	}
	if history := t.run.History(); len(history) > 0 {
		record.TrainSize = history[len(history)-1].Size
	}
	return record
}

func (t *training) saveModel(result evolve.Result, outcome Outcome) error {
	record := t.record(outcome.Generations, outcome.Pieces)
	record.Commands = append(slices.Clone(t.plan.Earlier), t.repeatCommand(result))
	record.Budget, record.Seconds, record.Workers = t.plan.Limits.Budget, outcome.Seconds, t.runner.Capacity().Workers
	record.StoppedBy, record.HeldOut = string(outcome.StoppedBy), outcome.HeldOut
	model := models.Of(t.trainer.Bot(result.Weights))
	model.Training = record
	data, err := model.Encode()
	if err != nil {
		return files.WriteError(t.out, err)
	}
	return t.writeResult(t.out, data)
}
