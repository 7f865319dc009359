package assess

import (
	"github.com/flipstack/flipstack/internal/base/stats"
)

// settlingPerCell is how many pieces, for each cell of the board, a game is given to
// get as far into trouble as it usually is. Until then it is less likely to be lost.
const settlingPerCell = 20

// gameTotals sums up played games in constant memory.
type gameTotals struct {
	lines, score stats.Sample
	trend        stats.Trend
	pieces       int64
	// settling is how long a game takes to settle, and settled sums the pieces played once settled.
	settling, settled int64
	cappedPieces      int64 // in the games that were capped
}

func (t *gameTotals) add(game Game) {
	lost := 1.0
	if game.Capped {
		lost = 0
		t.cappedPieces += game.Moves
	}
	t.lines.Add(float64(game.Lines), lost)
	t.score.Add(float64(game.Score), lost)
	t.trend.Add(float64(game.Moves), lost)
	t.pieces += game.Moves
	t.settled += max(game.Moves-t.settling, 0)
}

func (t *gameTotals) capped() int64 { return int64(t.lines.Count - t.lines.Losses) }

// fill completes a report. A mean that may be biased is left out if the caller chose
// neither the cap nor the method.
func (t *gameTotals) fill(report *Report, automatic bool) {
	report.Games, report.Capped = int64(t.lines.Count), t.capped()
	report.Lines, report.Score = t.estimate(&t.lines), t.estimate(&t.score)
	report.ScorePerPiece = t.score.Gain / float64(max(t.pieces, 1))
	switch {
	case t.lines.Losses == 0:
		report.warn("Every game was capped and none lost, so this is only a lower bound.")
		report.sure = sureGain(&t.lines)
		if report.Lines.Low > report.sure {
			report.warn("The bound supposes that a loss is no likelier later in a game. " +
				"It may not hold for a bot that sinks slowly.")
		}
	case t.biased() && automatic:
		report.Lines, report.Score = atLeast(report.Lines.Low), atLeast(report.Score.Low)
		report.sure = report.Lines.Low
		report.warn("Too few games ended within the budget for more than a lower bound.")
	case t.biased():
		report.Biased = true
		report.warn("The capped games were cut early, when a loss is least likely, so this may be far too high.")
	}
}

// biased reports whether dividing by the losses may overstate the bot. The division is right
// only if a capped game had as long to go as a new game.
func (t *gameTotals) biased() bool {
	if t.lines.Losses == 0 || t.lines.Gain == 0 {
		return false
	}
	// At worst the capped games were about to be lost. With few, that is well within the interval.
	lines := t.lines.OfGames()
	if worst := lines.Mean * float64(t.capped()) / t.lines.Count; worst <= (lines.Mean-lines.Low)/4 {
		return false
	}
	const significant = 2 // standard errors
	return t.cappedPieces/t.capped() < t.settling || t.trend.Rise() > significant
}

func (t *gameTotals) estimate(s *stats.Sample) Estimate {
	if s.Losses == 0 {
		atRisk := s.Gain * float64(t.settled) / float64(max(t.pieces, 1))
		return atLeast(max(atRisk/stats.UnseenLosses, sureGain(s)))
	}
	estimate := Estimate(s.OfGames())
	if t.biased() {
		estimate.Low *= s.Losses / s.Count // as if each capped game was lost at its cap
	}
	return estimate
}

// sureGain is a lower bound from games that were all capped: what they have gained already.
func sureGain(s *stats.Sample) float64 { return s.Gain / max(s.Count, stats.UnseenLosses) }
