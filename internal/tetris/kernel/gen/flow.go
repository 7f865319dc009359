package main

import "math/bits"

// A repeats is a number of turns, at least 1: a constant, plus the variable's value unless the variable is nil.
type repeats struct {
	variable *register
	constant int
}

func (r repeats) plus(n int) repeats { return repeats{r.variable, r.constant + n} }

// A cursor is an address that moves on by a stride with every turn.
type cursor struct {
	start  address
	stride int
}

// loop runs body repeatedly, with the cursors' addresses. A constant number of
// turns is written out, and only then does turn count them. It returns where the cursors end.
func (g *gen) loop(times repeats, cursors []cursor, body func(turn int, at []address)) []address {
	places := make([]address, len(cursors))
	if times.variable == nil {
		for turn := range times.constant + 1 {
			for i, c := range cursors {
				places[i] = c.start.plus(turn * c.stride)
			}
			if turn < times.constant {
				body(turn, places)
			}
		}
		return places
	}
	for i, c := range cursors {
		places[i].base = g.addressOf(c.start)
	}
	left, again := g.addressOf(address{times.variable, times.constant}), g.newLabel()
	g.place(again)
	body(0, places)
	for i, c := range cursors {
		g.advance(places[i].base, c.stride)
	}
	g.countDown(left, again)
	return places
}

// whileAny runs body as long as any lane of v is not 0.
func (g *gen) whileAny(v vec, body func()) {
	again, done := g.newLabel(), g.newLabel()
	g.place(again)
	g.jumpIfNone(v, done)
	body()
	g.jump(again)
	g.place(done)
}

// ifAny runs body if the 8 bytes at an address have any of some bits.
func (g *gen) ifAny(flags address, bits uint64, body func()) {
	skip := g.newLabel()
	g.jumpIfClear(flags, bits, skip)
	body()
	g.place(skip)
}

// A total gathers a term from each turn of a loop. If the turns are written out, it joins the
// terms as a balanced tree, since one chain through all of them would keep the CPU waiting.
type total struct {
	*gen
	op    op
	terms int
	// parts has one result for each set bit of terms, the largest first.
	parts []vec
}

// total must be called before the loop. Only a real loop needs the neutral value to start from.
func (g *gen) total(o op, neutral vec) *total {
	if g.width.variable == nil {
		return &total{gen: g, op: o}
	}
	return &total{gen: g, op: o, parts: []vec{g.copy(neutral)}}
}

func (t *total) take(term vec) {
	if t.width.variable != nil {
		t.set(t.op, t.parts[0], term, t.parts[0])
		return
	}
	t.terms++
	t.parts = append(t.parts, term)
	t.join(bits.OnesCount(uint(t.terms)))
}

func (t *total) join(downTo int) {
	for n := len(t.parts); n > downTo; n-- {
		t.parts = append(t.parts[:n-2], t.apply(t.op, t.parts[n-2], t.parts[n-1]))
	}
}

func (t *total) result() vec {
	t.join(1)
	return t.parts[0]
}
