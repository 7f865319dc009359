package pack

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"reflect"
	"slices"
	"strings"

	"github.com/vmihailenco/msgpack/v5"
	"github.com/vmihailenco/msgpack/v5/msgpcode"
)

// Marshal encodes v, with each integer in its shortest form. A struct field is
// named by its msgpack tag or else its json tag. Use structs: most maps are written in random order.
func Marshal(v any) ([]byte, error) {
	var out bytes.Buffer
	encoder := msgpack.NewEncoder(&out)
	encoder.SetCustomStructTag("json")
	encoder.SetSortMapKeys(true)
	encoder.UseCompactInts(true)
	err := encoder.Encode(v)
	return out.Bytes(), err
}

// Unmarshal decodes data, which must be exactly one value within the limits, into v.
// An integer that doesn't fit its field is an error. Keys that v has no field for are skipped.
func Unmarshal(data []byte, v any) error { return unmarshal(data, v, false) }

// UnmarshalStrict is Unmarshal, except that a key that v has no field for is an error.
func UnmarshalStrict(data []byte, v any) error { return unmarshal(data, v, true) }

func unmarshal(data []byte, v any, strict bool) (err error) {
	walker := Reader{value: slices.Clip(data)}
	switch value, err := walker.Next(); {
	case err == io.EOF:
		return io.ErrUnexpectedEOF
	case err != nil:
		return err
	case len(value) < len(data):
		return errors.New("more data follows the msgpack value")
	}
	// The library panics on some valid msgpack, such as a map used as a key.
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("msgpack: %v", cause)
		}
	}()
	decoder := msgpack.NewDecoder(bytes.NewReader(data))
	if err := checkIntegers(decoder, reflect.TypeOf(v)); err != nil {
		return err
	}
	decoder.Reset(bytes.NewReader(data))
	decoder.SetCustomStructTag("json")
	decoder.DisallowUnknownFields(strict)
	return decoder.Decode(v)
}

// AppendSmallInts appends the integers of data, and reports whether it is exactly one array
// of them, each a fixint or a uint8. Anything else needs Unmarshal.
func AppendSmallInts(list []int, data []byte) ([]int, bool) {
	if len(data) == 0 {
		return list, false
	}
	array, _ := formOf(data[0])
	if array.valuesEach != 1 || uint64(len(data)) <= array.lengthBytes {
		return list, false
	}
	want := uint64(len(list)) + array.length + bigEndian(data[1:][:array.lengthBytes])
	for i := 1 + int(array.lengthBytes); i < len(data); i++ {
		switch code := data[i]; {
		case msgpcode.IsFixedNum(code):
			list = append(list, int(int8(code)))
		case code == msgpcode.Uint8 && i+1 < len(data):
			i++
			list = append(list, int(data[i]))
		default:
			return list, false
		}
	}
	return list, uint64(len(list)) == want
}

// checkIntegers walks the next value beside the type that will hold it. What
// doesn't match the type's form is left for the decoder to judge.
func checkIntegers(d *msgpack.Decoder, t reflect.Type) error {
	code, err := d.PeekCode()
	if err != nil {
		return err
	}
	for t != nil && t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	isArray := msgpcode.IsFixedArray(code) || code == msgpcode.Array16 || code == msgpcode.Array32
	isMap := msgpcode.IsFixedMap(code) || code == msgpcode.Map16 || code == msgpcode.Map32
	switch {
	case msgpcode.IsBin(code):
		// Skip would copy it.
		n, err := d.DecodeBytesLen()
		if err == nil {
			_, err = d.Buffered().(io.Seeker).Seek(int64(n), io.SeekCurrent)
		}
		return err
	case t == nil:
	case msgpcode.IsFixedNum(code) || msgpcode.Uint8 <= code && code <= msgpcode.Int64:
		return checkInteger(d, code, t)
	case isArray && (t.Kind() == reflect.Slice || t.Kind() == reflect.Array):
		n, err := d.DecodeArrayLen()
		for i := 0; i < n && err == nil; i++ {
			err = checkElement(d, t.Elem())
		}
		return err
	case isMap && (t.Kind() == reflect.Map || t.Kind() == reflect.Struct):
		n, err := d.DecodeMapLen()
		for i := 0; i < n && err == nil; i++ {
			err = checkEntry(d, t)
		}
		return err
	}
	return d.Skip()
}

// checkElement also refuses a nil among integers, which the library would take for 0.
func checkElement(d *msgpack.Decoder, t reflect.Type) error {
	if code, _ := d.PeekCode(); code == msgpcode.Nil {
		if zero := reflect.Zero(t); zero.CanInt() || zero.CanUint() {
			return errors.New("nil is not an integer")
		}
	}
	return checkIntegers(d, t)
}

func checkEntry(d *msgpack.Decoder, t reflect.Type) error {
	if t.Kind() == reflect.Map {
		if err := checkIntegers(d, t.Key()); err != nil {
			return err
		}
		return checkIntegers(d, t.Elem())
	}
	key, err := d.DecodeString()
	if err != nil {
		return err
	}
	if err := checkIntegers(d, fieldType(t, key)); err != nil {
		return fmt.Errorf("%q: %w", key, err)
	}
	return nil
}

func checkInteger(d *msgpack.Decoder, code byte, t reflect.Type) error {
	n, err := d.DecodeInt64()
	if err != nil {
		return err
	}
	huge := code == msgpcode.Uint64 && uint64(n) > math.MaxInt64
	zero := reflect.Zero(t)
	switch {
	case huge && (zero.CanInt() || zero.CanUint() && zero.OverflowUint(uint64(n))):
		return fmt.Errorf("%d is out of range", uint64(n))
	case !huge && zero.CanInt() && zero.OverflowInt(n),
		!huge && zero.CanUint() && (n < 0 || zero.OverflowUint(uint64(n))):
		return fmt.Errorf("%d is out of range", n)
	}
	return nil
}

// fieldType returns the type of the field that a key names, or nil.
func fieldType(t reflect.Type, key string) reflect.Type {
	for i := range t.NumField() {
		field := t.Field(i)
		tag, ok := field.Tag.Lookup("msgpack")
		if !ok {
			tag = field.Tag.Get("json")
		}
		name, _, _ := strings.Cut(tag, ",")
		if name == key || name == "" && field.Name == key {
			return field.Type
		}
		if field.Anonymous && field.Type.Kind() == reflect.Struct {
			if inner := fieldType(field.Type, key); inner != nil {
				return inner
			}
		}
	}
	return nil
}
