package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"
	"sort"
	"time"

	"github.com/flipstack/flipstack/agent/evolve"
	"github.com/flipstack/flipstack/internal/text"
	"github.com/flipstack/flipstack/models"
)

// trainOutcome is what train prints.
type trainOutcome struct {
	trainJSON
	HeldOutText string `json:"held_out_text"`
}

type trainJSON struct {
	Model       string          `json:"model"`
	Generations int             `json:"generations"`
	Pieces      int64           `json:"pieces"`
	Seconds     float64         `json:"seconds"`
	StoppedBy   evolve.Stop     `json:"stopped_by"`
	HeldOut     json.RawMessage `json:"held_out"`
}

func newTrainOutcome(result evolve.Result) trainOutcome {
	return trainOutcome{trainJSON: trainJSON{
		Generations: result.Generations, Pieces: result.Spent, StoppedBy: result.StoppedBy,
		Seconds: math.Round(result.Elapsed.Seconds()*1000) / 1000,
	}}
}

// saveFinished saves the model before it is measured, so that nothing is lost
// if that is cut short, and marks the checkpoint finished last of all.
func (t *training) saveFinished(result evolve.Result) error {
	if result.Generations == 0 {
		t.call.Notef("The budget is too small for one generation, which takes %s, so nothing was learned; give a much larger --budget.",
			text.Count(t.leastBudget()))
	}
	outcome := newTrainOutcome(result)
	if err := t.saveModelAndPlot(result, outcome); err != nil {
		return err
	}
	heldOut, words, err := t.game.heldOut(t.call, t.model(result, outcome), t.out, t.settings.Seed)
	if err != nil {
		t.call.Notef("To measure the model, go on with: %s", t.resumeCommand())
		return errors.Join(t.print(outcome), err)
	}
	if outcome.HeldOut, err = json.Marshal(heldOut); err != nil {
		return err
	}
	outcome.HeldOutText = words
	if err := t.saveModel(result, outcome); err != nil {
		return err
	}
	t.plan.Outcome = &outcome
	if err := t.saveCheckpoint(); err != nil {
		return err
	}
	return t.print(outcome)
}

// leastBudget is the smallest that allows the run another generation.
func (t *training) leastBudget() int {
	return 1 + sort.Search(math.MaxInt32, func(less int) bool { return t.run.Reached(evolve.Limits{Budget: int64(less) + 1}) == "" })
}

// saveInterrupted keeps the best model so far, unmeasured.
func (t *training) saveInterrupted(result evolve.Result) error {
	defer t.call.Notef("Go on with: %s", t.resumeCommand())
	if result.Generations == 0 {
		t.call.Notef("No generation had finished, so there is no model to save.")
		return nil
	}
	outcome := newTrainOutcome(result)
	if err := t.saveModelAndPlot(result, outcome); err != nil {
		t.call.Notef("%v", err) // An interrupted command shows no error of its own.
		return err
	}
	return t.print(outcome)
}

func (t *training) saveModelAndPlot(result evolve.Result, outcome trainOutcome) error {
	if err := t.saveModel(result, outcome); err != nil || t.plan.Plot == "" {
		return err
	}
	path := t.besideModel(t.plan.Plot)
	title := fmt.Sprintf("%s, seed %d: %s", t.settings.Method, t.settings.Seed, describeModel(t.game.model(result.Weights)))
	plot, err := learningCurve(t.run.History(), title, t.game.defaults(), plotFormat(path))
	if err != nil {
		return writeError(path, err)
	}
	return t.call.WriteFile(path, plot)
}

// model returns the result as a model, with the record of its training.
func (t *training) model(result evolve.Result, outcome trainOutcome) *models.Model {
	model := t.game.model(result.Weights)
	record := model.Training // The game may have filled in its own settings.
	if record == nil {
		record = new(models.Training)
	}
	record.Commands = append(slices.Clone(t.plan.Earlier), t.repeatCommand(result))
	record.Version, record.Platform = Version(), runtime.GOOS+"/"+runtime.GOARCH
	record.Optimizer, record.Population, record.Seed = string(t.settings.Method), t.settings.Population, t.settings.Seed
	record.From, record.Budget, record.Workers = t.plan.From, t.plan.Limits.Budget, t.call.Workers()
	record.Generations, record.Pieces, record.Seconds = outcome.Generations, outcome.Pieces, outcome.Seconds
	record.StoppedBy, record.HeldOut = string(outcome.StoppedBy), outcome.HeldOut
	if history := t.run.History(); len(history) > 0 {
		record.TrainSize = history[len(history)-1].Size
	}
	model.Training = record
	return model
}

func (t *training) saveModel(result evolve.Result, outcome trainOutcome) error {
	data, err := t.model(result, outcome).Encode()
	if err != nil {
		return writeError(t.out, err)
	}
	return t.call.WriteFile(t.out, data)
}

func (t *training) print(outcome trainOutcome) error {
	c := t.call
	outcome.Model = t.out
	if c.JSON() {
		return c.PrintJSON(outcome.trainJSON)
	}
	ending := "stopped by the limit on " + string(outcome.StoppedBy)
	switch outcome.StoppedBy {
	case evolve.ByBudget:
		ending = "stopped by the budget"
	case evolve.Interrupted:
		ending = "interrupted"
	}
	elapsed := time.Duration(outcome.Seconds * float64(time.Second)).Round(100 * time.Millisecond)
	c.Printf("Saved %s after %s and %s %s in %v; %s.\n", text.Safe(t.out), text.Plural(outcome.Generations, "generation"),
		text.Count(outcome.Pieces), t.game.defaults().work, elapsed, ending)
	if outcome.HeldOutText != "" {
		c.Printf("On games it never trained on:\n%s\n", outcome.HeldOutText)
	}
	return nil
}
