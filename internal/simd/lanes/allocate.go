package lanes

import (
	"log"
	"slices"
)

// A life is the stretch of code in which a register matters.
type life struct {
	first, last int
	// uses are the instructions that are still to mention the register.
	uses []int
	// pinned is true if the value must stay in one register, since it changes or lives across a label.
	pinned bool
	// home is an address that holds the value too, or nil.
	home any
}

func (l *listing) lives(b *bank) map[*Register]*life {
	lives, placed, lastLabel := map[*Register]*life{}, map[Label]int{}, -1
	for i, in := range l.code {
		if in.defines != "" {
			placed[in.defines], lastLabel = i, i
		}
		for _, operand := range in.operands {
			if r := registerOf(operand); r != nil && r.bank == b {
				if lives[r] == nil {
					lives[r] = &life{first: i}
				}
				v := lives[r]
				v.last, v.uses, v.pinned = i, append(v.uses, i), r.variable || v.first < lastLabel
			}
			target, isJump := operand.(Label)
			if start, backwards := placed[target]; isJump && backwards {
				// What a loop takes in must last for its next turn.
				for _, v := range lives {
					if v.first < start && v.last > start {
						v.last = i
					}
				}
			}
		}
	}
	for _, v := range lives {
		if load := l.code[v.first]; load.isMove && isAddress(load.operands[0]) {
			changes := func(in *instruction) bool { return in.changes(load.operands[0]) }
			if !slices.ContainsFunc(l.code[v.first:v.last], changes) {
				v.home = load.operands[0]
			}
		}
	}
	return lives
}

// An allocator settles a bank's registers in one scan. When they run out, it
// spills the value whose next use is furthest off (Belady, 1966).
type allocator struct {
	*Gen
	function string
	bank     *bank
	// holders has the value in each register, and spilled the value in each of the listing's spills.
	holders, spilled []*life
}

func (g *Gen) allocate(function string, b *bank) {
	a := allocator{g, function, b, make([]*life, len(b.names)), make([]*life, len(g.spills))}
	code, lives := g.code, g.lives(b)
	g.code = nil
	for i, in := range code {
		var mentioned []*life
		for _, operand := range in.operands {
			mentioned = append(mentioned, lives[registerOf(operand)])
		}
		a.settle(i, in, mentioned)
		g.code = append(g.code, in)
	}
}

// settle gives numbers to the registers of instruction i. Mentioned has the life of each operand in the bank.
func (a *allocator) settle(i int, in *instruction, mentioned []*life) {
	var sources []int
	for j, v := range mentioned {
		if v == nil || v.first == i {
			continue
		}
		v.uses = v.uses[1:]
		number := slices.Index(a.holders, v)
		if number < 0 && in.operands[j] == in.flexible {
			in.operands[j] = v.home
			continue
		}
		if number < 0 {
			number = a.claim(v, nil, mentioned)
			a.add(a.move(), v.home, a.register(number))
		}
		sources = append(sources, number)
		if address, ok := in.operands[j].(Address); ok {
			in.operands[j] = Address{a.register(number), address.offset}
		} else {
			in.operands[j] = a.register(number)
		}
	}
	release := func(holders []*life, end int) {
		for j, v := range holders {
			if v != nil && v.last < end {
				holders[j] = nil
			}
		}
	}
	// A spill is written before the instruction, so it can't take a place that the instruction reads.
	release(a.spilled, i)
	release(a.holders, i+1)
	if last := len(mentioned) - 1; last >= 0 && mentioned[last] != nil && mentioned[last].first == i {
		mentioned[last].uses = mentioned[last].uses[1:]
		// Taking over from a source that ends here saves a move.
		in.operands[last] = a.register(a.claim(mentioned[last], sources, nil))
		release(a.holders, i+1)
	}
}

func (a *allocator) register(number int) *Register { return &Register{bank: a.bank, number: number} }

// claim gives v a register, a preferred one if any is free, and spills no value in keep.
func (a *allocator) claim(v *life, preferred []int, keep []*life) int {
	number := slices.Index(a.holders, nil)
	if i := slices.IndexFunc(preferred, func(n int) bool { return a.holders[n] == nil }); i >= 0 {
		number = preferred[i]
	}
	if number < 0 {
		number = a.evict(keep)
	}
	a.holders[number] = v
	return number
}

func (a *allocator) evict(keep []*life) (number int) {
	var victim *life
	for n, v := range a.holders {
		if !v.pinned && !slices.Contains(keep, v) && (victim == nil || v.uses[0] > victim.uses[0]) {
			victim, number = v, n
		}
	}
	spill := slices.Index(a.spilled, nil)
	if victim == nil || victim.home == nil && spill < 0 {
		log.Fatalf("%s runs out of registers like %s, and of room to spill them", a.function, a.bank.names[0])
	}
	if victim.home == nil {
		a.spilled[spill], victim.home = victim, a.spills[spill]
		a.add(a.move(), a.register(number), victim.home)
	}
	return number
}

// SpillTo gives the function some aligned memory for the values that its registers can't hold.
func (g *Gen) SpillTo(room Address, bytes uintptr) {
	for offset := 0; offset < int(bytes); offset += g.Size {
		g.spills = append(g.spills, room.Plus(offset))
	}
}
