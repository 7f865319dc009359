package lanes

import (
	"fmt"
	"slices"
)

// A logic is a bitwise function of up to three operands, given as a function of their truth tables.
type logic struct {
	inputs []any
	of     func(tables map[any]uint8) uint8
}

// bitwise takes its sources in the assembler's order.
var bitwise = map[op]func(a, b uint8) uint8{
	opAnd:    func(a, b uint8) uint8 { return a & b },
	opOr:     func(a, b uint8) uint8 { return a | b },
	opXor:    func(a, b uint8) uint8 { return a ^ b },
	opAndNot: func(a, b uint8) uint8 { return a &^ b },
}

func logicOf(combine func(a, b uint8) uint8, inputs []any) *logic {
	return &logic{inputs, func(tables map[any]uint8) uint8 { return combine(tables[inputs[0]], tables[inputs[1]]) }}
}

// with returns the function with one input replaced by what computes it, or nil if VPTERNLOGD can't take the result.
func (outer *logic) with(input any, inner *logic) *logic {
	var inRegisters, inMemory []any
	for _, v := range slices.Concat(outer.inputs, inner.inputs) {
		switch {
		case v == input || slices.Contains(inRegisters, v) || slices.Contains(inMemory, v):
		case isAddress(v):
			inMemory = append(inMemory, v)
		default:
			inRegisters = append(inRegisters, v)
		}
	}
	if len(inRegisters)+len(inMemory) != 3 || len(inMemory) > 1 {
		return nil
	}
	return &logic{append(inRegisters, inMemory...), func(tables map[any]uint8) uint8 {
		tables[input] = inner.of(tables)
		return outer.of(tables)
	}}
}

// fuseLogic merges bitwise instructions with the instructions that feed only them.
func (l *listing) fuseLogic() {
	// pending has the bitwise instructions whose inputs still hold what they read.
	var pending []*instruction
	mentions, merged := l.mentions(), map[*instruction]bool{}
	for _, in := range l.code {
		if in.defines != "" {
			pending = nil
		}
		for _, feeder := range pending {
			if in.logic != nil && slices.Contains(in.logic.inputs, feeder.result()) {
				if fused := in.logic.with(feeder.result(), feeder.logic); fused != nil {
					*in, merged[feeder] = fused.instruction(in.result()), true
				}
			}
		}
		if in.logic != nil && mentions[in.result()] == 2 {
			pending = append(pending, in)
		}
		pending = slices.DeleteFunc(pending, func(feeder *instruction) bool {
			return merged[feeder] || slices.ContainsFunc(feeder.logic.inputs, in.changes)
		})
	}
	l.code = slices.DeleteFunc(l.code, func(in *instruction) bool { return merged[in] })
}

// instruction returns a VPTERNLOGD. It overwrites an input, so an input is first copied if all are still needed.
func (f *logic) instruction(to any) instruction {
	text := func(operands []any) string {
		to, order := fmt.Sprint(operands[3]), []int{0, 1, 2}
		overwritten := slices.IndexFunc(operands[:3], func(v any) bool { return fmt.Sprint(v) == to })
		if overwritten > 0 {
			order[0], order[overwritten] = overwritten, 0
		}
		table := f.of(map[any]uint8{f.inputs[order[0]]: 0xf0, f.inputs[order[1]]: 0xcc, f.inputs[order[2]]: 0xaa})
		text := fmt.Sprintf("VPTERNLOGD $%#02x, %v, %v, %v", table, operands[order[2]], operands[order[1]], to)
		if overwritten < 0 {
			return fmt.Sprintf("VMOVDQU64 %v, %v\n\t%s", operands[0], to, text)
		}
		return text
	}
	return instruction{operands: append(slices.Clone(f.inputs), to), logic: f, text: text, flexible: f.inputs[2]}
}
