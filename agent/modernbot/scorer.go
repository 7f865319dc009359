package modernbot

import (
	"math"
	"slices"

	"github.com/flipstack/flipstack/env/modern"
	"github.com/flipstack/flipstack/internal/modern/modernkernel"
	"github.com/flipstack/flipstack/internal/modern/srs"
)

// The largest weight is scaled to largestWeight, and all weights are rounded.
const largestWeight = 1 << 15

// wholeWeights returns the weights as the search takes them, and what a whole weight of 1 is worth.
func wholeWeights(weights []float64) (whole []int64, unit float64) {
	largest := max(slices.Max(weights), -slices.Min(weights))
	whole = make([]int64, len(weights))
	for i, w := range weights {
		if w != 0 {
			whole[i] = int64(math.Round(w / largest * largestWeight))
		}
	}
	return whole, largest / largestWeight
}

// A term is a feature with its integer weight.
type term struct {
	Feature
	weight int64
}

func sum(terms []term, o *Outcome) (total int64) {
	for i := range terms {
		total += terms[i].weight * int64(terms[i].Measure(o))
	}
	return total
}

// A scorer makes and weighs the moves from a node.
type scorer struct {
	features Set
	// unit is what 1 of a score is in the units of the weights.
	unit  float64
	rules modern.Rules
	// play has the built-in features of play, whose sums are cached, and others has all other features.
	// ofMove and beyondKernel are parts of others: the features of a move, and the features that the kernel lacks.
	play, others, ofMove, beyondKernel []term
	kernel                             *modernkernel.Kernel
	cache                              [1 << cacheBits]playValue

	finder  srs.Finder
	outcome Outcome
	moves   []srs.Move
	child   node
	// clearing has the moves that clear rows, of the node last expanded.
	clearing []candidate
}

const cacheBits = 12

// A playValue is the weighted sum of the features of play. ofMove is the part
// that is added to the line's reward.
type playValue struct {
	key           playKey
	total, ofMove int32
}

func newScorer(features Set, weights []float64) *scorer {
	whole, unit := wholeWeights(weights)
	s := &scorer{features: slices.Clone(features), unit: unit, kernel: modernkernel.New()}
	for i, f := range features {
		if weights[i] == 0 {
			continue
		}
		t := term{f, whole[i]}
		if catalog.Holds(playFeatures, f) {
			s.play = append(s.play, t)
			continue
		}
		s.others = append(s.others, t)
		if f.OfMove {
			s.ofMove = append(s.ofMove, t)
		}
		if !catalog.Holds(boardFeatures, f) || s.kernel == nil || !s.kernel.Weigh(f.Name, int32(t.weight)) {
			s.beyondKernel = append(s.beyondKernel, t)
		}
	}
	return s
}

func (s *scorer) setRules(rules modern.Rules) {
	if rules.Attack != s.rules.Attack {
		clear(s.cache[:])
	}
	s.rules = rules
}

func (s *scorer) playValue(key playKey) *playValue {
	entry := &s.cache[key*0x9e3779b1>>(32-cacheBits)]
	if entry.key != key {
		s.weighPlay(entry, key)
	}
	return entry
}

func (s *scorer) weighPlay(entry *playValue, key playKey) {
	s.outcome.loadPlay(key, &s.rules.Attack)
	var total, ofMove int64
	for i := range s.play {
		product := sum(s.play[i:i+1], &s.outcome)
		total += product
		ofMove += product * int64(oneIf(s.play[i].OfMove))
	}
	*entry = playValue{key, clamp(total), clamp(ofMove)}
}

// load plays a move into child and into the scorer's outcome.
func (s *scorer) load(child, n *node, t turn, m srs.Move) *playValue {
	key := n.play(child, &s.rules, t, m)
	value := s.playValue(key)
	s.outcome.load(key, &s.rules.Attack, t, m, child)
	return value
}

// makeNode sets child to the node that a candidate from n leads to.
func (s *scorer) makeNode(child, n *node, t turn, c candidate) {
	play := int64(s.load(child, n, t, c.move()).ofMove)
	child.from = c
	child.reward = clamp(int64(n.reward) + play + sum(s.ofMove, &s.outcome))
}

// expand scores the moves from node n, whose index is i, and appends to list the moves that are better than floor.
// It also returns the node's best move, and its number of moves.
func (s *scorer) expand(list []candidate, floor candidate, n *node, i int, t turn,
	mayHold bool) (_ []candidate, best candidate, boards int) {
	s.moves = s.finder.Moves(s.moves[:0], &n.board, int(t.piece))
	s.clearing = s.clearing[:0]
	unswapped := len(s.moves)
	if mayHold && n.spare != t.piece && n.spare != modern.NoPiece {
		s.moves = s.finder.Moves(s.moves, &n.board, int(n.spare))
	}
	kept := len(list)
	list = slices.Grow(list, len(s.moves))[:kept+len(s.moves)]
	scored := list[kept:]
	if s.kernel != nil && len(s.moves) > 0 && n.incoming == 0 && modernkernel.Takes(&n.board) {
		s.scoreByKernel(scored, n, i, t, unswapped)
	} else {
		for j, m := range s.moves {
			play := int64(s.load(&s.child, n, t, m).total)
			scored[j] = newCandidate(int64(n.reward)+play+sum(s.others, &s.outcome), i, m)
			if s.outcome.Clear.Lines > 0 {
				s.clearing = append(s.clearing, scored[j])
			}
		}
	}
	for _, c := range scored {
		best = max(best, c)
		list[kept] = c // Always storing costs less than a branch that can't be predicted.
		kept += oneIf(c > floor)
	}
	return list[:kept], best, len(scored)
}

// scoreByKernel scores the moves in vector code. moves[:unswapped] place the turn's piece, and the rest the spare.
func (s *scorer) scoreByKernel(scored []candidate, n *node, i int, t turn, unswapped int) {
	moves := s.moves
	tWaits := uint32(t.waitWith(n.spare)<<(4*t.piece) | t.waitWith(t.piece)<<(4*n.spare))
	values, clears := s.kernel.Score(&n.board, moves, tWaits)
	for from, to := 0, unswapped; from < len(moves); from, to = to, len(moves) {
		// Most moves neither clear nor spin, and a piece's quiet moves share their value of play.
		key := n.playKey(t, moves[from].Piece())
		quiet := int64(n.reward) + int64(s.playValue(key).total)
		for j := from; j < to; j++ {
			m, score := moves[j], quiet
			if cleared := clears[j]; int(cleared)|m.Spin() != 0 {
				fullKey := key.with(m.Spin(), cleared.Lines(), cleared.Perfect())
				score = int64(n.reward) + int64(s.playValue(fullKey).total)
			}
			if len(s.beyondKernel) > 0 {
				s.load(&s.child, n, t, m)
				score += sum(s.beyondKernel, &s.outcome)
			}
			scored[j] = newCandidate(score+int64(values[j]), i, m)
			if clears[j] != 0 {
				s.clearing = append(s.clearing, scored[j])
			}
		}
	}
}
