package lanes

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// A Register belongs to a bank. Its number is settled when its function is complete.
type Register struct {
	bank   *bank
	number int
	// variable is true if the register may be written more than once.
	variable bool
}

// A bank names the registers of one kind that a function may use.
type bank struct{ names []string }

func numbered(prefix string, count int) *bank {
	b := new(bank)
	for i := range count {
		b.names = append(b.names, fmt.Sprint(prefix, i))
	}
	return b
}

// Format writes the register's name or, for %d, its number.
func (r *Register) Format(to fmt.State, verb rune) {
	if verb == 'd' {
		fmt.Fprint(to, r.number)
	} else {
		fmt.Fprint(to, r.bank.names[r.number])
	}
}

// An Address is an offset from a register or, with none, into the pool of constants.
// Between two labels, memory that is written must be reached from one register only.
type Address struct {
	base   *Register
	offset int
}

// At returns the address at an offset from a pointer.
func (r *Register) At(offset uintptr) Address { return Address{r, int(offset)} }

// Plus returns the address some bytes further on.
func (a Address) Plus(bytes int) Address { return Address{a.base, a.offset + bytes} }

func (a Address) String() string {
	if a.base == nil {
		return fmt.Sprintf("constants<>+%d(SB)", a.offset)
	}
	return fmt.Sprintf("%d(%v)", a.offset, a.base)
}

func isAddress(operand any) bool {
	_, is := operand.(Address)
	return is
}

// registerOf returns the register that an operand is or is an offset from, or nil.
func registerOf(operand any) *Register {
	if a, ok := operand.(Address); ok {
		return a.base
	}
	r, _ := operand.(*Register)
	return r
}

// An immediate is a number within an instruction.
type immediate int

func (n immediate) String() string { return fmt.Sprintf("$%d", int(n)) }

// A text spells an instruction once its registers are settled. It may return nothing.
type text func(operands []any) string

func formatted(format string) text {
	return func(operands []any) string { return fmt.Sprintf(format, operands...) }
}

// An instruction is a line of assembly. What it writes to is its last operand.
type instruction struct {
	operands []any
	text     text
	// pure is true if the instruction does nothing but set a new register.
	pure, isMove bool
	// flexible is the source, if any, that the instruction could as well read from memory.
	flexible any
	// logic is set if the instruction is a bitwise function that AVX-512 could merge with others.
	logic *logic
	// defines is set if the line is a label.
	defines Label
}

func (in *instruction) result() any {
	if len(in.operands) == 0 {
		return nil
	}
	return in.operands[len(in.operands)-1]
}

// changes reports whether an operand may stand for something else after the instruction.
func (in *instruction) changes(operand any) bool {
	return operand != nil && (operand == in.result() || any(registerOf(operand)) == in.result())
}

// An expression is what a pure instruction computes.
type expression struct {
	name    string
	sources [4]any
}

// A listing is a function in the making.
type listing struct {
	vectorBank, scalarBank *bank
	code                   []*instruction
	labels                 int
	// known has the expressions computed since the last label whose sources have not changed.
	known map[expression]*Register
	// spills are the places for values that the registers can't hold.
	spills []Address
}

// places replaces each Value among some operands by its register or address.
func places(operands ...any) []any {
	operands = slices.Clone(operands)
	for i, operand := range operands {
		if v, ok := operand.(Value); ok {
			operands[i] = v.place
		}
	}
	return operands
}

func (l *listing) add(in instruction, operands ...any) {
	in.operands = places(operands...)
	l.code = append(l.code, &in)
	if !in.pure {
		maps.DeleteFunc(l.known, func(e expression, _ *Register) bool {
			return slices.ContainsFunc(e.sources[:], in.changes)
		})
	}
}

func (l *listing) line(format string, operands ...any) {
	l.add(instruction{text: formatted(format)}, operands...)
}

// Comment writes a remark into the assembly.
func (l *listing) Comment(remark string) { l.line("// " + remark) }

// scalar writes an instruction whose result is a new scalar register.
func (l *listing) scalar(format string, sources ...any) *Register {
	to := &Register{bank: l.scalarBank, variable: true}
	l.line(format, append(sources, to)...)
	return to
}

// compute writes an instruction whose result is a new vector register, unless the result is known already.
func (g *Gen) compute(name string, in instruction, sources ...any) Value {
	e := expression{name: name}
	copy(e.sources[:], places(sources...))
	if g.known[e] == nil {
		g.known[e], in.pure = &Register{bank: g.vectorBank}, true
		g.add(in, append(sources, g.known[e])...)
	}
	return Value{g, g.known[e]}
}

// move returns a move, which vanishes if both ends turn out to be the same register.
func (g *Gen) move() instruction {
	return instruction{isMove: true, text: func(operands []any) string {
		if fmt.Sprint(operands[0]) == fmt.Sprint(operands[1]) {
			return ""
		}
		return g.moveText(operands)
	}}
}

// mentions counts how often each register is an operand.
func (l *listing) mentions() map[any]int {
	mentions := map[any]int{}
	for _, in := range l.code {
		for _, operand := range in.operands {
			mentions[operand]++
		}
	}
	return mentions
}

// simplify drops the results that nothing reads, and computes a variable's new value in place.
func (l *listing) simplify() {
	mentions, dropped := l.mentions(), map[*instruction]bool{}
	for i, in := range slices.Backward(l.code) {
		if in.pure && mentions[in.result()] == 1 {
			dropped[in] = true
			for _, operand := range in.operands {
				mentions[operand]--
			}
		} else if in.isMove && !in.pure && !isAddress(in.result()) {
			source := l.code[i-1]
			if source.pure && source.result() == in.operands[0] && mentions[in.operands[0]] == 2 {
				source.operands[len(source.operands)-1], source.pure = in.result(), false
				dropped[in] = true
			}
		}
	}
	l.code = slices.DeleteFunc(l.code, func(in *instruction) bool { return dropped[in] })
}

// finish returns the function's text. The vectors are settled first, as reloading one needs a pointer.
func (g *Gen) finish(function string) string {
	g.allocate(function, g.vectorBank)
	g.allocate(function, g.scalarBank)
	var text strings.Builder
	for _, in := range g.code {
		if in.defines != "" {
			fmt.Fprintf(&text, "%s:\n", in.defines)
		} else if line := in.text(in.operands); line != "" {
			fmt.Fprintf(&text, "\t%s\n", line)
		}
	}
	return text.String()
}
