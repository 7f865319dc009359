package flipbfs

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"

	"github.com/flipstack/flipstack/internal/base/text"
	"github.com/flipstack/flipstack/internal/notation/gridtext"
)

// Options settle what the text of a puzzle leaves open. The zero value takes
// everything from the text.
type Options struct {
	Goal   Goal   // by default Either for a board of b and w unless On is set, otherwise Off
	Toggle Toggle // by default RowColumn for a board of + and -, otherwise Cross
	On     rune   // the symbol of a cell that is on, where it is not a usual one
	Size   Size   // if set, every so many cells in any layout are one board
}

// Validate reports options under which no board could be read.
func (o Options) Validate() error {
	if o.On != 0 && (gridtext.IsSeparator(o.On) || o.On == '"' || !unicode.IsGraphic(o.On)) {
		return fmt.Errorf("%q can't be a cell: it is a separator, or can't be seen", o.On)
	}
	rules := Rules{Size: cmp.Or(o.Size, Size{1, 1}), Goal: cmp.Or(o.Goal, Off), Toggle: cmp.Or(o.Toggle, Cross)}
	return rules.Validate()
}

// Puzzle is a board as read from text, with the rules that it is played under.
type Puzzle struct {
	Rules Rules
	Board Board
	Line  int // of its first cell, from 1
	// Assumed says in words what neither the text nor the options settled. It is
	// empty for a board of b and w, unless [Options.On] implied its goal.
	Assumed string
	// Warning, if not empty, says why the text may not mean what it was read as.
	Warning string
}

// Read reads every puzzle in a text, in UTF-8 or UTF-16 and with any line ends.
//
// A board is rows of two symbols, such as b and w, 1 and 0, # and . or + and -.
// Cells stand side by side or are split by spaces, tabs, commas or semicolons,
// and rows are lines or are joined by "/". Lists as programs print them, and
// boards drawn between walls, are read too. Blank lines or titles split boards,
// a size line may stand above one, and a count of them above all. A game ID of
// Simon Tatham's Flip, or a link to one, is a board too. Anything else is an
// error that gives the line, column and cause.
//
// Memory grows with the boards and the longest line, and not with the text.
func Read(r io.Reader, options Options) ([]Puzzle, error) {
	var puzzles []Puzzle
	err := ReadEach(r, options, func(p Puzzle) error {
		puzzles = append(puzzles, p)
		return nil
	})
	if err != nil {
		return nil, err
	}
	return puzzles, nil
}

// ReadEach is [Read] in bounded memory. It passes each puzzle to take, and stops
// at take's first error. A fault further on can still make it fail.
func ReadEach(r io.Reader, options Options, take func(Puzzle) error) error {
	if err := options.Validate(); err != nil {
		return err
	}
	options.On = gridtext.Fold(options.On)
	p := parser{Options: options, out: neighbours{take: take, sized: options.Size != Size{}}}
	takeLine := p.take
	if p.out.sized {
		takeLine = p.takeCells
	}
	// Each line waits for the line below it, which tells a row from a heading.
	var waiting line
	err := gridtext.Read(text.NewReader(r), options.On, func(below line) error {
		l := waiting
		waiting = below
		return takeLine(l, below)
	})
	if err == nil {
		err = takeLine(waiting, line{})
	}
	if err != nil {
		return err
	}
	return p.end()
}

type (
	line  = gridtext.Line
	place = gridtext.Place
)

type parser struct {
	Options
	out neighbours

	above   headings
	open    *grid   // the board whose rows are being read
	padded  bool    // a line of this board, or beside it, has empty fields at an end
	filling filling // takes the place of open when the size is given

	// count is the number of boards that a first line promises, or 0. If it is wrong, so was reading it as a count.
	count      int
	wrongCount error
}

func (p *parser) take(l, below line) error {
	if l.Blank() {
		emptyRow := strings.ContainsAny(l.Text, fieldEnds)
		p.padded = p.padded || emptyRow
		err := p.closeBoard()
		p.padded = emptyRow
		return err
	}
	id, isID := gameIDIn(l)
	joined := !isID && isJoined(l) && hasFewSymbols(l)
	if len(l.Text) > gridtext.MaxRowBytes && !joined {
		return l.Start().Errorf("this line is too long: a row has at most 10,000 cells " +
			"(--size reads cells in any layout)")
	}
	if joined && p.couldBeOneRow(l, below) {
		return l.Start().Errorf("this line is split by /, but the row beside it is not; " +
			"if they are two boards, put a blank line between them")
	}
	if p.open != nil && !isID && !joined {
		fault := p.open.add(l)
		if fault == nil {
			p.padded = p.padded || isPadded(l, p.open)
			return nil
		}
		size, isSize := sizeOf(l)
		sizesNext := isSize && size.Width == below.Count()
		if p.open.resembles(l) && !sizesNext || p.startsBoard(l, below) {
			return p.open.refuse(l, fault)
		}
	}
	if err := p.closeBoard(); err != nil {
		return err
	}
	switch {
	case isID:
		return p.takeGameID(id)
	case joined:
		return p.takeJoined(l)
	case !p.startsBoard(l, below):
		return p.takeHeading(l)
	}
	p.open, _ = asRow(l)
	p.padded = p.padded || isPadded(l, p.open)
	return nil
}

