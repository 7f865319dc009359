package flipbfs

import (
	"fmt"
	"slices"
	"unicode"

	"github.com/flipstack/flipstack/internal/base/text"
	"github.com/flipstack/flipstack/internal/notation/gridtext"
)

// pair is two symbols, as fold leaves them.
type pair struct{ on, off rune }

var (
	flipGamePair = pair{'b', 'w'}
	fridgePair   = pair{'+', '-'}
	usualPairs   = [...]pair{
		flipGamePair, {'1', '0'}, {'#', '.'}, {'x', '.'}, {'*', '.'}, {'o', '.'}, {'x', 'o'}, fridgePair,
	}
)

func (p pair) has(r rune) bool { return r == p.on || r == p.off }

// symbols are the one or two that a board has used so far, in order.
type symbols struct {
	count int
	runes [2]rune
	typed [2]rune // as first written, for messages
	first [2]place
}

// add takes the cell at a byte of a line. It returns 1 for the first symbol and 0 for the second.
func (s *symbols) add(typed rune, l *line, index int) (first uint64, err error) {
	// Testing for both symbols at once avoids a branch that a random board would defeat.
	if s.count == 2 && min(typed^s.typed[0], typed^s.typed[1]) == 0 {
		if typed == s.typed[0] {
			first = 1
		}
		return first, nil
	}
	r := gridtext.Fold(typed)
	if i := slices.Index(s.runes[:s.count], r); i >= 0 {
		return uint64(1 - i), nil
	}
	switch at := l.At(index); {
	case r == unicode.ReplacementChar:
		return 0, at.Errorf("a byte that is not UTF-8 can't be a cell (save the file as UTF-8)")
	case !unicode.IsGraphic(r):
		return 0, at.Errorf("%q can't be a cell", typed)
	case s.count == 2:
		return 0, s.third(typed, at)
	default:
		s.runes[s.count], s.typed[s.count], s.first[s.count] = r, typed, at
		s.count++
		return uint64(2 - s.count), nil
	}
}

// third blames the odd one of three symbols, which need not be the last: in "bxwb" it is x.
func (s *symbols) third(typed rune, at place) error {
	kept := s.typed
	if _, usual := s.usualPair(); !usual {
		for i := range kept {
			if _, usual := (symbols{count: 2, runes: [2]rune{s.runes[1-i], gridtext.Fold(typed)}}).usualPair(); usual {
				kept[i], typed, at = typed, kept[i], s.first[i]
				break
			}
		}
	}
	return at.Errorf("%q is a third symbol, in a board of %q and %q", typed, kept[0], kept[1])
}

func (s symbols) has(r rune) bool { return slices.Contains(s.runes[:s.count], r) }

// usualPair returns the first of the usual pairs that holds every symbol.
func (s symbols) usualPair() (pair, bool) {
	for _, p := range usualPairs {
		if s.count > 0 && p.has(s.runes[0]) && p.has(s.runes[s.count-1]) {
			return p, true
		}
	}
	return pair{}, false
}

// allows reports whether r is one of the symbols, or the usual partner of the only one.
func (s symbols) allows(r rune) bool {
	if s.has(r) || s.count != 1 {
		return s.has(r)
	}
	_, usual := symbols{count: 2, runes: [2]rune{s.runes[0], r}}.usualPair()
	return usual
}

// onSymbol decides which symbol means on. It need not be on the board.
func (s symbols) onSymbol(given rune, goal Goal) (rune, error) {
	usual, isUsual := s.usualPair()
	switch {
	case given != 0 && s.count == 2 && !s.has(given):
		return 0, fmt.Errorf("--on is %q, but this board is of %q and %q", given, s.typed[0], s.typed[1])
	case given != 0:
		return given, nil
	case isUsual && (s.count == 2 || s.runes[0] != 'o'): // O is on beside a dot, but off beside X.
		return usual.on, nil
	case goal == Either:
		return s.runes[0], nil
	case s.count == 1:
		return 0, fmt.Errorf("can't tell whether %q means on or off: name the symbol for on with --on CHAR", s.typed[0])
	}
	return 0, fmt.Errorf("can't tell which of %q and %q means on: give --on %s or --on %s",
		s.typed[0], s.typed[1], text.ShellWord(string(s.typed[0])), text.ShellWord(string(s.typed[1])))
}
