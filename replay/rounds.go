package replay

import (
	"bytes"
	"io"
	"strings"

	"github.com/flipstack/flipstack/internal/base/text"
	"github.com/flipstack/flipstack/internal/modern/tetrio"
)

// A File is the games of a replay file, which players call rounds. A flipstack
// replay has one round, and a file of TETR.IO's may have many.
type File struct {
	own      *Reader
	imported []tetrio.Round
}

// OpenFile is [Open] for a flipstack replay, or for a .ttrm or .ttr file of TETR.IO's. It tells them by their content.
func OpenFile(in io.Reader) (*File, error) {
	head := make([]byte, 64)
	n, err := io.ReadFull(in, head)
	if err != nil && err != io.EOF && err != io.ErrUnexpectedEOF {
		return nil, err
	}
	in = unread(in, head[:n])
	var f File
	if start, _ := text.Decode(head[:n]); strings.HasPrefix(strings.TrimSpace(start), "{") {
		f.imported, err = tetrio.Read(in)
	} else {
		f.own, err = Open(in)
	}
	if err != nil {
		return nil, err
	}
	return &f, nil
}

// unread puts back what was read from the start of an input, and keeps the input able to seek.
func unread(in io.Reader, head []byte) io.Reader {
	if seeker, ok := in.(io.Seeker); ok {
		if _, err := seeker.Seek(-int64(len(head)), io.SeekCurrent); err == nil {
			return in
		}
	}
	return io.MultiReader(bytes.NewReader(head), in)
}

// Rounds counts the file's rounds, those that will be refused included.
func (f *File) Rounds() int { return max(len(f.imported), 1) }

// Round returns a reader of round i, from 0 to below Rounds. A round of TETR.IO's is simulated from its
// keystrokes, and is refused unless that agrees with the file's own statistics. The other rounds may still open.
func (f *File) Round(i int) (*Reader, error) {
	if f.own != nil {
		f.own.rewind()
		return f.own, nil
	}
	played, err := f.imported[i].Simulate()
	if err != nil {
		return nil, err
	}
	var converted bytes.Buffer
	if err := writeImported(&converted, played); err != nil {
		return nil, err
	}
	return Open(bytes.NewReader(converted.Bytes()))
}

// Close is [Reader.Close] for the file.
func (f *File) Close() error {
	if f.own == nil {
		return nil
	}
	return f.own.Close()
}

func writeImported(out io.Writer, played *tetrio.Game) error {
	w, err := NewWriter(out, Header{
		Start: Position{played.Start()}, Player: played.Names[0], Opponent: played.Names[1],
		Timed: true, Solo: played.Solo(),
	})
	if err != nil {
		return err
	}
	for move, after := range played.Moves() {
		if err := w.Add(move, Position{after}); err != nil {
			return err
		}
	}
	return w.CloseFor(played.End, played.Causes)
}
