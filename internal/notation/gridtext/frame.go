package gridtext

import (
	"regexp"
	"strings"
	"unicode/utf8"
)

const (
	walls   = "|│┃║"
	corners = "+┌┐└┘├┤┬┴┼╔╗╚╝"
	strokes = "-=_─━═"
)

var (
	markdownRule = regexp.MustCompile(`^\|( *:?-{3,}:? *\|){2,}$`)
	wrapping     = regexp.MustCompile("^(```[a-z]*|sep=.?)\\s*$")
)

// frameState is where the reader stands in a drawn board. A line such as
// "+--+" is a border beside a row between walls, and elsewhere it is a row.
type frameState struct {
	rule                    *Line // held until the next line shows which it is
	afterWalls, afterBorder bool
}

// IsRule reports whether a line is drawn only of strokes and corners.
func (l Line) IsRule() bool {
	drawn := strings.TrimFunc(l.Text, IsSpace)
	return len(drawn) >= 3 && strings.Trim(drawn, corners+strokes) == ""
}

// IsWrapping reports whether a line only wraps pasted data: a Markdown code fence, or a spreadsheet's "sep=;".
func IsWrapping(line string) bool {
	return (strings.HasPrefix(line, "```") || strings.HasPrefix(line, "sep=")) && wrapping.MatchString(line)
}

// takeFramed takes any line of the text.
func (r *reader) takeFramed(l Line) {
	drawn := strings.TrimFunc(l.Text, IsSpace)
	first, length := utf8.DecodeRuneInString(drawn)
	last, _ := utf8.DecodeLastRuneInString(drawn[length:])
	walled := strings.ContainsRune(walls, first) && strings.ContainsRune(walls, last)
	before, blank := r.frameState, Line{Number: l.Number}
	if walled && r.rule != nil {
		r.rule = &blank // A top border begins a new board.
	}
	r.releaseRule()
	r.afterWalls, r.afterBorder = walled, false
	switch {
	case walled && markdownRule.MatchString(drawn):
	case walled:
		l.Text = blankOut(l.Text, walls)
		r.takeUnframed(l)
	case IsWrapping(drawn):
		r.emit(blank)
	case before.afterBorder && strings.HasPrefix(strings.ReplaceAll(drawn, " ", ""), "012"):
		// The line numbers the columns, under the floor.
	case len(r.holdsRows) > 0 || !l.IsRule():
		r.takeUnframed(l)
	case !before.afterWalls:
		r.rule = new(l)
	default:
		r.afterBorder = true
		// A border with corners may run between two rows of a table.
		if !strings.ContainsRune(corners, first) {
			r.emit(blank)
		}
	}
}

func (r *reader) releaseRule() {
	if r.rule != nil {
		r.emit(*r.rule)
		r.rule = nil
	}
}
