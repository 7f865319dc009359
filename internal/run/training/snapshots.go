package training

import (
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/flipstack/flipstack/agent/evolve"
	"github.com/flipstack/flipstack/internal/base/files"
	"github.com/flipstack/flipstack/internal/base/pack"
	"github.com/flipstack/flipstack/internal/base/text"
	"github.com/flipstack/flipstack/internal/game"
	"github.com/flipstack/flipstack/models"
)

func (t *training) snapshotName(generation int) string {
	return fmt.Sprintf("%s-g%05d.json", strings.TrimSuffix(filepath.Base(t.out), filepath.Ext(t.out)), generation)
}

// snapshotAbout is how a snapshot's "about" ends, after the name of its run's model.
func snapshotAbout(generation int) string { return " after " + text.Plural(generation, "generation") }

func (t *training) claimSnapshots() (err error) {
	if t.plan.Snapshots != "" {
		folder := t.besideModel(t.plan.Snapshots)
		t.snapshots, err = t.Files.OutputSeries("snapshots", folder, t.snapshotName(0), t.snapshotAuthor)
	}
	return err
}

func (t *training) snapshotAuthor(file io.Reader) files.Author {
	data, err := io.ReadAll(io.LimitReader(file, pack.MaxSize))
	if err != nil {
		return files.Stranger
	}
	model, err := models.ParseWith(data, t.Own)
	if err != nil || model.Training == nil {
		return files.Stranger
	}
	record := model.Training
	if !strings.HasSuffix(model.About, snapshotAbout(record.Generations)) {
		return files.Stranger
	}
	sameSettings := record.Seed == t.settings.Seed && record.Optimizer == string(t.settings.Method) &&
		record.Population == t.settings.Population && record.From == t.plan.From &&
		record.Objective == t.trainer.Course().Objective
	sameRules := game.Describe(model.Bot.Rules()) == game.Describe(t.trainer.Bot(nil).Rules())
	if t.Resume && sameSettings && sameRules {
		return files.ThisRun
	}
	return files.EarlierRun
}

func (t *training) saveSnapshot(last evolve.Generation) error {
	if t.snapshots == nil {
		return nil
	}
	model := models.Of(t.trainer.Bot(t.run.Weights()))
	model.About = filepath.Base(t.out) + snapshotAbout(last.Number)
	model.Training = t.record(last.Number, last.Spent)
	data, err := model.Encode()
	if err != nil {
		return files.WriteError(t.snapshotName(last.Number), err)
	}
	return t.snapshots.WriteFile(t.snapshotName(last.Number), data)
}
