package lanes

import (
	"fmt"
	"slices"
)

// An allocator writes a block's instructions in the order in which they were
// first asked for. When registers run out, it spills the value whose next use is
// furthest off (Belady, 1966).
type allocator struct {
	*File
	program  []Value
	formulas map[Value]formula
	// uses has the places in the program where each value is still to be read.
	uses    map[Value][]int
	holders []Value
	spills  map[Value]string
}

func newAllocator(f *File, roots []Value) *allocator {
	a := &allocator{File: f, uses: map[Value][]int{}, spills: map[Value]string{}}
	// Go keeps zero in X15 but restores it after assembly, so all registers are free.
	a.holders = make([]Value, 16)
	if f.AVX512 {
		a.holders = make([]Value, 32)
	}
	needed := map[Value]bool{}
	var need func(Value)
	need = func(v Value) {
		if v != nil && v.op != "" && !needed[v] {
			needed[v] = true
			a.program = append(a.program, v)
			need(v.sources[0])
			need(v.sources[1])
		}
	}
	for _, v := range roots {
		need(v)
	}
	slices.SortFunc(a.program, func(v, w Value) int { return v.order - w.order })
	a.program, a.formulas = fuse(a.program, roots)
	for at, v := range a.program {
		sources := v.sources[:]
		if f, ok := a.formulas[v]; ok {
			sources = f.inputs
		}
		for _, source := range sources {
			a.uses[source] = append(a.uses[source], at)
		}
	}
	for _, v := range roots {
		a.uses[v] = append(a.uses[v], len(a.program))
	}
	return a
}

func (a *allocator) compute() {
	for _, v := range a.program {
		if f, ok := a.formulas[v]; ok {
			a.computeFormula(v, f)
			continue
		}
		line := v.op + " "
		if v.immediate != "" {
			line += v.immediate + ", "
		}
		first, second := v.sources[0], v.sources[1]
		// Only the first source may be in memory, and under AVX2 a shift's source may not.
		if second != nil {
			register := a.inRegister(second, first)
			line += a.anywhere(first) + ", " + register
			a.used(second)
		} else if v.immediate != "" && !a.AVX512 {
			line += a.inRegister(first)
		} else {
			line += a.anywhere(first)
		}
		a.used(first)
		a.Line("%s, %s", line, a.claim(v))
	}
}

func (a *allocator) register(i int) string {
	if a.AVX512 {
		return fmt.Sprint("Z", i)
	}
	return fmt.Sprint("Y", i)
}

// anywhere returns the register or the address that holds a value.
func (a *allocator) anywhere(v Value) string {
	if i := slices.Index(a.holders, v); i >= 0 {
		return a.register(i)
	}
	if v.op == "" {
		return v.memory
	}
	return a.spills[v]
}

// inRegister returns a register that holds v, without evicting the values in keep.
func (a *allocator) inRegister(v Value, keep ...Value) string {
	from := a.anywhere(v)
	if slices.Contains(a.holders, v) {
		return from
	}
	register := a.claim(v, keep...)
	a.Line("%s %s, %s", a.move(), from, register)
	return register
}

// used records one use of a value, and frees its register after the last.
func (a *allocator) used(v Value) {
	a.uses[v] = a.uses[v][1:]
	if i := slices.Index(a.holders, v); i >= 0 && len(a.uses[v]) == 0 {
		a.holders[i] = nil
	}
}

func (a *allocator) claim(v Value, keep ...Value) string {
	i := slices.Index(a.holders, nil)
	if i < 0 {
		for j, holder := range a.holders {
			if !slices.Contains(keep, holder) && (i < 0 || a.uses[holder][0] > a.uses[a.holders[i]][0]) {
				i = j
			}
		}
		if victim := a.holders[i]; victim.op != "" && a.spills[victim] == "" {
			a.spills[victim] = fmt.Sprintf("%d(R13)", 64*len(a.spills))
			a.frameSize = max(a.frameSize, 64*len(a.spills))
			a.Line("%s %s, %s", a.move(), a.register(i), a.spills[victim])
		}
	}
	a.holders[i] = v
	return a.register(i)
}
