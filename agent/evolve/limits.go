package evolve

import "time"

// Limits end a run at the first one reached. They count from the run's very
// start, and zero is no limit.
type Limits struct {
	Budget      int64         `json:"budget,omitempty"` // never exceeded; it covers the final choice too
	Generations int           `json:"generations,omitempty"`
	Time        time.Duration `json:"time,omitempty"` // checked between generations
}

// A Stop says why a run ended.
type Stop string

// The reasons to stop.
const (
	ByBudget      Stop = "budget"
	ByGenerations Stop = "generations"
	ByTime        Stop = "time"
	Interrupted   Stop = "interrupted" // by its context, or by an error
)

// choiceBudget is what the final choice may spend after generations that spent so much.
func choiceBudget(spent int64) int64 { return spent / 19 }

// reached returns the limit that forbids another generation of the given cost, if any.
func (l Limits) reached(last Generation, cost int64) Stop {
	spent := last.Spent + cost
	switch {
	case l.Generations > 0 && last.Number >= l.Generations:
		return ByGenerations
	case l.Budget > 0 && spent+choiceBudget(spent) > l.Budget:
		return ByBudget
	case l.Time > 0 && last.Elapsed >= l.Time:
		return ByTime
	}
	return ""
}
