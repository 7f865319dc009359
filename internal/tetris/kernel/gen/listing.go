package main

import (
	"fmt"
	"log"
	"slices"
	"strings"
)

// A register belongs to a bank. Its number is settled when its function is complete.
type register struct {
	bank   *bank
	number int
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

func (b *bank) fresh() *register { return &register{bank: b} }

// Format writes the register's name or, for %d, its number.
func (r *register) Format(to fmt.State, verb rune) {
	if verb == 'd' {
		fmt.Fprint(to, r.number)
	} else {
		fmt.Fprint(to, r.bank.names[r.number])
	}
}

// An address is an offset from a register or, with none, into the pool of constants.
type address struct {
	base   *register
	offset int
}

func at(base *register, offset uintptr) address { return address{base, int(offset)} }

func (a address) plus(bytes int) address { return address{a.base, a.offset + bytes} }

func (a address) String() string {
	if a.base == nil {
		return fmt.Sprintf("constants<>+%d(SB)", a.offset)
	}
	return fmt.Sprintf("%d(%v)", a.offset, a.base)
}

// An immediate is a number within an instruction.
type immediate int

func (n immediate) String() string { return fmt.Sprintf("$%d", int(n)) }

// A label is a place to jump to.
type label string

// An instruction is a line of assembly. What it writes to is its last operand.
type instruction struct {
	operands []any
	// text is called once the registers are settled. It may return nothing.
	text func() string
	// logic is set if the instruction is a bitwise function that AVX-512 could merge with others.
	logic *logic
	// defines is set if the line is a label.
	defines label
}

func (in *instruction) result() any { return in.operands[len(in.operands)-1] }

func (in *instruction) registers() (registers []*register) {
	for _, operand := range in.operands {
		if a, ok := operand.(address); ok && a.base != nil {
			operand = a.base
		}
		if r, ok := operand.(*register); ok {
			registers = append(registers, r)
		}
	}
	return registers
}

// A listing is a function in the making.
type listing struct {
	vectorBank, scalarBank *bank
	code                   []*instruction
	labels                 int
}

func (l *listing) add(text func() string, operands ...any) *instruction {
	in := &instruction{operands: operands, text: text}
	l.code = append(l.code, in)
	return in
}

func (l *listing) line(format string, operands ...any) *instruction {
	return l.add(func() string { return fmt.Sprintf(format, operands...) }, operands...)
}

// scalar writes an instruction whose result is a new scalar register.
func (l *listing) scalar(format string, sources ...any) *register {
	to := l.scalarBank.fresh()
	l.line(format, append(sources, to)...)
	return to
}

// moveLine is line for a move, which vanishes if both ends turn out to be the same register.
func (l *listing) moveLine(format string, from, to any) {
	l.add(func() string {
		if fmt.Sprint(from) == fmt.Sprint(to) {
			return ""
		}
		return fmt.Sprintf(format, from, to)
	}, from, to)
}

func (l *listing) newLabel() label {
	l.labels++
	return label(fmt.Sprint("l", l.labels))
}

func (l *listing) place(name label) { l.add(nil).defines = name }

// lifetimes returns the last instruction at which each register matters.
func (l *listing) lifetimes() map[*register]int {
	first, last, placed := map[*register]int{}, map[*register]int{}, map[label]int{}
	for i, in := range l.code {
		placed[in.defines] = i
		for _, r := range in.registers() {
			if _, seen := first[r]; !seen {
				first[r] = i
			}
			last[r] = i
		}
		for _, operand := range in.operands {
			target, isJump := operand.(label)
			if start, backwards := placed[target]; isJump && backwards {
				// What a loop takes in must last for its next turn.
				for r := range first {
					if first[r] < start && last[r] > start {
						last[r] = i
					}
				}
			}
		}
	}
	return last
}

// allocate settles the registers in one scan. It spills nothing.
func (l *listing) allocate(function string) {
	last, settled := l.lifetimes(), map[*register]bool{}
	var live []*register
	for i, in := range l.code {
		live = slices.DeleteFunc(live, func(r *register) bool { return last[r] <= i })
		registers := in.registers()
		for _, r := range registers {
			if settled[r] {
				continue
			}
			// Taking over from a source that ends here saves a move.
			var choices []int
			for _, source := range registers {
				if settled[source] && source.bank == r.bank {
					choices = append(choices, source.number)
				}
			}
			for number := range r.bank.names {
				choices = append(choices, number)
			}
			free := slices.IndexFunc(choices, func(number int) bool {
				taken := func(held *register) bool { return held.bank == r.bank && held.number == number }
				return !slices.ContainsFunc(live, taken)
			})
			if free < 0 {
				log.Fatalf("%s runs out of registers like %s at instruction %d; "+
					"keep a value in a column's spare vector", function, r.bank.names[0], i)
			}
			r.number = choices[free]
			settled[r] = true
			live = append(live, r)
		}
	}
}

// finish returns the function's text, and empties the listing.
func (l *listing) finish(function string) string {
	l.allocate(function)
	var text strings.Builder
	for _, in := range l.code {
		if in.defines != "" {
			fmt.Fprintf(&text, "%s:\n", in.defines)
		} else if line := in.text(); line != "" {
			fmt.Fprintf(&text, "\t%s\n", line)
		}
	}
	l.code, l.labels = nil, 0
	return text.String()
}
