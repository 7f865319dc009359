package flipbfs

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/iotest"
	"unicode"

	"pgregory.net/rapid"

	"github.com/flipstack/flipstack/internal/base/text"
	"github.com/flipstack/flipstack/internal/notation/gridtext"
)

const (
	sample      = "bwwb\nbbwb\nbwwb\nbwww\n"
	sampleBoard = "#..#/##.#/#..#/#..."
	sampleID    = "3x3:d074191345d1644c17058,798"
)

// retyped replaces the sample's b, w and line end.
func retyped(on, off, end string) string {
	return strings.NewReplacer("b", on, "w", off, "\n", end).Replace(sample)
}

func boardsIn(input string, options Options) (string, error) {
	puzzles, err := Read(strings.NewReader(input), options)
	var boards []string
	for _, p := range puzzles {
		boards = append(boards, p.Board.String())
	}
	return strings.Join(boards, " "), err
}

func TestFormsOfOneBoard(t *testing.T) {
	forms := []string{
		sample, strings.ToUpper(sample), "BwWb\nbBwb\nbwwb\nbwww", "\uFEFF" + sample, sample + "\x1a",
		retyped("b", "w", "\r\n"), retyped("b", "w", "\r"), retyped("b", "w", " \t\n  "), retyped("b", "w", ";\n"),
		"\xff\xfe" + retyped("b\x00", "w\x00", "\r\x00\n\x00"), "\xfe\xff" + retyped("\x00b", "\x00w", "\x00\n"),
		"R\xe4tsel 1\n" + sample,
		"\n \n" + sample + "\n\n", ",,,\n" + retyped("b,", "w,", "\n") + ",,,\n",
		retyped(`"b",`, `"w",`, "\n"), retyped("１", "０", "\n"),
		"bwwb/bbwb/bwwb/bwww", " bwwb / bbwb / bwwb / bwww ", retyped("b", "w", "/"), retyped("1,", "0,", "/"),
	}
	for _, gap := range []string{" ", "  ", "\t", ",", ";", ", ", " ; ", "\u00a0"} {
		forms = append(forms, retyped("b"+gap, "w"+gap, "\n"), strings.ReplaceAll(retyped("1"+gap, "0"+gap, "\n"), gap+"\n", "\n"))
	}
	for _, p := range []string{"1 0", "# .", "X .", "x .", "* .", "O .", "X O", "x o", "+ -", "+ −"} {
		on, off, _ := strings.Cut(p, " ")
		forms = append(forms, retyped(on, off, "\n"))
	}
	for _, heading := range []string{
		"4", "4 4", "4x4", "4 X 4", "4×4", "4,4,,", "Puzzle", "Case 100", "Level 1/3", "# 1", "#1", "A", "Q1", "4x4: easy",
		"Board 1,,,", "col1;col2;col3;col4", "Level 1; easy", "#### Level 1 ####", "=========", "Rätsel №1", "Case 1\n4 4", "A\n4", "4x4\nCase 1", "Case 1\n\n4",
	} {
		for _, board := range []string{sample, retyped("1 ", "0 ", "\n"), retyped("#", ".", "\n"), "bwwb/bbwb/bwwb/bwww"} {
			forms = append(forms, heading+"\n"+board, heading+"\n\n"+board)
		}
	}
	for _, form := range forms {
		if got, err := boardsIn(form, Options{}); got != sampleBoard {
			t.Errorf("%q: got %q, %v", form, got, err)
		}
	}
}

