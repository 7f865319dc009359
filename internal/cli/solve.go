package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"
	"unicode/utf8"

	"github.com/flipstack/flipstack/flipbfs"
	"github.com/flipstack/flipstack/internal/base/files"
	"github.com/flipstack/flipstack/internal/base/setting"
	"github.com/flipstack/flipstack/internal/base/text"
	"github.com/flipstack/flipstack/internal/cli/frame"
	"github.com/flipstack/flipstack/internal/flip/solve"
	"github.com/flipstack/flipstack/internal/game"
)

var (
	goalFlag   = setting.Choice("goal", "which boards count as solved", flipbfs.Either, flipbfs.Off, flipbfs.On)
	toggleFlag = setting.Choice("toggle", "what a press flips", flipbfs.Cross, flipbfs.RowColumn)
	methodFlag = setting.Choice("method", "how to solve; bfs takes at most 25 cells",
		flipbfs.Auto, flipbfs.BFS, flipbfs.Algebra).Default(string(flipbfs.Auto))
	onFlag    = setting.String("on", "CHAR", "the symbol of a cell that is on; it implies --goal off")
	movesFlag = setting.Bool("moves", "also print the row and column of each press, from 1")
)

func solveCommand(e *Extension) frame.Command {
	return frame.Command{
		Name:    "solve",
		Args:    "[FILE...]",
		Summary: "Solve flip puzzles in the fewest presses",
		About: "Reads boards from the files, or from standard input, and prints for each the fewest presses that " +
			"reach the goal, or Impossible.\n\n" +
			"A board is rows of two symbols, such as b and w, 1 and 0, # and . or + and -, on lines, joined by /, or " +
			"as a program prints a list. Blank lines or titles split several boards. A game ID of Simon Tatham's " +
			"Flip, or a link to one, is a board too. A board of b and w may end in either colour, and any other must " +
			"end all off; a board of + and - has the row-column toggle.",
		Examples: []string{
			"solve < input # the Flip Game, POJ 1753",
			"solve --toggle row-column --moves < input # the refrigerator, POJ 2965",
			"solve --moves lights.txt # Lights Out, with the cells to press",
			"solve --size 4x4 --json joined.txt # every 16 cells are a board",
		},
		Flags: []setting.Setting{
			goalFlag, toggleFlag, methodFlag, onFlag,
			game.Size.Help("read every WxH cells, in any layout, as one board"), movesFlag, frame.JSONFlag,
		},
		Run: e.Bind(runSolve),
	}
}

func runSolve(c *Call) error {
	options, err := solveOptions(c)
	if err != nil {
		return setting.Usage(err)
	}
	paths := c.Args
	if len(paths) == 0 {
		paths = []string{files.Stdin}
	}
	batch := solve.New(options, methodFlag.Get(c), solve.DefaultLimits)
	for _, path := range paths {
		input, err := openBoards(c, path)
		if err != nil {
			return err
		}
		if err := batch.Read(c.Context, solve.Input{Path: path, Name: files.InputName(path)}, input); err != nil {
			return err
		}
	}
	progress := c.Progress("solving", int64(batch.Len()))
	err = batch.Solve(c.Context, func(done int) { progress.Update(int64(done), "") })
	progress.Done()
	if err != nil {
		return err
	}
	for _, note := range batch.Notes() {
		c.Notef("%s", note)
	}
	if c.JSON() {
		return batch.WriteJSON(c.Context, c.Stdout, movesFlag.Get(c))
	}
	return batch.WriteText(c.Context, c.Stdout, movesFlag.Get(c))
}

func solveOptions(c *Call) (flipbfs.Options, error) {
	options := flipbfs.Options{Goal: goalFlag.Get(c), Toggle: toggleFlag.Get(c)}
	if c.Has(onFlag) {
		if utf8.RuneCountInString(onFlag.Get(c)) != 1 {
			return options, fmt.Errorf("--on takes one character, such as X, not %s", text.Quote(onFlag.Get(c)))
		}
		options.On, _ = utf8.DecodeRuneInString(onFlag.Get(c))
		if err := options.Validate(); err != nil {
			return options, fmt.Errorf("--on: %w", err)
		}
	}
	if !c.Has(game.Size) {
		return options, nil
	}
	options.Size = game.Size.Get(c)
	rules := flipbfs.Rules{Size: options.Size, Goal: flipbfs.Off, Toggle: cmp.Or(options.Toggle, flipbfs.Cross)}
	if err := methodFlag.Get(c).Check(rules); err != nil {
		return options, fmt.Errorf("--size: %w", err)
	}
	return options, nil
}

func openBoards(c *Call, path string) (io.Reader, error) {
	input, err := c.Open(path)
	if errors.Is(err, fs.ErrNotExist) && isBoardText(path) {
		return nil, fmt.Errorf("%w; to solve it as a board, use: echo %s | %s solve",
			err, text.ShellWord(path), c.Program)
	} else if err != nil {
		return nil, err
	}
	if path == files.Stdin && frame.IsTerminal(c.Stdin) {
		c.Notef("Type a board, such as bwwb/bbwb/bwwb/bwww, then Enter and Ctrl-D (Ctrl-Z on Windows).")
	}
	return input, nil
}

func isBoardText(word string) bool {
	puzzles, err := flipbfs.Read(strings.NewReader(word), flipbfs.Options{})
	return err == nil && puzzles[0].Board.Size().Height > 1
}
