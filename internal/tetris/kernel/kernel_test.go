package kernel

import (
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/flipstack/flipstack/agent/feature"
	"github.com/flipstack/flipstack/env/tetris"
	"github.com/flipstack/flipstack/internal/simd"
)

// randomBoard makes anything from a tidy stack that is about to clear rows to noise.
func randomBoard(random *rand.Rand, size tetris.Size) *tetris.Board {
	board := tetris.NewBoard(size)
	stack, density, roughness := random.IntN(size.Height+1), min(1, 1.3*random.Float64()), 1+random.IntN(8)
	well, keepWell := random.IntN(size.Width), random.IntN(2) == 0
	heights := make([]int, size.Width)
	for x := range heights {
		heights[x] = stack - random.IntN(roughness)
	}
	for row := range stack {
		if !keepWell {
			well = random.IntN(size.Width)
		}
		for x, height := range heights {
			if x != well && row < height && random.Float64() < density {
				board.Fill(x, row)
			}
		}
	}
	return &board
}

// checkAgainstDefinitions runs random jobs on each kernel, and holds every slot
// to the engine's placements and the features' plain Go definitions.
func checkAgainstDefinitions(t rapid.TB, random *rand.Rand, rules tetris.Rules, features feature.Set, weights []float64, jobCount int) {
	jobs := make([]Job, jobCount)
	for i := range jobs {
		piece := tetris.Piece(random.IntN(tetris.ShapeCount))
		if rules.Name == tetris.Standard {
			piece = tetris.Shape(random.IntN(19)).Piece()
		}
		jobs[i] = Job{Board: randomBoard(random, rules.Size), Piece: piece}
	}
	whole, _ := quantize(features, weights)
	for _, level := range simd.Supported {
		name := level.String()
		if os.Setenv("FLIPSTACK_KERNEL", name); Name() != name {
			t.Fatalf("asked for the %s kernel, and got %s", name, Name())
		}
		scorer := New(features, weights)
		if (scorer.vector == nil) != (name == "portable") {
			t.Fatalf("%s: features %v are on the wrong path", name, features.Names())
		}
		scorer.SetRules(rules)
		scorer.Run(jobs)
		for i := range jobs {
			job := &jobs[i]
			want := slices.Repeat([]int32{Fatal}, job.Slots())
			for _, p := range rules.Placements(nil, job.Board, job.Piece) {
				slot := scorer.Slot(job, p)
				if got := scorer.Placement(job, slot); got != p {
					t.Fatalf("%s, %v on %v: slot %d is %v, want %v", name, rules, job.Board, slot, got, p)
				}
				if job.Board.Fatal(p) {
					continue
				}
				var move int32
				want[slot], move = byDefinition(features, whole, job.Board, p)
				if got := scorer.MoveValue(job, slot); got != move {
					t.Fatalf("%s, %v, %v: %v on %v has move value %d, want %d", name, features.Names(), rules, p, job.Board, got, move)
				}
			}
			if got := scorer.Values(job); !slices.Equal(got, want) {
				t.Fatalf("%s, %v, %v: %v on %v has values\n%v, want\n%v", name, features.Names(), rules, job.Piece, job.Board, got, want)
			}
			if slot, value := job.Best(); value != slices.Max(want) || slot != slices.Index(want, value) {
				t.Fatalf("%s: the best of %v is slot %d with %d", name, want, slot, value)
			}
		}
	}
}

func byDefinition(features feature.Set, weights []int16, board *tetris.Board, p tetris.Placement) (value, move int32) {
	var outcome feature.Outcome
	outcome.Load(board, p)
	for i, f := range features {
		term := int32(weights[i]) * int32(f.Measure(&outcome))
		if value += term; f.OfMove {
			move += term
		}
	}
	return value, move
}

func TestEverySizeWithEveryFeature(t *testing.T) {
	t.Setenv("FLIPSTACK_KERNEL", "")
	random, features := rand.New(rand.NewPCG(1, 2)), feature.Builtin()
	weights := make([]float64, len(features))
	for width := 4; width <= tetris.MaxWidth; width++ {
		for height := 4; height <= tetris.MaxHeight; height++ {
			for _, name := range []tetris.RuleSet{tetris.Standard, tetris.Wide} {
				rules := tetris.DefaultRules(name)
				if rules.Size = (tetris.Size{Width: width, Height: height}); rules.Validate() != nil {
					continue
				}
				for i := range weights {
					weights[i] = random.NormFloat64()
				}
				checkAgainstDefinitions(t, random, rules, features, weights, 8)
			}
		}
	}
}

func TestAnyFeaturesAndBatch(t *testing.T) {
	t.Setenv("FLIPSTACK_KERNEL", "")
	rapid.Check(t, func(t *rapid.T) {
		rules := tetris.DefaultRules(rapid.SampledFrom([]tetris.RuleSet{tetris.Standard, tetris.Wide}).Draw(t, "rules"))
		rules.Size = tetris.Size{Width: rapid.IntRange(6, 16).Draw(t, "width"), Height: rapid.IntRange(4, 28).Draw(t, "height")}
		features := rapid.SliceOfNDistinct(rapid.SampledFrom(feature.Builtin()), 1, 6, func(f feature.Feature) string { return f.Name }).Draw(t, "features")
		weights := rapid.SliceOfN(rapid.Float64Range(-1e9, 1e9), len(features), len(features)).Draw(t, "weights")
		random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		checkAgainstDefinitions(t, random, rules, features, weights, rapid.IntRange(0, 150).Draw(t, "jobs"))
	})
}

