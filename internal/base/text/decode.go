// Package text reads text however it was saved, points at places in it, and
// words things for people: near misses, lists and large numbers.
package text

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

var errZeroByte = errors.New("a zero byte: this is no text, " +
	"or is UTF-16 without a byte-order mark, or UTF-32; save it as UTF-8")

// NewReader returns r's text as valid UTF-8 with "\n" line ends, in constant memory. It reads UTF-8, or
// UTF-16 after a byte-order mark. A stray byte becomes U+FFFD, and a zero byte is an error.
func NewReader(r io.Reader) io.Reader {
	return &lineEndReader{text: transform.NewReader(r, unicode.BOMOverride(unicode.UTF8.NewDecoder()))}
}

// Decode is [NewReader] for text that is already in memory.
func Decode(data []byte) (string, error) {
	decoded, err := io.ReadAll(NewReader(bytes.NewReader(data)))
	// Files that were joined hold further byte-order marks.
	return strings.ReplaceAll(string(decoded), "\uFEFF", ""), err
}

// ReadAll reads and decodes r, and refuses more than limit bytes.
func ReadAll(r io.Reader, limit int64) (string, error) {
	data, err := io.ReadAll(io.LimitReader(r, limit+1))
	if err != nil {
		return "", err
	}
	if int64(len(data)) > limit {
		return "", fmt.Errorf("larger than the limit of %s", Bytes(limit))
	}
	return Decode(data)
}

// Bytes writes a limit on a size: "64 MiB", "100 bytes".
func Bytes(n int64) string {
	if n%(1<<30) == 0 {
		return fmt.Sprintf("%d GiB", n>>30)
	}
	if n%(1<<20) == 0 {
		return fmt.Sprintf("%d MiB", n>>20)
	}
	return Plural(n, "byte")
}

// A lineEndReader turns "\r\n" and "\r" into "\n", and stops at a zero byte.
type lineEndReader struct {
	text           io.Reader
	afterReturn    bool
	lines, columns int // read so far
}

func (r *lineEndReader) Read(into []byte) (int, error) {
	n, err := r.text.Read(into)
	read, _, hasZero := bytes.Cut(into[:n], []byte{0})
	if r.afterReturn {
		read = bytes.TrimPrefix(read, []byte("\n"))
	}
	if n > 0 {
		r.afterReturn = into[n-1] == '\r'
	}
	if bytes.IndexByte(read, '\r') >= 0 {
		read = bytes.ReplaceAll(read, []byte("\r\n"), []byte("\n"))
		read = bytes.ReplaceAll(read, []byte("\r"), []byte("\n"))
	}
	if last := bytes.LastIndexByte(read, '\n'); last >= 0 {
		r.lines += bytes.Count(read, []byte("\n"))
		r.columns = utf8.RuneCount(read[last+1:])
	} else {
		r.columns += utf8.RuneCount(read)
	}
	if hasZero {
		return 0, Errorf(r.lines+1, r.columns+1, "%w", errZeroByte)
	}
	return copy(into, read), err
}
