// Package gridtext reads the rows of a grid as people type them and programs
// print them. It takes away what only frames the cells, such as brackets,
// quotes and walls, and leaves each game to say what the cells mean.
//
//	array([[0., 1.],      ["01", "11"]      0,1;1,1      +--+
//	       [1., 1.]])                                    |01|
//	                                                     |11|
package gridtext

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/flipstack/flipstack/internal/base/text"
)

// Place is a line and a column, both from 1.
type Place struct{ Line, Column int }

// Errorf returns an error at the place.
func (p Place) Errorf(format string, args ...any) error {
	return text.Errorf(p.Line, p.Column, format, args...)
}

// Line is a line of input, or a part of a line. Spaces stand in for whatever was
// taken out of it, so its characters keep their columns.
type Line struct {
	Text   string
	Number int
	Offset int // characters of the line before this part
}

// At returns the place of a byte of the text.
func (l Line) At(index int) Place {
	return Place{l.Number, l.Offset + utf8.RuneCountInString(l.Text[:index]) + 1}
}

// Start returns the place of the first character that is not a space.
func (l Line) Start() Place { return l.At(len(l.Text) - len(strings.TrimLeftFunc(l.Text, IsSpace))) }

// Blank includes a spreadsheet's empty row, which is only separators.
func (l Line) Blank() bool {
	return !strings.ContainsFunc(l.Text, func(r rune) bool { return r == '/' || !IsSeparator(r) })
}

// Cells yields the characters that are no separators, each with its index in the text.
func (l Line) Cells() iter.Seq2[int, rune] {
	return func(yield func(int, rune) bool) {
		for i, r := range l.Text {
			if !IsSeparator(r) && !yield(i, r) {
				return
			}
		}
	}
}

// Count returns the number of [Line.Cells].
func (l Line) Count() (cells int) {
	for range l.Cells() {
		cells++
	}
	return cells
}

// Trimmed returns the text without the separators around it.
func (l Line) Trimmed() string { return strings.TrimFunc(l.Text, IsSeparator) }

// CutAt is [strings.Cut] for an ASCII separator.
func (l Line) CutAt(separator string) (before, after Line, found bool) {
	before, after = l, l
	before.Text, after.Text, found = strings.Cut(l.Text, separator)
	after.Offset += utf8.RuneCountInString(before.Text) + len(separator)
	return before, after, found
}

// From returns the rest of the line, from a byte of the text on.
func (l Line) From(index int) Line {
	l.Text, l.Offset = l.Text[index:], l.Offset+utf8.RuneCountInString(l.Text[:index])
	return l
}

// IsSpace includes the Ctrl-Z that ends files from DOS, and the byte-order marks inside joined files.
func IsSpace(r rune) bool { return unicode.IsSpace(r) || r == 0x1A || r == '\uFEFF' }

// IsSeparator reports whether r stands between cells or rows.
func IsSeparator(r rune) bool {
	return r == ',' || r == ';' || r == '/' || (r <= ' ' || r > '~') && IsSpace(r)
}

// Fold gives the canonical spelling of a cell's symbol.
func Fold(r rune) rune {
	if r == '−' || r == '–' { // the Unicode minus, and the dash that word processors put for it
		return '-'
	}
	if '！' <= r && r <= '～' && !IsSeparator(r-'！'+'!') { // full width, as East Asian keyboards type
		r += '!' - '！'
	}
	return unicode.ToLower(r)
}

// containsAny is [strings.ContainsAny], and many times faster on a long row.
func containsAny(s, characters string) bool {
	return strings.ContainsFunc(characters, func(r rune) bool { return strings.ContainsRune(s, r) })
}

// blankOut puts a space for each of the characters.
func blankOut(s, characters string) string {
	if !containsAny(s, characters) {
		return s
	}
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune(characters, r) {
			return ' '
		}
		return r
	}, s)
}
