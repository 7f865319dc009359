package tetris_test

import (
	"encoding/json"
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/flipstack/flipstack/env/tetris"
	"github.com/flipstack/flipstack/internal/base/text"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func rulesOf(name tetris.RuleSet, size string, randomizer tetris.Randomizer, preview int) tetris.Rules {
	return tetris.Rules{Name: name, Size: must(tetris.ParseSize(size)), Randomizer: randomizer, Preview: preview}
}

func scripted(rules tetris.Rules, rows string, known ...tetris.Piece) tetris.State {
	return must(tetris.Scripted(rules, must(tetris.ParseBoard(rules.Size, rows)), tetris.Tally{}, known...))
}

// deal returns the next n pieces of a game, whatever happens on its board.
func deal(state tetris.State, n int) (pieces []tetris.Piece) {
	for range n {
		state.Restart()
		pieces = append(pieces, state.Piece())
		must(state.Play(state.Placements(nil)[0]))
	}
	return pieces
}

func TestTheStreamIsFrozen(t *testing.T) {
	for randomizer, want := range map[tetris.Randomizer]string{
		tetris.Uniform:      "hbpbhlpllpapdjbdjblab",
		tetris.Bag:          "hbpajldlpjbhadbdhaljp",
		tetris.SZ:           "jhjhjjjjjjhjhjhhjhjhh",
		tetris.Orientations: "lapbmrqqrpdngjagjcrfa",
		tetris.AllShapes:    "oatcpwuuvtdrimahmcwgb",
	} {
		for preview := range tetris.MaxPreview + 1 {
			var got strings.Builder
			for _, piece := range deal(must(tetris.New(rulesOf(tetris.Wide, "15x20", randomizer, preview), 0)), 21) {
				got.WriteByte('a' + byte(piece))
			}
			if got.String() != want {
				t.Errorf("%s, preview %d: seed 0 deals %s, want %s", randomizer, preview, got.String(), want)
			}
		}
	}
}

func TestRandomizersKeepTheirOdds(t *testing.T) {
	for randomizer, kinds := range map[tetris.Randomizer]int{tetris.Uniform: 7, tetris.Bag: 7, tetris.SZ: 2, tetris.Orientations: 19, tetris.AllShapes: 24} {
		state := must(tetris.New(rulesOf(tetris.Wide, "6x6", randomizer, 0), 1))
		counts := map[tetris.Piece]float64{}
		pieces := deal(state, 1000*kinds)
		for _, piece := range pieces {
			counts[piece]++
		}
		for piece, count := range counts {
			if len(counts) != kinds || math.Abs(count-1000) > 130 {
				t.Errorf("%s: piece %d of %d came %v times in 1000", randomizer, piece, len(counts), count)
			}
		}
		for set := range slices.Chunk(pieces, 7) {
			if slices.Sort(set); randomizer == tetris.Bag && len(slices.Compact(set)) != 7 {
				t.Fatalf("a bag held %v", set)
			}
		}
	}
}

func TestReseedChangesOnlyUnseenPieces(t *testing.T) {
	state := must(tetris.New(rulesOf(tetris.Standard, "10x20", tetris.Bag, 2), 5))
	other := state
	other.Reseed(6)
	before, after := deal(state, 28), deal(other, 28)
	if !slices.Equal(before[:3], after[:3]) || slices.Equal(before, after) {
		t.Errorf("reseeding turned %v into %v", before, after)
	}
	left := slices.Sorted(slices.Values(state.Unseen(nil)))
	if got := slices.Sorted(slices.Values(after[3:7])); !slices.Equal(got, left) {
		t.Errorf("the bag held %v, but dealt %v", left, got)
	}
	if got := state.Unseen(nil, left[:3]...); !slices.Equal(got, left[3:]) {
		t.Errorf("after %v the bag holds %v", left[:3], got)
	}
	if got := state.Unseen(nil, left...); len(got) != 7 {
		t.Errorf("a new bag holds %v", got)
	}
}

func anyRules(t *rapid.T) tetris.Rules {
	return rapid.Custom(func(t *rapid.T) tetris.Rules {
		return tetris.Rules{
			Name:       rapid.SampledFrom([]tetris.RuleSet{tetris.Standard, tetris.Wide}).Draw(t, "name"),
			Size:       tetris.Size{Width: rapid.IntRange(4, 16).Draw(t, "width"), Height: rapid.IntRange(4, 28).Draw(t, "height")},
			Randomizer: rapid.SampledFrom([]tetris.Randomizer{tetris.Uniform, tetris.Bag, tetris.SZ, tetris.Orientations, tetris.AllShapes}).Draw(t, "randomizer"),
			Preview:    rapid.IntRange(0, 6).Draw(t, "preview"),
		}
	}).Filter(func(r tetris.Rules) bool { return r.Validate() == nil }).Draw(t, "rules")
}

// afterByCells locks a placement and clears rows one cell at a time.
func afterByCells(board *tetris.Board, p tetris.Placement) (tetris.Board, int) {
	size := board.Size()
	after, kept := tetris.NewBoard(size), 0
	for row := range size.Height {
		var filled []int
		for x := range size.Width {
			if board.Filled(x, row) || p.Shape.Filled(x-p.Column, row-p.Row) {
				filled = append(filled, x)
			}
		}
		if len(filled) < size.Width {
			for _, x := range filled {
				after.Fill(x, kept)
			}
			kept++
		}
	}
	return after, size.Height - kept
}

func TestRandomPlay(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		state := must(tetris.New(anyRules(t), rapid.Uint64().Draw(t, "seed")))
		var want tetris.Tally
		for range 80 {
			var decoded tetris.State
			if err := json.Unmarshal(must(json.Marshal(state)), &decoded); err != nil || decoded != state {
				t.Fatalf("the state does not survive JSON: %v", err)
			}
			board := *state.Board()
			if parsed, err := tetris.ParseBoard(board.Size(), board.String()); err != nil || parsed != board {
				t.Fatalf("%v does not read back: %v", board, err)
			}
			safe := slices.DeleteFunc(state.Placements(nil), board.Fatal)
			if state.Lost() != (len(safe) == 0) {
				t.Fatalf("lost is %v with %d safe placements", state.Lost(), len(safe))
			}
			if state.Lost() {
				return
			}
			// Low placements clear rows.
			slices.SortStableFunc(safe, func(a, b tetris.Placement) int { return a.Row - b.Row })
			p := rapid.SampledFrom(safe).Draw(t, "move")
			keys, ok := state.Route(p)
			falling := state.Spawn()
			for _, key := range keys {
				falling, _ = state.Press(falling, key)
			}
			if !ok || falling != p {
				t.Fatalf("the keys %v lead to %v, not %v", keys, falling, p)
			}
			after, lines := afterByCells(&board, p)
			want = tetris.Tally{Moves: want.Moves + 1, Lines: want.Lines + int64(lines), Score: want.Score + int64(100*lines*lines)}
			if got, err := state.Play(p); err != nil || got != lines || *state.Board() != after || state.Tally() != want {
				t.Fatalf("%v on %v gave %v, %+v, %v; want %v, %+v", p, board, state.Board(), state.Tally(), err, after, want)
			}
		}
	})
}

