package pack

import (
	"bytes"
	"errors"
	"io"
	"math"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"github.com/vmihailenco/msgpack/v5"
)

func everyForm(t testing.TB) (values [][]byte) {
	long := strings.Repeat("x", 70_000)
	for _, v := range []any{
		nil, true, 5, -5, uint8(200), uint16(1), uint32(1), uint64(1), int8(-100), int16(1), int32(1), int64(1),
		float32(1), 1.5, "", long[:40], long[:300], long, []byte{1}, []byte(long[:300]), []byte(long),
		time.Unix(1, 0), time.Unix(1, 1), time.Unix(1<<40, 1), make([]int, 20), make([]int, 70_000),
		map[string]any{"a": []any{1, map[string]any{}}},
	} {
		value, err := msgpack.Marshal(v)
		if err != nil {
			t.Fatal(err)
		}
		values = append(values, value)
	}
	return values
}

func TestNextSplitsAStream(t *testing.T) {
	values := everyForm(t)
	r := NewReader(iotest.DataErrReader(iotest.HalfReader(bytes.NewReader(bytes.Join(values, nil)))))
	for i, want := range values {
		if got, err := r.Next(); err != nil || !bytes.Equal(got, want) {
			t.Fatalf("value %d: got %d bytes, %v; want %d", i, len(got), err, len(want))
		}
	}
	if _, err := r.Next(); err != io.EOF {
		t.Fatalf("after the last value: %v", err)
	}
}

func TestNextTellsACutValueFromTheEnd(t *testing.T) {
	for _, value := range everyForm(t) {
		for n := 1; n < min(len(value), 50); n++ {
			got, err := NewReader(bytes.NewReader(value[:n])).Next()
			if err != io.ErrUnexpectedEOF || len(got) != n {
				t.Fatalf("% x: got %d bytes, %v", value[:n], len(got), err)
			}
		}
	}
}

func TestClaimsCostNoMemory(t *testing.T) {
	for input, want := range map[string]error{
		"\xdd\x00\xff\xff\x00":              io.ErrUnexpectedEOF,
		"\xc6\x00\xff\xff\x00":              io.ErrUnexpectedEOF,
		"\xdd\x01\x00\x00\x00":              ErrTooLarge,
		"\xdf\xff\xff\xff\xff":              ErrTooLarge,
		"\xdb\xff\xff\xff\xff":              ErrTooLarge,
		"\xc1":                              ErrMalformed,
		strings.Repeat("\x91", 17) + "\x00": ErrTooDeep,
		strings.Repeat("\x91", 16) + "\x00": nil,
	} {
		var before, after runtime.MemStats
		var v any
		runtime.ReadMemStats(&before)
		err := Unmarshal([]byte(input), &v)
		runtime.ReadMemStats(&after)
		if used := after.TotalAlloc - before.TotalAlloc; !errors.Is(err, want) || used > 1<<20 {
			t.Errorf("% x: got %v using %d bytes, want %v", input, err, used, want)
		}
	}
}

func TestUnmarshalChecksRangesAndKeys(t *testing.T) {
	type inner struct {
		Small uint8 `json:"small"`
	}
	type target struct {
		inner
		Seed uint64           `msgpack:"seed"`
		List []*inner         `msgpack:"list"`
		Ints []int            `msgpack:"ints"`
		Raw  []byte           `msgpack:"raw"`
		Map  map[string]int64 `msgpack:"map"`
	}
	type object = map[string]any
	for _, c := range []struct {
		in   object
		want string
	}{
		{object{"small": 255, "seed": uint64(math.MaxUint64), "map": object{"a": -1}}, ""},
		{object{"raw": []byte{1, 2}, "small": 300}, `"small": 300 is out of range`},
		{object{"seed": -1}, `"seed": -1 is out of range`},
		{object{"list": []any{object{"small": 256}}}, `"list": "small": 256 is out of range`},
		{object{"map": object{"a": uint64(1 << 63)}}, "9223372036854775808 is out of range"},
		{object{"ints": []any{1, nil}}, `"ints": nil is not an integer`},
		{object{"ints": nil, "list": []any{nil}}, ""},
		{object{"other": 1}, `unknown field "other"`},
	} {
		data, _ := Marshal(c.in)
		err := UnmarshalStrict(data, new(target))
		if (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%v: got %v, want %q", c.in, err, c.want)
		}
	}
	if err := Unmarshal([]byte("\x81\xa1x\x01"), new(target)); err != nil {
		t.Errorf("an unknown key: %v", err)
	}
	if Unmarshal([]byte{1, 2}, new(int)) == nil {
		t.Error("a second value passed")
	}
}

func FuzzAppendSmallInts(f *testing.F) {
	for _, value := range append(everyForm(f), []byte("\x93\x01\xff\xcc\xc8"), []byte("\x92\x01"), []byte("\x91\x01\x01"), []byte("\x91\xcc"), []byte("\xdc\x00"), nil) {
		f.Add(value)
	}
	if got, ok := AppendSmallInts([]int{7}, []byte("\x93\x01\xff\xcc\xc8")); !ok || !slices.Equal(got, []int{7, 1, -1, 200}) {
		f.Errorf("got %v, %v", got, ok)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		var want []int
		if got, ok := AppendSmallInts(nil, data); ok && (Unmarshal(data, &want) != nil || !slices.Equal(got, want)) {
			t.Errorf("%x gives %v, want %v", data, got, want)
		}
	})
}

func FuzzUnmarshal(f *testing.F) {
	f.Add([]byte("\x82\xa1a\x91\x01\x80\x01"))
	f.Fuzz(func(t *testing.T, data []byte) {
		var v any
		if Unmarshal(data, &v) == nil {
			if value, err := NewReader(bytes.NewReader(data)).Next(); err != nil || len(value) != len(data) {
				t.Fatalf("decoded what Next refuses: %v", err)
			}
		}
	})
}
