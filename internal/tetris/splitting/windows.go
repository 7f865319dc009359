package splitting

import (
	"math"
	"slices"

	"github.com/flipstack/flipstack/internal/tetris/lockstep"
)

const (
	// LeastTarget keeps the squares of weights within the range of a float.
	LeastTarget = 1e-100
	// safeShare of ordinary play is at or under the safe level. It is small, so
	// that even a weak bot is about as well off there as on an empty board.
	safeShare = 0.15
	// Splitting begins where no more than this share of play is as dangerous.
	splitShare = 0.25
	// lossVisits is how many moves a loss counts as, above the highest level. It
	// keeps the targets from falling further where a game is as good as lost.
	lossVisits = 10
	// priorVisits is how many moves it takes to outweigh the guess for a level.
	priorVisits = 150
	// recoveryFactor times its mean time since safety is how long a game may need to get back.
	recoveryFactor = 12
	// mostLastSplitting is the most pieces that a run keeps for its last excursions to split in.
	mostLastSplitting = 200_000
)

// Windows are the weight windows of the levels, learned from finished runs. Each
// target is in proportion to the share of play that is at least that dangerous,
// which spreads the pieces evenly over the levels. Checkpoints hold their JSON.
type Windows struct {
	Targets []float64 `json:"targets"`
	Safe    int       `json:"safe"`
	Away    float64   `json:"away"` // the mean moves since a game was safe, in the latest runs

	// reached[l] counts the moves at level l or above, and passed[l] those of them
	// above it. Both are in units of the target that level had at the time, so
	// runs count by how much they saw of it.
	reached, passed []float64
	// usualStep is the ratio of two neighbouring targets that is guessed far above the levels that were seen.
	usualStep float64
	// excursionVisits is the most moves that one excursion counts as at a level, so
	// that a single heavy game can't fix the targets for good.
	excursionVisits float64
}

// newWindows returns windows that split nothing yet.
func newWindows(levels int) *Windows {
	return &Windows{
		Targets: slices.Repeat([]float64{1}, levels), Safe: 2, Away: 10,
		reached: make([]float64, levels), passed: make([]float64, levels), usualStep: 1, excursionVisits: 500,
	}
}

// newLearnedWindows is newWindows for learned levels. Their networks already say how
// rare each level is, so it takes many excursions to outweigh that guess.
func newLearnedWindows() *Windows {
	w := newWindows(LearnedLevels)
	w.usualStep, w.excursionVisits = math.Exp(-logRiskPerLevel), 30
	return w
}

// learn takes in runs that had the present targets, and renews those.
func (w *Windows) learn(runs []*Result) {
	round := newResult(len(w.Targets))
	for _, run := range runs {
		round.add(run)
	}
	w.Away = round.Away / float64(round.Pieces)
	w.renew(round.Counts, round.Lines.Losses*lossVisits)
}

// renew takes in the counts of a round, and the visits that count as above every level.
func (w *Windows) renew(round Counts, above float64) {
	excursions := int64(0)
	for level, target := range slices.Backward(w.Targets) {
		reached := above + round.Visits[level]
		if excursions += round.Peaks[level]; reached > 0 {
			evidence := min(reached/target, float64(excursions)*w.excursionVisits)
			w.reached[level] += evidence
			w.passed[level] += evidence * above / reached
		}
		above = reached
	}

	w.Targets = make([]float64, len(w.Targets))
	share, guess := 1.0, 1.0
	for level := range w.Targets {
		w.Targets[level] = max(min(share/splitShare, 1), LeastTarget)
		if share > 1-safeShare {
			w.Safe = level
		}
		step := (w.passed[level] + priorVisits*guess) / (w.reached[level] + priorVisits)
		share *= step
		// Where little was seen, guess a slightly gentler fall than just below: too
		// steep a one would spend a whole run on the copies of one game.
		guess = math.Sqrt(guess*step)*0.97 + 0.03*w.usualStep
	}
}

// resized fits the windows to a board with so many levels. Danger falls off
// steadily, so a taller board repeats the step of a level in the middle, and a
// shorter one leaves such steps out.
func (w Windows) resized(levels int) *Windows {
	next := newWindows(levels)
	if len(w.Targets) < 10 {
		return next
	}
	middle, added := min(len(w.Targets), levels)*2/5, levels-len(w.Targets)
	step := math.Pow(w.Targets[middle+2]/w.Targets[middle-2], 0.25)
	for level := range next.Targets {
		from := level - added
		if level <= middle+max(added, 0) {
			from = min(level, middle)
		}
		next.Targets[level] = max(LeastTarget, min(w.Targets[from]*math.Pow(step, float64(level-from)), 1))
	}
	next.Safe, next.Away = min(w.Safe, levels-1), max(w.Away, 1)
	return next
}

// recovery is how many moves a game may need to get back to safety.
func (w *Windows) recovery() float64 { return recoveryFactor * w.Away }

// ample reports whether so many pieces leave a lane plenty of time to recover.
func (w *Windows) ample(pieces int64) bool { return float64(pieces) >= 6*recoveryFactor*w.Away }

// run sets up a run of at most limit pieces. One piece in closingShare is kept for its last excursions to split in.
func (w *Windows) run(seed uint64, limit, closingShare int64) *Run {
	// At the end each lane needs time to recover, which may take up to a third of the run.
	lanes := int(min(max(float64(limit)/6/w.recovery(), 1), lockstep.Lanes))
	branch := limit - int64(min(w.recovery()*float64(lanes), float64(limit/3)))
	open := max(branch-min(branch/closingShare, mostLastSplitting), 1)
	return &Run{Seed: seed, Open: open, Branch: branch, Limit: limit, Lanes: lanes, Safe: w.Safe, Targets: w.Targets}
}