func TestAFatalPlacementClearsNothingAndLoses(t *testing.T) {
	const rows = "###./###./#.##/###."
	state := scripted(rulesOf(tetris.Standard, "4x4", tetris.Uniform, 0), rows, tetris.I)
	if !state.Lost() {
		t.Error("every placement is fatal, but the game is not lost")
	}
	if lines, err := state.Play(tetris.Placement{Shape: 2, Column: 3, Row: 2}); lines != 0 || err != nil || state.Board().String() != rows {
		t.Errorf("got %d lines, %v, %v", lines, err, state.Board())
	}
	if _, err := state.Play(tetris.Placement{Shape: 2, Column: 3, Row: 2}); err == nil {
		t.Error("a lost game took another move")
	}
}

func TestOnlyTheWideRulesSlideUnderAnOverhang(t *testing.T) {
	const rows = "##..../....../......"
	tucked := tetris.Placement{Shape: tetris.Shape(tetris.O)}
	for name, allowed := range map[tetris.RuleSet]bool{tetris.Standard: false, tetris.Wide: true} {
		state := scripted(rulesOf(name, "6x10", tetris.Uniform, 0), rows, tetris.O)
		before := state
		if slices.Contains(state.Placements(nil), tucked) {
			t.Errorf("%s: a bot can slide", name)
		}
		for _, p := range []tetris.Placement{{Column: 3, Row: 1}, {Column: 5}, {Column: -1}, {Row: 1}, {Row: -1}, {Shape: 1, Column: 2}, {Shape: 99}, {Column: 3, Row: math.MaxInt}} {
			if _, err := state.Play(p); err == nil || state != before {
				t.Errorf("%s: %v was played", name, p)
			}
		}
		if _, err := state.Play(tucked); (err == nil) != allowed {
			t.Errorf("%s: sliding gave %v", name, err)
		}
	}
}

