package replay_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/flipstack/flipstack/env/tetris"
	"github.com/flipstack/flipstack/flipbfs"
	"github.com/flipstack/flipstack/internal/base/pack"
	"github.com/flipstack/flipstack/internal/testkit/replaytest"
	"github.com/flipstack/flipstack/replay"
)

// threeChunks returns the records of a replay of 130 moves: the header, chunks of 63, 63 and 4, and the summary.
func threeChunks(t testing.TB) [][]byte {
	rules := tetris.DefaultRules(tetris.Standard)
	rules.Preview = 1
	records := split(replaytest.Record(t, replaytest.Tetris(t, rules, 1, 130)).Data)
	if len(records) != 5 {
		t.Fatalf("%d records", len(records))
	}
	return records
}

// movesBefore counts the moves before each record of threeChunks.
var movesBefore = []int64{0, 0, 63, 126, 130}

func split(data []byte) (records [][]byte) {
	for r := pack.NewReader(bytes.NewReader(data)); ; {
		record, err := r.Next()
		if err != nil {
			return records
		}
		records = append(records, bytes.Clone(record))
	}
}

// reseal gives an edited record the right size and checksum.
func reseal(record []byte) []byte {
	_, field, found := bytes.Cut(record, []byte("\xa4size\xc4\x08"))
	if found && len(field) >= 12 {
		binary.BigEndian.PutUint32(field, uint32(len(record)))
		binary.BigEndian.PutUint32(field[4:], ^uint32(len(record)))
		binary.BigEndian.PutUint32(record[len(record)-4:], crc32.ChecksumIEEE(record[:len(record)-4]))
	}
	return record
}

