package training

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/flipstack/flipstack/agent/evolve"
	"github.com/flipstack/flipstack/internal/base/files"
	"github.com/flipstack/flipstack/internal/base/pack"
	"github.com/flipstack/flipstack/internal/base/setting"
	"github.com/flipstack/flipstack/internal/base/text"
	"github.com/flipstack/flipstack/internal/game/catalog"
)

// resume takes up the run in OUT.checkpoint. Its plan keeps an Outcome
// only if there is nothing left to do.
func (t *training) resume() (err error) {
	if t.out, err = resumedOutput(t.String("out")); err != nil {
		return err
	}
	if _, err := os.Stat(t.checkpointPath()); errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("nothing to resume: there is no %s%s; drop --resume to start a run, or use --from to go on from a model",
			text.Safe(t.checkpointPath()), files.Near(t.checkpointPath(), err))
	}
	if err := t.Files.CheckOutput("out", t.out, true); err != nil {
		return err
	}
	if err := t.claimCheckpoint(true); err != nil {
		return err
	}
	checkpoint, err := t.readCheckpoint()
	if err != nil {
		return text.InFile(t.checkpointPath(), err)
	}
	if err := t.refuseChanges(); err != nil {
		return err
	}
	if err := t.claimRecords(true); err != nil {
		return err
	}
	if err := t.begin(checkpoint); err != nil {
		return err
	}
	t.plan.renewLimits(t.Values)
	if t.run.Reached(t.plan.Limits) == "" || !files.Exists(t.out) {
		t.plan.Outcome = nil
	}
	if t.plan.Outcome != nil {
		return nil
	}
	return cmp.Or(t.refuseSpentBudget(), t.refuseStrangers())
}

// refuseSpentBudget keeps a model from recording a budget that its run exceeded.
func (t *training) refuseSpentBudget() error {
	history, budget := t.run.History(), t.plan.Limits.Budget
	if budget == 0 || len(history) == 0 {
		return nil
	}
	if last := history[len(history)-1]; last.Spent > budget {
		return setting.Usagef("--budget counts from the run's start, and %s are already spent; give more, or --generations %d to end the run now",
			text.Plural(last.Spent, t.game.Work), last.Number)
	}
	return nil
}

// resumedOutput is --out, or without it the only run in this folder.
func resumedOutput(out string) (string, error) {
	if out != "" {
		if model, ok := strings.CutSuffix(out, checkpointSuffix); ok && !files.Exists(out+checkpointSuffix) {
			return "", setting.Usagef("--out names the model, not its checkpoint (did you mean %s?)", text.Quote(model))
		}
		return out, nil
	}
	runs, _ := filepath.Glob("*" + checkpointSuffix) // The pattern is valid.
	for i := range runs {
		runs[i] = strings.TrimSuffix(runs[i], checkpointSuffix)
	}
	switch len(runs) {
	case 0:
		return "", setting.Usagef("--resume needs --out, to name the model of the run: there is no checkpoint in this folder")
	case 1:
		return runs[0], nil
	}
	return "", setting.Usagef("--resume needs --out, to choose %s", text.Safe(text.List(runs, "or")))
}

// readCheckpoint loads the plan, the game and the settings.
func (t *training) readCheckpoint() (*savedRun, error) {
	file, err := os.Open(t.checkpointPath())
	if err != nil {
		return nil, files.Cause(err)
	}
	defer file.Close()
	return t.decodeCheckpoint(file)
}

func (t *training) decodeCheckpoint(file io.Reader) (*savedRun, error) {
	data, err := io.ReadAll(io.LimitReader(file, pack.MaxSize+1))
	if err != nil {
		return nil, files.Cause(err)
	}
	saved, err := decodeSaved(data)
	if err != nil {
		return nil, err
	}
	t.settings = saved.settings
	if json.Unmarshal(saved.note, &t.plan) != nil || t.plan.Goal == nil || t.plan.Limits == (evolve.Limits{}) {
		return nil, errors.New("the checkpoint was not written by the train command")
	}
	if t.game, err = catalog.Find(t.plan.Game, t.plan.RuleSet); err != nil {
		return nil, err
	}
	if t.trainer, err = t.newTrainer(nil); err != nil {
		return nil, err
	}
	if err := json.Unmarshal(t.plan.Goal, t.trainer); err != nil {
		return nil, fmt.Errorf("the checkpoint's settings: %w", err)
	}
	return saved, nil
}

// refuseChanges lets a flag repeat a saved setting, but not change it.
func (t *training) refuseChanges() error {
	sameOutput := func(flag, saved string) bool {
		return saved != "" && files.RealPath(t.String(flag)) == files.RealPath(t.besideModel(saved))
	}
	same := map[string]bool{
		"game":       t.String("game") == t.plan.Game,
		"from":       filepath.Base(t.String("from")) == t.plan.From,
		"optimizer":  t.String("optimizer") == string(t.settings.Method),
		"population": t.Int("population") == t.settings.Population,
		"seed":       t.Seed() == t.settings.Seed,
		"log":        sameOutput("log", t.plan.Log),
		"plot":       sameOutput("plot", t.plan.Plot),
		"snapshots":  sameOutput("snapshots", t.plan.Snapshots),
	}
	saved, err := json.Marshal(t.trainer)
	if err != nil {
		return err
	}
	goal, err := t.configure()
	if err != nil {
		return err
	}
	if !bytes.Equal(goal, saved) {
		for _, name := range goalFlags() {
			if t.plan.typed(name) != t.Typed(name) {
				same[name] = false
			}
		}
	}
	var changed []string
	for _, name := range t.Given() {
		if isSame, compared := same[name]; compared && !isSame {
			changed = append(changed, "--"+name)
		}
	}
	if changed == nil {
		return json.Unmarshal(saved, t.trainer) // Some of its own flags, repeated without the rest, may have moved it.
	}
	return setting.Usagef("--resume goes on with the saved settings, so %s can't change; only --budget, --generations, --time and --workers can. "+
		"To go on with other settings, start a new run --from %s", text.List(changed, "and"), text.ShellWord(t.out))
}

// renewLimits applies the limits of the flags. The saved ones hold too, except
// a default budget and the one that ended the run.
func (p *plan) renewLimits(values *setting.Values) {
	if !values.Has(limitFlags...) {
		return
	}
	var stop evolve.Stop
	if p.Outcome != nil {
		stop = p.Outcome.StoppedBy
	}
	if stop == evolve.ByBudget || p.DefaultBudget {
		p.Limits.Budget, p.DefaultBudget = 0, false
	}
	switch stop {
	case evolve.ByGenerations:
		p.Limits.Generations = 0
	case evolve.ByTime:
		p.Limits.Time = 0
	}
	p.Limits = givenLimits(values, p.Limits)
}
