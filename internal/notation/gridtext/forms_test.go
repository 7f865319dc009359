package gridtext_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/flipstack/flipstack/env/tetris"
	"github.com/flipstack/flipstack/flipbfs"
	"github.com/flipstack/flipstack/internal/base/text"
)

// A form is one way of printing a grid.
type form struct {
	start, rowStart, off, on, gap, rowEnd, rowGap, end string
}

var forms = map[string]form{
	"a list a line":        {"", "[", "0", "1", ", ", "]", "\n", "\n"},
	"tuples":               {"", "(", "0", "1", ", ", ")", ",\n", ""},
	"lists joined by /":    {"", "[", "0", "1", " ", "]", "/", ""},
	"Python":               {"[", "[", "0", "1", ", ", "]", ", ", "]"},
	"pprint":               {"board = [", "[", "False", "True", ", ", "]", ",\n ", "]\n"},
	"lists of characters":  {"[", "[", "'.'", "'#'", ", ", "]", ",\n ", "]"},
	"strings":              {"[", "'", ".", "#", "", "'", ", ", "]"},
	"strings on lines":     {"rows = [\n", `  "`, "0", "1", "", `"`, ",\n", ",\n]\n"},
	"strings alone":        {"", "'", "0", "1", "", "'", ",\n", ""},
	"NumPy's print":        {"[", "[", "0.", "1.", " ", "]", "\n ", "]"},
	"NumPy's repr":         {"array([", "[", "0", "1", ", ", "]", ",\n       ", "], dtype=int8)"},
	"NumPy's savetxt":      {"", "", "0.000000000000000000e+00", "1.000000000000000000e+00", " ", "", "\n", "\n"},
	"a tensor":             {"tensor([", "[", "0.", "1.", ", ", "]", ",\n", "],\n device='cuda:0')"},
	"pandas":               {"", "", "0.0", "1.0", ",", "", "\r\n", ""},
	"a sheet of booleans":  {"", "", "FALSE", "TRUE", ";", "", "\n", ""},
	"Go":                   {"[", "[", "false", "true", " ", "]", " ", "]"},
	"C":                    {"int board[9][9] = {\n", "\t{", "0", "1", ", ", "}", ",\n", "\n};"},
	"MATLAB":               {"A = [", "", "0", "1", " ", "", "; ", "];"},
	"MATLAB on lines":      {"[", "", "0", "1", " ", "", ";\n ", "]"},
	"indented JSON":        {"[\n", "  [\n", "    0", "    1", ",\n", "\n  ]", ",\n", "\n]\n"},
	"semicolons":           {"", "", "0", "1", ",", "", ";", ""},
	"short semicolons":     {"", "", ".", "#", "", "", ";", ";"},
	"quoted for cmd.exe":   {"'", "", ".", "#", "", "", "/", "'"},
	"walls":                {"+-----+\n", "|", ".", "#", "", "|", "\n", "\n+-----+\n 01234\n"},
	"walls and a floor":    {"", "│ ", ".", "X", " ", " │", "\n", "\n----------"},
	"a table":              {"+---+---+\n", "| ", "0", "1", " | ", " |", "\n+---+---+\n", "\n+---+---+"},
	"a sheet with a title": {"sep=;\nMy board 1\n", "", "0E+00", "1E+00", ";", "", "\n", ""},
	"a code block":         {"```text\n", "", ".", "#", "", "", "\n", "\n```"},
}

func (f form) print(rows []string) string {
	var printed []string
	for _, row := range rows {
		cells := strings.Join(strings.Split(row, ""), "\x00")
		printed = append(printed, f.rowStart+strings.NewReplacer(".", f.off, "#", f.on, "\x00", f.gap).Replace(cells)+f.rowEnd)
	}
	return f.start + strings.Join(printed, f.rowGap) + f.end
}

// drawRows gives a board of both games: no row is full, and the top one is not empty.
func drawRows(t *rapid.T) []string {
	width := rapid.IntRange(4, 8).Draw(t, "width")
	rows := rapid.SliceOfN(rapid.IntRange(1, 1<<width-2), 2, 4).Draw(t, "rows")
	var drawn []string
	for _, bits := range rows {
		drawn = append(drawn, strings.NewReplacer("0", ".", "1", "#").Replace(fmt.Sprintf("%0*b", width, bits)))
	}
	return drawn
}

func readFlip(source string, options flipbfs.Options) (string, error) {
	puzzles, err := flipbfs.Read(strings.NewReader(source), options)
	var boards []string
	for _, p := range puzzles {
		boards = append(boards, p.Board.String())
	}
	return strings.Join(boards, " "), err
}