func openAndVerify(t *testing.T, data []byte) (*replay.Reader, error) {
	r, err := replay.Open(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	return r, r.Verify(t.Context(), nil)
}

func TestCutAtAnyByte(t *testing.T) {
	records := threeChunks(t)
	data, length := bytes.Join(records, nil), 0
	for i, record := range records {
		for range record {
			r, err := openAndVerify(t, data[:length])
			switch {
			case i == 0 && (err == nil || length > 0 && !strings.Contains(err.Error(), "cut off inside its header")):
				t.Fatalf("%d bytes: %v", length, err)
			case i > 0 && err != nil:
				t.Fatalf("%d bytes: %v", length, err)
			case i > 0 && (r.Summary().End != replay.Unfinished || r.Summary().Moves != movesBefore[i]):
				t.Fatalf("%d bytes: %+v", length, r.Summary())
			}
			length++
		}
	}
}

func TestAnyChangeOfAnyByteIsDamage(t *testing.T) {
	records := threeChunks(t)
	data, start := bytes.Join(records, nil), 0
	for i, record := range records {
		for at := start; at < start+len(record); at++ {
			// The frame is read before the checksum, so it gets every value, and the rest each bit.
			inFrame := at-start < 16 || at < 50
			for change := 1; change < 256; change++ {
				if !inFrame && change&(change-1) != 0 {
					continue
				}
				data[at] ^= byte(change)
				_, err := replay.Open(bytes.NewReader(data))
				data[at] ^= byte(change)
				damage, ok := errors.AsType[*replay.DamageError](err)
				if !ok || damage.Good != movesBefore[i] || damage.Offset != int64(start) {
					t.Fatalf("byte %d changed by %#x: %v", at, change, err)
				}
			}
		}
		start += len(record)
	}
}

func TestFalseRecordsWithTrueChecksums(t *testing.T) {
	replace := func(index int, old, new string) func([][]byte) [][]byte {
		return func(records [][]byte) [][]byte {
			records[index] = reseal(bytes.Replace(records[index], []byte(old), []byte(new), 1))
			return records
		}
	}
	// change flips bits of the byte that lies some way after a key.
	change := func(index int, key string, after int, bits byte) func([][]byte) [][]byte {
		return func(records [][]byte) [][]byte {
			records[index][bytes.Index(records[index], []byte(key))+len(key)+after] ^= bits
			reseal(records[index])
			return records
		}
	}
	const moves = "\xa5moves\xc4\x7e"
	for want, edit := range map[string]func([][]byte) [][]byte{
		"from a newer flipstack: its format version is 4": replace(0, "version\x01", "version\x04"),
		`unknown game "tetrix"`:                           replace(0, "tetris", "tetrix"),
		"size 99x20 is past the limits":                   replace(0, "10x20", "99x20"),
		"the model is not JSON":                           replace(0, "model\xc0", "model\xa1{"),
		"limit of 16 levels":                              replace(0, "seed\xc0", "seed"+strings.Repeat("\x91", 5000)+"\xc0"),
		"limit of 16 MiB":                                 replace(1, moves, "\xa5moves\xdd\x01\x00\x00\x00"),
		"claims more than it holds":                       replace(1, moves, "\xa5moves\xc6\x00\xf0\x00\x00"),
		"neither a chunk nor a summary":                   replace(2, "chunk", "chink"),
		"move 74 breaks the rules":                        change(2, moves, 21, 1),
		"move 64 breaks the rules":                        change(2, moves, 0, 0x3e),
		"does not start from the position before it":      change(2, "score", 1, 1),
		"peak is not that of its moves":                   change(1, "rows", 0, 16),
		"the summary is not what the moves lead to":       change(4, "lines", 0, 1),
		`does not fit the ending "lost"`:                  replace(4, "\xa6capped", "\xa4lost"),
		"the next chunk starts after move 126":            func(r [][]byte) [][]byte { return slices.Delete(r, 2, 3) },
		"data follows the summary":                        func(r [][]byte) [][]byte { return append(r, r...) },
	} {
		if _, err := openAndVerify(t, bytes.Join(edit(threeChunks(t)), nil)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// endless repeats one byte for ever.
type endless byte

func (e endless) Read(p []byte) (int, error) {
	return copy(p, bytes.Repeat([]byte{byte(e)}, len(p))), nil
}

func TestRefusalsReadLittle(t *testing.T) {
	header := string(threeChunks(t)[0])
	for start, want := range map[string]string{
		"":                              "not a flipstack replay",
		`{"weights": {"holes": -4}}`:    "not a flipstack replay",
		"\xdd\xff\xff\xff\xff":          "not a flipstack replay",
		header:                          "no record begins there",
		header + "\xdf\xff\xff\xff\xff": "no record begins there",
		header + "\x82\xa4size\xc4\x08\x7f\xff\xff\xff\x80\x00\x00\x00": "limit of 16 MiB",
		header[:33] + "\x07": "format version is 7",
	} {
		_, err := replay.Open(io.MultiReader(strings.NewReader(start), endless(0x91)))
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", start, err, want)
		}
	}
}

func FuzzOpen(f *testing.F) {
	f.Add(bytes.Join(threeChunks(f), nil))
	f.Add(replaytest.Record(f, replaytest.Tetris(f, tetris.DefaultRules(tetris.Wide), 1, 10)).Data)
	f.Add(replaytest.Record(f, flipGame(f, flipbfs.DefaultRules(), 1, 5)).Data)
	for path := range modernSamples {
		data, err := os.ReadFile(path)
		must(f, err)
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		// Without true checksums, no mutation would get past them.
		records := split(data)
		for _, record := range records {
			reseal(record)
		}
		for _, data := range [][]byte{data, bytes.Join(records, nil)} {
			r, err := replay.Open(bytes.NewReader(data))
			if err != nil {
				continue
			}
			verified := r.Verify(t.Context(), nil) == nil
			err = r.SeekTo(r.Summary().HighestAt)
			for err == nil {
				_, err = r.Next()
			}
			if verified && (err != io.EOF || r.Position().Tally() != r.Summary().Tally) {
				t.Fatalf("a verified replay stops at %v with %v", r.Position().Tally(), err)
			}
		}
	})
}
