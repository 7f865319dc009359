// Package tetrisplay brings Tetris, under the standard and the wide rules, to
// the contract for play. Package tetrisrow adds its other abilities.
package tetrisplay

import (
	"slices"

	"github.com/flipstack/flipstack/agent"
	"github.com/flipstack/flipstack/agent/feature"
	"github.com/flipstack/flipstack/env/tetris"
	"github.com/flipstack/flipstack/internal/base/setting"
	"github.com/flipstack/flipstack/internal/game"
	"github.com/flipstack/flipstack/internal/game/given"
)

var (
	ruleSet    = setting.Among(game.RuleSet, string(tetris.Standard), string(tetris.Wide))
	randomizer = setting.Choice("randomizer", "how pieces are dealt (the last two need the wide rules)",
		tetris.Uniform, tetris.Bag, tetris.SZ, tetris.Orientations, tetris.AllShapes).
		Also("bag", "7-bag", "bag-7", "seven-bag").Also("uniform", "memoryless")
	beam = setting.Int("beam", "K", "lines of play carried from one piece to the next; 0 carries all",
		0, setting.NoLimit)
)

// Game describes Tetris.
var Game = &game.Game{
	Name: "tetris", Title: "Tetris", RuleSets: []string{string(tetris.Standard), string(tetris.Wide)},
	Rules:       Rules(tetris.DefaultRules(tetris.Standard)),
	Policies:    map[string]game.Rules{rookie: Rules(tetris.DefaultRules(tetris.Wide))},
	FeatureName: featureName,
	Settings: game.Settings{
		Rules:  []setting.Setting{ruleSet, game.Size, randomizer, game.Preview},
		Search: []setting.Setting{game.Depth, beam},
		Start:  []setting.Setting{game.Position, given.Page, given.Pieces},
	},
	Move: "move", Work: "piece", Speed: 3, Stacks: true, MoveBytes: moveBytes,
	ModelFormat: 1, ReplayFormat: 1,
}

// Rules are [tetris.Rules] as [game.Rules].
type Rules tetris.Rules

func (r Rules) String() string { return tetris.Rules(r).String() }
func (Rules) Game() *game.Game { return Game }

func (r Rules) Fields() game.Fields {
	return game.FieldsOf("name", string(r.Name), "size", r.Size.String(),
		"randomizer", string(r.Randomizer), "preview", r.Preview)
}

func (r Rules) With(values *setting.Values) (game.Rules, error) {
	if values.Has(game.RuleSet) {
		r = Rules(tetris.DefaultRules(tetris.RuleSet(game.RuleSet.Get(values))))
	}
	r.Size = game.Size.Or(values, r.Size)
	r.Randomizer = randomizer.Or(values, r.Randomizer)
	r.Preview = game.Preview.Or(values, r.Preview)
	return r, tetris.Rules(r).Validate()
}

// Board returns the position that a user gave, or an empty board.
func (r Rules) Board(values *setting.Values) (board tetris.Board, setup given.Setup, err error) {
	setup, err = given.ReadStack(values, func(rows string) (_ string, err error) {
		board, err = tetris.ParseBoard(r.Size, rows)
		return board.String(), err
	})
	return board, setup, err
}

func (r Rules) Start(values *setting.Values) (game.Opening, error) {
	board, setup, err := r.Board(values)
	if err != nil {
		return game.Opening{}, err
	}
	setup.NoteNoHold(values)
	var pieces []tetris.Piece
	scripted, err := setup.Script(values, func(letters string) (_ int, err error) {
		pieces, err = tetris.Rules(r).ParsePieces(letters)
		return len(pieces), err
	})
	if err != nil {
		return game.Opening{}, err
	}
	if !scripted {
		state, err := tetris.NewAt(tetris.Rules(r), board, values.Seed())
		return game.Opening{State: (*State)(&state), Colors: setup.Colors, Seed: new(values.Seed())}, err
	}
	r.NoteStrangePieces(values, pieces)
	state, err := tetris.Scripted(tetris.Rules(r), board, tetris.Tally{})
	if err != nil {
		return game.Opening{}, err
	}
	opening := game.Opening{State: (*State)(&state), Colors: setup.Colors}
	opening.Refill = func(s game.State) error { return s.(*State).refill(pieces) }
	return opening, opening.Refill(opening.State)
}

func (r Rules) NewBot(policy string) game.Bot {
	if policy == rookie {
		return Bot{new(agent.Bot{Rules: tetris.Rules(r), Rookie: true}.AsPlayed())}
	}
	return Bot{&agent.Bot{Rules: tetris.Rules(r), Search: agent.DefaultSearch(r.Preview)}}
}

func (Rules) Features(own game.Own) (listed []game.Feature, sets map[string][]string) {
	for _, f := range KnownFeatures(own) {
		entry := game.Feature{
			Name: f.Name, About: f.About, Of: "board", Own: !f.IsBuiltin(),
			Heading: "Tetris features of the board, after rows clear",
		}
		if f.OfMove {
			entry.Of, entry.Heading = "move", "Tetris features of the move"
		}
		listed = append(listed, entry)
	}
	return listed, feature.NamedSets()
}

func featureName(typed string, own game.Own) (string, error) {
	f, err := KnownFeatures(own).Lookup(typed)
	return f.Name, err
}

// KnownFeatures returns a user's own features, then the built-in features that have other names.
func KnownFeatures(own game.Own) feature.Set {
	known := feature.Set(game.OwnOf[feature.Feature](own))
	replaced := known.Names()
	isReplaced := func(f feature.Feature) bool { return slices.Contains(replaced, f.Name) }
	return append(known, slices.DeleteFunc(feature.Builtin(), isReplaced)...)
}
