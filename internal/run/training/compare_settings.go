package training

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/flipstack/flipstack/internal/base/setting"
	"github.com/flipstack/flipstack/internal/base/text"
	"github.com/flipstack/flipstack/internal/game"
	"github.com/flipstack/flipstack/internal/game/ability"
	"github.com/flipstack/flipstack/internal/tetris/tetrisplay"
)

// describe returns all that makes a run what it is, but its seed. Among the runs that
// are compared, equal settings get equal words, however they were typed, and only those do.
func (t *training) describe(runs []*training) game.Fields {
	course, limits := t.trainer.Course(), t.plan.Limits
	search, _ := t.trainer.Bot(nil).Search()
	fields := slices.Concat(game.FieldsOf("game", t.game.Name), t.describeRules(), search,
		game.FieldsOf("features", t.describeFeatures(runs), "objective", course.Objective))

	var goal map[string]json.RawMessage
	_ = json.Unmarshal(t.plan.Goal, &goal) // The trainer has read it.
	for _, s := range t.game.TrainSettings {
		if fields.Get(s.Name()) == nil {
			value := cmp.Or(strings.Trim(string(goal[s.Key()]), `"`), t.plan.typed(s))
			fields = append(fields, game.Field{Key: s.Name(), Value: value})
		}
	}
	fields = append(fields, game.FieldsOf("from", t.describeStart(runs), "optimizer", t.settings.Method,
		"population", t.settings.Population)...)
	fields = append(fields, game.FieldsOf("budget", limits.Budget, "generations", limits.Generations,
		"time", limits.Time)...)
	if limits.Time > 0 { // Otherwise workers change only the speed.
		fields = append(fields, game.Field{Key: "workers", Value: t.plan.Workers})
	}
	if slices.ContainsFunc(runs, func(other *training) bool { return other.plan.Version != t.plan.Version }) {
		fields = append(fields, game.Field{Key: "version", Value: cmp.Or(t.plan.Version, "earlier")})
	}

	var worded game.Fields
	for _, field := range fields {
		optional := slices.Contains([]string{"budget", "generations", "time", "population", "workers"}, field.Key)
		if optional && reflect.ValueOf(field.Value).IsZero() {
			continue
		}
		if count, ok := field.Value.(int64); ok {
			field.Value = text.Count(count)
		}
		if words := fmt.Sprint(field.Value); words != "" {
			worded = append(worded, game.Field{Key: field.Key, Value: words})
		}
	}
	return worded
}

// describeRules returns the rules of training, under the names of their flags.
func (t *training) describeRules() (fields game.Fields) {
	rules := t.trainer.Course().Rules
	if rules == nil {
		rules = t.trainer.Bot(nil).Rules()
	}
	flags := t.game.Settings.Rules
	for _, field := range rules.Fields() {
		if i := slices.IndexFunc(flags, func(s setting.Setting) bool { return s.Key() == field.Key }); i >= 0 {
			field.Key = flags[i].Name()
		}
		inner, nested := field.Value.(game.Fields)
		if !nested {
			fields = append(fields, field)
		}
		for _, part := range inner {
			fields = append(fields, game.Field{Key: field.Key + "." + part.Key, Value: part.Value})
		}
	}
	return fields
}

func (t *training) featureList() string {
	features, _ := t.trainer.Bot(nil).Weights()
	return strings.Join(slices.Sorted(slices.Values(features)), ",")
}

// describeFeatures names their set if they are one, and else prefers the list that was typed.
func (t *training) describeFeatures(runs []*training) string {
	_, sets := t.trainer.Bot(nil).Rules().Features(nil)
	for _, name := range slices.Sorted(maps.Keys(sets)) {
		if strings.Join(slices.Sorted(slices.Values(sets[name])), ",") == t.featureList() {
			return name
		}
	}
	typed := func(run *training) string { return run.plan.typed(ability.Features) }
	if name, ambiguous := t.commonName(runs, (*training).featureList, typed); name != "" && !ambiguous {
		return name
	}
	return t.featureList()
}

// describeStart names the model of --from, and adds a digest if other weights have that name too.
func (t *training) describeStart(runs []*training) string {
	name, ambiguous := t.commonName(runs, (*training).startDigest, func(run *training) string { return run.plan.From })
	if ambiguous {
		name += " #" + t.startDigest()
	}
	return name
}

// commonName returns the name that a value has in the first run with the same value as t.
// It also reports whether some run gives that name to another value.
func (t *training) commonName(runs []*training, value, name func(*training) string) (_ string, ambiguous bool) {
	own := value(t)
	common := name(runs[slices.IndexFunc(runs, func(run *training) bool { return value(run) == own })])
	isNamesake := func(run *training) bool { return name(run) == common && value(run) != own }
	return common, slices.ContainsFunc(runs, isNamesake)
}

// startDigest stands for the model of --from. It is empty if there was none.
func (t *training) startDigest() string {
	if t.plan.From == "" || t.plan.FromDigest != "" {
		return t.plan.FromDigest
	}
	// The checkpoint of an earlier release has only the weights that the run took over.
	features, _ := t.trainer.Bot(nil).Weights()
	return weightsDigest(features, t.settings.Start, "")
}

// botDigest stands for a bot's weights and network, and so ignores how its file is named and laid out.
func botDigest(bot game.Bot) string {
	features, weights := bot.Weights()
	if network := tetrisplay.NetworkOf(bot); network != nil {
		return weightsDigest(features, weights, network.File().Digest)
	}
	return weightsDigest(features, weights, "")
}

func weightsDigest(features []string, weights []float64, network string) string {
	byName := map[string]float64{}
	for i := range min(len(features), len(weights)) {
		if weights[i] != 0 {
			byName[features[i]] = weights[i]
		}
	}
	return fmt.Sprintf("%.4x", sha256.Sum256(fmt.Append(nil, byName, network))) // fmt sorts a map's keys.
}
