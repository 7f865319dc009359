package cli

import (
	"fmt"
	"strings"

	"github.com/flipstack/flipstack/agent/assess"
	"github.com/flipstack/flipstack/internal/text"
)

// evalResult is one of eval's results.
type evalResult struct {
	assess.Report
	*evalComparison // Every result but the first has one.
}

type evalComparison struct {
	Ratio *assess.Estimate `json:"ratio"`
}

func newEvalResult(report assess.Report, earlier []evalResult) evalResult {
	if len(earlier) == 0 {
		return evalResult{Report: report}
	}
	comparison := &evalComparison{}
	if ratio, ok := assess.Compare(earlier[0].Lines, report.Lines); ok {
		comparison.Ratio = &ratio
	}
	return evalResult{report, comparison}
}

// printEvalResult prints the last of the results.
func printEvalResult(c *Call, results []evalResult) {
	last := results[len(results)-1]
	if len(results) > 1 {
		c.Printf("\n")
	}
	c.Printf("%s\n", describeReport(last.Report))
	if c.Context.Err() == nil {
		printEvalAdvice(c, last.Report)
	}
	if len(results) > 1 {
		c.Printf("%s\n", describeComparison(results[0], last))
	}
}

// printEvalAdvice says which flags would improve a poor result.
func printEvalAdvice(c *Call, r assess.Report) {
	switch {
	case r.Method == assess.Splitting && r.Unsettled:
		c.Printf("  Try a larger --budget, or --method games.\n")
	case r.Method == assess.Splitting && r.Lines.LowerBound:
		c.Printf("  For an estimate, try a larger --budget.\n")
	case r.Lines.LowerBound || cutEarly(r):
		c.Printf("  For a sound estimate, try %s.\n", longerGames(c, r))
	}
	if r.Method == assess.Games && r.Games < c.Count("games") {
		c.Printf("  The budget ran out before the other %s began.\n", text.Plural(c.Count("games")-r.Games, "game"))
	}
}

// longerGames names the ways past whatever capped a report's games.
func longerGames(c *Call, r assess.Report) string {
	if c.Count("max-pieces") > 0 && r.Budget-r.Pieces >= r.Games {
		return "a higher --max-pieces, or --method splitting in its place"
	}
	if c.Has("games", "max-pieces", "per-game") {
		return "a larger --budget, or --method splitting with no whole games"
	}
	return "a larger --budget, or --method splitting"
}

// cutEarly reports whether many games were capped before they could get into trouble.
func cutEarly(r assess.Report) bool {
	const settled = 20 // pieces for each cell of the board
	cells := int64(r.Rules.Size.Width * r.Rules.Size.Height)
	return r.Method == assess.Games && 4*r.Capped > r.Games && r.Pieces < settled*cells*r.Games
}

// describeReport gives a result for people, in several lines with no end to the last.
func describeReport(r assess.Report) string {
	lines := []string{fmt.Sprintf("%s: %s", text.Safe(r.Model), describeLines(r.Lines))}
	add := func(format string, args ...any) { lines = append(lines, fmt.Sprintf(format, args...)) }
	add("%v; %v; seed %d", r.Rules, r.Search, r.Seed)
	pieces := text.Plural(r.Pieces, "piece")
	if r.Method == assess.Splitting {
		add("Estimated by splitting, from %s; score %s a piece.", pieces, text.Amount(r.ScorePerPiece))
		switch {
		case r.Unsettled:
			add("Games often stayed in danger to the end of a run; the low end counts them as lost.")
		case r.Lines.LowerBound:
			add("Too few losses were found for more than a lower bound.")
		}
		return strings.Join(lines, "\n  ")
	}
	add("Played %s, %s in all; score %v.", text.Plural(r.Games, "game"), pieces, r.Score)
	switch lost := r.Games - r.Capped; {
	case lost == 0:
		add("Every game was capped and none lost, so this is only a lower bound.")
	case r.Capped > 0:
		add("With %s capped, the mean is all lines cleared divided by the %s lost.", text.Plural(r.Capped, "game"), text.Count(lost))
		if cutEarly(r) {
			add("They were cut early, when a loss is least likely, so this may be far too high.")
		}
	}
	return strings.Join(lines, "\n  ")
}

func describeLines(e assess.Estimate) string {
	if e.LowerBound {
		return e.String() + " lines a game (95% lower bound)"
	}
	return fmt.Sprintf("%s lines a game (95%% interval %s to %s)", text.Amount(e.Mean), text.Amount(e.Low), text.Amount(e.High))
}

// describeComparison says whether a model really differs from the first.
func describeComparison(first, other evalResult) string {
	base, name := text.Safe(first.Model), text.Safe(other.Model)
	size := fmt.Sprintf("No ratio to %s can be given.", base)
	better := !first.Lines.LowerBound && other.Lines.Low > first.Lines.High
	worse := !other.Lines.LowerBound && other.Lines.High < first.Lines.Low
	if other.Ratio != nil {
		size = fmt.Sprintf("That is %v times as many lines as %s.", other.Ratio, base)
		better, worse = other.Ratio.Low > 1, other.Ratio.High < 1
	}
	verdict := "The difference could be chance: these results don't show which is better."
	if better {
		verdict = fmt.Sprintf("The difference is real: %s is better than %s.", name, base)
	} else if worse {
		verdict = fmt.Sprintf("The difference is real: %s is worse than %s.", name, base)
	}
	return "  " + size + "\n  " + verdict
}