func TestReadings(t *testing.T) {
	twice := sampleBoard + " " + sampleBoard
	for _, c := range []struct {
		input   string
		options Options
		want    string
	}{
		{sample + "\n" + sample, Options{}, twice},
		{"Case 1\n" + sample + "Case 2\n" + retyped("1", "0", "\n"), Options{}, twice},
		{"4\n" + sample + "4\n" + sample, Options{}, twice},
		{"bw/wb\n11/10\n" + sampleID + "\nbb/ww", Options{}, "#./.# ##/#. .##/##./.## ##/.."},
		{"b,w,w\nb;b;w", Options{}, "#../##."},
		{sample + "bwwb/bbwb/bwwb/bwww\n" + sample, Options{}, twice + " " + sampleBoard},
		{sample + sample, Options{Size: Size{4, 4}}, twice},
		{"bwwb bbwb,bwwb/bwww 1001\n1101100\n\n1 1000", Options{Size: Size{4, 4}}, twice},
		{"2 3\nbww\nwwb", Options{}, "#../..#"},
		{"3x2\nbww\nwwb", Options{}, "#../..#"},
		{"3x3\nxox\noxo\nxxx", Options{}, "#.#/.#./###"},
		{"2 2\n1 0\n0 1", Options{}, "#./.#"},
		{"1 1\n1 0\n0 1", Options{}, "##/#./.#"},
		{"Level 1\n1 0\n0 1", Options{}, "#./.#"},
		{"1\n0", Options{}, "#/."},
		{"1\nb", Options{}, "#"},
		{"1 10\n0110011001", Options{}, ".##..##..#"},
		{"10\n" + strings.Repeat("0000000000\n", 10), Options{}, strings.Repeat("/..........", 10)[1:]},
		{"bb\n\nww\n\n11\n\n00\n\n##\n\n..\n\nXX\n\n**\n\n++\n\n--", Options{}, "## .. ## .. ## .. ## ## ## .."},
		{"OO\nOO", Options{On: 'o'}, "##/##"},
		{"OO\nOO", Options{On: '#'}, "../.."},
		{"O#\n##", Options{On: 'O'}, "#./.."},
		{"RG\nGG", Options{Goal: Either}, "#./.."},
		{"2222\n1111", Options{Goal: Either}, "####/...."},
		{"22\n11\n12", Options{On: '2'}, "##/../.#"},
		{"Q1\n\nRGG/GGG", Options{Goal: Either}, "#../..."},
		{"⬛⬜\n⬜⬜", Options{On: '⬜'}, ".#/##"},
		{"bw\nww", Options{On: 'w'}, ".#/##"},
		{"Mine\n3x3\n " + strings.ToUpper(sampleID) + " ", Options{}, ".##/##./.##"},
	} {
		if got, err := boardsIn(c.input, c.options); got != c.want {
			t.Errorf("%q: got %q, %v; want %q", c.input, got, err, c.want)
		}
	}
}

func TestDefaultsAndNotes(t *testing.T) {
	for _, c := range []struct {
		input   string
		options Options
		want    string
	}{
		{"\n" + sample, Options{}, "line 2 either cross  false"},
		{"ww/ww", Options{Goal: On}, "line 1 on cross  false"},
		{sample + sample, Options{}, "line 1 either cross  true"},
		{"110\n\n100\n001", Options{Goal: Either, Toggle: Cross}, "line 1 either cross  true"},
		{"bbww", Options{Size: Size{4, 1}}, "line 1 either cross  false"},
		{"10/01", Options{}, "line 1 off cross --on 1 --goal off --toggle cross false"},
		{"--/--", Options{}, "line 1 off row-column --on + --goal off --toggle row-column false"},
		{"+-/--", Options{Toggle: Cross, On: '+'}, "line 1 off cross --goal off false"},
		{sampleID, Options{}, "line 1 off matrix --goal off false"},
		{"10\n\n" + strings.Repeat("0000000000\n", 10), Options{Goal: Either, Toggle: Cross}, "line 1 either cross  true"},
	} {
		p := must(Read(strings.NewReader(c.input), c.options))[0]
		if got := fmt.Sprintf("line %d %s %s %s %t", p.Line, p.Rules.Goal, p.Rules.Toggle, p.Assumed, p.Warning != ""); got != c.want {
			t.Errorf("%q: got %q, want %q", c.input, got, c.want)
		}
	}
}

