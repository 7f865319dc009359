package cli

import (
	"bytes"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/flipstack/flipstack/agent"
	"github.com/flipstack/flipstack/agent/flipbot"
	"github.com/flipstack/flipstack/env/tetris"
	"github.com/flipstack/flipstack/flipbfs"
	"github.com/flipstack/flipstack/internal/text"
	"github.com/flipstack/flipstack/models"
	"github.com/flipstack/flipstack/replay"
)

// botGameFlags are those that set up the game of record and watch.
func botGameFlags() []Flag {
	return slices.Concat(RulesFlags(), FlipRulesFlags(), SearchFlags(), []Flag{
		SeedFlag("the seed that deals the pieces or the puzzle (default: drawn, and shown)"),
		PositionFlag(),
		PiecesFlag(),
	})
}

// A botGame is a model's game before its first move.
type botGame struct {
	game   *replay.Game
	header replay.Header
	model  *models.Model // with the flags applied
}

// newBotGame sets up the game that the command's MODEL and botGameFlags
// describe, capped by --max-pieces if the command has it.
func newBotGame(c *Call) (*botGame, error) {
	model, err := c.Model(c.Args[0])
	if err != nil {
		return nil, err
	}
	b := &botGame{game: &replay.Game{MaxMoves: c.Count("max-pieces")}, model: model}
	if model.Flip != nil {
		err = b.setUpFlip(c, model.Flip)
	} else {
		err = b.setUpTetris(c, model.Tetris)
	}
	if err != nil {
		return nil, err
	}
	b.header.Start, b.header.Player = b.game.Position, filepath.Base(InputName(c.Args[0]))
	b.header.Model, err = compactModel(model)
	return b, err
}

// retype returns the words of another command on the same MODEL, with those of
// the flags that were given, the seed aside.
func retype(c *Call, command string, flags []Flag) []string {
	model := c.Args[0]
	if model != stdinPath && strings.HasPrefix(model, "-") {
		model = "./" + model
	}
	words := []string{c.Program, command, text.ShellWord(model)}
	for _, f := range flags {
		if c.Has(f.name) && f.name != "seed" {
			words = append(words, "--"+f.name, text.ShellWord(c.Typed(f.name)))
		}
	}
	return words
}

// compactModel returns a model file as a replay stores it.
func compactModel(model *models.Model) (json.RawMessage, error) {
	file, err := model.Encode()
	if err != nil {
		return nil, err
	}
	var compact bytes.Buffer
	err = json.Compact(&compact, file)
	return compact.Bytes(), err
}

func (b *botGame) setUpTetris(c *Call, bot *agent.Bot) error {
	policy, err := bot.Policy()
	if err != nil {
		return err
	}
	b.game.Choose = func(p *replay.Position) (move replay.Move, ok bool) {
		move.Placement, ok = policy.Choose(&p.Tetris)
		return move, ok
	}
	board, err := c.Position(bot.Rules)
	if err != nil {
		return err
	}
	if !c.Has("pieces") {
		b.header.Seed = new(c.Seed())
		b.game.Position.Tetris, err = tetris.NewAt(bot.Rules, board, c.Seed())
		return err
	}
	if err := c.Refuse("--pieces gives every piece", "seed"); err != nil {
		return err
	}
	pieces, err := c.Pieces(bot.Rules)
	if err != nil {
		return err
	}
	known := min(len(pieces), bot.Rules.Preview+1)
	b.game.Pieces = pieces[known:]
	b.game.Position.Tetris, err = tetris.Scripted(bot.Rules, board, tetris.Tally{}, pieces[:known]...)
	return err
}

func (b *botGame) setUpFlip(c *Call, bot *flipbot.Bot) (err error) {
	if err := c.Refuse("flip has no pieces; give a puzzle with --position", "pieces"); err != nil {
		return err
	}
	var board flipbfs.Board
	if !c.Has("position") {
		b.header.Seed = new(c.Seed())
		board, err = bot.Rules.Deal(c.Seed())
	} else if err = c.Refuse("--position gives the puzzle", "seed"); err == nil {
		board, err = givenPuzzle(c, &bot.Rules)
	}
	if err != nil {
		return err
	}
	policy, err := bot.Policy()
	if err != nil {
		return err
	}
	if solution, err := bot.Rules.Solve(board); err == nil && !solution.Solvable {
		c.Notef("warning: this puzzle has no solution, so the bot will press every cell and lose")
	}
	b.game.Position.Flip = replay.Flip{Rules: bot.Rules, Board: board}
	// As in the environment, no cell is pressed twice, so every game ends.
	var pressed []flipbfs.Cell
	b.game.Choose = func(p *replay.Position) (move replay.Move, ok bool) {
		if move.Cell, ok = policy.Choose(p.Flip.Board, flipbfs.NewBoard(bot.Rules.Size, pressed...)); ok {
			pressed = append(pressed, move.Cell)
		}
		return move, ok
	}
	return nil
}

// givenPuzzle reads --position as solve would, and gives the rules its size.
func givenPuzzle(c *Call, rules *flipbfs.Rules) (flipbfs.Board, error) {
	const limit = 1 << 20
	return parseFileOrText(c, "position", limit, func(source string) (board flipbfs.Board, err error) {
		puzzles, err := flipbfs.Read(strings.NewReader(source), flipbfs.Options{Goal: rules.Goal})
		if err != nil {
			return board, err
		}
		size := puzzles[0].Board.Size()
		switch toggle := puzzles[0].Rules.Toggle; {
		case len(puzzles) > 1:
			return board, fmt.Errorf("there are %d boards, and a game takes one", len(puzzles))
		case toggle == flipbfs.Matrix:
			return board, fmt.Errorf("a game ID can be solved but not played; give the board's rows")
		case toggle != flipbfs.Cross && toggle != rules.Toggle && !c.Has("toggle"):
			return board, fmt.Errorf("these symbols usually mean the %s toggle, but the model has %s; choose with --toggle", toggle, rules.Toggle)
		case c.Has("size") && size != rules.Size:
			return board, fmt.Errorf("the board is %v, but --size is %v", size, rules.Size)
		}
		rules.Size = size
		return puzzles[0].Board, rules.Playable()
	})
}
