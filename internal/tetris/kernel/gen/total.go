package main

import "math/bits"

// An op combines two vectors, as [value.Plus] does.
type op = func(a, b value) value

// A total gathers a term from each turn of a loop. If the turns are written out, it joins the
// terms as a balanced tree, since one chain through all of them would keep the CPU waiting.
type total struct {
	op     op
	looped bool
	terms  int
	// parts has one result for each set bit of terms, the largest first.
	parts []value
}

// total must be called before the loop. Only a real loop needs the neutral value to start from.
func (g *gen) total(o op, neutral value) *total {
	if g.width.Variable == nil {
		return &total{op: o}
	}
	return &total{op: o, looped: true, parts: []value{neutral.Copy()}}
}

func (t *total) take(term value) {
	if t.looped {
		t.parts[0].Set(t.op(t.parts[0], term))
		return
	}
	t.terms++
	t.parts = append(t.parts, term)
	t.join(bits.OnesCount(uint(t.terms)))
}

func (t *total) join(downTo int) {
	for n := len(t.parts); n > downTo; n-- {
		t.parts = append(t.parts[:n-2], t.op(t.parts[n-2], t.parts[n-1]))
	}
}

func (t *total) result() value {
	t.join(1)
	return t.parts[0]
}