func TestWarningsSayWhatWasProbablyMeant(t *testing.T) {
	for input, want := range map[string]string{
		"B\n\n" + sample:     "a title",
		"---\n\n" + sample:   "a dividing line",
		"bwwbbbwbbwwbbwww\n": "if it is a 4x4 one",
	} {
		if got := must(Read(strings.NewReader(input), Options{}))[0].Warning; !strings.Contains(got, want) {
			t.Errorf("%q: got %q, want %q", input, got, want)
		}
	}
}

func TestFaults(t *testing.T) {
	four := Options{Size: Size{4, 4}}
	for _, c := range []struct {
		input        string
		options      Options
		line, column int
		cause        string
	}{
		{"", Options{}, 1, 1, "empty"},
		{" \n\n", four, 1, 1, "empty"},
		{"bwwb\nbbw\nbwwb", Options{}, 2, 4, "ragged"},
		{"bwwb\nbbwbw\nbwwb", Options{}, 2, 6, "ragged"},
		{"bbbbb\nwwww\nwwww", Options{}, 2, 5, "ragged"},
		{"110\n0110\n0110", Options{}, 1, 4, "ragged"},
		{"0110\n110\n0110", Options{}, 2, 4, "ragged"},
		{"bwwb/bbw/bwwb", Options{}, 1, 9, "ragged"},
		{"bwwb\nbbxb\nbwwb", Options{}, 2, 3, "'x' is a third symbol"},
		{"bxwb\nbbwb\nbwwb", Options{}, 1, 2, "'x' is a third symbol"},
		{"bxxb\nbbwb\nbwwb", Options{}, 1, 2, "'x' is a third symbol"},
		{"bwwb\nbbwb\nbwwq", Options{}, 3, 4, "third symbol"},
		{"bxwb/bbwb\nbw/wb", Options{}, 1, 2, "'x' is a third symbol"},
		{"0110\n0120\n0110", Options{}, 2, 3, "third symbol"},
		{"0120\n0110\n0110", Options{}, 1, 3, "third symbol"},
		{"b w x b\nb b w b", Options{}, 1, 5, "third symbol"},
		{"Case\n" + sample, Options{}, 1, 1, "if it is a title"},
		{sample + "Next\nbwb\nwbw", Options{}, 5, 1, "third symbol"},
		{"bwwb first row\n" + sample, Options{}, 1, 6, "third symbol"},
		{"Case 1: bwwb\n" + sample, Options{}, 1, 1, "third symbol"},
		{"NaN,1,0\n1,0,0\n0,0,1", Options{}, 1, 1, "third symbol"},
		{"1,#DIV/0!\n1,0", Options{}, 1, 3, "third symbol"},
		{"about 1 1 0\n1 0 0", Options{}, 1, 1, "third symbol"},
		{"bw(?)b\nbwwb", Options{}, 1, 3, "third symbol"},
		{"bw\r\nw\x00", Options{}, 2, 2, "UTF-16 without a byte-order mark"},
		{"b,,b\nb,w,b", Options{}, 1, 3, "empty field"},
		{"b,w,b\n,w,b", Options{}, 2, 1, "empty field"},
		{"b,w,b\nb,w,,", Options{}, 2, 5, "empty field"},
		{"b\tw\tb\nb\t\tb", Options{}, 2, 4, "empty field"},
		{"b,,w", four, 1, 3, "empty field"},
		{"bw//wb", Options{}, 1, 4, "row is missing"},
		{"bwwb/\nbbwb/", Options{}, 1, 6, "row is missing"},
		{"bwwb\nb b w b", Options{}, 2, 3, "side by side and some apart"},
		{"1\xb7\n\xb0\xb7", Options{Goal: Either}, 1, 2, "not UTF-8"},
		{"bwwb\nbw/wb\nbwwb", Options{}, 2, 1, "split by /"},
		{"ww/ww\nwwwww", Options{}, 1, 1, "split by /"},
		{"b/w/w/b\nbwwb", Options{}, 1, 1, "split by /"},
		{"bwwb bbwb", Options{}, 1, 6, "some apart"},
		{"bwwb bbwb\nbwwb bwww", Options{}, 1, 6, "some apart"},
		{"5\n" + sample, Options{}, 1, 1, "5 wide and 5 high"},
		{"3 2\nbww\nwwb", Options{}, 1, 1, "2 wide and 3 high"},
		{"4 4 4\n" + sample, Options{}, 1, 1, "never a title"},
		{"4 4", Options{}, 1, 1, "no board follows"},
		{sample + "\nThe end", Options{}, 6, 1, "no board follows"},
		{"Case 1\nCase 2\n" + sample, Options{}, 1, 1, "before line 2"},
		{sample + "#.#\n..#", Options{}, 5, 1, "third symbol"},
		{"OO\nOO", Options{}, 1, 1, "--on CHAR"},
		{"O#\n##", Options{}, 1, 1, "--on O"},
		{"RG/GG", Options{}, 1, 1, "--on R or --on G"},
		{sample, Options{On: 'x'}, 1, 1, "--on is 'x'"},
		{"b\x1b", Options{Goal: Either}, 1, 2, "can't be a cell"},
		{sample + "bw", four, 5, 1, "2 cells left over"},
		{"Case 1\n" + sample, four, 1, 3, "no titles"},
		{strings.Repeat("1", 10_001), Options{}, 1, 10_001, "10,000 cells"},
		{strings.Repeat("1\n", 10_001), Options{}, 10_001, 1, "10,000 rows"},
		{strings.Repeat("1", gridtext.MaxRowBytes+1), Options{}, 1, 1, "too long"},
		{strings.Repeat("+", 2501), Options{}, 1, 1, "2,500 cells"},
		{"3x3:d074191345d1644c1705,798", Options{}, 1, 5, "20 hex digits"},
		{"3x3:d074191345d1644c17058,7g8", Options{}, 1, 28, "not a hex digit"},
		{"3x3:d074191345 d1644c17058,798\n" + sampleID, Options{}, 1, 15, "not a hex digit"},
		{"3x3:d074191345d1644c17058,799", Options{}, 1, 29, "padding"},
		{"3x3:d074191345d1644c17058", Options{}, 1, 26, "grid are missing"},
		{"3x3d074191345d1644c17058,798\n" + sampleID, Options{}, 1, 1, "colon"},
		{"51x50:0,0", Options{}, 1, 1, "2,500 cells"},
		{sampleID, Options{Toggle: Cross}, 1, 1, "--toggle can't apply"},
	} {
		got, err := boardsIn(c.input, c.options)
		fault, ok := errors.AsType[*text.Error](err)
		if got != "" || !ok || fault.Line != c.line || fault.Column != c.column || !strings.Contains(err.Error(), c.cause) {
			t.Errorf("%.60q: got %.60q, %v; want %d:%d %s", c.input, got, err, c.line, c.column, c.cause)
		}
	}
}