// A narrower board's wall stands where a column's leftovers lie.
func TestScorerForgetsEarlierRules(t *testing.T) {
	random, features := rand.New(rand.NewPCG(11, 12)), feature.Builtin()
	weights := make([]float64, len(features))
	for i := range weights {
		weights[i] = random.NormFloat64()
	}
	used := New(features, weights)
	for width := tetris.MaxWidth; width >= 4; width-- {
		rules := tetris.DefaultRules(tetris.Standard)
		rules.Size.Width = width
		fresh, jobs := New(features, weights), make([]Job, 20)
		for i := range jobs {
			jobs[i] = Job{Board: randomBoard(random, rules.Size), Piece: tetris.T}
		}
		for _, scorer := range []*Scorer{used, fresh} {
			scorer.SetRules(rules)
			scorer.Run(jobs)
		}
		for i := range jobs {
			if got, want := used.Values(&jobs[i]), fresh.Values(&jobs[i]); !slices.Equal(got, want) {
				t.Fatalf("%v has the values\n%v, want\n%v", jobs[i].Board, got, want)
			}
		}
	}
}

// Each feature alone shows that none leans on work done for another.
func TestEachFeatureAlone(t *testing.T) {
	t.Setenv("FLIPSTACK_KERNEL", "")
	random := rand.New(rand.NewPCG(3, 4))
	for _, f := range feature.Builtin() {
		for _, name := range []tetris.RuleSet{tetris.Standard, tetris.Wide} {
			checkAgainstDefinitions(t, random, tetris.DefaultRules(name), feature.Set{f}, []float64{1}, 60)
		}
	}
}

func TestNoSumCanOverflow(t *testing.T) {
	size := tetris.Size{Width: tetris.MaxWidth, Height: tetris.MaxHeight}
	var boards []*tetris.Board
	for _, filled := range []func(x, row int) bool{
		func(x, row int) bool { return x%2 == 1 },
		func(x, row int) bool { return x%2 == row%2 },
		func(x, row int) bool { return x > 0 },
		func(x, row int) bool { return x > 0 && row == size.Height-1 },
		func(x, row int) bool { return x > 0 && row > 0 },
		func(x, row int) bool { return x == 1 && row > 0 },
	} {
		board := tetris.NewBoard(size)
		for cell := range size.Width * size.Height {
			if x, row := cell%size.Width, cell/size.Width; filled(x, row) {
				board.Fill(x, row)
			}
		}
		boards = append(boards, &board)
	}
	total := 0
	for _, f := range feature.Builtin() {
		most := 0
		for _, board := range boards {
			for _, row := range []int{0, size.Height - 4} {
				if p := (tetris.Placement{Shape: 2, Row: row}); board.Fits(p) {
					var outcome feature.Outcome
					outcome.Load(board, p)
					most = max(most, f.Measure(&outcome), -f.Measure(&outcome))
				}
			}
		}
		if most >= 1<<measureBits/2 {
			t.Errorf("%s reaches %d, which leaves a Meter too little room", f.Name, most)
		}
		total += most
	}
	// Half the room is left for boards worse than these.
	if total > math.MaxInt32/math.MaxInt16/2 {
		t.Errorf("the features' extremes add up to %d", total)
	}
}

func TestOwnFeatureIsClamped(t *testing.T) {
	impostor, _ := feature.Builtin().Lookup("holes")
	impostor.Measure = func(*feature.Outcome) int { return math.MaxInt32 }
	scorer := New(feature.Set{impostor}, []float64{-1})
	rules := tetris.DefaultRules(tetris.Standard)
	scorer.SetRules(rules)
	jobs := []Job{{Board: new(tetris.NewBoard(rules.Size)), Piece: tetris.T}}
	scorer.Run(jobs)
	if _, value := jobs[0].Best(); value != Fatal+1 {
		t.Errorf("the value is %d, want it clamped just above Fatal", value)
	}
}

func TestOwnFeaturesBesideTheBuiltinOnes(t *testing.T) {
	t.Setenv("FLIPSTACK_KERNEL", "")
	random := rand.New(rand.NewPCG(5, 6))
	own := feature.Set{
		{Name: "tilt", Measure: func(o *feature.Outcome) int { return o.Heights()[0] - o.After().Height(3) }},
		{Name: "rightward", OfMove: true, Divisor: 2, Measure: func(o *feature.Outcome) int { return o.Placement().Column * (1 + o.Lines()) }},
	}
	for _, features := range []feature.Set{own, append(feature.Builtin(), own...)} {
		for _, name := range []tetris.RuleSet{tetris.Standard, tetris.Wide} {
			weights := make([]float64, len(features))
			for i := range weights {
				weights[i] = random.NormFloat64()
			}
			checkAgainstDefinitions(t, random, tetris.DefaultRules(name), features, weights, 200)
		}
	}
}

func TestQuantize(t *testing.T) {
	features, _ := feature.Builtin().Select("landing_height,holes")
	for _, c := range []struct {
		weights []float64
		want    []int16
	}{
		{[]float64{-1, -4}, []int16{-2048, -16384}},
		{[]float64{-8, 1}, []int16{-16384, 4096}},
		{[]float64{0, 32767}, []int16{0, 32767}},
		{[]float64{0, 32767.6}, []int16{0, 16384}},
		{[]float64{6e-300, 0}, []int16{16458, 0}},
		{[]float64{0, 0}, []int16{0, 0}},
	} {
		if got, _ := quantize(features, c.weights); !slices.Equal(got, c.want) {
			t.Errorf("%v became %v, want %v", c.weights, got, c.want)
		}
	}
}
