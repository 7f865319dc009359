package modernbot

import (
	"math/bits"
	"slices"

	"github.com/flipstack/flipstack/env/modern"
	"github.com/flipstack/flipstack/internal/base/seed"
)

const (
	// usualMoves is about how many moves a node has with its two pieces.
	usualMoves = 50
	// Duplicates make up much of a level, so it keeps this many candidates for
	// each node that it is to grow.
	poolFactor = 3
	maxTWait   = 7
	// A small search can afford few futures.
	boardsPerFuture, maxFutures = 2500, 7
)

// A tree is a beam search that can be widened. A pass goes down the levels, and
// at each expands the best candidates that earlier passes left. One pass is a
// plain beam search; many make a search that can stop at any moment.
//
// The levels of the known pieces form a trunk. From its end hang several futures,
// each a chain of levels with pieces that the bag could deal.
type tree struct {
	*scorer
	// root has one node, and no moves.
	root    level
	trunk   []level
	futures [][]level
	// maySwap is false if the first move cannot use hold.
	maySwap bool
	// firsts has the moves from the root, and numbers them.
	firsts []candidate
	seen   seenTable
	boards int
	// comboLines is how many lines each level keeps for their combo, beside its best.
	comboLines int
	// paused is the pass that stopped once the choice was settled, if any.
	paused pass
}

// plant starts a search of about a number of boards, and scores the first moves.
func (t *tree) plant(state *modern.State, unseen, boards int) error {
	t.firsts, t.boards, t.paused = t.firsts[:0], 0, pass{}
	if state.Piece() == modern.NoPiece {
		return ErrNoMove
	}
	t.follow(state.Rules())
	at := state.Position()
	root := node{
		board: at.Board, spare: at.Hold, combo: uint8(min(at.Combo, maxCombo)), backToBack: at.BackToBack,
		incoming: uint16(state.Incoming()),
	}
	queue := at.Queue
	t.maySwap = state.HoldChoice() != modern.NoPiece
	if at.Hold == modern.NoPiece && t.maySwap {
		root.spare, queue = queue[0], queue[1:]
	}
	t.root.nodes = append(t.root.nodes[:0], root)
	t.lay(queue, at.Bag, min(1+boards/boardsPerFuture, maxFutures), unseen, seed.Stream(root.hash()))
	t.seen.reset(1 << min(bits.Len(uint(boards/4)), 17))

	first := &t.trunk[0]
	first.pool, first.edge, t.boards = t.expand(first.pool, 0, &root, 0, first.turn, t.maySwap)
	if t.boards == 0 {
		return ErrNoMove
	}
	first.expanded = 1
	t.noteClears(first)
	t.firsts = append(t.firsts, first.pool...)
	first.best = append(first.best, first.pool...)
	return nil
}

// A pass is one way down the levels.
type pass struct {
	// ply is the next level to fill, and end the count of boards to stop at.
	ply, end int
	// later is how many boards the passes after this one may score. The pools keep room for them.
	later int
	// promoted is true if the nodes for the next level are made already.
	promoted bool
}

func (t *tree) newPass(boards, later int) pass {
	return pass{ply: 1, end: t.boards + boards, later: later}
}

// descend goes on with a pass, and asks now and then whether to stop. If hasty,
// it pauses once all lines have the same first move: the choice can't change
// after that. It returns false if it paused.
func (t *tree) descend(p *pass, hasty bool, stop func() bool) bool {
	plies := t.plies()
	reserve := p.later / (usualMoves * plies)
	for ; p.ply < plies && p.ply <= len(t.trunk); p.ply++ {
		// What is left is spread evenly over the plies to come.
		width := max((p.end-t.boards)/(usualMoves*(plies-p.ply)), 1)
		if p.ply == len(t.trunk) {
			width, reserve = max(width/len(t.futures), 1), reserve/len(t.futures)
		}
		if above := &t.trunk[p.ply-1]; !p.promoted {
			t.promote(above, width)
			if p.promoted = hasty && above.unanimous(); p.promoted {
				return false
			}
		}
		p.promoted = false
		if p.ply == len(t.trunk) {
			t.descendFutures(width, reserve, stop)
		} else if !t.fill(&t.trunk[p.ply], (width+reserve)*oneIf(p.ply < plies-1), stop) {
			break
		}
	}
	return true
}

func (t *tree) descendFutures(width, reserve int, stop func() bool) {
	for _, future := range t.futures {
		for i := range future {
			if i > 0 {
				t.promote(&future[i-1], width)
			}
			if !t.fill(&future[i], (width+reserve)*oneIf(i < len(future)-1), stop) {
				return
			}
		}
	}
}

func (t *tree) plies() int {
	if len(t.futures) == 0 {
		return len(t.trunk)
	}
	return len(t.trunk) + len(t.futures[0])
}

// promote turns a level's best candidates into up to a number of new nodes.
func (t *tree) promote(l *level, width int) {
	want := min(len(l.nodes)+width, maxParents)
	for len(l.nodes) < want && len(l.pool) > 0 {
		list := l.shortlist(want - len(l.nodes))
		t.addNodes(l, list)
		l.discard(len(list))
	}
	t.addNodes(l, l.takeLongestCombos(min(t.comboLines, maxParents-len(l.nodes))))
}

// addNodes grows candidates of a level, but for those whose position it has already.
func (t *tree) addNodes(l *level, list []candidate) {
	for _, c := range list {
		l.nodes = append(l.nodes, node{})
		child := &l.nodes[len(l.nodes)-1]
		t.grow(child, &l.above.nodes[c.parent()], l.turn, c)
		if l.ply == 0 {
			child.first = uint16(slices.Index(t.firsts, c))
		}
		if !t.seen.improves(child.hash()^l.salt, child.reward) {
			l.nodes = l.nodes[:len(l.nodes)-1]
		}
	}
}

// noteClears gives a level the clearing moves of the node last expanded.
func (t *tree) noteClears(l *level) {
	if t.comboLines > 0 {
		l.clearing = append(l.clearing, t.clearing...)
	}
}

// fill scores the moves of the new nodes above a level, and keeps enough of them
// to grow a number of nodes. It returns false if it was stopped.
func (t *tree) fill(l *level, width int, stop func() bool) bool {
	if len(l.best) == 0 {
		l.best = resize(l.best, len(t.firsts))
		clear(l.best)
	}
	keep := poolFactor * width
	var floor candidate
	if keep == 0 {
		floor = ^floor
	}
	for ; l.expanded < len(l.above.nodes); l.expanded++ {
		if l.expanded%32 == 31 && stop() {
			return false
		}
		n := &l.above.nodes[l.expanded]
		pool, best, boards := t.expand(l.pool, floor, n, l.expanded, l.turn, true)
		if boards == 0 {
			continue
		}
		t.noteClears(l)
		l.pool, l.best[n.first] = pool, max(l.best[n.first], best)
		if t.boards += boards; !l.reached() || best < l.edge {
			l.edge = best
		}
		if len(l.pool) > 2*keep && keep > 0 {
			floor = l.trim(keep)
		}
	}
	return true
}