func TestWidePlacementsAreHiddenByTheStack(t *testing.T) {
	rules := rulesOf(tetris.Wide, "10x4", tetris.Orientations, 0)
	columns := func(rows string, piece tetris.Piece) (got []int) {
		state := scripted(rules, rows, piece)
		for _, p := range state.Placements(nil) {
			got = append(got, p.Column)
		}
		return got
	}
	if got := columns("..#......./..#......./..#.......", tetris.O); !slices.Equal(got, []int{3, 4, 5, 6, 7, 8}) {
		t.Errorf("a tall column leaves O the columns %v", got)
	}
	if got := columns(".....#....", 1); !slices.Equal(got, []int{0, 1, 2, 3, 4, 5, 6}) {
		t.Errorf("a blocked turn leaves I the columns %v", got)
	}
	if state := scripted(rules, ".....#....", 2); !state.Lost() || len(state.Placements(nil)) != 0 {
		t.Error("a blocked spawn does not lose")
	}
}

func TestRulesPastTheLimits(t *testing.T) {
	for want, rules := range map[string]tetris.Rules{
		"width is 4 to 16":     rulesOf(tetris.Standard, "17x20", tetris.Uniform, 0),
		"height 4 to 28":       rulesOf(tetris.Standard, "10x3", tetris.Uniform, 0),
		"width is 6 to 16":     rulesOf(tetris.Wide, "5x20", tetris.Uniform, 0),
		"preview 7":            rulesOf(tetris.Standard, "10x20", tetris.Uniform, 7),
		"needs the wide rules": rulesOf(tetris.Standard, "10x20", tetris.AllShapes, 0),
		"unknown randomizer":   rulesOf(tetris.Standard, "10x20", "", 0),
		"unknown rules":        {},
	} {
		if _, err := tetris.New(rules, 0); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v: got %v, want %q", rules, err, want)
		}
	}
}

func placeOf(t *testing.T, err error) [2]int {
	t.Helper()
	fault, ok := errors.AsType[*text.Error](err)
	if !ok {
		t.Fatalf("%v has no place", err)
	}
	return [2]int{fault.Line, fault.Column}
}

func TestParseBoard(t *testing.T) {
	size := tetris.Size{Width: 4, Height: 4}
	for _, source := range []string{"#.../##.#", "\n x_-0 \n\n t,o,0,1,\n", "..../I.../ZZ.L/", "Position 7\n#.../##.#", "#;.;.;.\n[#][#][.][#]", "＃．．．\n**−*\n===="} {
		if got := must(tetris.ParseBoard(size, source)).String(); got != "#.../##.#" {
			t.Errorf("%q reads as %s", source, got)
		}
	}
	for source, want := range map[string][2]int{
		"#...\n ####": {2, 2}, "#.../#..": {1, 6}, "#.?.": {1, 3}, "Position 7": {1, 1}, "ab#.\n#...": {1, 1}, strings.Repeat("#...\n", 5): {5, 1},
	} {
		if _, err := tetris.ParseBoard(size, source); placeOf(t, err) != want {
			t.Errorf("%q: %v, want it at %v", source, err, want)
		}
	}
}

