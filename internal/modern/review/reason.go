package review

import (
	"fmt"
	"slices"
	"strings"

	"github.com/flipstack/flipstack/agent/modernbot"
	"github.com/flipstack/flipstack/env/modern"
	"github.com/flipstack/flipstack/internal/modern/modernplay"
)

// A contrast sets the move played against the better move. Each has its best line.
type contrast struct {
	played, best           modernplay.Step
	playedTrial, bestTrial *trial
	// before is the board that both start from. The other boards are those after each move, before garbage rises.
	before, afterPlayed, afterBest modern.Board
}

// faults each word one thing that the move played does and the better move avoids, or return "".
// The most telling come first.
var faults = []func(*contrast) string{
	(*contrast).topsOut, (*contrast).breaksChain, (*contrast).mistimesGarbage, (*contrast).covers,
	(*contrast).spoilsSlot, (*contrast).dropsCombo, (*contrast).missesClear, (*contrast).wastesPiece,
	(*contrast).burnsRows, (*contrast).staysHigh, (*contrast).buriesHole, (*contrast).roughens,
}

// laterFaults show only further along the lines. They are vaguer, so they serve only if there is no other fault.
var laterFaults = []func(*contrast) string{
	(*contrast).missesCombo, (*contrast).putsOffClear, (*contrast).losesBackToBack, (*contrast).missesSetup,
	(*contrast).forcesHole, (*contrast).spendsPiece, (*contrast).forcesBurn, (*contrast).sendsLess,
}

// reason says in a player's words what is wrong with a move, as in "covers the well and wastes the T".
func reason(best, played *trial) string {
	c := &contrast{played: played.line[0], best: best.line[0], playedTrial: played, bestTrial: best}
	c.before = *c.played.From.Core().Board()
	c.afterPlayed, _ = c.before.After(c.played.Placement)
	c.afterBest, _ = c.before.After(c.best.Placement)
	for _, tier := range [][]func(*contrast) string{faults, laterFaults} {
		var found []string
		for _, fault := range tier {
			if words := fault(c); words != "" && len(found) < 2 {
				found = append(found, words)
			}
		}
		if len(found) > 0 {
			return strings.Join(found, " and ")
		}
	}
	return "leaves a stack that suits the coming pieces less well"
}

func end(line modernplay.Line) *modern.State { return line[len(line)-1].To.Core() }

// stored returns a line's attack, with the surge that it leaves charged.
func stored(line modernplay.Line) int {
	table := end(line).Rules().Attack
	return line.Attack() + table.Surge(end(line).Counters().Chain)
}

func (c *contrast) topsOut() string {
	switch risk := c.playedTrial.mean(outcome.losses) - c.bestTrial.mean(outcome.losses); {
	case c.played.To.Core().Lost() && risk > 0:
		return "leaves no room for the next piece"
	case risk < 0.25:
		return ""
	case c.playedTrial.mean(outcome.losses) < doomed:
		return "risks topping out"
	case c.played.From.Core().Incoming() > 0:
		return "leaves no answer to the queued garbage"
	}
	return "leaves no way down"
}

// breaks reports whether a move ends a back-to-back chain.
func breaks(s modernplay.Step) bool {
	return s.From.Core().Counters().Chain > 0 && s.To.Core().Counters().Chain == 0
}

func (c *contrast) breaksChain() string {
	switch chain := c.played.From.Core().Counters().Chain; {
	case breaks(c.best):
		return ""
	case breaks(c.played) && chain == 1:
		return "breaks back-to-back"
	case breaks(c.played):
		return fmt.Sprintf("breaks a chain of %d", chain)
	case chain > 2 && slices.ContainsFunc(c.playedTrial.line, breaks) && !slices.ContainsFunc(c.bestTrial.line, breaks):
		return fmt.Sprintf("makes a chain of %d hard to keep", chain)
	}
	return ""
}

func (c *contrast) mistimesGarbage() string {
	rows := min(c.played.Garbage, c.excess(func(s modernplay.Step) int { return s.Garbage }))
	switch {
	case rows >= 2:
		return fmt.Sprintf("takes %d rows of garbage that could be cancelled", rows)
	case c.best.Garbage >= 2 && c.played.Result.Cancelled >= 2:
		return "cancels garbage that is safe to take as fuel for attack"
	}
	return ""
}

// measure returns one of the bot's features of a board. Its holes leave out a T-spin slot that is ready.
func measure(feature string, board modern.Board) int {
	f, _ := modernbot.Builtin().Lookup(feature) // The names here are those of built-in features.
	return f.Measure(&modernbot.Outcome{Board: board})
}

// worsens returns by how much the move played raises a feature, beyond both the board before and the better move.
func (c *contrast) worsens(feature string) int {
	return measure(feature, c.afterPlayed) - max(measure(feature, c.before), measure(feature, c.afterBest))
}

func (c *contrast) covers() string {
	holes := c.worsens("holes")
	spins := func(s modernplay.Step) bool { return s.Result.Difficult() && s.Spin != modern.NoSpin }
	switch {
	case holes <= 0:
		return ""
	case coversWell(&c.before, c.played.Placement):
		return "covers the well"
	case c.worsens("overhangs") < holes:
		return "makes " + countOf(holes, "a hole", "holes")
	case slices.ContainsFunc(c.playedTrial.line[1:], spins):
		return "" // The overhang may be the roof of the spin.
	}
	return "leaves an overhang"
}

