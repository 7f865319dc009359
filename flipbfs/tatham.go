package flipbfs

import (
	"cmp"
	"encoding/hex"
	"regexp"
	"strings"

	"github.com/flipstack/flipstack/internal/base/text"
	"github.com/flipstack/flipstack/internal/notation/gridtext"
)

// longestLink is how far into a line a game ID may begin.
const longestLink = 256

var (
	// idStart matches a game ID of Simon Tatham's Flip or a random seed, after any web address or label. The letter
	// is his choice of generator, which the matrix makes redundant. A damaged ID must match too, or it would
	// pass for a title.
	idStart = regexp.MustCompile(`(?i)^[\s\pZ]*(?:\S*?#|(?:game id|random seed):\s*)?` +
		`(\d+x\d+)[cr]?(?:(?::|%3a)\s*(?:[0-9a-f]{4}|\w+(?:,|%2c)\S)|(?:#|%23)\S|[0-9a-f]{4}\w*,\S)`)
	idFields = regexp.MustCompile(`^(\d+[xX]\d+)[crCR]?([:#])`)
	unescape = strings.NewReplacer("%3A", ":", "%3a", ":", "%2C", ",", "%2c", ",", "%23", "#", ">", " ")
)

// gameIDIn returns the game ID or the seed that a line holds.
func gameIDIn(l line) (id line, found bool) {
	start := l.Text[:min(len(l.Text), longestLink)]
	if !strings.ContainsAny(start, "xX") { // Most rows are spared the regular expression.
		return l, false
	}
	match := idStart.FindStringSubmatchIndex(start)
	if match == nil {
		return l, false
	}
	id = l.From(match[2])
	id.Text = unescape.Replace(id.Text)
	return id, true
}

func isHex(r rune) bool { return strings.ContainsRune("0123456789abcdefABCDEF", r) }

func (p *parser) takeGameID(l line) error {
	match := idFields.FindStringSubmatch(l.Text)
	if match == nil {
		return l.Start().Errorf("a game ID starts with its size and a colon, as in 5x5:MATRIX,GRID")
	}
	if match[2] == "#" {
		return l.Start().Errorf("%s is a random seed, which only Tatham's generator can expand; "+
			"give the game ID instead, which has a colon", text.Quote(l.Trimmed()))
	}
	size, err := ParseSize(match[1])
	if err != nil {
		return l.Start().Errorf("%w", err)
	}
	if max(size.Width, size.Height) > maxMatrixCells || size.Cells() > maxMatrixCells {
		return l.Start().Errorf("a %v board is past the limit of 2,500 cells for a game ID", size)
	}
	if p.Toggle != "" {
		return l.Start().Errorf("a game ID says what each press flips, so --toggle can't apply")
	}
	_, fields, _ := l.CutAt(":")
	matrixField, gridField, found := fields.CutAt(",")
	if !found {
		return l.At(len(l.Text)).Errorf("a comma and the grid are missing: a game ID is WxH:MATRIX,GRID")
	}
	matrix, err := readHex(matrixField, "matrix", size, size.Cells()*size.Cells())
	if err != nil {
		return err
	}
	cells, err := readHex(gridField, "grid", size, size.Cells())
	if err != nil {
		return err
	}
	if err := p.checkHeadings(&grid{width: size.Width, height: size.Height}); err != nil {
		return err
	}
	board := NewBoard(size)
	for i := range size.Cells() {
		if highBitFirst(cells, i) {
			board.flip(size.Cell(i))
		}
	}
	rules := Rules{Size: size, Goal: cmp.Or(p.Goal, Off), Toggle: Matrix, matrix: matrix}
	return p.out.add(Puzzle{Rules: rules, Board: board, Line: l.Number, Assumed: p.assumed(rules, 0)})
}

// readHex decodes a field of exactly so many bits, high bit first, padded with zeros to a whole digit.
// Row i of an ID's matrix holds the cells that pressing cell i flips, in reading order. In its grid, 1 is on.
func readHex(field line, name string, size Size, bits int) (string, error) {
	digits := strings.TrimRightFunc(field.Text, gridtext.IsSeparator)
	end := len(digits)
	digits = strings.TrimLeftFunc(digits, gridtext.IsSpace)
	if i := strings.IndexFunc(digits, func(r rune) bool { return !isHex(r) }); i >= 0 {
		return "", field.At(end-len(digits)+i).Errorf("%q in the game ID's %s is not a hex digit",
			[]rune(digits[i:])[0], name)
	}
	if want := (bits + 3) / 4; len(digits) != want {
		return "", field.Start().Errorf("the %s has %s, but that of a %v board has %s",
			name, text.Plural(len(digits), "hex digit"), size, text.Count(want))
	}
	data, _ := hex.DecodeString(digits + "0"[:len(digits)%2]) // The digits were checked above.
	if used := bits % 8; used > 0 && data[len(data)-1]<<used != 0 {
		return "", field.At(end-1).Errorf("the %s has bits set past its last cell; padding is zeros, at the end", name)
	}
	return string(data), nil
}