// One slip in a row must never make it a title, which would leave a board a row short.
func TestMistypedRowIsNeverATitle(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		size := Size{rapid.IntRange(3, 6).Draw(t, "width"), rapid.IntRange(3, 5).Draw(t, "height")}
		p := rapid.SampledFrom(usualPairs[:]).Draw(t, "pair")
		gap := rapid.SampledFrom([]string{"", " ", ",", "\t"}).Draw(t, "gap")
		rows := strings.Split(strings.NewReplacer("#", string(p.on)+gap, ".", string(p.off)+gap).Replace(drawBoard(t, size).String()), "/")
		row := &rows[rapid.IntRange(0, size.Height-1).Draw(t, "row")]
		at := rapid.IntRange(0, len(*row)-1).Draw(t, "at")
		slip := rapid.SampledFrom(strings.Split("|q|7|1|b|o| |,|/|.|:|\"", "|")).Draw(t, "slip")
		*row = (*row)[:at] + slip + (*row)[at+rapid.IntRange(0, 1).Draw(t, "replaced"):]
		puzzles, err := Read(strings.NewReader(strings.Join(rows, "\n")), Options{})
		if err == nil && (len(puzzles) != 1 || puzzles[0].Rules.Size != size) {
			t.Fatalf("%q was read as %d boards, the first %v", rows, len(puzzles), puzzles[0].Board)
		}
	})
}

