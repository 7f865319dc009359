package flipbfs

import (
	"bufio"
	"bytes"
	"io"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/flipstack/flipstack/internal/text"
)

// maxLineBytes holds the longest game ID. A longer line is read in parts.
const maxLineBytes = 4 << 20

// place is a line and a column, both from 1.
type place struct{ line, column int }

func (p place) errorf(format string, args ...any) error {
	return text.Errorf(p.line, p.column, format, args...)
}

// line is a line of input, or a part of one.
type line struct {
	text   string
	number int
	offset int  // characters of the line before this part
	cut    bool // the line goes on in the next part
}

// at returns the place of a byte of the text.
func (l line) at(index int) place {
	return place{l.number, l.offset + utf8.RuneCountInString(l.text[:index]) + 1}
}

func (l line) start() place { return l.at(len(l.text) - len(strings.TrimLeftFunc(l.text, isSpace))) }

// blank includes a spreadsheet's empty row, which is only separators.
func (l line) blank() bool {
	return !strings.ContainsFunc(l.text, func(r rune) bool { return r == '/' || !isSeparator(r) })
}

func (l line) trimmed() string { return strings.TrimFunc(l.text, isSeparator) }

func (l line) cutAt(separator string) (before, after line, found bool) {
	before, after = l, l
	before.text, after.text, found = strings.Cut(l.text, separator)
	after.offset += utf8.RuneCountInString(before.text) + len(separator)
	return before, after, found
}

// isSpace includes the Ctrl-Z that ends files from DOS.
func isSpace(r rune) bool { return unicode.IsSpace(r) || r == 0x1A }

func isSeparator(r rune) bool { return r == ',' || r == ';' || r == '/' || isSpace(r) }

// lineReader reads decoded lines, one ahead of its caller.
type lineReader struct {
	scanner *bufio.Scanner
	ahead   line
	more    bool
}

func newLineReader(r io.Reader) *lineReader {
	lines := &lineReader{scanner: bufio.NewScanner(text.NewReader(r))}
	lines.scanner.Buffer(make([]byte, 16<<10), maxLineBytes)
	lines.scanner.Split(splitLine)
	lines.next()
	return lines
}

// splitLine keeps the line end, to tell a whole line from a part. It cuts a
// long line after a row if it can, and otherwise between characters.
func splitLine(data []byte, atEOF bool) (advance int, token []byte, err error) {
	end := bytes.IndexByte(data, '\n') + 1
	switch {
	case end > 0:
	case atEOF && len(data) > 0:
		return len(data), append(data[:len(data):len(data)], '\n'), nil
	case len(data) < maxLineBytes:
		return 0, nil, nil
	default:
		if end = bytes.LastIndexByte(data, '/') + 1; end == 0 {
			for end = len(data) - 1; !utf8.RuneStart(data[end]); end-- {
			}
		}
	}
	return end, data[:end], nil
}

func (r *lineReader) next() (line, bool) {
	current, ok := r.ahead, r.more
	r.ahead = line{number: current.number + 1}
	if current.cut {
		r.ahead = line{number: current.number, offset: current.offset + utf8.RuneCountInString(current.text)}
	}
	if r.more = r.scanner.Scan(); r.more {
		part, whole := strings.CutSuffix(r.scanner.Text(), "\n")
		// A spreadsheet may quote every cell. Spaces in their place keep the columns.
		r.ahead.text, r.ahead.cut = strings.ReplaceAll(part, `"`, " "), !whole
	}
	return current, ok
}

// peek returns the next line, which is blank at the end of the input.
func (r *lineReader) peek() line { return r.ahead }

func (r *lineReader) err() error { return r.scanner.Err() }
