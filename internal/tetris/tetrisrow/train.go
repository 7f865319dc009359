package tetrisrow

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/flipstack/flipstack/agent"
	"github.com/flipstack/flipstack/agent/assess"
	"github.com/flipstack/flipstack/agent/evolve"
	"github.com/flipstack/flipstack/agent/feature"
	"github.com/flipstack/flipstack/env/tetris"
	"github.com/flipstack/flipstack/internal/base/setting"
	"github.com/flipstack/flipstack/internal/base/text"
	"github.com/flipstack/flipstack/internal/game"
	"github.com/flipstack/flipstack/internal/game/ability"
	"github.com/flipstack/flipstack/internal/run/work"
	"github.com/flipstack/flipstack/internal/tetris/tetrisplay"
)

// trainer is the [ability.Trainer] of Tetris.
type trainer struct {
	evolve.TetrisGoal
	// Inherited lists the features before --features, which may only remove some.
	Inherited string             `json:"inherited"`
	Start     map[string]float64 `json:"start,omitempty"`

	own game.Own
}

// UnmarshalJSON lets a checkpoint name a user's own features.
func (t *trainer) UnmarshalJSON(data []byte) error {
	type plain trainer
	t.Features = game.OwnOf[feature.Feature](t.own)
	return json.Unmarshal(data, (*plain)(t))
}

func newTrainer(from game.Bot, own game.Own) ability.Trainer {
	t := &trainer{Inherited: "full", own: own}
	t.Objective = evolve.Lines
	if from == nil {
		t.Rules = tetris.DefaultRules(tetris.Standard)
		t.Rules.Preview = 1
		t.Search = agent.DefaultSearch(t.Rules.Preview)
		return t
	}
	bot := from.(tetrisplay.Bot).Data
	t.Rules, t.Search = bot.Rules, bot.Search
	t.Inherited, t.Start = strings.Join(bot.Features.Names(), ","), map[string]float64{}
	for i, f := range bot.Features {
		t.Start[f.Name] = bot.Weights[i]
	}
	return t
}

func (t *trainer) Configure(values *setting.Values) error {
	chosen, err := tetrisplay.Rules(t.Rules).With(values)
	if err != nil {
		return err
	}
	rules, bot := chosen.(tetrisplay.Rules), t.TetrisGoal.Bot(nil)
	if t.Start == nil && !values.Has(game.Preview) {
		rules.Preview = t.Rules.Preview // Training has one preview under either rules.
	}
	if err := (tetrisplay.Bot{Data: &bot}).Configure(rules, values); err != nil {
		return err
	}
	t.Rules, t.Search = bot.Rules, bot.Search

	if values.Has(ability.Features) || t.Features == nil {
		list := ability.FeatureList(values, t.Inherited)
		if t.Features, err = tetrisplay.KnownFeatures(t.own).Select(list); err != nil {
			return fmt.Errorf("--features: %w", err)
		}
	}
	t.Objective = ability.Objective.Or(values, t.Objective)
	if values.Has(trainSize) {
		t.TrainSize = trainSize.Get(values)
		rules.Size = t.TrainSize
		if err := tetris.Rules(rules).Validate(); err != nil {
			return fmt.Errorf("--train-size: %w", err)
		}
	}
	return t.Validate()
}

// population is half of [evolve.DefaultPopulation], since twice the pieces for each candidate buy a taller board.
const population = 48

func (t *trainer) Course() ability.Course {
	course := ability.Course{
		Objective: string(t.Objective), Fitness: "lines per loss",
		Unit: linesUnit, Budget: t.DefaultBudget(), Population: population,
	}
	course.CurveUnit = t.gaugeUnit()
	if t.Objective == evolve.Score {
		course.Fitness, course.Unit = "score per piece", scoreUnit
	}
	course.About = fmt.Sprintf("%s; for %s", describeFeatureSet(t.Features), t.Objective)
	if t.TrainSize != (tetris.Size{}) {
		course.About += ", on " + t.TrainSize.String()
	}
	if t.Start != nil {
		course.Budget -= t.ShallowPieces() // A run from given weights skips the stage at depth 1.
	}
	return course
}

// gaugeUnit names how the measurements along the way differ from the bot's own game, or is empty if they don't.
func (t *trainer) gaugeUnit() string {
	gauge, differences := t.Gauge(), ""
	if gauge.Search != t.Search {
		differences += " at depth 1"
	}
	if gauge.Rules.Size != t.Rules.Size {
		differences += " on " + gauge.Rules.Size.String()
	}
	if gauge.Rules.Randomizer != t.Rules.Randomizer {
		differences += " without the bag"
	}
	if differences == "" {
		return ""
	}
	return linesUnit + differences
}

// describeFeatureSet counts features, and names their set if they are one.
func describeFeatureSet(features feature.Set) string {
	count, list := text.Plural(len(features), "feature"), slices.Sorted(slices.Values(features.Names()))
	for name, members := range feature.NamedSets() {
		if slices.Equal(slices.Sorted(slices.Values(members)), list) {
			return fmt.Sprintf("%s (%s)", count, name)
		}
	}
	return count
}

func (t *trainer) Problem(runner work.Runner, _ uint64) (evolve.Problem, error) {
	return evolve.NewTetris(t.TetrisGoal, runner)
}

func (t *trainer) Bot(weights []float64) game.Bot {
	return tetrisplay.Bot{Data: new(t.TetrisGoal.Bot(weights))}
}

// HeldOut takes a quarter as many pieces as training did. If their result needs a warning, it takes
// more, up to eight times as many as training. It never takes more than eval's default.
func (t *trainer) HeldOut(ctx context.Context, job ability.Job, bot game.Bot, seed uint64,
	spent int64) (*ability.Report, error) {
	data := *bot.(tetrisplay.Bot).Data
	usual := min(assess.DefaultBudget(data), work.SplittingBudget(data))
	var judged result
	least := max(usual/200, 100)
	for _, budget := range slices.Compact([]int64{max(spent/4, least), max(3*spent/2, least), max(8*spent, least)}) {
		options := assess.Options{Seed: seed, Purpose: "held-out"}
		if budget < usual {
			options.Budget = budget
		}
		var err error
		if judged, err = judge(ctx, job, bot, options, t.Objective); err != nil {
			return nil, err
		}
		if len(judged.Warnings) == 0 || budget >= usual {
			return judged.briefReport(bot), nil
		}
	}
	report := judged.briefReport(bot)
	report.Lines = append(report.Lines,
		fmt.Sprintf("For a longer measurement: %s eval %s", job.Program, text.ShellWord(job.Model)))
	return report, nil
}