func TestParsePieces(t *testing.T) {
	standard, wide := tetris.DefaultRules(tetris.Standard), tetris.DefaultRules(tetris.Wide)
	if got := must(standard.ParsePieces("io t,\nS;z,,\n")); !slices.Equal(got, []tetris.Piece{tetris.I, tetris.O, tetris.T, tetris.S, tetris.Z}) {
		t.Errorf("got %v", got)
	}
	for _, source := range []string{"('T', 'I')", "{T, I}", "```text\nTI\n```\n", "sep=;\nT;I", "[“T”, ‘I’]", "T\nI\n\x1a"} {
		if got := must(standard.ParsePieces(source)); !slices.Equal(got, []tetris.Piece{tetris.T, tetris.I}) {
			t.Errorf("%q: got %v", source, got)
		}
	}
	if got := must(wide.ParsePieces("[0, 23 4] T plus")); !slices.Equal(got, []tetris.Piece{0, 23, 4, 3, 22}) {
		t.Errorf("got %v", got)
	}
	for source, want := range map[string][2]int{"1 24": {1, 3}, "I\nOQ": {2, 2}, "5,,0": {1, 3}, ",5": {1, 1}, "-1": {1, 1}} {
		if _, err := wide.ParsePieces(source); placeOf(t, err) != want {
			t.Errorf("%q: %v, want it at %v", source, err, want)
		}
	}
	if _, err := standard.ParsePieces("I 3"); placeOf(t, err) != [2]int{1, 3} {
		t.Errorf("a number under the standard rules: %v", err)
	}
}

func FuzzParse(f *testing.F) {
	f.Add("#.../##.#")
	f.Add("array([[1., 0., 0., 0., 0., 0.],\n [True]], dtype=int)\n|#.....|\n+------+\n 012345")
	f.Add("['#.....', '##....']\n1,0,0;0,0,1")
	f.Add("I, O plus 23\n\xff")
	f.Fuzz(func(t *testing.T, source string) {
		rules := rulesOf(tetris.Wide, "6x6", tetris.AllShapes, 0)
		if board, err := tetris.ParseBoard(rules.Size, source); err == nil {
			must(tetris.NewAt(rules, board, 0))
			if again := must(tetris.ParseBoard(rules.Size, board.String())); again != board {
				t.Fatalf("%v read again as %v", board, again)
			}
		} else if placeOf(t, err)[0] < 1 {
			t.Fatalf("an error with no line: %v", err)
		}
		pieces, _ := rules.ParsePieces(source)
		for _, piece := range pieces {
			scripted(rules, "", piece)
		}
	})
}

// Snapshots hold this encoding, so it must go on being read.
func TestVersion1State(t *testing.T) {
	want := must(tetris.New(rulesOf(tetris.Standard, "4x6", tetris.Bag, 1), 7))
	must(want.Play(want.Placements(nil)[0]))
	var got tetris.State
	if err := got.UnmarshalText([]byte("AQAAAAQGAQECDwsHAAAAAAAAn67RvUbQPDwBAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAADAAAAAQAAAAEAAAAAAAAA")); err != nil || got != want {
		t.Errorf("got %v, want %s", err, must(want.MarshalText()))
	}
}

func FuzzState(f *testing.F) {
	f.Add(must(must(tetris.New(tetris.DefaultRules(tetris.Wide), 1)).MarshalBinary()))
	f.Add(must(scripted(rulesOf(tetris.Standard, "4x4", tetris.Bag, 2), "#...", tetris.T).MarshalBinary()))
	f.Fuzz(func(t *testing.T, data []byte) {
		var state tetris.State
		if state.UnmarshalBinary(data) != nil {
			return
		}
		for range 10 {
			if placements := state.Placements(nil); len(placements) > 0 {
				must(state.Play(placements[0]))
			}
		}
	})
}
