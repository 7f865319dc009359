package agent_test

import (
	"compress/gzip"
	"encoding/json"
	"math"
	"os"
	"slices"
	"testing"

	"github.com/flipstack/flipstack/agent"
	"github.com/flipstack/flipstack/agent/feature"
	"github.com/flipstack/flipstack/env/tetris"
	"github.com/flipstack/flipstack/internal/tetris/bitboard"
)

var published = map[string][]float64{
	"dellacherie": {-1, 1, -1, -1, -4, -1},
	"bcts":        {-12.629, 6.601974, -9.215815, -19.77356, -13.08335, -10.48747, -1.611863, -24.04087},
	"dt10":        {-2.18, 2.42, -2.17, -3.31, 0.95, -2.22, -0.81, -9.65, 1.27},
	"dt20":        {-2.68, 1.38, -2.41, -6.32, 2.03, -2.71, -0.43, -9.48, 0.89},
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func publishedPolicy(name string, search agent.Search) *agent.Lookahead {
	set := name
	if name == "dt10" || name == "dt20" {
		set = "dt"
	}
	return must(agent.NewLookahead(must(feature.Builtin().Select(set)), published[name], search))
}

func readRecords[T any](t *testing.T, name string, count int) []T {
	t.Helper()
	file := must(os.Open("testdata/" + name + ".jsonl.gz"))
	defer file.Close()
	var records []T
	for decoder := json.NewDecoder(must(gzip.NewReader(file))); decoder.More(); {
		var record T
		if err := decoder.Decode(&record); err != nil {
			t.Fatal(err)
		}
		records = append(records, record)
	}
	if len(records) != count {
		t.Fatalf("%s has %d records, want %d", name, len(records), count)
	}
	return records
}

// onEveryKernel runs a test on each kernel that this CPU has.
func onEveryKernel(t *testing.T, test func(*testing.T)) {
	for _, name := range []string{"avx512", "avx2", "neon", "portable"} {
		if t.Setenv("FLIPSTACK_KERNEL", name); agent.Kernel() == name {
			t.Run(name, test)
		}
	}
}

// position returns a game that knows only the given pieces.
func position(rules tetris.Rules, rows, pieces string) *tetris.State {
	known := must(rules.ParsePieces(pieces))
	rules.Preview = len(known) - 1
	state := must(tetris.Scripted(rules, must(tetris.ParseBoard(rules.Size, rows)), tetris.Tally{}, known...))
	return &state
}

func standard(size tetris.Size) tetris.Rules {
	rules := tetris.DefaultRules(tetris.Standard)
	rules.Size = size
	return rules
}

// A namedMove is [shape, column].
type namedMove [2]any

func named(p tetris.Placement) namedMove { return namedMove{p.Shape.String(), float64(p.Column)} }

type referencePosition struct {
	Size                  tetris.Size
	Position, Piece, Next string
	Best                  map[string][]namedMove
	BestWithNext          map[string][]namedMove `json:"best_with_next"`
	Placements            []struct {
		Shape, After string
		Column, Row  int
		Fatal        bool
		Features     map[string]float64
	}
}

func TestReferencePlacementsAndFeatures(t *testing.T) {
	positions := readRecords[referencePosition](t, "tetris_positions", 144)
	onEveryKernel(t, func(t *testing.T) {
		for _, f := range must(feature.Builtin().Select("dt,bcts,lee,max_height")) {
			// With one weight of 1, the kernel's value is the feature's.
			policy := must(agent.NewLookahead(feature.Set{f}, []float64{1}, agent.Search{Depth: 1}))
			for line, want := range positions {
				state := position(standard(want.Size), want.Position, want.Piece)
				options := must(policy.Rank(t.Context(), state))
				if len(options) != len(want.Placements) {
					t.Fatalf("line %d: %d placements, want %d", line+1, len(options), len(want.Placements))
				}
				for i, want := range want.Placements {
					got := options[i]
					if p := got.Placement; p.Shape.String() != want.Shape || p.Column != want.Column || p.Row != want.Row || got.Fatal != want.Fatal {
						t.Fatalf("line %d: got %+v, want %+v", line+1, got, want)
					}
					if want.Fatal {
						continue
					}
					if after, _ := state.Board().After(got.Placement); after.String() != want.After {
						t.Fatalf("line %d, %v: leaves %v, want %s", line+1, got.Placement, after, want.After)
					}
					if value, ok := want.Features[f.Name]; !ok || got.Value != value || got.Features[0] != value {
						t.Fatalf("line %d, %v: %s is %v in the kernel and %v in Go, want %v",
							line+1, got.Placement, f.Name, got.Value, got.Features[0], value)
					}
				}
			}
		}
	})
}

func TestReferenceBestMoves(t *testing.T) {
	positions := readRecords[referencePosition](t, "tetris_positions", 144)
	onEveryKernel(t, func(t *testing.T) {
		for line, want := range positions {
			check := func(best map[string][]namedMove, pieces string) {
				for name, moves := range best {
					got, ok := publishedPolicy(name, agent.Search{Depth: len(pieces)}).Choose(position(standard(want.Size), want.Position, pieces))
					if !ok || !slices.Contains(moves, named(got)) {
						t.Errorf("line %d: %s with %s plays %v, want one of %v", line+1, name, pieces, got, moves)
					}
				}
			}
			check(want.Best, want.Piece)
			check(want.BestWithNext, want.Piece+want.Next)
		}
	})
}

// playGiven plays up to limit moves on given pieces.
func playGiven(t *testing.T, policy agent.Policy, rules tetris.Rules, pieces []tetris.Piece, limit int) (moves []tetris.Placement, state tetris.State) {
	state = must(tetris.Scripted(rules, tetris.NewBoard(rules.Size), tetris.Tally{}, pieces[:rules.Preview]...))
	for _, piece := range pieces[rules.Preview:] {
		if err := state.Feed(piece); err != nil {
			t.Fatal(err)
		}
		move, ok := policy.Choose(&state)
		if !ok || len(moves) == limit {
			break
		}
		must(state.Play(move))
		moves = append(moves, move)
	}
	return moves, state
}

func TestDellacherieGames(t *testing.T) {
	games := readRecords[struct {
		Size        tetris.Size
		Pieces, End string
		Moves       []namedMove
		Lines       int64
	}](t, "dellacherie_games", 10)
	onEveryKernel(t, func(t *testing.T) {
		for line, want := range games {
			rules := standard(want.Size)
			moves, state := playGiven(t, publishedPolicy("dellacherie", agent.Search{Depth: 1}), rules, must(rules.ParsePieces(want.Pieces)), math.MaxInt)
			if !slices.EqualFunc(moves, want.Moves, func(p tetris.Placement, m namedMove) bool { return named(p) == m }) {
				t.Errorf("game %d: the moves differ", line+1)
			}
			if state.Tally().Lines != want.Lines || state.Lost() != (want.End == "lost") {
				t.Errorf("game %d: %+v, lost %v; want %d lines, %s", line+1, state.Tally(), state.Lost(), want.Lines, want.End)
			}
		}
	})
}

func TestRookieGames(t *testing.T) {
	for line, want := range readRecords[struct {
		Pieces       []int
		Moves        [][2]int
		Lines, Score int64
		End          string
	}](t, "rookie_games", 165) {
		var pieces []tetris.Piece
		for _, number := range want.Pieces {
			pieces = append(pieces, tetris.Piece(number))
		}
		moves, state := playGiven(t, agent.Rookie{}, tetris.DefaultRules(tetris.Wide), pieces, len(want.Moves))
		if !slices.EqualFunc(moves, want.Moves, func(p tetris.Placement, m [2]int) bool {
			return m == [2]int{int(p.Shape), p.Column - bitboard.Shapes[p.Shape].Left}
		}) {
			t.Errorf("game %d: the moves differ", line+1)
		}
		if got := state.Tally(); got.Lines != want.Lines || got.Score != want.Score || state.Lost() != (want.End == "lost") {
			t.Errorf("game %d: %+v, lost %v; want %d lines, score %d, %s", line+1, got, state.Lost(), want.Lines, want.Score, want.End)
		}
	}
}
