package fumen

import (
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/flipstack/flipstack/internal/base/text"
)

// prefix begins a fumen. Its letter says how a viewer opens it, and a link may escape its "@".
var prefix = regexp.MustCompile(`(?i)[vmd](\d{3})(?:@|%40)`)

// linkEscapes undoes what a link does to a fumen.
var linkEscapes = strings.NewReplacer("%2B", "+", "%2b", "+", "%2F", "/", "%2f", "/", "%3F", "?", "%3f", "?")

// Count returns how many fumens a text holds, alone or in links.
func Count(source string) int { return len(prefix.FindAllStringIndex(source, -1)) }

// A Page is what a fumen shows before the page's own piece locks.
type Page struct {
	Field Field
	Quiz  Quiz
}

// Read returns one page, counted from 1, of the first fumen in a text. It also returns the number of pages.
func Read(source string, number int) (chosen Page, pages int, err error) {
	r, err := newReader(source)
	if err != nil {
		return Page{}, 0, err
	}
	for pages == 0 || r.data != "" {
		// A fumen has no end mark. What stands apart from it and is no page belongs to the text around it.
		mayEnd := pages > 0 && r.repeats == 0 && !strings.Contains(digits, r.data[:1])
		page := r.readPage()
		if r.err != nil && mayEnd {
			break
		}
		pages++
		if r.err != nil {
			return Page{}, 0, fmt.Errorf("page %d of the fumen is damaged: %w", pages, r.err)
		}
		if pages == number {
			chosen = page
		}
	}
	if number < 1 || number > pages {
		return Page{}, 0, fmt.Errorf("the fumen has %s, so there is no page %d", text.Plural(pages, "page"), number)
	}
	return chosen, pages, nil
}

type reader struct {
	data string
	err  error
	// left is what the last page left for the next.
	left Page
	// repeats counts the coming pages that store no field.
	repeats int
}

func newReader(source string) (*reader, error) {
	at := prefix.FindStringSubmatchIndex(source)
	if at == nil {
		return nil, errors.New("a fumen starts with v115@")
	}
	if version := source[at[2]:at[3]]; version != "115" {
		return nil, fmt.Errorf(
			"the fumen has version %s, and only 115 is read; open it in a fumen editor and copy it again", version)
	}
	// Editors put "?" into a long fumen only so that its line can be broken.
	return &reader{data: strings.ReplaceAll(linkEscapes.Replace(source[at[1]:]), "?", "")}, nil
}

func (r *reader) fail(format string, args ...any) {
	if r.err == nil {
		r.err = fmt.Errorf(format, args...)
	}
}

func (r *reader) number(length int) (value int) {
	for i := range length {
		r.data = strings.TrimLeftFunc(r.data, unicode.IsSpace)
		if r.data == "" {
			r.fail("it is cut short")
			return 0
		}
		digit := strings.IndexByte(digits, r.data[0])
		if digit < 0 {
			stray, _ := utf8.DecodeRuneInString(r.data)
			r.fail("it is cut short by the character %s", text.Quote(string(stray)))
			return 0
		}
		value |= digit << (6 * i)
		r.data = r.data[1:]
	}
	return value
}

func (r *reader) readPage() Page {
	if !r.readField(&r.left.Field) {
		r.fail("its field has a cell that is no colour, or too many cells")
	}
	action := r.number(3)
	p, flags := piece{action % 8, action / 8 % 4, action / 32 % cells}, action/32/cells
	if flags&commentFlag != 0 {
		r.left.Quiz = quizOf(r.readComment())
	}
	if _, ok := p.covers(); p.kind != 0 && !ok {
		r.fail("its piece is outside the field")
	}
	page := r.left
	if flags&noLockFlag == 0 {
		r.left.Field.lock(p, flags)
		r.left.Quiz = r.left.Quiz.after(letters[p.kind : p.kind+1])
	}
	return page
}

// readField adds a page's differences to a field, and reports whether they fit it.
func (r *reader) readField(field *Field) bool {
	if r.repeats > 0 {
		r.repeats--
		return true
	}
	for rest := field[:]; len(rest) > 0 && r.err == nil; {
		run := r.number(2)
		length, difference := run%cells+1, run/cells-noDifference
		if length > len(rest) {
			return false
		}
		for i := range length {
			number := int(rest[i]) + difference
			if number < 0 || number > grey {
				return false
			}
			rest[i] = uint8(number)
		}
		rest = rest[length:]
		if run == unchanged {
			r.repeats = r.number(1)
		}
	}
	return true
}

// readComment reads printable ASCII, four characters to five digits.
func (r *reader) readComment() string {
	const base = 96
	length := r.number(2)
	var escaped []byte
	for len(escaped) < length && r.err == nil {
		group := r.number(5)
		for range min(4, length-len(escaped)) {
			escaped = append(escaped, ' '+byte(group%base))
			group /= base
		}
	}
	// Characters past Latin-1 are written as %uXXXX. A quiz has none, so they stay escaped.
	comment, _ := url.PathUnescape(strings.ReplaceAll(string(escaped), "%u", "%25u"))
	return comment
}
