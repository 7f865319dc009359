package agent_test

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/flipstack/flipstack/agent"
	"github.com/flipstack/flipstack/agent/feature"
	"github.com/flipstack/flipstack/env/tetris"
)

// plainSearch is the search as docs/rules.md and Search word it, with no care for speed.
// Its weights are small whole numbers, so that ties are common and sums exact.
type plainSearch struct {
	state    *tetris.State
	search   agent.Search
	features feature.Set
	weights  []float64
	loss     float64
}

type plainLine struct {
	board        tetris.Board
	first        tetris.Placement
	moves, value float64
}

func (s plainSearch) children(lines []plainLine, piece tetris.Piece, level int) (children []plainLine) {
	for _, parent := range lines {
		for _, p := range slices.DeleteFunc(s.state.Rules().Placements(nil, &parent.board, piece), parent.board.Fatal) {
			var outcome feature.Outcome
			outcome.Load(&parent.board, p)
			child := plainLine{*outcome.After(), parent.first, parent.moves, parent.moves}
			if level == 0 {
				child.first = p
			}
			for i, f := range s.features {
				if child.value += s.weights[i] * f.Value(&outcome); f.OfMove {
					child.moves += s.weights[i] * f.Value(&outcome)
				}
			}
			children = append(children, child)
		}
	}
	return children
}

// survivors returns the surviving lines, with their final values, once piece is played at a level.
func (s plainSearch) survivors(lines []plainLine, piece tetris.Piece, level int, dealt []tetris.Piece) []plainLine {
	children := s.children(lines, piece, level)
	if level == s.search.Depth-1 {
		return slices.DeleteFunc(children, func(l plainLine) bool {
			return s.state.Rules().Name == tetris.Wide && level+1 < s.state.Known() && l.board.Blocks(s.state.Peek(level+1))
		})
	}
	var carried, dropped []plainLine
	for i, child := range children {
		ahead := 0
		for j, other := range children {
			if other.value > child.value || other.value == child.value && j < i {
				ahead++
			}
		}
		if s.search.Beam == 0 || ahead < s.search.Beam {
			carried = append(carried, child)
		} else {
			dropped = append(dropped, child)
		}
	}
	if found := s.follow(carried, level+1, dealt); len(found) > 0 {
		return found
	}
	return s.follow(dropped, level+1, dealt)
}

func (s plainSearch) follow(lines []plainLine, level int, dealt []tetris.Piece) (found []plainLine) {
	if level < s.state.Known() {
		return s.survivors(lines, s.state.Peek(level), level, nil)
	}
	for _, line := range lines {
		sum, survives := 0.0, false
		for _, piece := range s.state.Unseen(nil, dealt...) {
			best := s.loss
			if level < s.search.Depth-1 {
				best *= float64(len(s.state.Unseen(nil, piece)))
			}
			for _, end := range s.survivors([]plainLine{line}, piece, level, []tetris.Piece{piece}) {
				best, survives = max(best, end.value), true
			}
			sum += best
		}
		if line.value = sum; survives {
			found = append(found, line)
		}
	}
	return found
}

func (s plainSearch) choose() tetris.Placement {
	start := []plainLine{{board: *s.state.Board()}}
	lines := s.survivors(start, s.state.Piece(), 0, nil)
	if len(lines) == 0 {
		lines = s.children(start, s.state.Piece(), 0)
	}
	return slices.MaxFunc(lines, func(a, b plainLine) int { return cmp.Compare(a.value, b.value) }).first
}

func TestSearchFollowsItsDescription(t *testing.T) {
	features := must(feature.Builtin().Select("holes,landing_row,lines,bumpiness"))
	onEveryKernel(t, func(t *testing.T) {
		rapid.Check(t, func(t *rapid.T) {
			// On these small boards games end soon, so the rules for dying lines are used often.
			rules := rapid.SampledFrom([]tetris.Rules{
				{Name: tetris.Standard, Size: tetris.Size{Width: 4, Height: 5}, Randomizer: tetris.Uniform},
				{Name: tetris.Standard, Size: tetris.Size{Width: 5, Height: 6}, Randomizer: tetris.Bag},
				{Name: tetris.Standard, Size: tetris.Size{Width: 6, Height: 6}, Randomizer: tetris.SZ},
				{Name: tetris.Wide, Size: tetris.Size{Width: 7, Height: 7}, Randomizer: tetris.Bag},
				{Name: tetris.Wide, Size: tetris.Size{Width: 6, Height: 6}, Randomizer: tetris.Orientations},
			}).Draw(t, "rules")
			rules.Preview = rapid.IntRange(0, 3).Draw(t, "preview")
			search := agent.Search{Depth: rapid.IntRange(1, min(4, rules.Preview+3)).Draw(t, "depth"), Beam: rapid.SampledFrom([]int{1, 2, 3, 17, 0}).Draw(t, "beam")}
			if search.Beam%17 == 0 {
				search.Depth = min(search.Depth, 2+min(rules.Preview, 1))
			}
			weights := []float64{-4, float64(rapid.IntRange(-2, 1).Draw(t, "row")), 1, float64(rapid.IntRange(-1, 0).Draw(t, "bumps"))}
			policy := must(agent.NewLookahead(features, weights, search))
			state := must(tetris.New(rules, rapid.Uint64().Draw(t, "seed")))
			for moves := 0; moves < 10 && !state.Lost(); moves++ {
				// The greatest weight is 4, so the weights are scaled by 2^12.
				want := plainSearch{&state, search, features, weights, -math.Ldexp(1, 40-12)}.choose()
				got, _ := policy.Choose(&state)
				var ofAll [1]tetris.Placement
				policy.ChooseAll([]*tetris.State{&state}, ofAll[:])
				ranked := slices.MinFunc(must(policy.Rank(t.Context(), &state)), func(a, b agent.Option) int { return a.Rank - b.Rank })
				if got != want || ofAll[0] != want || ranked.Placement != want {
					t.Fatalf("%v on %v: Choose %v, ChooseAll %v, Rank %v; want %v", state.Piece(), state.Board(), got, ofAll[0], ranked.Placement, want)
				}
				must(state.Play(got))
			}
		})
	})
}

