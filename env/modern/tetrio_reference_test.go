package modern

import (
	"compress/gzip"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/flipstack/flipstack/internal/simd"
)

// tetrioReference reads a file of reference data: the whole file if FLIPSTACK_TETRIO_DATA
// names its folder, and else the part without other people's games.
func tetrioReference[Line any](t *testing.T, name string, atLeast int) (lines []Line) {
	var source io.Reader
	if folder := os.Getenv("FLIPSTACK_TETRIO_DATA"); folder != "" {
		file := must(os.Open(filepath.Join(folder, name+".jsonl")))
		defer file.Close()
		source = file
	} else {
		file := must(os.Open("testdata/tetrio-" + name + ".jsonl.gz"))
		defer file.Close()
		source = must(gzip.NewReader(file))
	}
	for decoder := json.NewDecoder(source); decoder.More(); {
		var line Line
		must(0, decoder.Decode(&line))
		lines = append(lines, line)
	}
	if len(lines) < atLeast {
		t.Fatalf("%s has only %d lines", name, len(lines))
	}
	return lines
}

// A listedPose is a pose as the reference data has it: orientation, x, y and perhaps the spin.
type listedPose Placement

func (p *listedPose) UnmarshalJSON(data []byte) error {
	return json.Unmarshal(data, &[]any{&p.Orientation, &p.X, &p.Y, &p.Spin})
}

func (p listedPose) of(piece Piece) Placement {
	p.Piece = piece
	return Placement(p)
}

func TestTetrioPlacements(t *testing.T) {
	type line struct {
		ID         int
		Board      string
		Piece      Piece
		AfterClear bool `json:"after_clear"`
		Blocked    bool
		Placements []listedPose
		TSpins     []listedPose `json:"placements_t_spins"`
	}
	for _, ref := range tetrioReference[line](t, "cases", 230) {
		listed := map[string][]listedPose{Tetrio: ref.Placements}
		if ref.Piece == T {
			listed[TetrioS1] = ref.TSpins
		}
		for name, poses := range listed {
			at := Position{Board: must(ParseBoard(ref.Board)), Queue: []Piece{ref.Piece}}
			if ref.AfterClear {
				at.Combo = 1
			}
			s := must(Scripted(must(NamedRules(name)), at, Tally{}))
			var want []Placement
			for _, pose := range poses {
				want = append(want, pose.of(ref.Piece))
			}
			slices.SortFunc(want, func(p, q Placement) int { return int(p.pack()) - int(q.pack()) })
			simd.Each(func(level simd.Level) {
				if got := s.Placements(nil); !slices.Equal(got, want) || s.Lost() != ref.Blocked {
					t.Errorf("case %d, %s, %v: lost %v\n got %v\nwant %v", ref.ID, name, level, s.Lost(), got, want)
				}
			})
			for _, p := range want {
				if p.Spin != NoSpin && followRoute(&s, p) != p {
					t.Errorf("case %d, %s: the keys for %v lead to %v", ref.ID, name, p, followRoute(&s, p))
				}
			}
		}
	}
}

func followRoute(s *State, target Placement) Placement {
	keys, _ := s.Route(target)
	falling, _ := s.Spawn(target.Piece)
	for _, key := range keys {
		falling, _ = s.Press(falling, key)
	}
	return falling.Canonical()
}

func TestTetrioTurns(t *testing.T) {
	type line struct {
		Board, Turn string
		Piece       Piece
		From, To    listedPose
		Test        int
		Spin        Spin
	}
	keys := map[string]Key{"cw": Clockwise, "ccw": Anticlockwise, "180": HalfTurn}
	rules := must(NamedRules(Tetrio))
	for i, ref := range tetrioReference[line](t, "turns", 280) {
		s := State{rules: rules, board: must(ParseBoard(ref.Board))} // Some boards have full rows.
		want := ref.From.of(ref.Piece)
		if ref.Test > 0 {
			want = ref.To.of(ref.Piece)
			want.Spin = ref.Spin
		}
		if got, turned := s.Press(ref.From.of(ref.Piece), keys[ref.Turn]); got != want || turned != (ref.Test > 0) {
			t.Errorf("line %d: %s leads to %v, want %v", i+1, ref.Turn, got, want)
		}
	}
}

func TestTetrioAttack(t *testing.T) {
	type line struct {
		Rules             string
		Lines, Combo, B2B int
		Spin              Spin
		AllClear          bool `json:"all_clear"`
		GarbageRow        bool `json:"garbage_row"`
		Packets           []int
		After             int `json:"b2b_after"`
	}
	seasons := map[string]Rules{"s2": must(NamedRules(Tetrio)), "s1": must(NamedRules(TetrioS1))}
	for _, ref := range tetrioReference[line](t, "attack", 5852) {
		rules, counters := seasons[ref.Rules], Counters{Combo: ref.Combo, Chain: ref.B2B}
		lock := Lock{Piece: I, Spin: ref.Spin, Lines: ref.Lines, Perfect: ref.AllClear}
		if ref.GarbageRow {
			counters.GarbageRows, lock.GarbageLines = 1, 1
		}
		step := rules.Advance(&counters, lock)
		if got := nonzero(step.Packets); !slices.Equal(got, ref.Packets) || counters.Chain != ref.After {
			t.Errorf("%+v: packets %v, and then a chain of %d", ref, got, counters.Chain)
		}
	}
}

func nonzero(packets Packets) []int {
	return slices.DeleteFunc(packets[:], func(rows int) bool { return rows == 0 })
}
