package modernbot

import (
	"math"
	"math/bits"

	"github.com/flipstack/flipstack/env/modern"
	"github.com/flipstack/flipstack/internal/modern/srs"
)

// A node is a position in a line of play.
//
// An empty hold offers the same choices as a hold with the current piece in it. So
// a node always has a spare piece, and all nodes of a level get the same next piece.
type node struct {
	board srs.Board
	// from is the candidate that the node was made from.
	from candidate
	// reward is the weighted sum of the line's move features.
	reward int32
	// rootMove is the line's first move, as an index into the tree's rootMoves.
	rootMove   uint16
	incoming   uint16
	combo      uint8
	spare      modern.Piece
	backToBack bool
}

// maxCombo is where the search stops counting. No attack table tells longer combos apart.
const maxCombo = 31

// A candidate is a scored move from a node, packed so that the better move is the
// greater number: from the top, 32 bits of score, 15 of the node's index and 17
// of the move. Zero is none.
type candidate uint64

const (
	parentShift = 17
	maxParents  = 1 << 15
)

func newCandidate(score int64, parent int, m srs.Move) candidate {
	return candidate(int64(clamp(score))-math.MinInt32)<<32 | candidate(parent<<parentShift) | candidate(m)
}

func clamp(score int64) int32 { return int32(max(min(score, math.MaxInt32), -math.MaxInt32)) }

func (c candidate) score() int64   { return int64(c>>32) + math.MinInt32 }
func (c candidate) parent() int    { return int(uint32(c) >> parentShift) }
func (c candidate) move() srs.Move { return srs.Move(c & (1<<parentShift - 1)) }

// A turn is what all moves of a level share.
type turn struct {
	ply   int
	piece modern.Piece
	// tWait is [Outcome.TWait] afterwards, unless the spare piece is a T.
	tWait int
}

// spareAfter returns the piece that is left over when a node plays its spare piece or the turn's piece.
func (t turn) spareAfter(n *node, played int) modern.Piece {
	if played == int(t.piece) {
		return n.spare
	}
	return t.piece
}

// waitWith returns the wait for a T, given the spare piece.
func (t turn) waitWith(spare modern.Piece) int { return t.tWait * oneIf(spare != modern.T) }

// play sets child to the position after a move, and returns what the move did.
// The caller sets the child's reward and origin.
func (n *node) play(child *node, rules *modern.Rules, t turn, m srs.Move) playKey {
	*child = *n
	lines := srs.Lock(&child.board, m)
	perfect := lines > 0 && child.board == srs.Board{}
	key := n.playKey(t, m.Piece()).with(m.Spin(), lines, perfect)
	clear := key.clear()
	child.spare = t.spareAfter(n, m.Piece())
	child.combo = 0
	if lines > 0 {
		child.combo = min(n.combo+1, maxCombo)
		child.backToBack = clear.Difficult()
	}
	if n.incoming == 0 {
		return key
	}
	left := max(int(n.incoming)-rules.Attack.Of(clear), 0)
	risen := min(left, modern.Height)
	if lines > 0 && rules.Garbage.WaitsOnClear {
		risen = 0
	} else if rules.Garbage.Cap > 0 {
		risen = min(risen, rules.Garbage.Cap)
	}
	child.incoming = uint16(left - risen)
	for x, column := range child.board {
		child.board[x] = ^(^column << risen) & srs.Rows
	}
	return key.withRisen(risen)
}

// hash tells apart the nodes of a level that differ for the rest of the game.
func (n *node) hash() uint64 {
	b := &n.board
	rest := uint64(n.incoming)<<16 | uint64(n.combo)<<8 | uint64(n.spare)<<1 | uint64(oneIf(n.backToBack))
	mix := func(a, b uint64) uint64 {
		high, low := bits.Mul64(a^0x9e3779b97f4a7c15, b^0xbf58476d1ce4e5b9)
		return high ^ low
	}
	h := mix(b[0]^b[1]<<24, b[2]^b[3]<<24)
	h = mix(h^b[4]^b[5]<<24, b[6]^b[7]<<24)
	return mix(h^b[8]^b[9]<<24, rest)
}

// A playKey packs all that the features of play depend on. It is never zero.
type playKey uint32

// The lowest bit of each field of a playKey.
const (
	keyPiece      = 0
	keySpare      = 3
	keyBackToBack = 6
	keyCombo      = 7
	keySpin       = 12
	keyLines      = 14
	keyPerfect    = 17
	keyRisen      = 18
	keyEnd        = 24
)

// playKey returns the key of a move that neither spins nor clears.
func (n *node) playKey(t turn, played int) playKey {
	return playKey(played<<keyPiece | int(t.spareAfter(n, played))<<keySpare | oneIf(n.backToBack)<<keyBackToBack |
		int(n.combo)<<keyCombo)
}

func (k playKey) with(spin, lines int, perfect bool) playKey {
	return k | playKey(spin<<keySpin|lines<<keyLines|oneIf(perfect)<<keyPerfect)
}

func (k playKey) withRisen(rows int) playKey { return k | playKey(rows<<keyRisen) }

func (k playKey) field(from, to int) int { return int(k) & (1<<to - 1) >> from }

func (k playKey) backToBack() bool { return k.field(keyBackToBack, keyCombo) != 0 }

func (k playKey) clear() modern.Clear {
	c := modern.Clear{Lines: k.field(keyLines, keyPerfect), Spin: modern.Spin(k.field(keySpin, keyLines))}
	if c.Lines > 0 {
		c.Combo, c.Perfect = k.field(keyCombo, keySpin), k.field(keyPerfect, keyRisen) != 0
		c.BackToBack = c.Difficult() && k.backToBack()
	}
	return c
}

// loadPlay sets the fields of an outcome that a key holds.
func (o *Outcome) loadPlay(k playKey, attack *modern.AttackTable) {
	o.Clear = k.clear()
	o.Placement = modern.Placement{Piece: modern.Piece(k.field(keyPiece, keySpare)), Spin: o.Clear.Spin}
	o.Attack, o.Risen = attack.Of(o.Clear), k.field(keyRisen, keyEnd)
	o.Hold = modern.Piece(k.field(keySpare, keyBackToBack))
	o.BackToBack = o.Clear.Difficult() || o.Clear.Lines == 0 && k.backToBack()
}

// load sets a whole outcome from a move, its key and the node that it led to.
func (o *Outcome) load(k playKey, attack *modern.AttackTable, t turn, m srs.Move, child *node) {
	o.loadPlay(k, attack)
	o.Placement, o.Ply = placement(m), t.ply
	o.TWait = t.waitWith(child.spare)
	o.Board, o.loaded = child.board, false
}

func placement(m srs.Move) modern.Placement {
	return modern.Placement{
		Piece: modern.Piece(m.Piece()), Orientation: modern.Orientation(m.Orientation()),
		X: m.X(), Y: m.Y(), Spin: modern.Spin(m.Spin()),
	}
}
