package assess

import (
	"encoding/json"
	"fmt"
)

// Warnings are sentences that say why a result can't be taken at face value.
type Warnings []string

// MarshalJSON writes a list, which is empty and not null if all is well.
func (w Warnings) MarshalJSON() ([]byte, error) { return json.Marshal(append([]string{}, w...)) }

func (r *Report) warn(format string, args ...any) {
	r.Warnings = append(r.Warnings, fmt.Sprintf(format, args...))
}

// A Verdict says whether one bot really differs from another.
type Verdict string

// The verdicts.
const (
	Better  Verdict = "better"
	Worse   Verdict = "worse"
	Chance  Verdict = "chance"  // the difference could be chance
	Unknown Verdict = "unknown" // a result may be too high, so nothing follows from it
)

// A Comparison sets one [Report] against another.
type Comparison struct {
	// Ratio is how many times as many lines the bot clears, or nil if that can't be estimated.
	Ratio   *Estimate `json:"ratio"`
	Verdict Verdict   `json:"verdict"`
}

// Against compares the report's bot with base's bot, under the same rules.
// Unlike [Compare], it draws no conclusion from a result that may be too high.
func (r Report) Against(base Report) Comparison {
	comparison := r.Lines.Against(base.Lines)
	if r.Biased || base.Biased || comparison.Verdict != r.sureLines().Against(base.sureLines()).Verdict {
		return Comparison{Verdict: Unknown}
	}
	return comparison
}

// sureLines is the estimate of lines, less any part of a lower bound that supposes a steady risk.
func (r Report) sureLines() Estimate {
	if r.Lines.LowerBound && r.Method == Games {
		return atLeast(r.sure)
	}
	return r.Lines
}

// Against compares two estimates of a measure of which more is better.
func (e Estimate) Against(base Estimate) Comparison {
	comparison := Comparison{Verdict: Chance}
	better, worse := !base.LowerBound && e.Low > base.High, !e.LowerBound && base.Low > e.High
	if ratio, ok := Compare(base, e); ok {
		comparison.Ratio, better, worse = &ratio, ratio.Low > 1, ratio.High < 1
	}
	if better {
		comparison.Verdict = Better
	} else if worse {
		comparison.Verdict = Worse
	}
	return comparison
}
