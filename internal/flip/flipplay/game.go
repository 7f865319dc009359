// Package flipplay brings flip puzzles to the contract for play. Package fliprow adds their other abilities.
package flipplay

import (
	"errors"
	"fmt"
	"strings"

	"github.com/flipstack/flipstack/agent/flipbot"
	"github.com/flipstack/flipstack/flipbfs"
	"github.com/flipstack/flipstack/internal/base/setting"
	"github.com/flipstack/flipstack/internal/game"
)

var (
	goalSetting = setting.Choice("goal", "for flip, the colour that all cells must reach",
		flipbfs.Either, flipbfs.Off, flipbfs.On)
	toggleSetting = setting.Choice("toggle", "for flip, the cells that a press turns over",
		flipbfs.Cross, flipbfs.RowColumn)
)

// Game describes flip.
var Game = &game.Game{
	Name: "flip", Title: "flip",
	Rules:    Rules(flipbfs.DefaultRules()),
	Policies: map[string]game.Rules{optimal: Rules(flipbfs.DefaultRules())},
	Settings: game.Settings{
		Rules:  []setting.Setting{game.Size, goalSetting, toggleSetting},
		Search: []setting.Setting{game.Depth},
		Start:  []setting.Setting{game.Position},
	},
	Move: "press", Work: "press", Speed: 1, Resigns: true, MoveBytes: 2,
	ModelFormat: 1, ReplayFormat: 1,
}

// Rules are [flipbfs.Rules] as [game.Rules].
type Rules flipbfs.Rules

func (r Rules) Core() flipbfs.Rules { return flipbfs.Rules(r) }
func (r Rules) String() string      { return r.Core().String() }
func (Rules) Game() *game.Game      { return Game }

func (r Rules) Fields() game.Fields {
	return game.FieldsOf("size", r.Size.String(), "goal", string(r.Goal), "toggle", string(r.Toggle))
}

func (r Rules) With(values *setting.Values) (game.Rules, error) {
	r.Size = game.Size.Or(values, r.Size)
	r.Goal = goalSetting.Or(values, r.Goal)
	r.Toggle = toggleSetting.Or(values, r.Toggle)
	return r, r.Core().Playable()
}

func (r Rules) Start(values *setting.Values) (game.Opening, error) {
	state := State{&Puzzle{Rules: r.Core()}}
	if !values.Has(game.Position) {
		var err error
		state.Board, err = state.Puzzle.Rules.Deal(values.Seed())
		return game.Opening{State: state, Seed: new(values.Seed())}, err
	}
	if err := values.Refuse("--position gives the puzzle", setting.Seed); err != nil {
		return game.Opening{}, err
	}
	read := func(source string) error { return state.read(source, values) }
	if err := values.Parse(game.Position, game.MaxPosition, read); err != nil {
		return game.Opening{}, err
	}
	if solution, err := state.Puzzle.Rules.Solve(state.Board); err == nil && !solution.Solvable {
		values.Notef("warning: this puzzle has no solution, so a bot will press every cell and lose")
	}
	return game.Opening{State: state}, nil
}

// read takes a board as solve would, and gives the rules its size.
func (p *Puzzle) read(source string, values *setting.Values) error {
	puzzles, err := flipbfs.Read(strings.NewReader(source), flipbfs.Options{Goal: p.Rules.Goal})
	if err != nil {
		return err
	}
	if values.Has(game.Size) && isOneLine(puzzles) {
		// As in solve, --size folds a run of cells into rows.
		sized := flipbfs.Options{Goal: p.Rules.Goal, Size: p.Rules.Size}
		if folded, err := flipbfs.Read(strings.NewReader(source), sized); err == nil {
			puzzles = folded
		}
	}
	size := puzzles[0].Board.Size()
	switch toggle := puzzles[0].Rules.Toggle; {
	case len(puzzles) > 1:
		return fmt.Errorf("there are %d boards, and a game takes one", len(puzzles))
	case toggle == flipbfs.Matrix:
		return errors.New("a game ID can be solved but not played; give the board's rows")
	case toggle != flipbfs.Cross && toggle != p.Rules.Toggle && !values.Has(toggleSetting):
		return fmt.Errorf("these symbols usually mean the %s toggle, but the model has %s; choose with --toggle",
			toggle, p.Rules.Toggle)
	case values.Has(game.Size) && size != p.Rules.Size:
		return fmt.Errorf("the board is %v, but --size is %v", size, p.Rules.Size)
	}
	p.Rules.Size, p.Board = size, puzzles[0].Board
	if err := p.Rules.Playable(); err != nil {
		return err
	}
	if warning := puzzles[0].Warning; warning != "" {
		values.Notef("--position: %s", warning)
	}
	// The model's goal holds, but solve takes the goal from the symbols and would answer otherwise.
	usual, err := flipbfs.Read(strings.NewReader(source), flipbfs.Options{})
	if err == nil && usual[0].Rules.Goal != p.Rules.Goal && !values.Has(goalSetting) {
		values.Notef("--position: playing to the model's goal, %s; these symbols usually mean --goal %s",
			p.Rules.Goal, usual[0].Rules.Goal)
	}
	return nil
}

func isOneLine(puzzles []flipbfs.Puzzle) bool {
	size := puzzles[0].Rules.Size
	return len(puzzles) == 1 && min(size.Width, size.Height) == 1
}

func (r Rules) NewBot(policy string) game.Bot {
	if policy == optimal {
		return Bot{&flipbot.Bot{Rules: r.Core(), Optimal: true}}
	}
	return Bot{&flipbot.Bot{Rules: r.Core(), Depth: 1}}
}

func (Rules) Features(game.Own) (listed []game.Feature, sets map[string][]string) {
	for _, f := range flipbot.Features() {
		listed = append(listed, game.Feature{Name: f.Name, About: f.About, Of: "board", Heading: "Flip features"})
	}
	return listed, flipbot.NamedSets()
}
