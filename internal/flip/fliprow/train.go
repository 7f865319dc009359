package fliprow

import (
	"context"
	"fmt"
	"strings"

	"github.com/flipstack/flipstack/agent/evolve"
	"github.com/flipstack/flipstack/agent/flipbot"
	"github.com/flipstack/flipstack/flipbfs"
	"github.com/flipstack/flipstack/internal/base/setting"
	"github.com/flipstack/flipstack/internal/base/text"
	"github.com/flipstack/flipstack/internal/flip/flipplay"
	"github.com/flipstack/flipstack/internal/game"
	"github.com/flipstack/flipstack/internal/game/ability"
	"github.com/flipstack/flipstack/internal/run/work"
)

// trainer is the [ability.Trainer] of flip.
type trainer struct {
	trained
	// From is the bot of --from, which the flags leave alone.
	From *flipbot.Bot `json:"from,omitempty"`
}

// trained lets a trainer have both a bot's JSON keys and a method named Bot.
type trained = flipbot.Bot

func newTrainer(from game.Bot, _ game.Own) ability.Trainer {
	if from == nil {
		return &trainer{trained: trained{Rules: flipbfs.DefaultRules(), Depth: 2}}
	}
	bot := from.(flipplay.Bot).Data
	return &trainer{trained{Rules: bot.Rules, Depth: bot.Depth, Features: bot.Features}, bot}
}

func (t *trainer) Configure(values *setting.Values) error {
	rules, err := flipplay.Rules(t.Rules).With(values)
	if err != nil {
		return err
	}
	if err := (flipplay.Bot{Data: &t.trained}).Configure(rules, values); err != nil {
		return err
	}
	if t.Features == nil {
		t.Features = defaultFeatures(t.Rules)
	}
	if !values.Has(ability.Features) {
		return nil
	}
	inherited := defaultFeatures(t.Rules)
	if t.From != nil {
		inherited = t.From.Features
	}
	if t.Features, err = flipbot.Select(ability.FeatureList(values, strings.Join(inherited, ","))); err != nil {
		return fmt.Errorf("--features: %w", err)
	}
	return nil
}

// defaultFeatures are the chase on boards that are too far from the goal for counts to point the way.
func defaultFeatures(rules flipbfs.Rules) []string {
	if rules.Toggle == flipbfs.Cross && rules.Size.Cells() > 16 {
		return flipbot.NamedSets()[flipbot.ChaseSet]
	}
	return flipbot.NamedSets()[flipbot.CountSet]
}

func (t *trainer) Course() ability.Course {
	return ability.Course{
		About:   text.Plural(len(t.Features), "feature") + "; on half of the solvable boards",
		Fitness: "reward per board", Unit: solvedUnit, Budget: 3_000_000, Population: 48,
	}
}

func (t *trainer) Problem(runner work.Runner, seed uint64) (evolve.Problem, error) {
	return evolve.NewFlip(t.trained, seed, runner)
}

func (t *trainer) Bot(weights []float64) game.Bot {
	bot := t.trained
	bot.Weights = weights
	return flipplay.Bot{Data: &bot}
}

func (t *trainer) HeldOut(ctx context.Context, job ability.Job, bot game.Bot, seed uint64,
	spent int64) (*ability.Report, error) {
	// Measuring takes at most a quarter of the presses that training did.
	return evaluator{Seed: seed, HeldOut: true, Presses: max(spent/4, 1)}.Evaluate(ctx, job, bot)
}
