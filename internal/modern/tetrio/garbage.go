package tetrio

import (
	"math"
	"slices"
	"time"

	"github.com/flipstack/flipstack/env/modern"
)

// A message is what the server says of an opponent's attack.
type message struct {
	Type string `json:"type"`
	Rows int    `json:"amt"`
	ID   int    `json:"cid"`
	// Seen is the number of the last packet of this player's that the opponent had seen.
	Seen     int `json:"ackiid"`
	HoleSize int `json:"size"`
}

// A packet is an attack on its way. It can rise from its arrival frame on.
type packet struct{ id, rows, arrival int }

// garbage follows the packets to and from one player, and draws the holes.
// It mirrors the queue of the player's modern.State, which knows only the rows.
type garbage struct {
	queue []packet
	// unseen has the packets sent that the opponent may not have seen yet, and sent counts all.
	unseen []packet
	sent   int

	random    generator
	messiness float64
	hole      int // or -1 before the first
	// fresh is true if no row has risen since the hole was picked.
	fresh    bool
	oldDraws bool
}

// Before this time, a cancelled packet drew no random number, and a fresh hole could move.
var newDrawsSince = time.Date(2025, 5, 6, 19, 0, 0, 0, time.UTC)

func newGarbage(o *options, played time.Time) garbage {
	return garbage{
		random: newGenerator(o.seed), messiness: o.messiness, hole: -1, oldDraws: before(played, newDrawsSince),
	}
}

func (g *garbage) send(packets modern.Packets) {
	for _, rows := range packets {
		if rows > 0 {
			g.sent++
			g.unseen = append(g.unseen, packet{id: g.sent, rows: rows})
		}
	}
}

// cross cancels an attack against the packets that passed it on their way, and returns the rows that are left.
func (g *garbage) cross(m message) int {
	rows := m.Rows
	for len(g.unseen) > 0 && (rows > 0 || g.unseen[0].id <= m.Seen) {
		oldest := &g.unseen[0]
		if oldest.id > m.Seen {
			crossed := min(rows, oldest.rows)
			rows -= crossed
			oldest.rows -= crossed
		}
		if oldest.id <= m.Seen || oldest.rows == 0 {
			g.unseen = g.unseen[1:]
		}
	}
	return rows
}

func (g *garbage) enqueue(id, rows int) {
	g.queue = append(g.queue, packet{id: id, rows: rows, arrival: math.MaxInt})
}

func (g *garbage) confirm(id, arrival int) {
	if i := slices.IndexFunc(g.queue, func(p packet) bool { return p.id == id }); i >= 0 {
		g.queue[i].arrival = arrival
	}
}

// travelling counts the rows from the first packet that has not arrived by a frame.
func (g *garbage) travelling(frame int) (rows int) {
	for _, p := range g.queue {
		if rows > 0 || p.arrival > frame {
			rows += p.rows
		}
	}
	return rows
}

func (g *garbage) cancel(rows int) {
	for range rows {
		if g.takeRow() && !g.oldDraws {
			g.changeHole()
		}
	}
}

// rise takes a row from the queue, and returns its hole.
func (g *garbage) rise() int {
	if g.hole < 0 || g.random.draw() < g.messiness && (!g.fresh || g.oldDraws) {
		g.pick()
	}
	hole := g.hole
	g.fresh = false
	if g.takeRow() {
		g.changeHole()
	}
	return hole
}

// takeRow takes a row from the oldest packet, and reports whether the packet is used up.
func (g *garbage) takeRow() bool {
	if g.queue[0].rows--; g.queue[0].rows > 0 {
		return false
	}
	g.queue = g.queue[1:]
	return true
}

func (g *garbage) changeHole() {
	g.random.draw() // TETR.IO draws for the chance of a change, although that chance is 1.
	g.pick()
}

func (g *garbage) pick() { g.hole, g.fresh = g.random.below(modern.Width), true }
