// Package game is the contract for play: rules, a state, a move, a player and a bot.
// Replays, model files and pictures need nothing more, and so need know no game.
//
// The contract lies above each game's concrete fast core, and is called about once a move.
// Package known lists the games that keep it, and package ability has what else a game
// can do. docs/extending.md says how to add a game.
package game

import (
	"fmt"

	"github.com/flipstack/flipstack/internal/base/setting"
	"github.com/flipstack/flipstack/internal/base/text"
)

// A Game is what files and flags need to know of a game.
type Game struct {
	// Name is the game's name in files and flags, and Title its name in a sentence.
	Name, Title string
	// RuleSets are the values of --rules that this game serves. Games may share a
	// Name if their rule sets differ.
	RuleSets []string
	// Rules are the default ones.
	Rules Rules
	// Policies names the bots that have no weights, each with its default rules.
	Policies map[string]Rules
	// FeatureName, if set, returns the name under which [Rules.Features] lists a feature that has several.
	FeatureName func(typed string, own Own) (string, error)

	Settings Settings

	// Move is what a move is called, and Work what a budget counts.
	Move, Work string
	// Speed is the moves a second that are easy to follow.
	Speed float64
	// Stacks is true if pieces pile up, so that there are lines, a score and a highest stack.
	Stacks bool
	// Attacks is true if clears count as attack, in place of a score.
	Attacks bool
	// Resigns is true if a player may lose by having no move that it will make.
	Resigns bool
	// ModelFormat and ReplayFormat are the versions in which the game's files are written.
	ModelFormat, ReplayFormat int
	// Upgrade, if set, rewrites the rules of a file in an older version, so that the rules keep their meaning.
	Upgrade func(saved *setting.Values) *setting.Values
	// MoveBytes is the size of a move in a replay.
	MoveBytes int
}

// Settings are a game's flags and file keys, by what they set.
type Settings struct {
	Rules, Search, Start []setting.Setting
}

// The settings that several games share.
var (
	Size  = setting.Size("size", "the board's width and height, such as 10x20")
	Depth = setting.Int("depth", "N",
		"moves to look at, the current one included; becomes preview + 1 when a flag changes the preview",
		1, setting.NoLimit)
	Position = setting.String("position", "FILE|ROWS", "the board: rows from the top, on lines or joined by /, "+
		"with . for an empty cell and # for a filled one; "+
		"for Tetris, also a fumen string or link (default: empty)")
	Preview = setting.Int("preview", "N",
		"pieces shown after the current one: 0 to 6, or to 12 under the modern rules", 0, 12)
	// RuleSet chooses among a game's rule sets, which each game adds with [setting.Among].
	RuleSet = setting.Choice[string]("rules", "the Tetris rules, which bring their own defaults").SavedAs("name")
)

// MaxPosition is the most bytes of a [Position].
const MaxPosition = 1 << 20

// Rules are everything about a game but its seed. They are comparable.
type Rules interface {
	fmt.Stringer
	Game() *Game
	// Fields returns the rules as files hold them, under the keys of their settings.
	Fields() Fields
	// With returns the rules with a user's settings applied, if they can be played.
	With(*setting.Values) (Rules, error)

	// Start sets up a game from a seed, or from the game's own start settings.
	// The settings may change the rules, as a puzzle brings its size.
	Start(*setting.Values) (Opening, error)
	// Restore returns the game of a snapshot, which deals no pieces by itself.
	Restore(Snapshot) (State, error)

	// NewBot returns a bot with the default search and no weights yet, or one of the game's Policies.
	NewBot(policy string) Bot
	// Features lists what a bot can weigh, in the order of a model's weights.
	Features(own Own) ([]Feature, map[string][]string)
}

// ParseRules applies to some rules the settings that a file or a message holds under their keys.
func ParseRules(base Rules, record map[string]any) (Rules, error) {
	values, err := setting.FromRecord(base.Game().Settings.Rules, record)
	if err != nil {
		return nil, err
	}
	return base.With(values)
}

// Describe words rules in full, as in "flip 4x4, goal off, toggle cross".
func Describe(rules Rules) string {
	if game := rules.Game(); game.RuleSets == nil {
		return game.Name + " " + rules.String()
	}
	return rules.String()
}

// An Opening is a game before its first move.
type Opening struct {
	State State
	// Seed dealt the game. It is nil if the user gave the pieces or the puzzle.
	Seed *uint64
	// Colors has the kinds of the board's cells, if they are known, as scene.Well.Color takes them.
	Colors string
	// Refill, if set, is called after each move to bring on the given pieces. It goes
	// by the state alone, so a game can be taken back or played again.
	Refill func(State) error
}

// A Feature is something that a bot can weigh.
type Feature struct {
	Name, About string
	// Of is "move" or "board", and Heading the title that it is listed under.
	Of, Heading string
	// Own is true if a user's program defines it.
	Own bool
}

// Own holds what a user's program adds: features, and each [NamedBot]. A game takes the types that it knows.
type Own []any

// OwnFeatures names the features of a game that own adds. It refuses a name that a
// file could not tell from another feature.
func OwnFeatures(rules Rules, own Own) (names []string, err error) {
	builtin, _ := rules.Features(nil)
	taken := map[string]string{}
	for _, f := range builtin {
		taken[text.Fold(f.Name)] = "a built-in feature"
	}
	features, _ := rules.Features(own)
	for _, f := range features {
		if !f.Own {
			continue
		}
		if holder := taken[text.Fold(f.Name)]; holder != "" {
			return nil, fmt.Errorf("your feature %s has the name of %s, and would be read back as that; rename it",
				text.Quote(f.Name), holder)
		}
		names, taken[text.Fold(f.Name)] = append(names, f.Name), "another of yours"
	}
	return names, nil
}

// OwnOf returns a user's additions of one type.
func OwnOf[T any](own Own) (found []T) {
	for _, addition := range own {
		if value, ok := addition.(T); ok {
			found = append(found, value)
		}
	}
	return found
}

// AsOwn returns additions of one type as an [Own].
func AsOwn[T any](additions []T) (own Own) {
	for _, addition := range additions {
		own = append(own, addition)
	}
	return own
}
