package export_test

import (
	"bytes"
	"encoding/json"
	"image/gif"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/flipstack/flipstack/env/modern"
	"github.com/flipstack/flipstack/internal/game/scene"
	"github.com/flipstack/flipstack/internal/testkit/replaytest"
	"github.com/flipstack/flipstack/replay"
	"github.com/flipstack/flipstack/replay/export"
)

func openSample(t *testing.T, name string) *replay.Reader {
	data, err := os.ReadFile("../testdata/" + name + ".replay")
	must(t, err)
	return replaytest.Open(t, data)
}

func TestTetrisFumenDecodesGarbageAndColours(t *testing.T) {
	if exec.Command("node", "-e", `require("tetris-fumen")`).Run() != nil {
		t.Skip("needs node, with npm's tetris-fumen in NODE_PATH")
	}
	r := openSample(t, "modern")
	var fumen bytes.Buffer
	must(t, export.Fumen(t.Context(), &fumen, r, export.Whole(r)))
	decode := exec.Command("node", "testdata/decode_fumen.js")
	decode.Stdin = &fumen
	out, err := decode.CombinedOutput()
	var got [][]struct{ Piece, Field string }
	if err != nil || json.Unmarshal(out, &got) != nil || len(got[0]) != int(r.Summary().Moves)+1 || !bytes.Contains(out, []byte("XXXX")) {
		t.Fatalf("%v: %.2000s", err, out)
	}
	must(t, r.SeekTo(0))
	for i, page := range got[0] {
		var rows []string
		for board, y := r.Position().Modern().Board(), r.Position().Modern().Board().StackHeight()-1; y >= 0; y-- {
			row := []byte(strings.Repeat("_", modern.Width))
			for x := range row {
				if board.Filled(x, y) {
					row[x] = scene.Letter(r.Paint().Kind(x, y))
				}
			}
			rows = append(rows, strings.ReplaceAll(string(row), "#", "X"))
		}
		move, _ := r.Next()
		if want := strings.Join(rows, "/"); page.Field != want || page.Piece != replay.ModernPlacement(move).Piece.String() {
			t.Fatalf("page %d is %+v, want %s on %s", i+1, page, replay.ModernPlacement(move).Piece, want)
		}
	}
}

func TestAVersusGIFIsTwoBoardsWide(t *testing.T) {
	var widths []int
	for _, name := range []string{"modern", "versus"} {
		r := openSample(t, name)
		var file bytes.Buffer
		must(t, export.GIF(t.Context(), &file, r, export.Span{From: r.Summary().Moves - 3, To: r.Summary().Moves}, 5, nil))
		gifWriter, err := gif.DecodeAll(&file)
		must(t, err)
		if widths = append(widths, gifWriter.Config.Width); len(gifWriter.Image) < 6 {
			t.Errorf("%s has %d frames", name, len(gifWriter.Image))
		}
	}
	if widths[1] != 2*widths[0] {
		t.Errorf("the widths are %v", widths)
	}
}

func TestAGIFOfATimedGameKeepsItsPace(t *testing.T) {
	r := openSample(t, "timed")
	var out bytes.Buffer
	must(t, export.GIF(t.Context(), &out, r, export.Span{To: 5}, 2, nil))
	animation, err := gif.DecodeAll(&out)
	must(t, err)
	hundredths := 0
	for _, delay := range animation.Delay {
		hundredths += delay
	}
	// The fifth move locks after 1.138 s, and the last position stays for 2 s.
	if hundredths != 257 {
		t.Errorf("at twice the pace, the GIF lasts %d hundredths of a second", hundredths)
	}
}

func TestASideAloneHasTheSameMovesAndGarbage(t *testing.T) {
	for _, name := range []string{"timed", "versus"} {
		for side := range 2 {
			r := openSample(t, name)
			var out bytes.Buffer
			must(t, export.Side(t.Context(), &out, r, side))
			alone := replaytest.Open(t, out.Bytes())
			must(t, alone.Verify(t.Context(), nil))
			for play, err := range r.Plays(side) {
				must(t, err)
				before := alone.Position().Snapshot()
				if move, _ := alone.Next(); move != play.Move || !before.Equal(replay.OfModern(play.Before).Snapshot()) {
					t.Fatalf("%s, side %d differs at move %d", name, side, play.Number)
				}
			}
			if want := [...]replay.End{replay.Lost, replay.Finished}[side]; alone.Summary().End != want {
				t.Errorf("%s, side %d ends as %s", name, side, alone.Summary().End)
			}
		}
	}
}
