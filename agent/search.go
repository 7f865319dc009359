package agent

import (
	"fmt"

	"github.com/flipstack/flipstack/env/tetris"
)

// The limits of a search.
const (
	maxDepth          = 7
	maxUnseen         = 2
	maxDepthOfNoBeam  = 3
	maxBeam           = 10_000
	defaultSearchBeam = 6
)

// Search says how far a [Lookahead] looks. docs/rules.md describes the search, but for these details.
//
// Features are integers; landing_height counts half rows, with half its weight. The weights are
// multiplied by the largest power of two that keeps them all within ±32,767, and rounded, halves
// away from zero. Averages are compared as sums. An unseen piece with no safe placement counts as
// -2^40, where every real board is above -2^31, and a line survives if any piece has a safe placement.
//
// If no line in the beam survives, the best 20,000 dropped lines are tried, the deepest level first.
// A first move with no surviving line ranks below every move that has one, and then by its own value.
// Under the wide rules, a move that blocks the known next piece has no surviving line at any depth.
type Search struct {
	// Depth is the number of pieces in a line of play. Those past the preview
	// are unseen, and averaged over.
	Depth int `json:"depth"`
	// Beam is how many lines go on from one piece to the next; 0 keeps all.
	Beam int `json:"beam"`
}

// DefaultSearch looks at the current piece and the preview, with a beam of 6.
func DefaultSearch(preview int) Search { return Search{Depth: preview + 1, Beam: defaultSearchBeam} }

// Validate checks the search against the limits, for a game with the given preview.
func (s Search) Validate(preview int) error {
	switch {
	case s.Depth < 1 || s.Depth > maxDepth:
		return fmt.Errorf("depth %d is past the limits: it is 1 to %d", s.Depth, maxDepth)
	case s.Depth > preview+1+maxUnseen:
		return fmt.Errorf("depth %d is past the limit of %d unseen pieces: with preview %d it is at most %d",
			s.Depth, maxUnseen, preview, preview+1+maxUnseen)
	case s.Beam < 0 || s.Beam > maxBeam:
		return fmt.Errorf("beam %d is past the limits: it is 1 to %d, or 0 to keep every line", s.Beam, maxBeam)
	case s.Beam == 0 && s.Depth > maxDepthOfNoBeam:
		return fmt.Errorf("beam 0 is past its limit at depth %d: it goes only to depth %d", s.Depth, maxDepthOfNoBeam)
	}
	return nil
}

// String describes the search, as in "depth 2, beam 6".
func (s Search) String() string {
	switch {
	case s.Depth == 1:
		return "depth 1"
	case s.Beam == 0:
		return fmt.Sprintf("depth %d, no beam", s.Depth)
	}
	return fmt.Sprintf("depth %d, beam %d", s.Depth, s.Beam)
}

// levels splits the depth into known and unseen pieces. As given pieces run
// out, the preview and the depth shrink together.
func (s Search) levels(state *tetris.State, preview int) (known, unseen int) {
	known = min(s.Depth, preview+1)
	return min(known, state.Known()), min(s.Depth-known, maxUnseen)
}
