package lanes

import (
	"slices"
)

// A formula is a bitwise function of up to three values.
type formula struct {
	inputs []Value
	of     func(input func(Value) uint8) uint8
}

var bitwise = map[string]func(first, second uint8) uint8{
	"VPANDD":  func(a, b uint8) uint8 { return a & b },
	"VPORD":   func(a, b uint8) uint8 { return a | b },
	"VPXORD":  func(a, b uint8) uint8 { return a ^ b },
	"VPANDND": func(a, b uint8) uint8 { return a &^ b },
}

// fuse merges each bitwise instruction with the instructions that feed only it, as far as
// one of AVX-512's three-input instructions can do the work of them all.
func fuse(program, roots []Value) (fused []Value, formulas map[Value]formula) {
	readers := map[Value]int{}
	for _, v := range roots {
		readers[v]++
	}
	for _, v := range program {
		for _, source := range v.sources {
			readers[source]++
		}
	}
	all, absorbed, formulas := map[Value]formula{}, map[Value]bool{}, map[Value]formula{}
	for _, v := range program {
		op := bitwise[v.op]
		if op == nil {
			continue
		}
		var parts [2]formula
		for i, source := range v.sources {
			parts[i] = formula{[]Value{source}, func(input func(Value) uint8) uint8 { return input(source) }}
		}
		merged := false
		for i, source := range v.sources {
			if inner, ok := all[source]; ok && readers[source] == 1 && len(union(inner, parts[1-i])) <= 3 {
				parts[i], absorbed[source], merged = inner, true, true
			}
		}
		all[v] = formula{union(parts[0], parts[1]), func(input func(Value) uint8) uint8 {
			return op(parts[0].of(input), parts[1].of(input))
		}}
		if merged {
			formulas[v] = all[v]
		}
	}
	return slices.DeleteFunc(program, func(v Value) bool { return absorbed[v] }), formulas
}

func union(a, b formula) []Value {
	inputs := slices.Clone(a.inputs)
	for _, v := range b.inputs {
		if !slices.Contains(inputs, v) {
			inputs = append(inputs, v)
		}
	}
	return inputs
}

// computeFormula writes a three-input instruction. It overwrites its first input,
// so an input that is not needed again goes first.
func (a *allocator) computeFormula(v Value, f formula) {
	inputs := slices.Clone(f.inputs)
	cost := func(v Value) int {
		switch {
		case !slices.Contains(a.holders, v):
			return 2
		case len(a.uses[v]) > 1:
			return 1
		}
		return 0
	}
	slices.SortStableFunc(inputs, func(v, w Value) int { return cost(v) - cost(w) })
	table := f.of(func(v Value) uint8 { return [...]uint8{0xf0, 0xcc, 0xaa}[slices.Index(inputs, v)] })

	second := a.inRegister(inputs[1], inputs...)
	target := a.anywhere(inputs[0])
	if cost(inputs[0]) > 0 {
		from := target
		target = a.claim(v, inputs...)
		a.Line("%s %s, %s", a.move(), from, target)
	} else {
		a.holders[slices.Index(a.holders, inputs[0])] = v
	}
	a.Line("VPTERNLOGD $%#02x, %s, %s, %s", table, a.anywhere(inputs[len(inputs)-1]), second, target)
	for _, input := range inputs {
		a.used(input)
	}
}
