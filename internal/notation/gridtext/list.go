package gridtext

import (
	"cmp"
	"regexp"
	"strings"
	"unicode/utf8"
)

const (
	opening  = "[({"
	closing  = "])}"
	brackets = opening + closing
	maxDepth = 16
)

var (
	// firstBracket matches up to the first bracket of "[[", "board = [[" or "np.array([[".
	firstBracket = regexp.MustCompile(`^[\s\pZ]*(?:[A-Za-z_][\w .\[\]]*= *)?(?:[A-Za-z_][\w.]*(\()\s*\[|([\[({]))`)
	// label begins a title such as "(1)", "[easy]" or "(Level 1) easy".
	label = regexp.MustCompile(`^.([^\s,;\[\](){}` + quotes + `]+[\])}]|\pL{3,} )`)
	// keyword follows the rows in "array([[0, 1]], dtype=int8)".
	keyword = regexp.MustCompile(`[a-z]+=[^,)]*`)
)

// listState is where the reader stands in nested lists.
type listState struct {
	holdsRows []bool // for each open bracket: rows or lists are in it, not cells
	row       Line   // where the unfinished row began
	rowText   []byte
	rowCells  int
}

// listStart returns where the line's list opens, or -1 if it has none.
func listStart(s string) int {
	if !containsAny(s, opening) {
		return -1
	}
	match := firstBracket.FindStringSubmatchIndex(s)
	if match == nil {
		return -1
	}
	at := max(match[2], match[4])
	if label.MatchString(s[at:]) {
		return -1
	}
	return at
}

// takeList takes a line of a list. A row is an innermost list, a string of several cells, or the cells
// before a semicolon.
func (r *reader) takeList(l Line) {
	if l.Blank() && r.rowCells == 0 {
		r.emit(l)
		return
	}
	source := keyword.ReplaceAllStringFunc(l.Text, func(s string) string { return strings.Repeat(" ", len(s)) })
	at, afterList := Place{l.Number, l.Offset}, false
	stringStart := -1 // the row's cells before an open quote
	for _, character := range source + " " {
		at.Column++
		isQuote := strings.ContainsRune(quotes, character)
		switch {
		case r.fault != nil:
			return
		case strings.ContainsRune(opening, character):
			r.openList(at)
			afterList = false
		case strings.ContainsRune(closing, character):
			r.closeList(l.Number)
			afterList = true
		case afterList && !IsSeparator(character):
			r.fault = at.Errorf("only a comma or another list can follow a list of cells")
		case isQuote && stringStart < 0:
			stringStart = r.rowCells
			r.addToRow(' ', at)
		case isQuote && r.rowCells-stringStart < 2:
			stringStart = -1
			r.addToRow(' ', at)
		case isQuote || character == ';' && r.rowCells >= 2:
			stringStart = -1
			r.endInnerRow()
		default:
			r.addToRow(character, at)
		}
	}
	// An inner list goes on over lines, as in indented JSON. In a lone list, each line is a row.
	if len(r.holdsRows) == 1 && r.rowCells > 0 {
		r.endInnerRow()
	}
}

func (r *reader) openList(at Place) {
	r.endInnerRow()
	r.holdsRows = append(r.holdsRows, false)
	if len(r.holdsRows) > maxDepth {
		r.fault = cmp.Or(r.fault, at.Errorf("lists are nested more than %d deep", maxDepth))
	}
}

func (r *reader) closeList(line int) {
	r.endRow()
	if top := len(r.holdsRows) - 1; top >= 0 {
		if r.holdsRows[top] {
			r.emit(Line{Number: line})
		}
		r.holdsRows = r.holdsRows[:top]
	}
}

func (r *reader) addToRow(character rune, at Place) {
	if !IsSeparator(character) {
		if r.rowCells == 0 {
			r.row = Line{Number: at.Line, Offset: at.Column - 1}
		}
		r.rowCells++
	}
	if r.rowCells > 0 {
		r.rowText = utf8.AppendRune(r.rowText, character)
	}
	if len(r.rowText) > MaxRowBytes {
		r.fault = r.row.Start().Errorf("this list is too long for a row; is its closing bracket missing?")
	}
}

// endInnerRow ends a row inside a list that goes on.
func (r *reader) endInnerRow() {
	r.endRow()
	if top := len(r.holdsRows) - 1; top >= 0 {
		r.holdsRows[top] = true
	}
}

func (r *reader) endRow() {
	if r.rowCells > 0 {
		r.row.Text = string(r.rowText)
		r.emit(r.row)
		r.rowText, r.rowCells = r.rowText[:0], 0
	}
}
