package text

import (
	"strings"
)

// Markdown makes text safe for a Markdown page or a cell of its tables, where it then reads as it is.
func Markdown(s string) string { return markdownEscapes.Replace(Safe(s)) }

var markdownEscapes = strings.NewReplacer(
	`\`, `\\`, "|", `\|`, "*", `\*`, "_", `\_`, "`", "\\`", "[", `\[`, "<", `\<`, "&", `\&`, "~", `\~`,
)

// MarkdownTable takes rows of the same length, the heading first. All columns but the first are aligned right.
func MarkdownTable(rows [][]string) string {
	var table strings.Builder
	for i, row := range rows {
		for _, cell := range row {
			table.WriteString("| " + Markdown(cell) + " ")
		}
		table.WriteString("|\n")
		if i == 0 {
			table.WriteString("|---|" + strings.Repeat("--:|", len(row)-1) + "\n")
		}
	}
	return table.String()
}
