package tetrio

import (
	"math"

	"github.com/flipstack/flipstack/env/modern"
)

type key int

const (
	moveLeft key = iota
	moveRight
	softDrop
	hardDrop
	rotateCW
	rotateCCW
	rotate180
	hold
	keyCount
)

var keysByName = map[string]key{
	"moveLeft": moveLeft, "moveRight": moveRight, "softDrop": softDrop, "hardDrop": hardDrop,
	"rotateCW": rotateCW, "rotateCCW": rotateCCW, "rotate180": rotate180, "hold": hold,
}

// quarterTurns has how far each key turns a piece clockwise.
var quarterTurns = [keyCount]int{rotateCW: 1, rotate180: 2, rotateCCW: 3}

// A keyboard is the state of a player's keys.
type keyboard struct {
	down [keyCount]bool
	// direction is moveLeft or moveRight, whichever repeats.
	direction key
	// charge counts the frames of each direction's delay, and repeat the frames since its last repeat.
	charge, repeat [2]float64
	atWall         bool
	// safe counts down while a hard drop is ignored, after a piece has locked by itself.
	safe int
}

func (p *player) press(k key, hoisted bool) {
	h := &p.handling
	p.down[k] = true
	switch k {
	case moveLeft, moveRight:
		p.direction, p.charge[k], p.repeat[k] = k, 0, h.ARR
		if hoisted {
			p.charge[k] = h.DAS - h.DCD
		}
		p.shift()
	case rotateCW, rotateCCW, rotate180:
		p.turn(quarterTurns[k])
	case hold:
		p.hold()
	case hardDrop:
		if p.safe == 0 {
			p.drop()
			p.lock()
		}
	}
}

func (p *player) release(k key) {
	p.down[k] = false
	if k != moveLeft && k != moveRight {
		return
	}
	other := moveLeft + moveRight - k
	p.charge[k] = 0
	if p.down[other] {
		p.direction = other
	}
	if p.handling.Cancel {
		p.charge[other], p.repeat[other] = 0, p.handling.ARR
	}
}

// slide repeats the direction that is held, for a part of a frame.
func (p *player) slide(elapsed float64) {
	if !p.down[p.direction] {
		return
	}
	h, charge, repeat := &p.handling, &p.charge[p.direction], &p.repeat[p.direction]
	pastDelay := max(0, elapsed-max(0, h.DAS-*charge))
	if *charge = min(*charge+elapsed, h.DAS); *charge < h.DAS {
		return
	}
	if *repeat += pastDelay; *repeat < h.ARR {
		return
	}
	shifts := float64(modern.Width)
	if h.ARR > 0 {
		shifts = math.Floor(*repeat / h.ARR)
	}
	*repeat -= float64(shifts * h.ARR)
	for shifts > 0 && p.shift() {
		shifts--
	}
}

// cutDelay takes some charge from both directions, if the piece is against a wall.
func (p *player) cutDelay() {
	if h := &p.handling; p.atWall && h.DCD > 0 {
		for side := range p.charge {
			p.charge[side], p.repeat[side] = min(p.charge[side], h.DAS-h.DCD), h.ARR
		}
	}
}

// heldTurns returns the clockwise quarter turns that the keys which are down add up to.
func (p *player) heldTurns() (quarters int) {
	for k, down := range p.down {
		if down {
			quarters += quarterTurns[k]
		}
	}
	return quarters % 4
}
