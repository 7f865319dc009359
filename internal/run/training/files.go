package training

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/flipstack/flipstack/internal/base/files"
	"github.com/flipstack/flipstack/internal/base/text"
)

const (
	defaultOut       = "model.json"
	checkpointSuffix = ".checkpoint"
)

func (t *training) checkpointPath() string { return t.out + checkpointSuffix }

// claimNewFiles chooses, checks and locks the outputs of a new run.
func (t *training) claimNewFiles() error {
	if err := checkPlotName(t.Plot); err != nil {
		return err
	}
	if out := t.Out; !t.Force && files.Exists(out+checkpointSuffix) && out != "" {
		if !files.Exists(out) {
			out += checkpointSuffix
		}
		return fmt.Errorf("%s already exists; add --resume to go on with that run, --force to replace it, "+
			"or choose another name", text.Safe(out))
	}
	var err error
	if t.out = t.Out; t.out != "" {
		err = t.Files.CheckOutput("out", t.out, t.Force)
	} else {
		t.out, err = t.Files.OutputOrFree(defaultOut, checkpointSuffix)
	}
	if err != nil {
		return err
	}
	t.plan.Log, t.plan.Plot = t.fromModel(t.Log), t.fromModel(t.Plot)
	t.plan.Snapshots = t.fromModel(t.Snapshots)
	if err := t.claimCheckpoint(t.Force); err != nil {
		return err
	}
	if err := t.claimRecords(t.Force); err != nil {
		return err
	}
	t.plan.Ours = []string{}
	for _, path := range t.results() {
		if data, err := os.ReadFile(path); err == nil {
			t.plan.own(data) // The user gave --force, which holds for a resumed run too.
		}
	}
	return nil
}

func (t *training) claimCheckpoint(replace bool) error {
	if files.IsDevice(t.out) {
		return files.WriteError(t.out,
			errors.New("--out must be an ordinary file, since a checkpoint is kept beside it"))
	}
	return t.Files.CheckOutput("out", t.checkpointPath(), replace)
}

func (t *training) claimRecords(replace bool) error {
	for _, output := range [][2]string{{"log", t.plan.Log}, {"plot", t.plan.Plot}} {
		if flag, path := output[0], output[1]; path != "" {
			if err := t.Files.CheckOutput(flag, t.besideModel(path), replace); err != nil {
				return err
			}
		}
	}
	return t.claimSnapshots()
}

// fromModel restates a relative path from the model's folder, so that a run can
// be resumed from anywhere, and after its folder has moved.
func (t *training) fromModel(path string) string {
	if path == "" || path == files.Stdin || filepath.IsAbs(path) {
		return path
	}
	relative, err := filepath.Rel(files.RealPath(filepath.Dir(t.out)), files.RealPath(path))
	if err != nil {
		return files.RealPath(path)
	}
	return relative
}

// besideModel undoes fromModel, keeping to a path as it was typed where it can.
func (t *training) besideModel(path string) string {
	if path == files.Stdin || filepath.IsAbs(path) {
		return path
	}
	whole := filepath.Join(files.RealPath(filepath.Dir(t.out)), path)
	for _, short := range []string{t.Log, t.Plot, t.Snapshots, filepath.Join(filepath.Dir(t.out), path)} {
		if short != "" && files.RealPath(short) == whole {
			return short
		}
	}
	return whole
}
