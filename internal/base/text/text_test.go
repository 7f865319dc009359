package text

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"io"
	"math"
	"strings"
	"testing"
	"testing/iotest"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"pgregory.net/rapid"
)

func asUTF16(s string, order binary.AppendByteOrder) (data []byte) {
	for _, unit := range utf16.Encode([]rune(s)) {
		data = order.AppendUint16(data, unit)
	}
	return data
}

func TestTextReadsTheSameHoweverItWasSaved(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		clean := "one line of ASCII first\n" + rapid.StringMatching(`[a-z#. \né−😀]{0,12}`).Draw(t, "text")
		clean = strings.Repeat(clean, rapid.SampledFrom([]int{1, 300}).Draw(t, "copies"))
		saved := strings.ReplaceAll(clean, "\n", rapid.SampledFrom([]string{"\n", "\r\n", "\r"}).Draw(t, "line end"))
		marked := "\uFEFF" + saved
		for _, data := range [][]byte{
			[]byte(saved), []byte(marked), asUTF16(marked, binary.LittleEndian), asUTF16(marked, binary.BigEndian),
		} {
			streamed, err := io.ReadAll(NewReader(iotest.OneByteReader(strings.NewReader(string(data)))))
			if got, _ := Decode(data); got != clean || string(streamed) != clean || err != nil {
				t.Fatalf("% x reads as %q, and byte by byte as %q (%v)", data, got, streamed, err)
			}
		}
	})
}

func TestDecodeOddEncodings(t *testing.T) {
	for saved, want := range map[string]string{
		"":                             "",
		"caf\xe9 \x93x\x94":            "caf\uFFFD \uFFFDx\uFFFD",
		"\xef\xbb\xbfa\n\xef\xbb\xbfb": "a\nb",
	} {
		if got, err := Decode([]byte(saved)); got != want || err != nil {
			t.Errorf("Decode(%q) = %q, want %q", saved, got, want)
		}
	}
}

func TestWideTextWithoutAMarkIsRefusedByName(t *testing.T) {
	for _, saved := range []string{"T\x00", "\x00T\x00I", "\xff\xfe\x00\x00a\x00\x00\x00", "\x00\x00\xfe\xff\x00\x00\x00a"} {
		if _, err := Decode([]byte(saved)); err == nil || !strings.Contains(err.Error(), "UTF-16 without a byte-order mark") {
			t.Errorf("Decode(%q) gives %v", saved, err)
		}
	}
}

func TestReadersPassOnFailures(t *testing.T) {
	failure := errors.New("cable pulled")
	_, err := io.ReadAll(NewReader(io.MultiReader(strings.NewReader("abc"), iotest.ErrReader(failure))))
	if !errors.Is(err, failure) {
		t.Errorf("got %v, want the reader's error", err)
	}
	if got, err := ReadAll(strings.NewReader("abc"), 3); got != "abc" || err != nil {
		t.Errorf("at the limit: %q, %v", got, err)
	}
	if _, err := ReadAll(strings.NewReader("abcd"), 3); err == nil || !strings.Contains(err.Error(), "limit of 3 bytes") {
		t.Errorf("past the limit: %v", err)
	}
}

func FuzzDecode(f *testing.F) {
	for _, seed := range []string{"a\r\nb", "\xff\xfea\x00\x00\xd8", "\x1b[2J\u009b\u202e", "\xe2\x88"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		decoded, _ := Decode(data)
		if !utf8.ValidString(decoded) || strings.ContainsAny(decoded, "\r\uFEFF") {
			t.Errorf("not clean: %q", decoded)
		}
		if safe := Safe(string(data)); !utf8.ValidString(safe) || strings.ContainsFunc(safe, unicode.IsControl) {
			t.Errorf("not safe: %q", safe)
		}
		encoded, _ := json.Marshal(decoded)
		encoded = SafeJSON(encoded)
		var back string
		if err := json.Unmarshal(encoded, &back); err != nil || back != decoded || strings.ContainsFunc(string(encoded), unicode.IsControl) {
			t.Errorf("%q became the JSON %q (%v)", decoded, encoded, err)
		}
	})
}

func TestWording(t *testing.T) {
	names := []string{"holes", "hole_depth", "lines", "max-pieces", "dt10"}
	for _, c := range []struct{ got, want string }{
		{Safe("a\x1b[2J\n\u202eé"), `a\x1b[2J\n\u202eé`},
		{SafeLines("a\r\nb"), "a\\r\nb"},
		{Quote(strings.Repeat("é", 70)), `"` + strings.Repeat("é", 60) + `..."`},
		{Cell("=1+1"), "'=1+1"},
		{Cell(" @SUM(A1)"), "' @SUM(A1)"},
		{Cell("dt10"), "dt10"},
		{ShellWord("out/m-2.json"), "out/m-2.json"},
		{ShellWord("it's #1"), `'it'\''s #1'`},
		{ShellWord(""), "''"},
		{ShellWord("##.."), "'##..'"},
		{strings.Join(Wrap(" a b\nc toolong d", func(line string) bool { return len(line) <= 3 }), "|"), "a b|c|toolong|d"},

		{Nearest("hoels", names), "holes"},
		{Nearest("Hole-Depht", names), "hole_depth"},
		{Nearest("--pieces", names), "max-pieces"},
		{Nearest("bumpiness", names), ""},
		{Nearest("x", []string{"y"}), ""},
		{Unknown("feature", "hols", names[:3]).Error(), `unknown feature "hols" (did you mean "holes"?); use holes, hole_depth or lines`},

		{InFile("m.json", ErrorAt("ab\néé!", 7, "bad")).Error(), "m.json, line 2, column 3: bad"},
		{InFile("m\a", errors.New("bad")).Error(), `m\a: bad`},

		{Count(-123456), "-123,456"},
		{Count(1000), "1,000"},
		{Plural(1, "game"), "1 game"},
		{Plural(2000, "press"), "2,000 presses"},
		{Amount(95.34), "95.3"},
		{Amount(999_999.7), "1 million"},
		{Amount(51.24e6), "51.2 million"},
		{Amount(2.1e12), "2.1e12"},
		{Amount(math.Inf(1)), "+Inf"},
	} {
		if c.got != c.want {
			t.Errorf("got %q, want %q", c.got, c.want)
		}
	}
}

func TestWhatRoundsToZeroHasNoSign(t *testing.T) {
	for x, want := range map[float64]string{-0.004: "0.00 0.00", 0.004: "0.00 0.00", -0.006: "-0.01 -0.01", 10: "10.00 +10.00"} {
		if got := Fixed(x, 2) + " " + Signed(x, 2); got != want {
			t.Errorf("%v: got %s, want %s", x, got, want)
		}
	}
}
