package modern

import (
	"compress/gzip"
	"encoding/csv"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/flipstack/flipstack/internal/testkit/benchtest"
)

var (
	positionsFile = flag.String("positions", "testdata/positions.jsonl.gz", "the reference positions")
	perftLimit    = flag.Int64("perft", 4_000_000, "the largest perft count to check")
)

type referencePosition struct {
	ID         int
	Board      []string
	Piece      Piece
	Combo      int
	BackToBack bool `json:"back_to_back"`
	SpawnY     *int `json:"spawn_y"`
	Placements []struct {
		Placement
		Path, After          string
		Lines, Attack, Combo int
		Perfect              bool `json:"perfect_clear"`
		BackToBack           bool `json:"back_to_back"`
	}
}

func must[V any](value V, err error) V {
	if err != nil {
		panic(err)
	}
	return value
}

func (p referencePosition) board() Board {
	rows := slices.Clone(p.Board)
	slices.Reverse(rows)
	return must(ParseBoard(strings.Join(rows, "/")))
}

func referencePositions(t *testing.T) (positions []referencePosition) {
	file := must(os.Open(*positionsFile))
	defer file.Close()
	for decoder := json.NewDecoder(must(gzip.NewReader(file))); decoder.More(); {
		var p referencePosition
		if err := decoder.Decode(&p); err != nil {
			t.Fatal(err)
		}
		positions = append(positions, p)
	}
	if len(positions) < 240 {
		t.Fatalf("only %d positions", len(positions))
	}
	return positions
}

func hexRows(b *Board) (hex string) {
	for y := range b.StackHeight() {
		row := 0
		for x, column := range b {
			row |= int(column>>y&1) << x
		}
		hex += fmt.Sprintf("%03x", row)
	}
	return hex
}

func TestReferencePositions(t *testing.T) {
	for _, ref := range referencePositions(t) {
		board := ref.board()
		start := must(Scripted(DefaultRules(),
			Position{Board: board, Queue: []Piece{ref.Piece}, Combo: ref.Combo, BackToBack: ref.BackToBack}, Tally{}))
		spawn, fits := board.Spawn(ref.Piece)
		if fits != (ref.SpawnY != nil) || fits && spawn.Y != *ref.SpawnY || fits == start.Lost() {
			t.Errorf("position %d: spawn %v, fits %v, lost %v", ref.ID, spawn, fits, start.Lost())
		}
		var all []Placement
		for _, want := range ref.Placements {
			want.Piece = ref.Piece
			all = append(all, want.Placement)

			falling := spawn
			for _, letter := range want.Path + "!" {
				falling, _ = board.Press(falling, Key(strings.IndexRune("LRCAD!", letter)))
			}
			if falling.Canonical() != want.Placement {
				t.Errorf("position %d: keys %s lead to %v, want %v", ref.ID, want.Path, falling, want.Placement)
			}
			s := start
			r, err := s.Play(falling)
			if err != nil || r.Lines != want.Lines || r.Attack != want.Attack || r.Perfect != want.Perfect ||
				s.Position().Combo != want.Combo || s.Position().BackToBack != want.BackToBack || hexRows(s.Board()) != want.After {
				t.Errorf("position %d: got %+v, %v and %+v, want %+v", ref.ID, r, err, s.Position(), want)
			}
		}
		if got := start.Placements(nil); !slices.Equal(got, all) {
			t.Errorf("position %d: placements %v, want %v", ref.ID, got, all)
		}
	}
}

func TestPerft(t *testing.T) {
	boards := map[string]Board{}
	for _, ref := range referencePositions(t) {
		boards[strconv.Itoa(ref.ID)] = ref.board()
	}
	file := must(os.Open("testdata/perft.csv"))
	defer file.Close()
	for _, row := range must(csv.NewReader(file).ReadAll())[1:] {
		board, want := boards[row[2]], must(strconv.ParseInt(row[1], 10, 64))
		if want > *perftLimit {
			continue
		}
		if got := board.Perft(must(ParsePieces(row[0]))); got != want {
			t.Errorf("%s from %s: %d, want %d", row[0], row[2], got, want)
		}
	}
}

func BenchmarkPerft(b *testing.B) {
	var board Board
	var nodes int64
	for b.Loop() {
		nodes += board.Perft([]Piece{I, O, L, J, S, Z})
	}
	if nodes != int64(b.N)*67_002_200 {
		b.Fatalf("counted %d in %d runs", nodes, b.N)
	}
	benchtest.Report(b, float64(nodes), "nodes")
}
