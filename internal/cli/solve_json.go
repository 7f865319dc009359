package cli

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"

	"github.com/flipstack/flipstack/flipbfs"
	"github.com/flipstack/flipstack/internal/text"
)

// solveMovesUnasked is the most presses that the JSON lists without --moves.
const solveMovesUnasked = 1_000_000

type solveResult struct {
	File string `json:"file"`
	Line int    `json:"line"`
	flipbfs.Rules
	Solvable bool  `json:"solvable"`
	Nullity  int   `json:"nullity"`
	Presses  *int  `json:"presses,omitempty"`
	Minimal  *bool `json:"minimal,omitempty"`
}

// solvePrintJSON writes a board a line, and streams its moves, which can take
// far more memory as JSON than the board does.
func solvePrintJSON(out *bufio.Writer, cases []solveCase, allMoves bool) {
	lead := "{\"results\": [\n  "
	for _, s := range cases {
		result := solveResult{File: s.file, Line: s.Line, Rules: s.Rules, Solvable: s.Solvable, Nullity: s.Nullity}
		if s.Solvable {
			result.Presses, result.Minimal = new(s.Presses.Count()), &s.Minimal
		}
		object, _ := json.Marshal(result) // Plain fields always encode.
		fmt.Fprintf(out, "%s%s", lead, text.SafeJSON(bytes.TrimSuffix(object, []byte("}"))))
		if s.Solvable && (allMoves || *result.Presses <= solveMovesUnasked) {
			out.WriteString(`,"moves":[`)
			solvePrintMoves(out, s.Presses, "[", ",", "]", ",")
			out.WriteString("]")
		}
		out.WriteString("}")
		lead = ",\n  "
	}
	out.WriteString("\n]}\n")
}
