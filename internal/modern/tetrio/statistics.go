package tetrio

import (
	"fmt"
	"maps"
	"slices"

	"github.com/flipstack/flipstack/env/modern"
)

// statistics are the counts that TETR.IO saves with a stream.
type statistics struct {
	Pieces   int            `json:"piecesplaced"`
	Lines    int            `json:"lines"`
	TopCombo int            `json:"topcombo"`
	TopChain int            `json:"topbtb"`
	Clears   map[string]int `json:"clears"`
	Garbage  struct {
		Attack  int `json:"attack"`
		Sent    int `json:"sent"`
		Cleared int `json:"cleared"`
	} `json:"garbage"`
}

// clearNames has the statistics' name for a placement, by its spin and its lines.
var clearNames = [...][5]string{
	modern.NoSpin: {"", "singles", "doubles", "triples", "quads"},
	modern.Mini:   {"minitspins", "minitspinsingles", "minitspindoubles", "minitspintriples", "minitspinquads"},
	modern.Full:   {"realtspins", "tspinsingles", "tspindoubles", "tspintriples", "tspinquads"},
}

// A tally makes the statistics of a simulation. It counts the chain and the rows
// of garbage itself, since a modern.State does so only under rules that reward them.
type tally struct {
	statistics
	chain, garbageRows int
}

// add counts a placement on a board, given what it did and the counters after it.
func (t *tally) add(board modern.Board, pose modern.Placement, result modern.Result, after modern.Counters) {
	if t.Clears == nil {
		t.Clears = map[string]int{}
	}
	t.Pieces++
	t.Lines += result.Lines
	if name := clearNames[result.Spin][result.Lines]; name != "" {
		t.Clears[name]++
	}
	if result.Perfect {
		t.Clears["allclear"]++
	}
	if after.Chain == 0 {
		t.chain = 0
	} else if result.Lines > 0 {
		t.chain++
	}
	t.TopCombo, t.TopChain = max(t.TopCombo, after.Combo), max(t.TopChain, t.chain)

	cleared := (&modern.Counters{GarbageRows: t.garbageRows}).Lock(&board, pose).GarbageLines
	t.garbageRows = min(t.garbageRows-cleared+result.Risen, modern.Height)
	t.Garbage.Cleared += cleared
	t.Garbage.Attack += result.Attack
	t.Garbage.Sent += result.Sent
}

// check names the first count in which a simulation differs from the file. A solo game records no attack.
func (s *statistics) check(saved *statistics, solo bool) error {
	type count struct {
		name       string
		got, saved int
	}
	counts := []count{
		{"piecesplaced", s.Pieces, saved.Pieces},
		{"lines", s.Lines, saved.Lines},
		{"topcombo", s.TopCombo, saved.TopCombo},
		{"garbage.cleared", s.Garbage.Cleared, saved.Garbage.Cleared},
	}
	if !solo {
		counts = append(counts,
			count{"topbtb", s.TopChain, saved.TopChain},
			count{"garbage.attack", s.Garbage.Attack, saved.Garbage.Attack},
			count{"garbage.sent", s.Garbage.Sent, saved.Garbage.Sent})
	}
	for _, name := range slices.Sorted(maps.Keys(saved.Clears)) {
		counts = append(counts, count{"clears." + excerpt([]byte(name)), s.Clears[name], saved.Clears[name]})
	}
	for _, c := range counts {
		if c.got != c.saved {
			return fmt.Errorf("its keystrokes do not agree with its statistics: they give %s %d, and the file says %d",
				c.name, c.got, c.saved)
		}
	}
	return nil
}
