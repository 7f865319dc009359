package modern

import (
	"cmp"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/flipstack/flipstack/internal/simd"
)

// byKeys finds a piece's placements by pressing every key in every pose.
func byKeys(b playfield, piece Piece) []Placement {
	spawn, fits := b.spawn(piece)
	if !fits {
		return nil
	}
	seen, resting := map[Placement]bool{spawn: true}, map[Placement]bool{}
	for pending := []Placement{spawn}; len(pending) > 0; pending = pending[1:] {
		for key := Left; key <= HalfTurn; key++ {
			p, moved := b.press(pending[0], key)
			if !moved && key == Down {
				resting[p.Canonical()] = true
			}
			if !seen[p] {
				seen[p], pending = true, append(pending, p)
			}
		}
	}
	return slices.SortedFunc(maps.Keys(resting), func(p, q Placement) int { return cmp.Compare(p.pack(), q.pack()) })
}

// rubble returns a board of random cells, of any height and density, without a full row.
func rubble(random *rand.Rand) (b Board) {
	height, density := random.IntN(28), 0.1+0.6*random.Float64()
	if random.IntN(8) == 0 {
		height = Height
	}
	for y := range height {
		gap := random.IntN(Width)
		for x := range Width {
			if x != gap && random.Float64() < density {
				b.Fill(x, y)
			}
		}
	}
	return b
}

func TestPlacementsAreThoseThatKeysReach(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		b, piece := rubble(random), []Piece{I, I, O, T, T, T, L, J, S, Z}[random.IntN(10)]
		want := byKeys(b.playfield(), piece)
		simd.Each(func(level simd.Level) {
			if got := b.Placements(nil, piece); !slices.Equal(got, want) || b.Perft([]Piece{piece}) != int64(len(want)) {
				t.Fatalf("%v, %v on %v:\n got %v\nwant %v", level, piece, b, got, want)
			}
		})
	}
}

// ownKicks has a turn that always fails, a turn without the plain test, and the longest kicks.
const ownKicks = `{"usual": {"north-east": [], "north-west": [[0, -6], [6, 0], [-1, 0]], "west-east": [[0, 1], [-6, 6]]},
	"i": {"north-south": [[0, 0], [1, 1], [2, 2], [3, -3], [0, -2], [-4, 0], [0, 3]]}}`

func TestPlacementsAreThoseThatKeysReachUnderAnyRules(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	tables := []Kicks{must(NamedKicks("srs")), must(NamedKicks("srs+")), must(NamedKicks("srs+")), {}}
	must(0, tables[3].UnmarshalJSON([]byte(ownKicks)))
	for i := range 2000 {
		rules := must(NamedRules(RuleSets()[1+i%2]))
		if i%3 == 0 {
			rules.Kicks, rules.HalfTurns = tables[random.IntN(len(tables))], random.IntN(2) == 0
			rules.Spins = SpinRule(random.IntN(len(SpinRules())))
			rules.Spawn = SpawnRules{Above: random.IntN(maxAbove + 1), Lift: Lift(random.IntN(len(liftNames)))}
		}
		b, piece := rubble(random), I+Piece(random.IntN(int(Z)))
		field := playfield{&b, rules.System(), random.IntN(2) == 0}
		want := byKeys(field, piece)
		simd.Each(func(level simd.Level) {
			if got := field.placements(nil, piece); !slices.Equal(got, want) {
				t.Fatalf("%v, %v, %v on %v:\n got %v\nwant %v", level, rules, piece, b, got, want)
			}
		})
	}
}

func TestRoutesReachEveryPlacement(t *testing.T) {
	for _, ref := range referencePositions(t) {
		b := ref.board()
		for _, want := range ref.Placements {
			if want.Piece = ref.Piece; want.Spin == NoSpin && want.X%5 != 0 {
				continue
			}
			keys, ok := b.Route(want.Placement)
			p, _ := b.Spawn(ref.Piece)
			for _, key := range keys {
				p, _ = b.Press(p, key)
			}
			if !ok || p.Canonical() != want.Placement || len(keys) > len(want.Path)+1 {
				t.Fatalf("position %d: %v leads to %v, want %v as by %s", ref.ID, keys, p, want.Placement, want.Path)
			}
		}
	}
	sealed := must(ParseBoard("#########./....#####."))
	if keys, ok := sealed.Route(Placement{Piece: I, X: 1}); ok {
		t.Errorf("%v lead into a sealed cave", keys)
	}
}

func TestFindingPlacementsAllocatesNothing(t *testing.T) {
	b, list := must(ParseBoard("##......../#...######/##.#######")), make([]Placement, 0, 100)
	simd.Each(func(level simd.Level) {
		if n := testing.AllocsPerRun(10, func() { b.Placements(list, T); b.Perft([]Piece{T, I}) }); n != 0 {
			t.Errorf("%v: %v allocations", level, n)
		}
	})
}