func TestALargeBoardOnOneLine(t *testing.T) {
	rules := lightsOut(2100, 2100)
	want := must(rules.Deal(1))
	joined := want.String()
	for input, options := range map[string]Options{joined: {}, strings.ReplaceAll(joined, "/", ""): {Size: rules.Size}} {
		if got := must(Read(strings.NewReader(input), options)); len(got) != 1 || !got[0].Board.Equal(want) {
			t.Errorf("with %+v the board changed", options)
		}
	}
	_, err := Read(strings.NewReader(joined+"?"), Options{})
	if fault, ok := errors.AsType[*text.Error](err); !ok || fault.Line != 1 || fault.Column != len(joined)+1 {
		t.Errorf("got %v, want a fault at the last column", err)
	}
}

func TestFailedReadGivesNoBoards(t *testing.T) {
	broken := errors.New("disk on fire")
	if got, err := Read(io.MultiReader(strings.NewReader(sample), iotest.ErrReader(broken)), Options{}); got != nil || !errors.Is(err, broken) {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestTathamGames(t *testing.T) {
	for _, line := range lines("tatham.jsonl") {
		var want struct {
			ID               string
			Nullity, Presses int
		}
		if err := json.Unmarshal([]byte(line), &want); err != nil {
			t.Fatal(err)
		}
		p := must(Read(strings.NewReader(want.ID), Options{}))[0]
		methods := []Method{Algebra}
		if p.Rules.Size.Cells() <= 20 {
			methods = append(methods, BFS)
		}
		for _, method := range methods {
			got := must(must(NewSolver(p.Rules, method)).Solve(p.Board))
			if !got.Minimal || got.Nullity != want.Nullity || got.Presses.Count() != want.Presses || !p.Rules.Solved(p.Rules.Apply(p.Board, got.Presses)) {
				t.Errorf("%s by %s: got %+v", line, method, got)
			}
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, input := range []string{sample, sampleID, "Case 1\n2 2\n1,0\n0,1\n\nxo/ox", "\xff\xfeb\x00w\x00", "+ −\n− −",
		"b = array([[0., 1.],\n [1., 1.]], dtype=int)", "['01', '11']", "0,1;1,1", "+--+\n|#.|\n+--+\n 01", "2\n01\n11\n\n10\n00",
		"x,x,\n,,", "flip.html#3x3c%2342", "flip.html#" + sampleID} {
		f.Add(input, uint8(0))
		f.Add(input, uint8(11))
	}
	f.Fuzz(func(t *testing.T, input string, flags uint8) {
		options := Options{Goal: []Goal{"", Either}[flags&1], On: []rune{0, 'o'}[flags>>2&1]}
		if flags&8 != 0 {
			options.Size = Size{2, 1 + int(flags>>4)}
		}
		puzzles, err := Read(strings.NewReader(input), options)
		if err != nil {
			fault, ok := errors.AsType[*text.Error](err)
			if !ok || fault.Line < 1 || fault.Column < 1 || strings.ContainsFunc(err.Error(), unicode.IsControl) {
				t.Fatalf("an error with no place, or a control character: %q", err)
			}
		}
		for _, p := range puzzles {
			if again, err := boardsIn(p.Board.String(), Options{}); again != p.Board.String() {
				t.Fatalf("%v read again as %q, %v", p.Board, again, err)
			}
			if p.Rules.Size.Cells() > 20 {
				continue
			}
			if got := must(p.Rules.Solve(p.Board)); got.Solvable && !p.Rules.Solved(p.Rules.Apply(p.Board, got.Presses)) {
				t.Fatalf("%v does not solve %v", got.Presses, p.Board)
			}
		}
	})
}