// couldBeOneRow reports whether a joined line may be a row with a stray "/", such as "bw/wb" beside "bbwb".
func (p *parser) couldBeOneRow(l, below line) bool {
	near := func(g *grid) bool { return g.width-1 <= l.Count() && l.Count() <= g.width+1 }
	next, isRow := asRow(below)
	return p.open != nil && near(p.open) || isRow && near(next)
}

func isJoined(l line) bool { return strings.Contains(l.Text, "/") }

// hasFewSymbols tells joined rows, even with a slip or two, from a title such as "Level 1/3".
func hasFewSymbols(l line) bool {
	var seen []rune
	for _, r := range l.Cells() {
		if r = gridtext.Fold(r); !slices.Contains(seen, r) {
			seen = append(seen, r)
		}
		if len(seen) > 3 {
			first, rest, _ := l.CutAt("/")
			second, _, _ := rest.CutAt("/")
			_, isRow := asRow(first)
			return isRow && first.Count() == second.Count()
		}
	}
	return true
}

func (p *parser) takeJoined(l line) error {
	var g grid
	for rest, more := l, true; more; {
		var row line
		row, rest, more = rest.CutAt("/")
		switch {
		case !row.Blank():
			if err := g.add(row); err != nil {
				return err
			}
		case more || g.height < 2: // Only a trailing "/" has no row after it.
			return row.Start().Errorf("a row is missing beside this /")
		}
	}
	return p.finish(&g)
}

func (p *parser) closeBoard() error {
	if p.open == nil {
		return nil
	}
	g := p.open
	p.open = nil
	return p.finish(g)
}

func (p *parser) finish(g *grid) error {
	if err := p.checkHeadings(g); err != nil {
		return err
	}
	return p.emit(Board{g.size(), g.words}, &g.symbols)
}

func (p *parser) end() error {
	if err := cmp.Or(p.closeBoard(), p.filling.checkEmpty(), p.checkNoHeadings()); err != nil {
		return err
	}
	if p.out.count == 0 {
		return text.Errorf(1, 1, "the input is empty; a board is rows such as bwwb or 0110")
	}
	if p.count > 0 && p.count != p.out.count {
		const hint = "nor is it a count of boards, since the input has %s (to split joined boards, give --size)"
		return withHint(p.wrongCount, fmt.Sprintf(hint, text.Count(p.out.count)))
	}
	return p.out.flush()
}

// emit adds a puzzle. In b, the cells that are on are those of the first symbol.
func (p *parser) emit(b Board, s *symbols) error {
	start := s.first[0]
	puzzle := Puzzle{Board: b, Line: start.Line, Rules: Rules{Size: b.size, Goal: Off, Toggle: Cross}}
	usual, _ := s.usualPair()
	// Naming the colour that is on would mean nothing if either colour won.
	isFlipGame := usual == flipGamePair && p.On == 0
	switch {
	case isFlipGame:
		puzzle.Rules.Goal = Either
	case usual == fridgePair:
		puzzle.Rules.Toggle = RowColumn
	}
	puzzle.Rules.Goal, puzzle.Rules.Toggle = cmp.Or(p.Goal, puzzle.Rules.Goal), cmp.Or(p.Toggle, puzzle.Rules.Toggle)
	if err := puzzle.Rules.Validate(); err != nil {
		return start.Errorf("%w", err)
	}

	on, err := s.onSymbol(p.On, puzzle.Rules.Goal)
	if err != nil {
		return start.Errorf("%w", err)
	}
	if on != s.runes[0] {
		puzzle.Board = b.inverted()
	}
	if !isFlipGame && (usual != flipGamePair || p.Goal == "") {
		puzzle.Assumed = p.assumed(puzzle.Rules, on)
	}
	if !p.out.sized {
		puzzle.Warning = shapeWarning(b.size, usual == flipGamePair)
		if p.padded && (s.count == 1 || b.size.Width+1 == b.size.Height) {
			puzzle.Warning = emptyFieldsWarning(b.size)
		}
	}
	p.padded = false
	return p.out.add(puzzle)
}

// assumed lists what the options left to a default. On is 0 for a game ID.
func (p *parser) assumed(rules Rules, on rune) string {
	var flags []string
	if p.On == 0 && on != 0 && rules.Goal != Either {
		flags = append(flags, "--on "+text.ShellWord(string(on)))
	}
	if p.Goal == "" {
		flags = append(flags, "--goal "+string(rules.Goal))
	}
	if p.Toggle == "" && rules.Toggle != Matrix {
		flags = append(flags, "--toggle "+string(rules.Toggle))
	}
	return strings.Join(flags, " ")
}

// withHint adds to the cause of an error that has a place.
func withHint(err error, hint string) error {
	if placed, ok := errors.AsType[*text.Error](err); ok {
		return text.Errorf(placed.Line, placed.Column, "%w; %s", placed.Cause, hint)
	}
	return err
}
