package flipbfs

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestACountOfCases(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		size := Size{rapid.IntRange(3, 5).Draw(t, "width"), rapid.IntRange(2, 4).Draw(t, "height")}
		count := rapid.SampledFrom([]int{1, 2, 6, 10, 11, 12}).Draw(t, "count")
		gap := rapid.SampledFrom([]string{"", " "}).Draw(t, "gap")
		pair := rapid.SampledFrom([]string{"10", "bw", "#."}).Draw(t, "pair")
		between := rapid.SampledFrom([]string{"", "\n", fmt.Sprintf("%d %d\n", size.Height, size.Width)}).Draw(t, "between")
		var options Options
		if between == "" || rapid.Bool().Draw(t, "sized") {
			options.Size = size
		}
		var boards []string
		var cases string
		for range count {
			boards = append(boards, drawBoard(t, size).String())
			cases += between + strings.NewReplacer("#", pair[:1]+gap, ".", pair[1:]+gap, "/", "\n").Replace(boards[len(boards)-1]) + "\n"
		}
		// A count of ones and zeros with a blank line under it is a board too, so it gets a warning.
		if between == "\n" && options == (Options{}) && strings.Trim(fmt.Sprint(count), "01") == "" {
			if got := must(Read(strings.NewReader(fmt.Sprintln(count)+cases), options))[0].Warning; !strings.Contains(got, "a count") {
				t.Fatalf("%d and %q: the warning is %q", count, cases, got)
			}
			return
		}
		if got, err := boardsIn(fmt.Sprintln(count)+cases, options); got != strings.Join(boards, " ") {
			t.Fatalf("%d and %q: got %q, %v", count, cases, got, err)
		}
		if got, err := boardsIn(fmt.Sprintln(count+20)+cases, options); err == nil || !strings.HasPrefix(err.Error(), "line 1,") {
			t.Fatalf("a wrong count above %q: got %q, %v", cases, got, err)
		}
	})
}

func TestAJudgesCountAndSizesAreNoBoard(t *testing.T) {
	for input, want := range map[string]string{
		"2\n3\nwww\nwww\nwww\n3\nyyy\nyyy\nyyy\n": "###/###/### .../.../...",
		"2\n2\nwy\nyy\n2\nyw\nww":                 "#./.. .#/##",
		"1\n2 3\nwyy\nyyw":                        "#../..#",
		"3\n1\nw\n\n2\nyy\nyy\n2 2\nw y\ny y":     "# ../.. #./..",
	} {
		if got, err := boardsIn(input, Options{On: 'w'}); got != want {
			t.Errorf("%q: got %q, %v; want %q", input, got, err, want)
		}
	}
	ten := "10\n" + strings.Repeat("0110011001\n", 10)
	if got, err := Read(strings.NewReader("2\n"+ten+ten), Options{}); len(got) != 2 || got[1].Rules.Size != (Size{10, 10}) {
		t.Errorf("sizes of ones and zeros: got %v, %v", got, err)
	}
}

func TestALastLineThatIsNoRowSaysSo(t *testing.T) {
	for _, board := range []string{"101\n010\n", "bwwb\nbbwb\n", "101/010\n", "1 0 1\n0 1 0\n\n"} {
		for _, last := range []string{"end", "END", "ENDOFINPUT", "The end"} {
			if _, err := boardsIn(board+last, Options{}); err == nil || !strings.Contains(err.Error(), "is no row") {
				t.Errorf("%q: got %v", board+last, err)
			}
		}
	}
}

func TestANumberThatCanBeCellsIsCells(t *testing.T) {
	two := Options{Size: Size{2, 2}}
	for _, input := range []string{"10\n01", "1\n0\n0\n1", "1001", "10\n\n01"} {
		if got, err := boardsIn(input, two); got != "#./.#" {
			t.Errorf("%q: got %q, %v", input, got, err)
		}
	}
	if got, err := boardsIn("21\n12", Options{Size: two.Size, On: '2'}); got != "#./.#" {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestNamingTheOnColourImpliesTheGoalOff(t *testing.T) {
	for options, want := range map[Options]int{{On: 'w'}: 5, {On: 'b'}: 0, {On: 'w', Goal: Either}: 0, {On: 'b', Goal: On}: 5} {
		p := must(Read(strings.NewReader("www\nwww\nwww"), options))[0]
		if got := must(p.Rules.Solve(p.Board)).Presses.Count(); got != want || strings.Contains(p.Assumed, "--goal off") != (options.Goal == "") {
			t.Errorf("%+v: %d presses, assuming %q; want %d", options, got, p.Assumed, want)
		}
	}
}

func TestDoubtfulShapesGetAWarning(t *testing.T) {
	for input, want := range map[string]string{
		"010111010": "--size 3x3", "[0, 1, 1, 0]": "--size 2x2", "#\n.\n.\n#": "--size 2x2",
		strings.Repeat("010\n", 6): "several joined",
		"x,x,\nx,x,\n,,":           "empty fields", "x;x\nx;x\n;": "empty fields", "\tx\tx\n\tx\tx": "empty fields", ",,\nx,x\nx,x": "empty fields",
		"0,1,\n1,1,\n0,1,": "empty fields", "01011": "", "010\n111": "", "1,0,\n0,1,\n,,": "", "[1, 1],\n[1, 1],": "", "\t11\n\t11": "", "x,x\nx,x": "",
	} {
		if got := must(Read(strings.NewReader(input), Options{}))[0].Warning; !strings.Contains(got, want) || (got == "") != (want == "") {
			t.Errorf("%q: got %q, want %q", input, got, want)
		}
	}
}

func TestLinksToTathamsFlip(t *testing.T) {
	const page, id = "https://example.org/puzzles/js/flip.html#", "3x3:d074191345d1644c17058,c90"
	for _, link := range []string{page + id, "#" + id, "<" + page + id + ">", "Game ID: " + id, page + "3x3%3Ad074191345d1644c17058%2Cc90"} {
		puzzles, err := Read(strings.NewReader(link), Options{})
		if err != nil || must(puzzles[0].Rules.Solve(puzzles[0].Board)).Presses.Count() != 4 {
			t.Errorf("%q: got %v, %v", link, puzzles, err)
		}
	}
	for _, seed := range []string{"3x3c#42", "3x3#42", "4x4#1\n" + sample, "5x5r#9\n" + id, page + "3x3c%2342", page + "3x3#42\n" + id, "Random seed: 3x3c#42"} {
		if _, err := boardsIn(seed, Options{}); err == nil || !strings.Contains(err.Error(), "give the game ID") {
			t.Errorf("%q: got %v", seed, err)
		}
	}
	for _, title := range []string{"4x4 #1", "#4x4: easy", "4x4: a, b"} {
		if got, err := boardsIn(title+"\n"+sample, Options{}); got != sampleBoard {
			t.Errorf("under %q: got %q, %v", title, got, err)
		}
	}
}
