package training

import (
	"crypto/sha256"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/flipstack/flipstack/internal/base/files"
	"github.com/flipstack/flipstack/internal/base/text"
	"github.com/flipstack/flipstack/models"
)

// A resumed run replaces only files that it wrote itself, which its checkpoint knows by their digests.

// results returns the ordinary files that are replaced when the run ends.
func (t *training) results() []string {
	paths := []string{t.out}
	if plot := t.besideModel(t.plan.Plot); t.plan.Plot != "" && !files.IsDevice(plot) {
		paths = append(paths, plot)
	}
	return paths
}

// digest is the same for a model however an editor has saved it.
func digest(data []byte) string {
	if model, err := models.Parse(data, nil); err == nil {
		data, _ = model.Encode() // It was valid.
	}
	return fmt.Sprintf("%.12x", sha256.Sum256(data))
}

func (p *plan) own(data []byte) {
	if sum := digest(data); !slices.Contains(p.Ours, sum) {
		p.Ours = append(p.Ours, sum)
	}
}

// writeResult tells the checkpoint first, so that neither a kill nor a full disk leaves a file that it doesn't know.
// Nothing is lost if that fails, since the checkpoint on the disk has every generation.
func (t *training) writeResult(path string, data []byte) error {
	t.plan.own(data)
	if err := t.saveCheckpoint(); err != nil {
		return t.withResumeAdvice(err)
	}
	return t.Files.WriteFile(path, data)
}

// refuseStrangers keeps a resumed run from replacing what something else has written since.
func (t *training) refuseStrangers() error {
	unrecorded := t.plan.Ours == nil // The first release kept no digests.
	for _, path := range t.results() {
		data, err := os.ReadFile(path)
		if err != nil {
			continue
		}
		if t.Force || unrecorded && (path != t.out || t.madeByThisRun(data)) {
			t.plan.own(data)
		}
		if !slices.Contains(t.plan.Ours, digest(data)) {
			return fmt.Errorf("%s is not as this run left it, so it was left alone; move it away, "+
				"or add --force to replace it", text.Safe(path))
		}
	}
	if t.plan.Ours == nil {
		t.plan.Ours = []string{}
	}
	return nil
}

// madeByThisRun reports whether a model's own record names this run's settings.
func (t *training) madeByThisRun(data []byte) bool {
	model, err := models.Parse(data, nil)
	if err != nil || model.Training == nil || len(model.Training.Commands) == 0 {
		return false
	}
	rest, ok := strings.CutPrefix(model.Training.Commands[len(model.Training.Commands)-1], shellLine(t.plan.command()))
	return ok && (strings.HasPrefix(rest, " --budget ") || strings.HasPrefix(rest, " --generations "))
}
