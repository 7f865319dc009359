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
	if r.Biased || base.Biased {
		return Comparison{Verdict: Unknown}
	}
	if ratio, ok := Compare(base.Lines, r.Lines); ok {
		switch {
		case ratio.Low > 1:
			return Comparison{&ratio, Better}
		case ratio.High < 1:
			return Comparison{&ratio, Worse}
		}
		return Comparison{&ratio, Chance}
	}
	above := func(low float64, other Estimate) bool { return !other.LowerBound && low > other.High }
	switch {
	case above(r.sureLow(), base.Lines):
		return Comparison{Verdict: Better}
	case above(base.sureLow(), r.Lines):
		return Comparison{Verdict: Worse}
	case above(r.Lines.Low, base.Lines) || above(base.Lines.Low, r.Lines):
		return Comparison{Verdict: Unknown}
	}
	return Comparison{Verdict: Chance}
}

// sureLow is the low end of the lines, less any part that supposes a steady risk.
func (r Report) sureLow() float64 {
	if r.Lines.LowerBound && r.Method == Games {
		return r.sure
	}
	return r.Lines.Low
}
