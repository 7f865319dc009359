package assess_test

import (
	"math"
	"slices"
	"testing"

	"github.com/flipstack/flipstack/agent"
	"github.com/flipstack/flipstack/agent/assess"
	"github.com/flipstack/flipstack/agent/feature"
	"github.com/flipstack/flipstack/env/tetris"
)

func with(bot agent.Bot, name tetris.RuleSet, randomizer tetris.Randomizer, preview int) agent.Bot {
	bot.Rules.Name, bot.Rules.Randomizer, bot.Rules.Preview = name, randomizer, preview
	bot.Search = agent.DefaultSearch(preview)
	return bot
}

// A coverageCase is a bot whose games are short enough for plain play to give the truth.
type coverageCase struct {
	name   string
	bot    agent.Bot
	budget int64
}

// coverage counts the seeds for which splitting's interval holds the truth, and
// gives the geometric mean of its estimates over the truth.
func (c coverageCase) coverage(t testing.TB, games int64, seeds uint64) (truth assess.Estimate, held int, bias float64) {
	truth = evaluate(t, c.bot, assess.Options{Games: games, Budget: math.MaxInt64}).Lines
	for seed := range seeds {
		lines := evaluate(t, c.bot, assess.Options{Method: assess.Splitting, Budget: c.budget, Seed: seed}).Lines
		if !lines.LowerBound && holds(lines, truth.Mean) {
			held++
		}
		bias += math.Log(max(lines.Mean, lines.Low)/truth.Mean) / float64(seeds)
	}
	return truth, held, math.Exp(bias)
}

func TestSplittingAgreesWithPlainPlay(t *testing.T) {
	for _, c := range []coverageCase{
		{"weak", with(builtin(t, "lee", 10, 12), tetris.Standard, tetris.Uniform, 0), 20_000},
		{"strong", builtin(t, "dt20", 10, 7), 30_000},
		{"preview", with(builtin(t, "dt10", 6, 6), tetris.Standard, tetris.Uniform, 1), 8000},
		{"bag", with(builtin(t, "dt10", 10, 6), tetris.Standard, tetris.Bag, 0), 20_000},
		{"wide", with(builtin(t, "dellacherie", 8, 9), tetris.Wide, tetris.Orientations, 0), 15_000},
		{"never recovers", with(builtin(t, "dt10", 10, 20), tetris.Standard, tetris.SZ, 0), 10_000},
		{"learned", learned(t, 6, 8), 20_000},
		// Here it shows if a new game begins with the piece that ended the last.
		{"tiny", builtin(t, "dt20", 4, 4), 10_000},
	} {
		t.Run(c.name, func(t *testing.T) {
			const seeds = 20
			games := max(40*c.budget, 1_600_000) / evaluate(t, c.bot, assess.Options{Games: 20}).Pieces * 20
			if truth, held, bias := c.coverage(t, games, seeds); held < 17 || math.Abs(math.Log(bias)) > 0.15 {
				t.Errorf("%d of %d intervals held %v; the estimates were %.2f times that", held, seeds, truth, bias)
			}
		})
	}
}

// BenchmarkCoverage is the long form of the test above. Run it with -benchtime 1x.
func BenchmarkCoverage(b *testing.B) {
	for _, c := range []coverageCase{
		{"weak", with(builtin(b, "lee", 10, 20), tetris.Standard, tetris.Uniform, 0), 200_000},
		{"strong", builtin(b, "dt20", 10, 10), 200_000},
		{"weak-preview", with(builtin(b, "lee", 10, 8), tetris.Standard, tetris.Uniform, 1), 50_000},
		{"strong-preview", with(builtin(b, "dt20", 10, 6), tetris.Standard, tetris.Uniform, 1), 50_000},
		{"bag", with(builtin(b, "dt10", 10, 8), tetris.Standard, tetris.Bag, 0), 200_000},
		{"wide", with(builtin(b, "dellacherie", 10, 12), tetris.Wide, tetris.Orientations, 0), 200_000},
		{"learned", learned(b, 10, 7), 250_000},
		{"learned-preview", with(learned(b, 6, 7), tetris.Standard, tetris.Uniform, 1), 50_000},
		{"rookie", with(builtin(b, "rookie", 15, 20), tetris.Wide, tetris.Orientations, 0), 50_000},
	} {
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				truth, held, bias := c.coverage(b, 4000, 100)
				b.ReportMetric(truth.Mean, "lines")
				b.ReportMetric(float64(held), "held/100")
				b.ReportMetric(bias, "estimate/truth")
			}
		})
	}
}

