package main

import (
	"fmt"
	"slices"
)

// A logic is a bitwise function of up to three vectors, given as a function of their truth tables.
type logic struct {
	inputs []vec
	of     func(tables map[vec]uint8) uint8
}

func logicOf(o op, a, b vec) (*logic, bool) {
	combine, ok := map[op]func(a, b uint8) uint8{
		opAnd:    func(a, b uint8) uint8 { return a & b },
		opOr:     func(a, b uint8) uint8 { return a | b },
		opXor:    func(a, b uint8) uint8 { return a ^ b },
		opAndNot: func(a, b uint8) uint8 { return a &^ b },
	}[o]
	return &logic{[]vec{a, b}, func(tables map[vec]uint8) uint8 { return combine(tables[a], tables[b]) }}, ok
}

// with returns the function with one input replaced by what computes it, or nil if VPTERNLOGD can't take the result.
func (outer *logic) with(input vec, inner *logic) *logic {
	var inputs []vec
	addresses := 0
	for _, v := range slices.Concat(outer.inputs, inner.inputs) {
		if v != input && !slices.Contains(inputs, v) {
			inputs, addresses = append(inputs, v), addresses+oneIf(inMemory(v))
		}
	}
	if len(inputs) != 3 || addresses > 1 {
		return nil
	}
	return &logic{inputs, func(tables map[vec]uint8) uint8 {
		tables[input] = inner.of(tables)
		return outer.of(tables)
	}}
}

// fuseLogic merges bitwise instructions with the instructions that feed only them.
func (l *listing) fuseLogic() {
	mentions := map[vec]int{}
	for _, in := range l.code {
		for _, r := range in.registers() {
			mentions[r]++
		}
	}
	// pending has the bitwise instructions whose inputs still hold what they read.
	var pending []*instruction
	merged := map[*instruction]bool{}
	for _, in := range l.code {
		if in.defines != "" {
			pending = nil
		}
		if len(in.operands) == 0 {
			continue
		}
		for _, feeder := range pending {
			result := feeder.result()
			if in.logic != nil && mentions[result] == 2 && slices.Contains(in.logic.inputs, result) {
				if fused := in.logic.with(result, feeder.logic); fused != nil {
					*in, merged[feeder] = fused.instruction(in.result()), true
				}
			}
		}
		if in.logic != nil {
			pending = append(pending, in)
		}
		pending = slices.DeleteFunc(pending, func(feeder *instruction) bool {
			return slices.ContainsFunc(feeder.logic.inputs, func(v vec) bool {
				a, isAddress := v.(address)
				return v == in.result() || isAddress && a.base == in.result()
			})
		})
	}
	l.code = slices.DeleteFunc(l.code, func(in *instruction) bool { return merged[in] })
}

// instruction returns a VPTERNLOGD. It overwrites an input, so an input is first copied if all are still needed.
func (f *logic) instruction(to vec) instruction {
	return instruction{operands: append(slices.Clone(f.inputs), to), logic: f, text: func() string {
		// The input to overwrite goes first, and an input in memory last.
		inputs := slices.SortedStableFunc(slices.Values(f.inputs), func(a, b vec) int {
			rank := func(v vec) int { return oneIf(inMemory(v)) - oneIf(fmt.Sprint(v) == fmt.Sprint(to)) }
			return rank(a) - rank(b)
		})
		table := f.of(map[vec]uint8{inputs[0]: 0xf0, inputs[1]: 0xcc, inputs[2]: 0xaa})
		text := fmt.Sprintf("VPTERNLOGD $%#02x, %v, %v, %v", table, inputs[2], inputs[1], to)
		if fmt.Sprint(inputs[0]) != fmt.Sprint(to) {
			text = fmt.Sprintf("VMOVDQU64 %v, %v\n\t%s", inputs[0], to, text)
		}
		return text
	}}
}
