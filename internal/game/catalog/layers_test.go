package catalog_test

import (
	"os/exec"
	"path"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/flipstack/flipstack/"

// dependencies lists all that a package of this module imports, directly or not.
func dependencies(name string) []string {
	return strings.Fields(string(must(exec.Command("go", "list", "-f", `{{join .Deps " "}}`, module+name).Output())))
}

// Packages are told by their last name, so that the test still bites when a folder moves.
func TestFilesAreReadWithoutTrainingOrEvaluation(t *testing.T) {
	above := []string{"ability", "assess", "evolve", "gym", "splitting", "td", "training", "work"}
	for _, name := range []string{"replay", "replay/export", "models"} {
		for _, dependency := range dependencies(name) {
			ours := strings.HasPrefix(dependency, module)
			if strings.HasPrefix(dependency, "gonum.org/") || ours && slices.Contains(above, path.Base(dependency)) {
				t.Errorf("%s depends on %s", name, dependency)
			}
		}
	}
}

func TestTheContractForPlayKnowsNoGame(t *testing.T) {
	below := []string{"explain", "scene", "seed", "setting", "text"}
	for _, dependency := range dependencies("internal/game") {
		if strings.HasPrefix(dependency, module) && !slices.Contains(below, path.Base(dependency)) {
			t.Errorf("package game depends on %s", dependency)
		}
	}
}
