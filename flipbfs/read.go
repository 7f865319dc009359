package flipbfs

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"strings"
	"unicode"

	"github.com/flipstack/flipstack/internal/text"
)

// Options settle what the text of a puzzle leaves open. The zero value takes
// everything from the text.
type Options struct {
	Goal   Goal   // by default Either for a board of b and w, otherwise Off
	Toggle Toggle // by default RowColumn for a board of + and -, otherwise Cross
	On     rune   // the symbol of a cell that is on, where it is not a usual one
	Size   Size   // if set, every so many cells in any layout are one board
}

// Validate reports options under which no board could be read.
func (o Options) Validate() error {
	if o.On != 0 && (isSeparator(o.On) || o.On == '"' || !unicode.IsGraphic(o.On)) {
		return fmt.Errorf("%q can't be a cell: it is a separator, or can't be seen", o.On)
	}
	return Rules{Size: cmp.Or(o.Size, Size{1, 1}), Goal: cmp.Or(o.Goal, Off), Toggle: cmp.Or(o.Toggle, Cross)}.Validate()
}

// Puzzle is a board as read from text, with the rules that it is played under.
type Puzzle struct {
	Rules Rules
	Board Board
	Line  int // of its first cell, from 1
	// Assumed says in words what neither the text nor the options settled. It is
	// empty for a board of b and w.
	Assumed string
	// Warning, if not empty, says why the text may not mean what it was read as.
	Warning string
}

// Read reads every puzzle in a text, in any encoding and with any line ends.
//
// A board is rows of two symbols, such as b and w, 1 and 0, # and . or + and -.
// Cells stand side by side or are split by spaces, tabs, commas or semicolons,
// and rows are lines or are joined by "/". Blank lines or titles split boards,
// and a size line may stand above one. A game ID of Simon Tatham's Flip is a
// board too. Anything else is an error that gives the line, column and cause.
//
// Memory grows with the boards, at a bit a cell, and not with the text.
func Read(r io.Reader, options Options) ([]Puzzle, error) {
	if err := options.Validate(); err != nil {
		return nil, err
	}
	options.On = fold(options.On)
	p := parser{Options: options, lines: newLineReader(r)}
	read := p.readBoards
	if options.Size != (Size{}) {
		read = p.readCells
	}
	// Text that was cut short may look wrong, so a failed read is the real cause.
	if err := read(); err != nil || p.lines.err() != nil {
		return nil, cmp.Or(p.lines.err(), err)
	}
	if len(p.puzzles) == 0 {
		return nil, place{1, 1}.errorf("the input is empty; a board is rows such as bwwb or 0110")
	}
	if options.Size == (Size{}) {
		warnOfSplitSquares(p.puzzles)
	}
	return p.puzzles, nil
}

type parser struct {
	Options
	lines   *lineReader
	puzzles []Puzzle

	open        *grid // the board whose rows are being read
	title, size *line // what stands above the board to come
}

func (p *parser) readBoards() error {
	for l, ok := p.lines.next(); ok; l, ok = p.lines.next() {
		if err := p.take(l); err != nil {
			return err
		}
	}
	if err := p.closeBoard(); err != nil {
		return err
	}
	if p.title != nil {
		return p.strayHeading(*p.title, nil)
	}
	if p.size != nil {
		return p.strayHeading(*p.size, nil)
	}
	return nil
}

func (p *parser) take(l line) error {
	joined := isJoined(l)
	switch {
	case l.cut && !joined:
		return l.start().errorf("this line is too long: a row has at most 10,000 cells (--size reads cells in any layout)")
	case l.blank():
		return p.closeBoard()
	case joined:
		return p.takeJoined(l)
	case p.open != nil:
		fault := p.open.add(l)
		if fault == nil || !isGameID(l) && p.open.resembles(l) {
			return fault
		}
		if err := p.closeBoard(); err != nil {
			return err
		}
	case p.startsBoard(l):
		p.open = new(grid)
		return p.open.add(l)
	}
	if isGameID(l) {
		return p.takeGameID(l)
	}
	return p.takeHeading(l)
}

// isJoined tells a board whose rows are joined by "/" from a title such as "Level 1/3".
func isJoined(l line) bool {
	if !strings.Contains(l.text, "/") {
		return false
	}
	if l.cut || looksLikeCells(l) {
		return true
	}
	// Two rows of unusual symbols that agree are no title either.
	rows := strings.SplitN(l.text, "/", 4)
	var g grid
	for _, row := range rows[:min(len(rows), 3)] {
		_ = g.add(line{text: row}) // A row that doesn't fit is not counted.
	}
	return g.height >= 2 && g.width >= 2
}