func TestDroppedLinesAreTriedWhenTheCarriedOnesDie(t *testing.T) {
	// The bot likes to build high, but only an O on the floor leaves room for the next.
	policy := must(agent.NewLookahead(must(feature.Builtin().Select("landing_row")), []float64{1}, agent.Search{Depth: 2, Beam: 1}))
	state := position(standard(tetris.Size{Width: 4, Height: 4}), "#.../#..#/#..#", "OO")
	if move, _ := policy.Choose(state); move != (tetris.Placement{Column: 1}) {
		t.Errorf("played %v", move)
	}
}

func TestALostGameHasNoMove(t *testing.T) {
	state := position(standard(tetris.Size{Width: 4, Height: 4}), "#.#./#.#./#.#.", "O")
	policy := publishedPolicy("dt20", agent.Search{Depth: 1})
	if move, ok := policy.Choose(state); ok {
		t.Errorf("played %v", move)
	}
	if options := must(policy.Rank(t.Context(), state)); len(options) != 3 || slices.ContainsFunc(options, func(o agent.Option) bool { return !o.Fatal }) {
		t.Errorf("ranked %+v", options)
	}
}

func TestADeepSearchThatIsLostAnywayEnds(t *testing.T) {
	// Only the last piece, an upright I, hits the cell under the spawn, and no row can be cleared.
	rules := tetris.DefaultRules(tetris.Wide)
	state := position(rules, ".......#......."+strings.Repeat("/...............", 16), "3 3 3 3 3 3 2")
	if _, ok := publishedPolicy("dt20", agent.Search{Depth: 7, Beam: 6}).Choose(state); !ok {
		t.Error("found no move")
	}
}

func TestTheSearchNeverReadsTheGenerator(t *testing.T) {
	policy := publishedPolicy("dt20", agent.Search{Depth: 3, Beam: 2})
	state := must(tetris.New(tetris.DefaultRules(tetris.Standard), 1))
	for seed := range uint64(30) {
		other := state
		other.Reseed(seed)
		move, _ := policy.Choose(&state)
		if otherMove, _ := policy.Choose(&other); otherMove != move {
			t.Fatalf("another future changed %v into %v", move, otherMove)
		}
		must(state.Play(move))
	}
}

func TestPlayingAllocatesNothing(t *testing.T) {
	onEveryKernel(t, func(t *testing.T) {
		for _, rules := range []tetris.Rules{tetris.DefaultRules(tetris.Standard), tetris.DefaultRules(tetris.Wide)} {
			for depth := 1; depth <= 3; depth++ {
				policy := publishedPolicy("dt20", agent.Search{Depth: depth, Beam: 2})
				states, moves := []*tetris.State{new(must(tetris.New(rules, 1)))}, make([]tetris.Placement, 1)
				play := func() {
					policy.ChooseAll(states, moves)
					must(states[0].Play(moves[0]))
				}
				for range 10 {
					play()
				}
				if allocations := testing.AllocsPerRun(20, play); allocations != 0 {
					t.Errorf("%v, depth %d: %v allocations a piece", rules, depth, allocations)
				}
			}
		}
	})
}

func TestSearchLimits(t *testing.T) {
	for want, search := range map[string]agent.Search{
		"1 to 7": {Depth: 8, Beam: 6}, "2 unseen": {Depth: 5, Beam: 6}, "only to depth 3": {Depth: 4}, "beam -1": {Depth: 1, Beam: -1},
	} {
		if err := search.Validate(1); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v: got %v, want %q", search, err, want)
		}
	}
}
