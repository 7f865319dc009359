package lanes

import "fmt"

// A Label is a place to jump to.
type Label string

// NewLabel returns a label that is yet to be placed.
func (l *listing) NewLabel() Label {
	l.labels++
	return Label(fmt.Sprint("l", l.labels))
}

// Place puts a label before the next instruction.
func (l *listing) Place(name Label) {
	l.add(instruction{defines: name})
	clear(l.known)
}

// Repeats is a number of turns, at least 1: a constant, plus the variable's value unless the variable is nil.
type Repeats struct {
	Variable *Register
	Constant int
}

// Plus returns n more turns.
func (r Repeats) Plus(n int) Repeats { return Repeats{r.Variable, r.Constant + n} }

// A Cursor is an address that moves on by a stride with every turn.
type Cursor struct {
	start  Address
	stride int
}

// By returns the cursor that starts at a.
func (a Address) By(stride int) Cursor { return Cursor{a, stride} }

// Loop runs body repeatedly, with the cursors' addresses. A constant number of
// turns is written out, and only then does turn count them.
func (g *Gen) Loop(times Repeats, cursors []Cursor, body func(turn int, at []Address)) {
	places := make([]Address, len(cursors))
	if times.Variable == nil {
		for turn := range times.Constant {
			for i, c := range cursors {
				places[i] = c.start.Plus(turn * c.stride)
			}
			body(turn, places)
		}
		return
	}
	for i, c := range cursors {
		places[i].base = g.AddressOf(c.start)
	}
	left, again := g.AddressOf(Address{times.Variable, times.Constant}), g.NewLabel()
	g.Place(again)
	body(0, places)
	for i, c := range cursors {
		g.Advance(places[i].base, c.stride)
	}
	g.countDown(left, again)
}

// WhileAny runs body as long as any lane of a variable is not 0.
func (g *Gen) WhileAny(variable Value, body func()) {
	again, done := g.NewLabel(), g.NewLabel()
	g.Place(again)
	g.JumpIfNone(variable, done)
	body()
	g.Jump(again)
	g.Place(done)
}

// IfAny runs body if the 8 bytes at an address have any of a run of up to 24 bits.
func (g *Gen) IfAny(flags Address, bits uint64, body func()) {
	skip := g.NewLabel()
	g.jumpIfClear(flags, bits, skip)
	body()
	g.Place(skip)
}

// Fold combines term(0) to term(n-1) with an operation such as [Value.Plus].
func Fold[T any](n int, combine func(a, b T) T, term func(i int) T) T {
	result := term(0)
	for i := 1; i < n; i++ {
		result = combine(result, term(i))
	}
	return result
}
