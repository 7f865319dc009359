package assess_test

import (
	"encoding/json"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/flipstack/flipstack/agent"
	"github.com/flipstack/flipstack/agent/assess"
	"github.com/flipstack/flipstack/agent/flipbot"
	"github.com/flipstack/flipstack/env/tetris"
	"github.com/flipstack/flipstack/flipbfs"
)

// Whatever the cap or the budget, an interval or a bound holds what whole games give.
func TestCappedResultsHoldTheTruth(t *testing.T) {
	for name, bot := range map[string]agent.Bot{
		"always sinks":  with(builtin(t, "dt20", 10, 28), tetris.Standard, tetris.SZ, 0),
		"narrow bag":    with(builtin(t, "lee", 6, 28), tetris.Standard, tetris.Bag, 0),
		"steady risk":   builtin(t, "dt10", 10, 6),
		"tall and thin": builtin(t, "dt10", 4, 28),
		"tiny":          builtin(t, "dt10", 4, 4),
	} {
		t.Run(name, func(t *testing.T) {
			truth := evaluate(t, bot, assess.Options{Games: 3000, Budget: math.MaxInt64})
			length := truth.Pieces / truth.Games
			var all []assess.Options
			for _, tenths := range []int64{1, 3, 6, 10, 15, 30} {
				all = append(all, assess.Options{Games: 100, MaxPieces: 1 + length*tenths/10})
			}
			for _, games := range []int64{1, 5, 30, 200} {
				all = append(all, assess.Options{Budget: games * length}, assess.Options{Budget: games * length, Method: assess.Games})
			}
			const seeds = 10
			missed := 0
			for _, options := range all {
				for options.Seed = range seeds {
					report := evaluate(t, bot, options)
					if !holds(report.Lines, truth.Lines.Mean) {
						missed++
					}
					if report.Biased && (options.Method == "" && options.Games == 0 || len(report.Warnings) == 0) {
						t.Errorf("%+v gave a biased mean, with the warnings %q", options, report.Warnings)
					}
				}
			}
			if trials := seeds * len(all); missed > trials/20 {
				t.Errorf("%d of %d results left out %v", missed, trials, truth.Lines)
			}
		})
	}
}

func TestAutoLetsItsGamesEnd(t *testing.T) {
	bot := with(builtin(t, "lee", 6, 28), tetris.Standard, tetris.Bag, 0)
	for seed := range uint64(8) {
		report := evaluate(t, bot, assess.Options{Budget: 300_000, Seed: seed})
		if mean := report.Lines.Mean; report.Capped > 0 || len(report.Warnings) != 0 || mean < 155 || mean > 180 {
			t.Errorf("seed %d: %v from %+v, where whole games give 167", seed, report.Lines, report.GamesReport)
		}
	}
}

func TestAShortCapGivesOnlyTheBoundThatIsSure(t *testing.T) {
	report := evaluate(t, builtin(t, "evolved-greedy", 6, 28), assess.Options{Games: 1000, MaxPieces: 200, Seed: 1})
	if !report.Lines.LowerBound || report.Lines.Low > 200 || len(report.Warnings) != 1 {
		t.Errorf("%v, %q", report.Lines, report.Warnings)
	}
}

func TestVerdicts(t *testing.T) {
	sz := func(name string) agent.Bot { return with(builtin(t, name, 10, 28), tetris.Standard, tetris.SZ, 0) }
	whole, cut := assess.Options{Games: 500}, assess.Options{Games: 3000, Budget: 450_000}
	weak, weakCut := evaluate(t, sz("dt20"), whole), evaluate(t, sz("dt20"), cut)
	strong, strongCut := evaluate(t, sz("evolved-10x10"), whole), evaluate(t, sz("evolved-10x10"), cut)
	lee := evaluate(t, with(builtin(t, "lee", 10, 20), tetris.Standard, tetris.Uniform, 0), assess.Options{Games: 50})
	// Both bounds are above lee's interval, but only the first by lines that were really cleared.
	sure := evaluate(t, builtin(t, "dt20", 10, 20), assess.Options{Games: 4, MaxPieces: 10_000})
	supposed := assess.Report{Lines: assess.Estimate{Low: 5000, LowerBound: true}, Method: assess.Games}
	for name, c := range map[string]struct {
		base, other assess.Report
		want        assess.Verdict
		ratio       bool
	}{
		"better":         {weak, strong, assess.Better, true},
		"worse":          {strong, weak, assess.Worse, true},
		"itself":         {weak, weak, assess.Chance, true},
		"both cut":       {weakCut, strongCut, assess.Unknown, false},
		"base cut":       {weakCut, strong, assess.Unknown, false},
		"other cut":      {weak, strongCut, assess.Unknown, false},
		"sure bound":     {lee, sure, assess.Better, false},
		"under a bound":  {sure, lee, assess.Worse, false},
		"supposed bound": {lee, supposed, assess.Unknown, false},
		"two bounds":     {sure, supposed, assess.Chance, false},
	} {
		if got := c.other.Against(c.base); got.Verdict != c.want || (got.Ratio != nil) != c.ratio {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestWarningsAreAListInJSON(t *testing.T) {
	bot := builtin(t, "dt20", 10, 20)
	for words, options := range map[string]assess.Options{
		"may not hold":     {Games: 10, MaxPieces: 10_000},
		"Too few losses":   {Method: assess.Splitting, Budget: 20_000},
		"other 90 games":   {Games: 100, Budget: 10},
		"none lost, so th": {Games: 1, MaxPieces: 1},
	} {
		report := evaluate(t, bot, options)
		var read struct{ Warnings []string }
		data, _ := json.Marshal(report)
		if err := json.Unmarshal(data, &read); err != nil || !strings.Contains(strings.Join(read.Warnings, " "), words) {
			t.Errorf("%s lacks %q (%v)", data, words, err)
		}
		if back := post(t, report); !slices.Equal(back.Warnings, report.Warnings) {
			t.Errorf("%q came back as %q", report.Warnings, back.Warnings)
		}
	}
	for _, sound := range []any{assess.Report{}, assess.FlipReport{}} {
		if data, _ := json.Marshal(sound); !strings.Contains(string(data), `"warnings":[]`) {
			t.Errorf("%s has no empty list", data)
		}
	}
}

func TestThePartsOfAReportAreSafeToRead(t *testing.T) {
	bot := builtin(t, "dt10", 10, 6)
	played, split := evaluate(t, bot, assess.Options{Games: 5}), evaluate(t, bot, assess.Options{Method: assess.Splitting, Budget: 20_000})
	if played.Games != 5 || played.Losses != 0 || split.Games != 0 || split.Losses == 0 {
		t.Errorf("%+v and %+v", played, split)
	}
	for key, report := range map[string]assess.Report{`"capped":0`: played, `"unsettled":`: split} {
		data, _ := json.Marshal(report)
		text := string(data)
		if !strings.Contains(text, key) || strings.Contains(text, `"capped"`) == strings.Contains(text, `"losses"`) {
			t.Errorf("%s should have %s, and nothing of the other method", data, key)
		}
	}
	if err := played.Loss.Play(t.Context(), bot, nil); err == nil {
		t.Error("a loss that was not asked for was played")
	}
	exact, err := assess.EvaluateFlip(t.Context(), assess.Local{}, flipbot.Bot{Rules: flipbfs.DefaultRules(), Optimal: true}, assess.FlipOptions{})
	if got := exact.Intervals().Solved; err != nil || got != (assess.Estimate{Mean: 1, Low: 1, High: 1}) {
		t.Errorf("%v, %v", got, err)
	}
}