func TestSplittingFindsThePublishedMean(t *testing.T) {
	lines := evaluate(t, builtin(t, "dt20", 10, 20), assess.Options{Budget: 2_000_000}).Lines
	if lines.LowerBound || !holds(lines, 51e6) || lines.High > 2.5*lines.Low {
		t.Errorf("got %v, want about 51 million", lines)
	}
}

func TestTooLittleEvidenceGivesALowerBound(t *testing.T) {
	for seed := range uint64(10) {
		lines := evaluate(t, builtin(t, "dt20", 10, 20), assess.Options{Method: assess.Splitting, Budget: 20_000, Seed: seed}).Lines
		if !lines.LowerBound || lines.Low > 51e6 {
			t.Errorf("seed %d: got %v", seed, lines)
		}
	}
}

// keeping returns the bot with a heavy weight on a further feature.
func keeping(bot agent.Bot, measure func(*feature.Outcome) int) agent.Bot {
	bot.Features = append(slices.Clone(bot.Features), feature.Feature{Name: "kept", OfMove: true, Measure: measure})
	bot.Weights = append(slices.Clone(bot.Weights), 100)
	return bot
}

// rowsWith counts the rows of a board that hold at least so many holes.
func rowsWith(holes int, board *tetris.Board) (rows int) {
	for row := range board.StackHeight() {
		found := 0
		for column := range board.Size().Width {
			if board.Height(column) > row && !board.Filled(column, row) {
				found++
			}
		}
		if found >= holes {
			rows++
		}
	}
	return rows
}

func TestABotThatNeverComesDownIsMeasured(t *testing.T) {
	bot := keeping(builtin(t, "dt10", 6, 14), func(o *feature.Outcome) int { return min(rowsWith(1, o.After()), 4) })
	if truth, held, bias := (coverageCase{bot: bot, budget: 20_000}).coverage(t, 200, 4); held < 3 {
		t.Errorf("%d of 4 intervals held %v; the estimates were %.2f times that", held, truth, bias)
	}
}

func TestABotThatSinksSlowlyIsNotOverstated(t *testing.T) {
	// It never digs out a row with three holes, so each one stays for good.
	bot := keeping(builtin(t, "dt10", 8, 16), func(o *feature.Outcome) int {
		if o.Lines() == 0 {
			return 0
		}
		return min(rowsWith(3, o.After())-rowsWith(3, o.Before()), 0)
	})
	truth := evaluate(t, bot, assess.Options{Games: 32}).Lines
	for _, budget := range []int64{3000, 10_000, 30_000, 300_000} {
		for _, method := range []assess.Method{assess.Splitting, assess.Auto} {
			report := evaluate(t, bot, assess.Options{Method: method, Budget: budget})
			if report.Lines.Low > truth.High {
				t.Errorf("%s with %d pieces gave %v, plain play %v", method, budget, report.Lines, truth)
			}
		}
	}
}

// This bot loses beside gaps three columns wide, which the levels of danger don't see coming.
func TestAShortEstimateOfAStrongBotHoldsTheLongRunFigure(t *testing.T) {
	const longRun = 1.4e14 // from 80 million pieces; see docs/results.md
	report := evaluate(t, with(builtin(t, "evolved-preview", 10, 20), tetris.Standard, tetris.Uniform, 1), assess.Options{})
	if lines := report.Lines; !holds(lines, longRun) || lines.High > 3*lines.Low || len(report.Warnings) != 0 {
		t.Errorf("got %v, with the warnings %q", lines, report.Warnings)
	}
}

func TestALowerBoundIsNearWhatPlainPlayWouldProve(t *testing.T) {
	bot := with(builtin(t, "evolved-preview", 10, 20), tetris.Standard, tetris.Uniform, 1)
	for _, budget := range []int64{2000, 20_000, 60_000} {
		plain := evaluate(t, bot, assess.Options{Method: assess.Games, Budget: budget}).Lines
		for seed := range uint64(4) {
			if lines := evaluate(t, bot, assess.Options{Budget: budget, Seed: seed}).Lines; lines.Low < plain.Low/4 {
				t.Errorf("%d pieces gave %v, and plain play %v", budget, lines, plain)
			}
		}
	}
}
