package replay

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"

	"github.com/vmihailenco/msgpack/v5/msgpcode"

	"github.com/flipstack/flipstack/internal/base/pack"
)

// Every record is a msgpack map whose first and last entries lie at fixed places:
//
//	{["format": "flipstack-replay", "version": n,] "size": n and ^n, ..., "crc": of all before}
//
// The size checks itself, so a changed length can't pass for a file that was cut short.
const (
	newestVersion = 3
	signature     = "\xa6format\xb0flipstack-replay\xa7version"
	sizeKey       = "\xa4size\xc4\x08"
	crcKey        = "\xa3crc\xc4\x04"

	versionAt = 1 + len(signature)
	sizeBytes = 8
	crcBytes  = 4
)

// A frame is the way in which one kind of record begins.
type frame struct {
	lead    string // the bytes between the map's first byte and the size
	entries byte   // how many entries the frame adds to the map
}

var bodyFrame = frame{sizeKey, 2}

func headerFrame(version int) frame { return frame{signature + string(rune(version)) + sizeKey, 4} }

// errCut means that the input ended before a record did.
var errCut = errors.New("the file ends too soon")

// A fault is something wrong with a record's bytes, as against a failure to read them.
type fault struct{ error }

func faultf(format string, args ...any) error { return fault{fmt.Errorf(format, args...)} }

func (f frame) headSize() int { return 1 + len(f.lead) + sizeBytes }

// seal appends a record to out. The fields are a struct with at most 11 entries.
func (f frame) seal(out []byte, fields any) ([]byte, error) {
	body, err := pack.Marshal(fields)
	if err != nil {
		return out, err
	}
	size := f.headSize() + len(body[1:]) + len(crcKey) + crcBytes
	if size > pack.MaxSize {
		return out, pack.ErrTooLarge
	}
	start := len(out)
	out = append(out, body[0]+f.entries)
	out = append(out, f.lead...)
	out = binary.BigEndian.AppendUint32(out, uint32(size))
	out = binary.BigEndian.AppendUint32(out, ^uint32(size))
	out = append(out, body[1:]...)
	out = append(out, crcKey...)
	return binary.BigEndian.AppendUint32(out, crc32.ChecksumIEEE(out[start:])), nil
}

// read replaces buf's contents with the next record, whose checksum it tests.
// The error is errCut, a fault, or r's own.
func (f frame) read(r io.Reader, buf *bytes.Buffer) error {
	buf.Reset()
	_, err := io.CopyN(buf, r, int64(f.headSize()))
	if err != nil && err != io.EOF {
		return err
	}
	head := buf.Bytes()
	if len(head) > 0 && (!msgpcode.IsFixedMap(head[0]) || differences(head[1:], f.lead) > 0) {
		return faultf("no record begins there")
	}
	if err == io.EOF {
		return errCut
	}
	field := head[len(head)-sizeBytes:]
	size := binary.BigEndian.Uint32(field)
	switch {
	case size != ^binary.BigEndian.Uint32(field[4:]) || int64(size) < int64(len(head)+len(crcKey)+crcBytes):
		return faultf("a record's size is wrong")
	case size > pack.MaxSize:
		return fault{pack.ErrTooLarge}
	}
	if _, err := io.CopyN(buf, r, int64(size)-int64(len(head))); err == io.EOF {
		return errCut
	} else if err != nil {
		return err
	}
	covered, sum := buf.Bytes()[:size-crcBytes], buf.Bytes()[size-crcBytes:]
	if !bytes.HasSuffix(covered, []byte(crcKey)) || crc32.ChecksumIEEE(covered) != binary.BigEndian.Uint32(sum) {
		return faultf("a record's checksum is wrong")
	}
	return nil
}

// readHeader is read for a file's first record, where it also tells other
// files and other versions from damage.
func readHeader(r io.Reader, buf *bytes.Buffer) error {
	start := make([]byte, versionAt+1)
	n, err := io.ReadFull(r, start)
	if err != nil && err != io.EOF && err != io.ErrUnexpectedEOF {
		return err
	}
	version := int(start[versionAt])
	err = headerFrame(min(max(version, 1), newestVersion)).read(io.MultiReader(bytes.NewReader(start[:n]), r), buf)
	head := bytes.Clone(buf.Bytes())
	switch {
	case err == errCut && len(head) == 0:
		return errors.New("not a flipstack replay: the file is empty")
	case err == errCut:
		return errors.New("the replay is cut off inside its header, before any move")
	case !errors.As(err, new(fault)):
		return err
	case len(head) <= versionAt || differences(head[1:], signature) > 1:
		return errors.New("not a flipstack replay")
	}
	if version <= newestVersion || differences(head[1:], signature) > 0 {
		return err
	}
	// If the checksum holds with a known version put back, only that byte changed.
	for known := 1; known <= newestVersion; known++ {
		head[versionAt] = byte(known)
		if headerFrame(known).read(io.MultiReader(bytes.NewReader(head), r), buf) == nil {
			return faultf("the header claims a newer format version, but its checksum is that of version %d", known)
		}
		head = bytes.Clone(buf.Bytes())
	}
	return fmt.Errorf("the replay is from a newer flipstack: its format version is %d and this one reads up to %d",
		version, newestVersion)
}

// differences counts the places at which got and want have different bytes, up to the shorter length.
func differences(got []byte, want string) (n int) {
	for i := range min(len(got), len(want)) {
		if got[i] != want[i] {
			n++
		}
	}
	return n
}
