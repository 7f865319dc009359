package modernbot

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/flipstack/flipstack/env/modern"
	"github.com/flipstack/flipstack/internal/modern/srs"
	"github.com/flipstack/flipstack/internal/simd"
)

// testBoards returns boards from real play, boards one move short of a slot or a
// perfect clear, and rubble of every height.
func testBoards() (boards []modern.Board) {
	for _, state := range positions(150) {
		boards = append(boards, *state.Board())
	}
	for _, picture := range []string{
		"......####", "#########./#########./#########./#########.",
		"###......./###.######/###..#####/###.######", ".......###/######.###/#####..###/######.###",
		"##...#####/###.######/#########.",
	} {
		boards = append(boards, must(modern.ParseBoard(picture)))
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 150 {
		var b modern.Board
		height := random.IntN(30)
		for x := range b {
			b[x] = (random.Uint64() | random.Uint64()) & (1<<max(height-random.IntN(6), 0) - 1)
		}
		for x := 3; x <= 6; x++ {
			b[x] &= 1<<19 - 1
		}
		boards = append(boards, b)
	}
	return boards
}

// checkKernels holds every kernel's scores against those of the features' Go definitions.
func checkKernels(t *testing.T, boards []modern.Board, features Set, weights []float64) {
	t.Helper()
	plain := newScorer(features, weights)
	plain.kernel = nil
	var vector []*scorer
	simd.Each(func(simd.Level) {
		if s := newScorer(features, weights); s.kernel != nil {
			if vector = append(vector, s); len(s.beyondKernel) > 0 {
				t.Errorf("%s has no twin in the kernel", s.beyondKernel[0].Name)
			}
		}
	})
	scores := map[int64]bool{}
	for i, b := range boards {
		counters := packCounters(modern.Counters{Combo: i % 11, Incoming: i % 3})
		n := node{board: srs.Board(b), spare: modern.I + modern.Piece(i%7), counters: counters}
		for piece := modern.I; piece <= modern.Z; piece += 2 {
			turn := turn{piece: piece, tWait: i % 8}
			want, _, _ := plain.expand(nil, 0, &n, 0, turn, true)
			for _, c := range want {
				scores[c.score()] = true
			}
			for _, s := range vector {
				if got, _, _ := s.expand(nil, 0, &n, 0, turn, true); !slices.Equal(got, want) {
					t.Fatalf("%s differs for %v and %v on %v", features.Names(), piece, n.spare, b)
				}
			}
		}
	}
	if len(scores) < 2 {
		t.Errorf("%s is the same on all boards", features.Names())
	}
}

func TestKernelsAgreeWithEachDefinition(t *testing.T) {
	boards := testBoards()
	for _, f := range boardFeatures {
		checkKernels(t, boards, Set{f}, []float64{1})
	}
}

func TestKernelsAgreeOnAWeightedSum(t *testing.T) {
	// The largest weights of both signs are a bit too wide for 16-bit lanes.
	weights, random := []float64{1, -1}, rand.New(rand.NewPCG(5, 6))
	for len(weights) < len(boardFeatures) {
		weights = append(weights, 2*random.Float64()-1)
	}
	checkKernels(t, testBoards(), boardFeatures, weights)
}

func TestEveryKernelRanksAlike(t *testing.T) {
	bot := plainBot(Search{Nodes: 3000, Unseen: 2})
	random := rand.New(rand.NewPCG(3, 4))
	for i := range bot.Weights {
		bot.Weights[i] += random.NormFloat64() / 10
	}
	states := append(positions(30), *scripted("......####", "ILJ", modern.O), *scripted("########..", "OI", modern.T))
	var want [][]Option
	simd.Each(func(level simd.Level) {
		policy := must(bot.Policy())
		for i, state := range states {
			must(policy.Choose(t.Context(), &state))
			if level == simd.Portable {
				want = append(want, policy.Ranking())
			} else if !reflect.DeepEqual(policy.Ranking(), want[i]) {
				t.Fatalf("%v ranks differently at %+v", level, state.Position())
			}
		}
	})
}
