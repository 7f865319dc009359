package replay_test

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"testing"

	"github.com/flipstack/flipstack/env/tetris"
	"github.com/flipstack/flipstack/flipbfs"
	"github.com/flipstack/flipstack/internal/testkit/replaytest"
	"github.com/flipstack/flipstack/replay"
)

// samples are replays of version 1, which every later release must open.
var samples = map[string]replay.Summary{
	"testdata/standard.replay": {Tally: replay.Tally{Moves: 200, Lines: 78, Score: 8600}, End: replay.Capped, Highest: 6, HighestAt: 97},
	"testdata/wide.replay":     {Tally: replay.Tally{Moves: 111, Lines: 22, Score: 3000}, End: replay.Lost, Highest: 18, HighestAt: 110},
	"testdata/flip.replay":     {Tally: replay.Tally{Moves: 4}, End: replay.Solved},
}

func TestSamplesOpenAndAreWrittenAsBefore(t *testing.T) { checkSamples(t, samples) }

func checkSamples(t *testing.T, samples map[string]replay.Summary) {
	for path, want := range samples {
		data, err := os.ReadFile(path)
		must(t, err)
		r := replaytest.Open(t, data)
		if r.Summary() != want {
			t.Errorf("%s: got %#v", path, r.Summary())
		}
		var again bytes.Buffer
		w, err := replay.NewWriter(&again, r.Header())
		must(t, err)
		for move, err := r.Next(); err != io.EOF; move, err = r.Next() {
			must(t, err)
			must(t, w.Add(move, r.Position()))
		}
		must(t, w.Close(r.Summary().End))
		if data[versionAt] == 2 { // It is now written as version 3, which differs only in the header.
			if renewed := replaytest.Open(t, again.Bytes()); !reflect.DeepEqual(renewed.Header(), r.Header()) {
				t.Errorf("%s is now written with the header %+v", path, renewed.Header())
			}
			data = afterHeader(data)
			again = *bytes.NewBuffer(afterHeader(again.Bytes()))
		}
		if !bytes.Equal(again.Bytes(), data) {
			t.Errorf("%s is now written with other bytes", path)
		}
	}
}

const versionAt = len("\x80\xa6format\xb0flipstack-replay\xa7version")

func afterHeader(file []byte) []byte {
	return file[binary.BigEndian.Uint32(file[versionAt+len("\x01\xa4size\xc4\x08"):]):]
}

func TestThePythonReaderAgrees(t *testing.T) {
	if exec.Command("python3", "-c", "import msgpack").Run() != nil {
		t.Skip("needs python3 with msgpack")
	}
	const program = "../env/python/examples/read_replay.py"

	person := replaytest.Tetris(t, tetris.DefaultRules(tetris.Standard), 1, 0)
	person.Choose = replaytest.Person(1)
	allShapes := tetris.Rules{Name: tetris.Wide, Size: longRules.Size, Randomizer: tetris.AllShapes}
	rowColumn := flipbfs.Rules{Size: flipbfs.Size{Width: 7, Height: 3}, Goal: flipbfs.Off, Toggle: flipbfs.RowColumn}
	replays := [][]byte{
		replaytest.Record(t, person).Data,
		replaytest.Record(t, replaytest.Tetris(t, allShapes, 1, 500)).Data,
		replaytest.Record(t, flipGame(t, rowColumn, 1, 99)).Data,
		bytes.Join(threeChunks(t), nil)[:800],
	}
	for path := range samples {
		data, err := os.ReadFile(path)
		must(t, err)
		replays = append(replays, data)
	}

	type result struct {
		replay.Tally
		End   replay.End
		Board string
	}
	path := filepath.Join(t.TempDir(), "game.replay")
	for _, data := range replays {
		r := replaytest.Open(t, data)
		must(t, r.SeekTo(r.Summary().Moves))
		want := result{r.Summary().Tally, r.Summary().End, r.Position().Snapshot().Board}
		must(t, os.WriteFile(path, data, 0o600))
		out, err := exec.Command("python3", program, path).CombinedOutput()
		var got result
		if err != nil || json.Unmarshal(out, &got) != nil || got != want {
			t.Errorf("got %s (%v), want %+v", out, err, want)
		}
	}
}
