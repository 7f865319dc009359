package review

// This file has the faults that show only further along the lines.

import (
	"fmt"

	"github.com/flipstack/flipstack/env/modern"
	"github.com/flipstack/flipstack/internal/base/text"
	"github.com/flipstack/flipstack/internal/modern/modernplay"
)

// endsWithMore returns how much more of a feature the line of the move played ends with than the better line.
func (c *contrast) endsWithMore(feature string) int {
	return measure(feature, *end(c.playedTrial.line).Board()) - measure(feature, *end(c.bestTrial.line).Board())
}

func (c *contrast) missesCombo() string {
	longest := func(line modernplay.Line) (clears int) {
		for _, step := range line {
			clears = max(clears, step.To.Core().Counters().Combo)
		}
		return clears
	}
	if clears := longest(c.bestTrial.line); clears >= 3 && clears > longest(c.playedTrial.line) {
		return fmt.Sprintf("misses a combo of %d clears", clears)
	}
	return ""
}

func (c *contrast) putsOffClear() string {
	if c.best.Result.Difficult() && c.played.Lines == 0 {
		return "passes up " + clearName(c.best)
	}
	return ""
}

func (c *contrast) losesBackToBack() string {
	if c.excess(func(s modernplay.Step) int { return oneIf(breaks(s)) }) > 0 {
		return "soon loses back-to-back"
	}
	return ""
}

func (c *contrast) missesSetup() string {
	switch {
	case c.endsWithMore("ready_doubles")+c.endsWithMore("ready_triples") < 0:
		return "misses a T-spin setup"
	case c.endsWithMore("tetris_ready") < 0:
		return "is slower to get a tetris ready"
	}
	return ""
}

func (c *contrast) forcesHole() string {
	// Garbage brings holes of its own.
	if c.endsWithMore("rows_with_holes") > max(c.excess(func(s modernplay.Step) int { return s.Garbage }), 0) {
		return "leaves more to dig out"
	}
	return ""
}

func (c *contrast) spendsPiece() string {
	piece := c.played.Piece
	precious := piece == modern.T || piece == modern.I
	if precious && !c.played.Result.Difficult() && c.best.To.Core().Hold() == piece {
		return fmt.Sprintf("spends the %v instead of holding it", piece)
	}
	return ""
}

func (c *contrast) forcesBurn() string {
	burnt := func(s modernplay.Step) int { return s.Lines * oneIf(!s.Result.Difficult() && s.Attack < s.Lines) }
	if rows := c.excess(burnt); rows > 0 {
		return "leads to burning " + countOf(rows, "a row", "rows")
	}
	return ""
}

func (c *contrast) sendsLess() string {
	if rows := stored(c.bestTrial.line) - stored(c.playedTrial.line); rows > 0 {
		return fmt.Sprintf("sends %s less with the pieces in view", text.Plural(rows, "row"))
	}
	return ""
}
