package solve

import (
	"encoding/json"
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/flipstack/flipstack/flipbfs"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func lightsOut(width, height int) flipbfs.Rules {
	return flipbfs.Rules{Size: flipbfs.Size{Width: width, Height: height}, Goal: flipbfs.Off, Toggle: flipbfs.Cross}
}

func TestAnswersFollowTheInputs(t *testing.T) {
	batch := New(flipbfs.Options{}, flipbfs.Algebra, DefaultLimits)
	var want strings.Builder
	for input := range 3 {
		var boards strings.Builder
		for i, side := range []int{3, 9, 4, 3, 8, 9, 4} {
			board, err := lightsOut(side, side).Deal(uint64(10*input + i))
			must(t, err)
			if i > 4 {
				board = flipbfs.NewBoard(board.Size(), flipbfs.Cell{Column: 1}) // It has no solution.
			}
			fmt.Fprintln(&boards, board)
			solution, err := lightsOut(side, side).Solve(board)
			must(t, err)
			if !solution.Solvable {
				want.WriteString("Impossible\n")
				continue
			}
			fmt.Fprintln(&want, solution.Presses.Count())
			for cell := range solution.Presses.Cells() {
				fmt.Fprintln(&want, cell.Row+1, cell.Column+1)
			}
		}
		must(t, batch.Read(t.Context(), Input{}, strings.NewReader(boards.String())))
	}
	must(t, batch.Solve(t.Context(), func(int) {}))
	var got strings.Builder
	must(t, batch.WriteText(t.Context(), &got, true))
	if got.String() != want.String() || strings.Count(got.String(), "Impossible") != 6 {
		t.Errorf("got\n%s\nwant\n%s", &got, &want)
	}
}

// endless repeats a text for ever.
type endless struct {
	text string
	at   int
}

func (e *endless) Read(into []byte) (int, error) {
	n := copy(into, e.text[e.at:])
	e.at = (e.at + n) % len(e.text)
	return n, nil
}

func TestEndlessInputIsRefused(t *testing.T) {
	limits := Limits{Boards: 1000, Text: 1 << 20, Memory: 50_000}
	for repeated, want := range map[string]string{
		"bw/wb\n":                        "line 1001: the input is past the limit of 1,000 boards",
		"[[0,1],[1,1]],":                 "1 MiB of text",
		"\n":                             "1 MiB of text",
		strings.Repeat("01/", 99) + "\n": "in memory",
		"bw\n":                           "10,000 rows",
	} {
		err := New(flipbfs.Options{}, flipbfs.Auto, limits).Read(t.Context(), Input{Name: "stream"}, &endless{text: repeated})
		if err == nil || !strings.Contains(err.Error(), want) || !strings.HasPrefix(err.Error(), "stream") {
			t.Errorf("%q: got %v, want %q", repeated, err, want)
		}
	}
}

func TestASmallBoardTakesAFewBytes(t *testing.T) {
	const boards = 50_000
	input := strings.Repeat("bwwb/bbwb/bwwb/bwww\n", boards)
	heap := func() int64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	before := heap()
	batch := New(flipbfs.Options{}, flipbfs.Auto, DefaultLimits)
	must(t, batch.Read(t.Context(), Input{}, strings.NewReader(input)))
	must(t, batch.Solve(t.Context(), func(int) {}))
	if each := (heap() - before) / boards; each > 32 || batch.Len() != boards {
		t.Errorf("%d boards take %d bytes each", batch.Len(), each)
	}
	runtime.KeepAlive(input)
}

func TestJSONListsOverAMillionMovesOnlyIfAsked(t *testing.T) {
	board, err := lightsOut(1450, 1450).Deal(1)
	must(t, err)
	batch := New(flipbfs.Options{}, flipbfs.Auto, DefaultLimits)
	must(t, batch.Read(t.Context(), Input{}, strings.NewReader(board.String())))
	must(t, batch.Solve(t.Context(), func(int) {}))
	presses := batch.groups[0].solution(0).Presses.Count()
	if presses <= movesUnasked {
		t.Fatalf("only %d presses", presses)
	}
	for asked, want := range map[bool]int{false: 0, true: presses} {
		var printed strings.Builder
		must(t, batch.WriteJSON(t.Context(), &printed, asked))
		_, moves, _ := strings.Cut(printed.String(), `"moves":[`)
		if got := strings.Count(moves, "["); got != want || !json.Valid([]byte(printed.String())) {
			t.Errorf("asked %t: %d moves, want %d, in valid JSON", asked, got, want)
		}
	}
}
