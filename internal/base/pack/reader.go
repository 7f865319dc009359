// Package pack reads msgpack that may be damaged or hostile.
//
// The msgpack library believes what a value claims: five bytes can make it
// allocate a gigabyte, deep nesting overflows its stack, and 300 becomes the
// uint8 44. Here every value is walked within limits before it is decoded.
package pack

import (
	"bufio"
	"errors"
	"io"
	"slices"

	"github.com/vmihailenco/msgpack/v5/msgpcode"
)

// Limits on one value.
const (
	MaxSize  = 16 << 20
	MaxDepth = 16
)

// After one of these errors the place of the next value is unknown, so a stream cannot go on.
var (
	ErrTooLarge  = errors.New("a msgpack value is past the limit of 16 MiB")
	ErrTooDeep   = errors.New("a msgpack value is nested past the limit of 16 levels")
	ErrMalformed = errors.New("not msgpack")
)

// A Reader splits a stream into whole msgpack values.
type Reader struct {
	// Without in, the input already lies in value's spare capacity.
	in    *bufio.Reader
	value []byte
}

// NewReader returns a Reader of r. It buffers, but never waits for a byte beyond the value asked for.
func NewReader(r io.Reader) *Reader { return &Reader{in: bufio.NewReader(r)} }

// Next returns the bytes of the next value, which are valid until the next call.
// The error is io.EOF between values and io.ErrUnexpectedEOF inside a value.
// With an error come the bytes read so far.
func (r *Reader) Next() ([]byte, error) {
	r.value = r.value[:0]
	err := r.walk(0)
	if err == io.EOF && len(r.value) > 0 {
		err = io.ErrUnexpectedEOF
	}
	return r.value, err
}

func (r *Reader) walk(depth int) error {
	code, err := r.take(1)
	if err != nil {
		return err
	}
	form, ok := formOf(code[0])
	if !ok {
		return ErrMalformed
	}
	field, err := r.take(form.lengthBytes)
	if err != nil {
		return err
	}
	length := form.length + bigEndian(field)
	if form.valuesEach == 0 {
		_, err := r.take(length)
		return err
	}
	if depth == MaxDepth {
		return ErrTooDeep
	}
	values := length * form.valuesEach
	if values > r.room() {
		return ErrTooLarge
	}
	for values > 0 {
		if run := r.smallIntsAhead(values); run > 0 {
			_, err = r.take(run)
			values -= run
		} else {
			err = r.walk(depth + 1)
			values--
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// smallIntsAhead counts the one-byte integers that come next, as far as they have arrived.
func (r *Reader) smallIntsAhead(most uint64) (run uint64) {
	ahead := r.value[len(r.value):cap(r.value)]
	if r.in != nil {
		ahead, _ = r.in.Peek(r.in.Buffered())
	}
	for run < min(most, uint64(len(ahead))) && msgpcode.IsFixedNum(ahead[run]) {
		run++
	}
	return run
}

func (r *Reader) room() uint64 { return uint64(MaxSize - len(r.value)) }

// take adds n bytes to the value. Memory grows as they arrive, not as they are claimed.
func (r *Reader) take(n uint64) ([]byte, error) {
	if n > r.room() {
		return nil, ErrTooLarge
	}
	start := len(r.value)
	if r.in == nil {
		if int(n) > cap(r.value)-start {
			return nil, io.EOF
		}
		r.value = r.value[:start+int(n)]
		return r.value[start:], nil
	}
	for end := start + int(n); len(r.value) < end; {
		have := len(r.value)
		step := min(end-have, max(have, 4096))
		r.value = slices.Grow(r.value, step)
		got, err := r.in.Read(r.value[have : have+step])
		r.value = r.value[:have+got]
		if err != nil && len(r.value) < end {
			return nil, err
		}
	}
	return r.value[start:], nil
}

// A form says what follows a value's first byte: a big-endian field that adds
// to the length, and then that many bytes or, in a container, entries.
type form struct {
	lengthBytes uint64
	length      uint64
	valuesEach  uint64 // 1 in an array, 2 in a map, otherwise 0
}

func formOf(code byte) (form, bool) {
	switch {
	case msgpcode.IsFixedNum(code), code == msgpcode.Nil, code == msgpcode.False, code == msgpcode.True:
		return form{}, true
	case msgpcode.IsFixedMap(code):
		return form{length: uint64(code & msgpcode.FixedMapMask), valuesEach: 2}, true
	case msgpcode.IsFixedArray(code):
		return form{length: uint64(code & msgpcode.FixedArrayMask), valuesEach: 1}, true
	case msgpcode.IsFixedString(code):
		return form{length: uint64(code & msgpcode.FixedStrMask)}, true
	}
	// Within each family the size doubles from one code to the next.
	switch code {
	case msgpcode.Bin8, msgpcode.Bin16, msgpcode.Bin32:
		return form{lengthBytes: 1 << (code - msgpcode.Bin8)}, true
	case msgpcode.Str8, msgpcode.Str16, msgpcode.Str32:
		return form{lengthBytes: 1 << (code - msgpcode.Str8)}, true
	case msgpcode.Ext8, msgpcode.Ext16, msgpcode.Ext32:
		return form{lengthBytes: 1 << (code - msgpcode.Ext8), length: 1}, true
	case msgpcode.FixExt1, msgpcode.FixExt2, msgpcode.FixExt4, msgpcode.FixExt8, msgpcode.FixExt16:
		return form{length: 1 + 1<<(code-msgpcode.FixExt1)}, true
	case msgpcode.Float, msgpcode.Double:
		return form{length: 4 << (code - msgpcode.Float)}, true
	case msgpcode.Uint8, msgpcode.Uint16, msgpcode.Uint32, msgpcode.Uint64:
		return form{length: 1 << (code - msgpcode.Uint8)}, true
	case msgpcode.Int8, msgpcode.Int16, msgpcode.Int32, msgpcode.Int64:
		return form{length: 1 << (code - msgpcode.Int8)}, true
	case msgpcode.Array16, msgpcode.Array32:
		return form{lengthBytes: 2 << (code - msgpcode.Array16), valuesEach: 1}, true
	case msgpcode.Map16, msgpcode.Map32:
		return form{lengthBytes: 2 << (code - msgpcode.Map16), valuesEach: 2}, true
	}
	return form{}, false
}

func bigEndian(field []byte) (n uint64) {
	for _, b := range field {
		n = n<<8 | uint64(b)
	}
	return n
}