func countOf(n int, one, many string) string {
	if n == 1 {
		return one
	}
	return fmt.Sprint(n, " ", many)
}

// coversWell reports whether a piece roofs over a column in which it could have completed a row.
func coversWell(b *modern.Board, p modern.Placement) bool {
	cells := p.Cells()
	return slices.ContainsFunc(cells[:], func(cell modern.Cell) bool {
		floor, others := b.Height(cell.X), 0
		for x := range modern.Width {
			others += oneIf(b.Filled(x, floor))
		}
		filled := slices.Contains(cells[:], modern.Cell{X: cell.X, Y: floor})
		return others == modern.Width-1 && cell.Y > floor && !filled
	})
}

func (c *contrast) spoilsSlot() string {
	slots := func(b modern.Board) int { return measure("ready_doubles", b) + measure("ready_triples", b) }
	if !isTSpin(c.played) && slots(c.afterPlayed) < slots(c.before) && c.hasFewer(isTSpin) {
		return "spoils the T-spin slot"
	}
	return ""
}

func isTSpin(s modernplay.Step) bool {
	return s.Piece == modern.T && s.Spin == modern.Full && s.Lines > 0
}
func isTetris(s modernplay.Step) bool { return s.Lines == 4 }

// excess returns how much more of something the line of the move played has than the better line.
func (c *contrast) excess(of func(modernplay.Step) int) (n int) {
	for _, step := range c.playedTrial.line {
		n += of(step)
	}
	for _, step := range c.bestTrial.line {
		n -= of(step)
	}
	return n
}

// hasFewer reports whether the line of the move played has fewer moves of a kind than the better line.
func (c *contrast) hasFewer(is func(modernplay.Step) bool) bool {
	return c.excess(func(s modernplay.Step) int { return oneIf(is(s)) }) < 0
}

func oneIf(b bool) int {
	if b {
		return 1
	}
	return 0
}

func (c *contrast) dropsCombo() string {
	if combo := c.played.From.Core().Counters().Combo; combo >= 2 && c.played.Lines == 0 && c.best.Lines > 0 {
		return fmt.Sprintf("ends a combo after %d clears", combo)
	}
	return ""
}

// missesClear names the strongest clear of the better line that the line of the move played has no match for.
func (c *contrast) missesClear() string {
	missed, after := modernplay.Step{}, 0
	for i, step := range c.bestTrial.line {
		alike := func(s modernplay.Step) bool { return clearName(s) == clearName(step) }
		notable := step.Result.Difficult() && step.Attack >= 2 || step.Result.Perfect
		if notable && step.Attack > missed.Attack && c.hasFewer(alike) {
			missed, after = step, i
		}
	}
	switch {
	case missed.Attack == 0 || stored(c.bestTrial.line) <= stored(c.playedTrial.line):
		return ""
	case after == 0:
		return "misses " + clearName(missed)
	case after == 1:
		return fmt.Sprintf("misses %s with the next piece", clearName(missed))
	}
	return fmt.Sprintf("misses %s %d pieces later", clearName(missed), after)
}

// clearName names a clear without its bonuses, as in "an S-spin mini double".
func clearName(s modernplay.Step) string {
	name := modern.Clear{Piece: s.Piece, Spin: s.Spin, Lines: s.Lines}.Name()
	switch {
	case s.Result.Perfect:
		return "a perfect clear"
	case strings.IndexAny(name, "ILOS") == 0:
		return "an " + name
	}
	return "a " + name
}

func (c *contrast) wastesPiece() string {
	piece := c.played.Piece
	missesUse := piece == modern.T && c.hasFewer(isTSpin) || piece == modern.I && c.hasFewer(isTetris)
	if missesUse && !c.played.Result.Difficult() {
		return "wastes the " + piece.String()
	}
	return ""
}

func (c *contrast) burnsRows() string {
	if c.played.Lines == 0 || c.played.Attack >= c.played.Lines || c.played.Result.Difficult() || c.best.Lines > 0 {
		return ""
	}
	return fmt.Sprintf("burns %s for little attack", countOf(c.played.Lines, "a row", "rows"))
}

func (c *contrast) staysHigh() string {
	peril := func(o outcome) float64 { return o.peril }
	if cost, _ := lead(c.bestTrial, c.playedTrial); c.playedTrial.mean(peril)-c.bestTrial.mean(peril) < cost/2 {
		return ""
	}
	if c.worsens("spawn_height") > 0 {
		return "stacks high in the middle"
	}
	return "keeps the stack high for longer"
}

func (c *contrast) buriesHole() string {
	if c.worsens("hole_depth") >= 2 && c.worsens("holes") <= 0 {
		return "stacks over a hole that must be dug out"
	}
	return ""
}

func (c *contrast) roughens() string {
	switch {
	case c.worsens("pits") >= 2:
		return "makes a second well"
	case c.worsens("bumpiness") >= 3:
		return "leaves a rough surface"
	}
	return ""
}
