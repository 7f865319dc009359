package training

import (
	"bytes"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"testing"

	"github.com/flipstack/flipstack/agent/assess"
	"github.com/flipstack/flipstack/agent/evolve"
	"github.com/flipstack/flipstack/agent/feature"
	"github.com/flipstack/flipstack/internal/base/files"
	"github.com/flipstack/flipstack/internal/base/setting"
	"github.com/flipstack/flipstack/internal/game/ability"
	"github.com/flipstack/flipstack/internal/game/catalog"
	"github.com/flipstack/flipstack/internal/run/work"
	"github.com/flipstack/flipstack/models"
)

func TestMarksSumToUnderTwiceTheWork(t *testing.T) {
	var cost, mark int64
	for spent := int64(1); spent < 1e15; spent += spent/50 + 1 {
		if next := lastMark(spent); next != mark {
			mark, cost = next, cost+next
		}
		if mark > spent || cost >= 2*spent || spent >= firstMark && 5*mark <= 2*spent {
			t.Fatalf("after %d, the mark is %d and the marks sum to %d", spent, mark, cost)
		}
	}
}

func TestSpreadOverSeeds(t *testing.T) {
	for want, values := range map[string][]assess.Estimate{
		"5":            {{Mean: 5}},
		"5 (1 to 90)":  {{Mean: 90}, {Mean: 1}, {Mean: 5}},
		"4 (1 to 90)":  {{Mean: 90}, {Mean: 1}, {Mean: 5}, {Mean: 3}},
		"at least 7.5": {{Mean: 5}, {Low: 10, LowerBound: true}},
	} {
		if got := spreadOf(1, values).String(); got != want {
			t.Errorf("%v: got %q, want %q", values, got, want)
		}
	}
}

func TestAnyCurveCanBeDrawn(t *testing.T) {
	for _, values := range [][]assess.Estimate{
		nil, {{}}, {{LowerBound: true}}, {{Low: 9, LowerBound: true}}, {{Mean: 1, Low: 1, High: 1}, {Mean: 1, Low: 1, High: 1}},
		{{Mean: 1, High: 3}, {Mean: 1e14, High: 1e16}}, {{}, {Mean: 1e6, Low: 1, High: 1e7}}, {{Mean: -3, Low: -4, High: 0}},
	} {
		var l line
		for i, value := range values {
			l.add(int64(1)<<(12*i), value)
		}
		if file, err := drawCurves(slices.Repeat([]line{l}, 9), "title", "piece", "lines", "svg"); err != nil || bytes.Contains(file, []byte("NaN")) {
			t.Errorf("%v: %v", values, err)
		}
	}
}

// Measuring and watching leave the weights as the bare loop gives them.
func TestOnlookersChangeNothing(t *testing.T) {
	t.Chdir(t.TempDir())
	values, _ := setting.FromRecord(
		append(catalog.Settings(catalog.Rules), ability.Features, ability.Population, Seed),
		map[string]any{"size": "6x8", "preview": 0, "features": "dt", "population": 4, "seed": "3"})
	set := files.NewSet(t.Context(), values, nil)
	defer set.Close()
	var stages []Stage
	err := Train(t.Context(), Request{
		Values: values, Limits: evolve.Limits{Budget: 60_000}, Snapshots: "kept",
		Files: set, Watch: func(stage Stage) { stages = append(stages, stage) },
		Runner:   func() (work.Runner, error) { return assess.Local{}, nil },
		Progress: func(string) (func(int64, int64, string), func()) { return func(int64, int64, string) {}, func() {} },
	}, func(Outcome) {})
	data, _ := os.ReadFile("model.json")
	model, unread := models.Parse(data, nil)
	if err != nil || unread != nil {
		t.Fatal(err, unread)
	}
	snapshots, _ := filepath.Glob("kept/*.json")
	if last := stages[len(stages)-1]; len(stages) != model.Training.Generations || len(last.Curve) != 5 || len(snapshots) != 5 {
		t.Errorf("%d stages and %d snapshots, ending in %+v", len(stages), len(snapshots), last)
	}

	bot := model.Tetris
	features, _ := feature.Builtin().Select("dt")
	problem, _ := evolve.NewTetris(evolve.TetrisGoal{Rules: bot.Rules, Search: bot.Search, Features: features}, assess.Local{})
	run, _ := evolve.NewRun(problem, evolve.Settings{Population: 4, Seed: 3})
	bare, err := run.Train(t.Context(), evolve.Limits{Budget: 60_000}, nil)
	want := slices.Sorted(slices.Values(bare.Weights))
	if got := slices.Sorted(slices.Values(bot.Weights)); err != nil || !slices.Equal(got, want) {
		t.Errorf("got %v, want %v (%v)", got, want, err)
	}
}

func TestTrainObeysTheUsersMemorySettings(t *testing.T) {
	for _, c := range []struct {
		gogc, limit string
		overrides   bool
	}{{"", "", true}, {"50", "", false}, {"", "1GiB", false}} {
		t.Setenv("GOGC", c.gogc)
		t.Setenv("GOMEMLIMIT", c.limit)
		before, undo := debug.SetMemoryLimit(-1), tuneCollector()
		during := debug.SetMemoryLimit(-1)
		if undo(); (during != before) != c.overrides || debug.SetMemoryLimit(-1) != before {
			t.Errorf("%+v: the limit went from %d to %d", c, before, during)
		}
	}
}
