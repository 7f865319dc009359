package tetrio

import (
	"math"

	"github.com/flipstack/flipstack/env/modern"
)

// The constants of TETR.IO's engine. Its sums of floats decide placements, so they are kept to the letter.
const (
	spawnDepth      = 17.96
	instantGravity  = 20
	infiniteSDF     = 41
	safeLockFalls   = 7
	mostResets      = 31
	mostTurns       = 63
	turnsPastResets = 15
)

// A falling piece is the piece in play.
type falling struct {
	pose modern.Placement
	// depth grows downwards, and the piece changes row when depth passes a whole number. lowest is its record.
	depth, lowest float64
	// resting counts the frames on the ground. resets and turns count the keys since the last record of depth.
	resting                 float64
	resets, turns, allTurns int
	forced                  bool
}

// spawn brings on the current piece, or the hold choice once hold is used.
func (p *player) spawn() {
	p.cutDelay()
	p.atWall = false
	piece := p.state.Piece()
	if p.held {
		piece = p.state.HoldChoice()
	}
	pose, fits := p.state.Spawn(piece)
	if !fits {
		p.ending = "held a piece with no room" // Without hold, the state itself is lost.
		return
	}
	usual, _ := p.empty.Spawn(piece)
	depth := spawnDepth - float64(pose.Y-usual.Y)
	p.falling = falling{pose: pose, depth: depth, lowest: math.Ceil(depth)}
	if p.handling.IHS == "hold" && p.down[hold] && !p.held {
		p.hold()
		return
	}
	if quarters := p.heldTurns(); p.handling.IRS == "hold" && quarters > 0 {
		p.turn(quarters)
	}
	p.sink()
}

func (p *player) hold() {
	if !p.held {
		p.held = true
		p.spawn()
	}
}

// spent reports whether keys no longer put off the lock.
func (p *player) spent() bool { return p.resets >= int(p.lockResets) }

func (p *player) shift() bool {
	pose, moved := p.state.Press(p.pose, [...]modern.Key{moveLeft: modern.Left, moveRight: modern.Right}[p.direction])
	p.atWall = !moved
	if moved {
		p.pose, p.resets = pose, min(p.resets+1, mostResets)
		p.sink()
		p.putOffLock()
	}
	return moved
}

func (p *player) putOffLock() {
	if !p.spent() {
		p.resting = 0
	}
}

func (p *player) turn(quarters int) {
	key := [...]modern.Key{1: modern.Clockwise, 2: modern.HalfTurn, 3: modern.Anticlockwise}[quarters]
	if key == modern.HalfTurn && !p.allow180 {
		return
	}
	pose, turned := p.state.Press(p.pose, key)
	if !turned && pose.Piece != modern.O {
		return
	}
	if kick := p.kickOf(pose, key); kick != (modern.Cell{}) {
		if p.allTurns <= int(p.lockResets)+turnsPastResets {
			p.depth = math.Floor(p.depth) + 0.1
		}
		p.depth -= float64(kick.Y)
	}
	p.pose = pose
	p.resets, p.turns = min(p.resets+1, mostResets), min(p.turns+1, mostTurns)
	p.allTurns++
	p.cutDelay()
	p.putOffLock()
}

// kickOf returns how far a turned piece is from where the same turn would take it in the open.
func (p *player) kickOf(turned modern.Placement, key modern.Key) modern.Cell {
	from := p.pose
	from.X, from.Y = modern.Width/2, modern.Height/2
	free, _ := p.empty.Press(from, key)
	return modern.Cell{X: turned.X - p.pose.X - (free.X - from.X), Y: turned.Y - p.pose.Y - (free.Y - from.Y)}
}

// poseAt returns the piece at another depth, and whether it fits there.
func (p *player) poseAt(depth float64) (modern.Placement, bool) {
	pose := p.pose
	if rows := int(math.Ceil(depth) - math.Ceil(p.depth)); rows != 0 {
		pose.Y, pose.Spin = pose.Y-rows, modern.NoSpin
	}
	return pose, p.state.Board().Fits(pose)
}

// step lowers the piece by at most a row, if there is room for a whole row.
func (p *player) step(distance float64) bool {
	depth, probe := math.Round((p.depth+distance)*1e6)/1e6, p.depth+1
	if depth == math.Floor(depth) {
		depth += 0.000001
	}
	if probe == math.Floor(probe) {
		probe -= 0.000002
	}
	pose, fits := p.poseAt(depth)
	if _, room := p.poseAt(probe); !fits || !room {
		return false
	}
	p.pose, p.depth = pose, depth
	if depth > p.lowest {
		p.lowest, p.resets, p.turns = math.Ceil(depth), 0, 0
	}
	return true
}

func (p *player) drop() {
	for p.step(1) {
	}
}

// sink drops the piece under instant gravity.
func (p *player) sink() {
	g, h := p.gravity.value, &p.handling
	instant := g > instantGravity && p.gravityMay20G
	if p.down[softDrop] {
		instant = (h.SDF == infiniteSDF || g*h.SDF > instantGravity) && (h.May20G || instant)
	}
	if instant {
		p.drop()
	}
}

// fall applies gravity for a part of a frame, and locks a piece that has rested long enough.
func (p *player) fall(elapsed float64) {
	p.safe = max(p.safe-1, 0)
	distance := p.gravity.value * elapsed
	switch sdf := p.handling.SDF; {
	case p.down[softDrop] && sdf == infiniteSDF:
		distance = 400 * elapsed
	case p.down[softDrop]:
		distance = max(distance*sdf, 0.05*sdf)
	}
	if _, room := p.poseAt(p.depth + 1); p.spent() && !room {
		distance, p.forced = instantGravity, true
	}
	if excess := p.turns - int(p.lockResets) - turnsPastResets; excess > 0 {
		distance = float64(distance) + float64(elapsed/2*float64(excess))
	}
	for distance > 0 && p.step(min(distance, 1)) {
		distance--
	}
	if !(distance > 0) {
		return
	}
	p.resting += elapsed
	if p.resting > p.lockTime || p.forced || p.spent() {
		if p.handling.SafeLock {
			p.safe = safeLockFalls
		}
		p.lock()
	}
}
