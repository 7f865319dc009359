package frame

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/rivo/uniseg"
	"golang.org/x/term"

	"github.com/flipstack/flipstack/internal/base/text"
)

// PrintJSON writes value to stdout as indented JSON.
func (c *Call) PrintJSON(value any) error {
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(value); err != nil {
		return fmt.Errorf("writing JSON: %w", err)
	}
	_, err := c.Stdout.Write(text.SafeJSON(encoded.Bytes()))
	return err
}

// PrintTable writes rows to stdout in aligned columns. Each letter of align is
// a column's alignment, 'l' or 'r'; further columns are aligned left.
func (c *Call) PrintTable(align string, rows [][]string) {
	var widths []int
	for _, row := range rows {
		for i, cell := range row {
			if i == len(widths) {
				widths = append(widths, 0)
			}
			widths[i] = max(widths[i], uniseg.StringWidth(text.Safe(cell)))
		}
	}
	for _, row := range rows {
		var line strings.Builder
		for i, cell := range row {
			cell = text.Safe(cell)
			padding := strings.Repeat(" ", widths[i]-uniseg.StringWidth(cell))
			if i < len(align) && align[i] == 'r' {
				line.WriteString(padding + cell + "  ")
			} else {
				line.WriteString(cell + padding + "  ")
			}
		}
		c.Printf("%s\n", strings.TrimRight(line.String(), " "))
	}
}

// resultWriter is stdout. It remembers the first failed write, so that no
// result is cut short in silence.
type resultWriter struct {
	to  io.Writer
	err error
}

func (w *resultWriter) Write(data []byte) (n int, err error) {
	if w.err == nil {
		n, w.err = w.to.Write(data)
	}
	return n, w.err
}

// IsTerminal reports whether one of a Call's streams is a terminal.
func IsTerminal(stream any) bool {
	if result, ok := stream.(*resultWriter); ok {
		stream = result.to
	}
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}
