package gridtext

import (
	"bufio"
	"cmp"
	"io"
	"regexp"
	"strings"

	"github.com/flipstack/flipstack/internal/base/text"
)

const (
	// maxLineBytes holds the largest flip board on one line.
	maxLineBytes = 256 << 20
	// MaxRowBytes is far more than a row of 10,000 cells takes. A longer line is read only in the plain forms.
	MaxRowBytes = 4 << 20
)

const quotes = `"'‘’“”`

var (
	// value is a digit as programs print it: 1.0, 1., 1.000e+00 or True.
	value = regexp.MustCompile(`(?i)^(true|false|\d\.0*|\d(\.0*)?e[+-]0+)$`)
	field = regexp.MustCompile(`[^\s\pZ,;/\[\](){}` + quotes + `]+`)
	// decimalCommas is a row of 1,0 and 0,0 from a spreadsheet that writes numbers so.
	decimalCommas = regexp.MustCompile(`^[01],0+(;[01],0+)+$`)
)

// Read passes the lines of a decoded text to take, in the plain forms: each is a row, rows joined by "/",
// a blank line, or something that is no part of a grid. A list of rows is followed by a blank line.
//
// Symbol, if not 0, is known to be a cell. If it is a bracket, a quote or a wall, lines come as they are.
func Read(source io.Reader, symbol rune, take func(Line) error) error {
	r := reader{take: take}
	literal := strings.ContainsRune(brackets+quotes+walls+"`", symbol)
	lines := bufio.NewScanner(source)
	lines.Buffer(nil, maxLineBytes)
	number := 1
	for ; r.fault == nil && lines.Scan(); number++ {
		l := Line{Text: lines.Text(), Number: number}
		if literal || len(l.Text) > MaxRowBytes {
			r.releaseRule()
			r.endRow()
			r.emit(l)
		} else {
			r.takeFramed(l)
		}
	}
	if lines.Err() == bufio.ErrTooLong {
		return text.Errorf(number, 1, "this line is past the limit of %s", text.Bytes(maxLineBytes))
	}
	r.releaseRule()
	r.endRow()
	// A text that was cut short may look wrong, so a failed read is the real cause.
	return cmp.Or(lines.Err(), r.fault)
}

type reader struct {
	take  func(Line) error
	fault error
	frameState
	listState
}

func (r *reader) emit(l Line) {
	if r.fault == nil {
		r.fault = r.take(l)
	}
}

// takeUnframed takes a line that has no walls left.
func (r *reader) takeUnframed(l Line) {
	l.Text = shortenValues(l.Text)
	if start := listStart(l.Text); len(r.holdsRows) == 0 && start >= 0 {
		r.takeList(l.From(start))
		return
	}
	if len(r.holdsRows) > 0 {
		r.takeList(l)
		return
	}
	l.Text = blankOut(l.Text, quotes)
	if semicolonsEndRows(l) {
		if decimalCommas.MatchString(l.Trimmed()) {
			r.fault = cmp.Or(r.fault, l.Start().Errorf(
				"this could be rows of cells, or one row of numbers with decimal commas: "+
					"join rows with /, or write 1 and 0"))
		}
		l.Text = strings.ReplaceAll(l.Text, ";", "/")
	}
	r.emit(l)
}

// shortenValues writes each value as one digit. A "1." alone on its line stays two cells.
func shortenValues(s string) string {
	mayHaveValues := containsAny(s, "eE") || containsAny(s, ".") && containsAny(s, "0123456789")
	if !mayHaveValues || len(strings.TrimSpace(s)) <= len("1.") {
		return s
	}
	return field.ReplaceAllStringFunc(s, func(word string) string {
		if !value.MatchString(word) {
			return word
		}
		digit := word[:1]
		switch digit {
		case "t", "T":
			digit = "1"
		case "f", "F":
			digit = "0"
		}
		return digit + strings.Repeat(" ", len(word)-1)
	})
}

// semicolonsEndRows tells "0,1;1,1" and "01;11", which are two rows, from "0;1;1;1", which is one row.
func semicolonsEndRows(l Line) bool {
	first, rest, found := l.CutAt(";")
	if !found || strings.Contains(l.Text, "/") {
		return false
	}
	second, _, _ := rest.CutAt(";")
	return !first.Blank() && !second.Blank() && max(first.Count(), second.Count()) >= 2
}
