package work

import "math"

const (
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
	// excursionVisits is the most moves that one excursion counts as at a level, so
	// that a single heavy game can't fix the targets for good.
	excursionVisits = 500
	// homeward is how many times its usual time away a game may need to come back.
	homeward = 12
	// mostToBranchOut is the most pieces that a run keeps for its last excursions to split in.
	mostToBranchOut = 200_000
)

// A Guide learns from finished runs how to set up the next: each level's target
// is in proportion to the share of play that is at least that dangerous, which
// spreads the pieces evenly over the levels.
type Guide struct {
	// reached[l] counts the moves at level l or above, and passed[l] those of them
	// above it. Both are in units of the target that level had at the time, so
	// runs count by how much they saw of it.
	reached, passed []float64
	targets         []float64
	safe            int
	// away is how long ago, on average, a game in the latest runs was safe.
	away float64
}

// NewGuide returns a guide that knows nothing yet, for so many [Levels].
func NewGuide(levels int) *Guide {
	g := &Guide{reached: make([]float64, levels), passed: make([]float64, levels), targets: make([]float64, levels), safe: 2, away: 10}
	for level := range g.targets {
		g.targets[level] = 1
	}
	return g
}

// Learn takes in runs that were set up with the present targets, and renews those.
func (g *Guide) Learn(runs []Result) {
	round := NewSplitTotal(len(g.targets))
	for _, run := range runs {
		round.Add(run.Split)
	}
	g.away = round.Away / float64(round.Pieces)
	above, excursions := round.Lines.Losses*lossVisits, int64(0)
	for level := len(g.targets) - 1; level >= 0; level-- {
		reached := above + round.Visits[level]
		if excursions += round.Peaks[level]; reached > 0 {
			evidence := min(reached/g.targets[level], float64(excursions)*excursionVisits)
			g.reached[level] += evidence
			g.passed[level] += evidence * above / reached
		}
		above = reached
	}

	g.targets = make([]float64, len(g.targets))
	share, guess := 1.0, 1.0
	for level := range g.targets {
		g.targets[level] = max(min(share/splitShare, 1), LeastTarget)
		if share > 1-safeShare {
			g.safe = level
		}
		step := (g.passed[level] + priorVisits*guess) / (g.reached[level] + priorVisits)
		share *= step
		// Where little was seen, guess a slightly gentler fall than just below: too
		// steep a one would spend a whole run on the copies of one game.
		guess = math.Sqrt(guess*step)*0.97 + 0.03
	}
}

// Suits reports whether a run of this size gives one lane ample time to come back to safety.
func (g *Guide) Suits(size int64) bool { return float64(size) >= 6*homeward*g.away }

// Run sets up a run of at most limit pieces.
func (g *Guide) Run(seed uint64, limit int64) *Split {
	// At the end each lane needs time to come back to safety, which may take up to a third of the run.
	perLane := homeward * g.away
	lanes := int(min(max(float64(limit)/6/perLane, 1), PoolSize))
	branch := limit - int64(min(perLane*float64(lanes), float64(limit/3)))
	// Before that, the last excursions need time to branch out.
	open := max(branch-min(branch/5, mostToBranchOut), 1)
	return &Split{Seed: seed, Open: open, Branch: branch, Limit: limit, Lanes: lanes, Safe: g.safe, Targets: g.targets}
}
