package flipbfs

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/flipstack/flipstack/internal/base/text"
	"github.com/flipstack/flipstack/internal/notation/gridtext"
)

// A heading is a line that is no row: a title, a size, or a count of boards. Taking a row for a heading would
// silently change the answer. So numbers must agree with the boards, and a title must not resemble a row.

// numbers matches a line that is never a title.
var numbers = regexp.MustCompile(`^[\d\s,;.+-]*\d[\d\s,;.+-]*$`)

// sizeOf reads a size line: "4", "3 4" with rows first, or "4x3" with width first.
func sizeOf(l line) (Size, bool) {
	written := l.Trimmed()
	if written == "" || len(written) > 20 || written[0] < '1' || written[0] > '9' || isJoined(l) {
		return Size{}, false
	}
	if sides := strings.FieldsFunc(written, gridtext.IsSeparator); len(sides) <= 2 && numbers.MatchString(written) {
		written = sides[len(sides)-1] + "x" + sides[0]
	}
	size, err := ParseSize(written)
	return size, err == nil
}

// startsBoard reports whether a line is a first row rather than a heading. The line below it decides.
func (p *parser) startsBoard(l, below line) bool {
	row, isRow := asRow(l)
	if !isRow {
		return false
	}
	_, usual := row.symbols.usualPair()
	known := usual || row.symbols.has(p.On)
	size, isSize := sizeOf(l)
	switch {
	case below.Blank():
		return known || !isSize && row.width > 2 && (p.On != 0 || p.Goal == Either)
	case isJoined(below) || row.add(below) != nil:
		return known && !isSize
	}
	_, usual = row.symbols.usualPair()
	return usual || row.symbols.has(p.On) && !isSize || row.width > 1 && size.Width != row.width
}

// headings stand above the board to come.
type headings struct {
	title   *line
	numbers []line // the size, and before it the count
}

func (p *parser) takeHeading(l line) error {
	_, isSize := sizeOf(l)
	switch isNumbers := isSize || numbers.MatchString(l.Text); {
	case isNumbers && len(p.above.numbers) == 2:
		return l.Start().Errorf("this third line of numbers is no row; only a count and a size may head a board")
	case isNumbers:
		p.above.numbers = append(p.above.numbers, l)
	case p.above.title != nil:
		return notARow(*p.above.title, fmt.Sprintf("a board must come before line %d", l.Number))
	default:
		p.above.title = &l
	}
	return nil
}

// checkNoHeadings is for the end of the text.
func (p *parser) checkNoHeadings() error {
	if p.above.title != nil {
		return notARow(*p.above.title, "no board follows it")
	}
	if len(p.above.numbers) > 0 {
		return notARow(p.above.numbers[0], "no board follows it")
	}
	return nil
}

// notARow explains a line that was taken for a heading, and can't be one.
func notARow(l line, reason string) error {
	first, _ := utf8.DecodeRuneInString(l.Trimmed())
	beginsAsRow := slices.ContainsFunc(usualPairs[:], func(p pair) bool { return p.has(gridtext.Fold(first)) })
	if fault := new(grid).add(l); fault != nil && beginsAsRow {
		return withHint(fault, "this line is no row, and if it is a heading, "+reason)
	}
	return l.Start().Errorf("%s is no row of a board; if it is a heading, %s", text.Quote(l.Trimmed()), reason)
}

// checkHeadings uses up the headings above a board. The grid has no symbols for a game ID.
func (p *parser) checkHeadings(g *grid) error {
	title, numbers := p.above.title, p.above.numbers
	p.above = headings{}
	if title != nil && g.resembles(*title) {
		return g.refuse(*title, g.faultOf(*title))
	}
	if last := len(numbers) - 1; last >= 0 {
		if stated, _ := sizeOf(numbers[last]); stated == g.size() {
			numbers = numbers[:last]
		}
	}
	if len(numbers) == 0 {
		return nil
	}
	odd := numbers[len(numbers)-1]
	count, err := strconv.Atoi(odd.Trimmed())
	if err != nil || odd.Trimmed()[0] < '1' || len(numbers) > 1 || p.out.count > 0 {
		return g.wrongNumbers(odd)
	}
	p.count, p.wrongCount = count, g.wrongNumbers(odd)
	return nil
}

// wrongNumbers explains a line of numbers that is not the board's size.
func (g *grid) wrongNumbers(l line) error {
	stated, isSize := sizeOf(l)
	switch {
	case g.resembles(l) && g.faultOf(l) != nil && !strings.ContainsAny(l.Text, "xX×"):
		return withHint(g.faultOf(l), fmt.Sprintf("nor is this line the size of the %v board below", g.size()))
	case isSize:
		return l.Start().Errorf("this line gives the size as %d wide and %d high, but the board is %d wide and %d high",
			stated.Width, stated.Height, g.width, g.height)
	}
	return l.Start().Errorf("%s is neither a row nor a size (4, 4 4 or 4x4), and numbers are never a title",
		text.Quote(l.Trimmed()))
}

// resembles reports whether a line could be a mistyped row of this board.
func (g *grid) resembles(l line) bool {
	cells, known := g.cellsOf(l.Text)
	fields := strings.FieldsFunc(l.Text, gridtext.IsSeparator)
	rightFields := 0
	for _, field := range fields {
		if inField, known := g.cellsOf(field); len(inField) == 1 {
			rightFields += known
		}
	}
	clearlySplit := rightFields > 1 || strings.ContainsAny(l.Trimmed(), fieldEnds)
	switch {
	case g.symbols.count == 0:
		return false
	case known == len(cells) || 2*known > len(cells) && len(cells) <= g.width+1: // "bbwq"
		return true
	case len(cells) == g.width && (len(fields) == 1 || g.apart && len(fields) == g.width): // "Case"
		return true
	case rightFields >= max(g.width-1, 1) && clearlySplit: // "NaN,1,0"
		return true
	case len(fields) == 1 && known >= max(g.width-1, 3) && g.symbols.allows(cells[0]): // "bw(?)b"
		return true
	case len(cells) <= g.width || g.width <= 2:
		return false
	}
	// A whole row with a remark after it, or a label before it. Digits at the end are a title's number.
	last := cells[len(cells)-g.width:]
	return g.spellsRow(cells[:g.width]) || g.spellsRow(last) && !unicode.IsDigit(last[g.width-1])
}

// cellsOf returns what would be the cells of some text, and how many of them suit the board.
func (g *grid) cellsOf(written string) (cells []rune, known int) {
	for _, r := range (line{Text: written}).Cells() {
		cells = append(cells, gridtext.Fold(r))
		if g.symbols.allows(gridtext.Fold(r)) {
			known++
		}
	}
	return cells, known
}

// spellsRow leaves out decoration, such as "####".
func (g *grid) spellsRow(cells []rune) bool {
	decoration := slices.Min(cells) == slices.Max(cells) && !unicode.IsLetter(cells[0]) && !unicode.IsDigit(cells[0])
	return !decoration && !slices.ContainsFunc(cells, func(r rune) bool { return !g.symbols.allows(r) })
}

// refuse explains why a line that resembles a row of the board is none. The fault may be nil.
func (g *grid) refuse(l line, fault error) error {
	if fault == nil {
		return l.Start().Errorf("this line could be a title, or a row of the board below: reword it or join them")
	}
	if cells, known := g.cellsOf(l.Text); len(cells)-known > 1 {
		return withHint(fault, `this line is no row, and if it is a title, make it less like a row, as in "Board 1"`)
	}
	return fault
}