func (p *parser) takeJoined(l line) error {
	var g grid
	for rest := l; ; {
		row, after, more := rest.cutAt("/")
		switch {
		case !more && rest.cut && row.text == "":
			rest, _ = p.lines.next()
			continue
		case !more && row.blank() && g.height > 1: // a trailing "/"
		case row.blank():
			return row.start().errorf("a row is missing beside this /")
		default:
			if err := g.add(row); err != nil {
				return err
			}
		}
		if !more {
			break
		}
		rest = after
	}
	// "bw/wb" beside rows of about four cells is one of them, mistyped.
	if p.open != nil && p.open.nearWidth(g.width*g.height) {
		return l.start().errorf("this row is split by /, but the rows above are not")
	}
	if next := p.lines.peek(); !strings.Contains(next.text, "/") {
		if below, ok := asRow(next); ok && below.nearWidth(g.width*g.height) && g.symbols.holds(below.symbols) {
			return l.start().errorf("this row is split by /, but the row below is not")
		}
	}
	if err := p.closeBoard(); err != nil {
		return err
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
	if err := p.checkHeadings(g, Size{g.width, g.height}); err != nil {
		return err
	}
	return p.emit(Board{Size{g.width, g.height}, g.words}, &g.symbols)
}

// emit adds a puzzle. In b, the cells that are on are those of the first symbol.
func (p *parser) emit(b Board, s *symbols) error {
	start := s.first[0]
	puzzle := Puzzle{Board: b, Line: start.line, Rules: Rules{Size: b.size, Goal: Off, Toggle: Cross}}
	usual, _ := s.usualPair()
	switch usual {
	case flipGamePair:
		puzzle.Rules.Goal = Either
	case fridgePair:
		puzzle.Rules.Toggle = RowColumn
	}
	puzzle.Rules.Goal, puzzle.Rules.Toggle = cmp.Or(p.Goal, puzzle.Rules.Goal), cmp.Or(p.Toggle, puzzle.Rules.Toggle)
	if err := puzzle.Rules.Validate(); err != nil {
		return start.errorf("%w", err)
	}

	on, err := s.onSymbol(p.On, puzzle.Rules.Goal)
	if err != nil {
		return start.errorf("%w", err)
	}
	if on != s.runes[0] {
		puzzle.Board = b.inverted()
	}
	if usual != flipGamePair {
		puzzle.Assumed = p.assumed(puzzle.Rules, on)
	} else if p.Size == (Size{}) && b.size.Width != b.size.Height {
		puzzle.Warning = oblongWarning(b.size)
	}
	p.warnOfLoneRow(b.size)
	p.puzzles = append(p.puzzles, puzzle)
	return nil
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

// warnOfLoneRow covers a heading that a blank line parts from its board, such
// as "10", "B" or "---". It can be a board, so it is one.
func (p *parser) warnOfLoneRow(next Size) {
	if len(p.puzzles) == 0 || next.Height == 1 {
		return
	}
	if last := &p.puzzles[len(p.puzzles)-1]; last.Rules.Size.Height == 1 {
		last.Warning = "read as a board of one row; if it is a title, a size or a dividing line, remove it"
	}
}

// oblongWarning says what else a board of b and w that is not square may be.
func oblongWarning(size Size) string {
	if side := int(math.Sqrt(float64(size.Width))); size.Height == 1 && side*side == size.Width {
		return fmt.Sprintf("read as one %v board; if it is a %v one, join its rows with / or give --size", size, Size{side, side})
	}
	return fmt.Sprintf("read as one %v board; if it is several joined, split them with blank lines or give --size", size)
}

// warnOfSplitSquares covers stray blank lines in a square board, which make it several.
func warnOfSplitSquares(puzzles []Puzzle) {
	for first := 0; first < len(puzzles); {
		width, rows, end := puzzles[first].Rules.Size.Width, 0, first
		for ; end < len(puzzles) && rows < width && puzzles[end].Rules.Size.Width == width; end++ {
			rows += puzzles[end].Rules.Size.Height
		}
		if rows == width && end-first > 1 {
			for i := first; i < end; i++ {
				puzzles[i].Warning = fmt.Sprintf("read as %d boards; if they are one %v board, remove the lines between them or give --size", end-first, Size{width, rows})
			}
		}
		first = end
	}
}

// readCells reads boards of the given size from cells in any layout.
func (p *parser) readCells() error {
	var (
		board Board
		seen  symbols
		next  Cell
	)
	for l, ok := p.lines.next(); ok; l, ok = p.lines.next() {
		if l.blank() {
			continue
		}
		at, gap := place{l.number, l.offset}, gap{leading: l.offset == 0}
		for _, r := range l.text {
			at.column++
			if r == '/' {
				gap = newRowGap
				continue
			}
			if isSeparator(r) {
				if !gap.add(r) {
					return at.errorf("%w", errEmptyField)
				}
				continue
			}
			if gap.close() {
				return at.errorf("%w", errEmptyField)
			}
			if next == (Cell{}) {
				board, seen = NewBoard(p.Size), symbols{}
			}
			first, err := seen.add(r, at)
			if err != nil {
				return withHint(err, "with --size the input holds only cells, no titles or size lines")
			}
			board.row(next.Row)[next.Column>>6] |= first << (next.Column & 63)
			if next.Column++; next.Column == p.Size.Width {
				next = Cell{next.Row + 1, 0}
			}
			if next.Row == p.Size.Height {
				if err := p.emit(board, &seen); err != nil {
					return err
				}
				next = Cell{}
			}
		}
	}
	if next != (Cell{}) {
		return seen.first[0].errorf("%s left over from here on, but a %v board has %s",
			text.Plural(p.Size.Index(next), "cell"), p.Size, text.Count(p.Size.Cells()))
	}
	return nil
}

// withHint adds to the cause of an error that has a place.
func withHint(err error, hint string) error {
	if placed, ok := errors.AsType[*text.Error](err); ok {
		return text.Errorf(placed.Line, placed.Column, "%w; %s", placed.Cause, hint)
	}
	return err
}