func TestBothGamesReadEveryForm(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rows := drawRows(t)
		want := strings.Join(rows, "/")
		for name, f := range forms {
			source := f.print(rows)
			if got, err := tetris.ParseBoard(tetris.Size{Width: len(rows[0]), Height: 4}, source); err != nil || got.String() != want {
				t.Errorf("Tetris, %s: %q gave %v, %v", name, source, got, err)
			}
			for _, size := range []flipbfs.Size{{}, {Width: len(rows[0]), Height: len(rows)}} {
				if size.Width > 0 && strings.Contains(name, "title") {
					continue // A given size allows no titles.
				}
				if got, err := readFlip(source+"\n\n"+source, flipbfs.Options{Size: size}); got != want+" "+want {
					t.Errorf("flip at size %v, %s: %q gave %q, %v", size, name, source, got, err)
				}
			}
		}
	})
}

// A wrong cell must be an error, and never make its row a title or the board two.
func TestAWrongCellIsRefusedInEveryForm(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rows := drawRows(t)
		size := tetris.Size{Width: len(rows[0]), Height: 4}
		row := &rows[rapid.IntRange(0, len(rows)-1).Draw(t, "row")]
		at := rapid.IntRange(0, len(*row)-1).Draw(t, "at")
		*row = (*row)[:at] + rapid.SampledFrom([]string{"?", "q", "", "##"}).Draw(t, "slip") + (*row)[at+1:]
		for name, f := range forms {
			if got, err := readFlip(f.print(rows), flipbfs.Options{}); err == nil {
				t.Errorf("flip, %s: %q gave %q", name, f.print(rows), got)
			}
			if got, err := tetris.ParseBoard(size, f.print(rows)); err == nil {
				t.Errorf("Tetris, %s: %q gave %v", name, f.print(rows), got)
			}
		}
	})
}

func TestColourNumbersAsNumPyPrintsThem(t *testing.T) {
	for _, source := range []string{"[[2. 0. 0. 8.]]", "7.0,0.0,0.0,1.0", "3.000e+00 0.000e+00 0.000e+00 9.000e+00"} {
		if got, err := tetris.ParseBoard(tetris.Size{Width: 4, Height: 4}, source); err != nil || got.String() != "#..#" {
			t.Errorf("%q gave %v, %v", source, got, err)
		}
	}
}

func TestListsOfBoards(t *testing.T) {
	boards := [][][]int{{{0, 1}, {1, 1}}, {{1, 0}, {0, 0}}}
	compact, _ := json.Marshal(boards)
	indented, _ := json.MarshalIndent(boards, "", " ")
	for _, source := range []string{
		string(compact), string(indented), "[[0,1],[1,1]]\n[[1,0],[0,0]]", "[[[0 1]\n  [1 1]]\n\n [[1 0]\n  [0 0]]]",
		`[["01", "11"], ["10", "00"]]`, "01;11\n10;00", "0E+00,1\n1,1.0\n\n10/00", "(Level 1) easy\n01\n11\n| Level 2 |\n+-\n--", "(1)\n01\n11\n[second]\n10\n00", "(2, 2)\n[[0 1]\n [1 1]]\n(2, 2)\n10\n00",
		"+--+\n|01|\n|11|\n+--+\n+--+\n|10|\n|00|\n+--+", "| 0 | 1 |\n|---|---|\n| 1 | 1 |\n\n10/00",
	} {
		if got, err := readFlip(source, flipbfs.Options{}); got != ".#/## #./.." {
			t.Errorf("%q: got %q, %v", source, got, err)
		}
	}
}

func TestWhatLooksLikeAFrameCanBeCells(t *testing.T) {
	for source, on := range map[string]rune{"+--+\n----\n+--+": 0, "|..|\n....\n|..|": '|', "())(\n))))\n())(": '('} {
		if got, err := readFlip(source, flipbfs.Options{On: on}); got != "#..#/..../#..#" {
			t.Errorf("%q: got %q, %v", source, got, err)
		}
	}
}

func TestFaultsKeepTheirPlace(t *testing.T) {
	for source, want := range map[string][2]int{
		"[[0, 1, 0, 0], [1, ?, 1, 0]]":           {1, 20},
		"[0, 1, 0, 0]\n[1.0, 1.0, 1.0, 0.0] # 2": {2, 22},
		"x = [‘#...’,\n     ‘#.?.’]":             {2, 9},
		"|#...|\n|#.?.|":                         {2, 4},
		"1,0;0,0;1,0;0,0":                        {1, 1},
		strings.Repeat("[", 100):                 {1, 17},
	} {
		_, flipErr := readFlip(source, flipbfs.Options{})
		_, tetrisErr := tetris.ParseBoard(tetris.Size{Width: 4, Height: 4}, source)
		for _, err := range []error{flipErr, tetrisErr} {
			if fault, ok := errors.AsType[*text.Error](err); !ok || [2]int{fault.Line, fault.Column} != want {
				t.Errorf("%q: got %v, want a fault at %v", source, err, want)
			}
		}
	}
}
