package replay

import "sort"

// A mark is a place between two records.
type mark struct {
	moves  int64 // played before it
	offset int64
}

func (m mark) damage(cause error) error {
	return &DamageError{Offset: m.offset, Good: m.moves, Cause: cause}
}

// maxMarks bounds an index at 1 MiB. It marks every chunk of 268 million moves.
const maxMarks = 1 << 16

// An index marks the start of every stride-th chunk, and thins out as it fills.
type index struct {
	marks          []mark
	stride, chunks int64
}

func newIndex(first mark) index { return index{marks: []mark{first}, stride: 1} }

func (x *index) add(chunk mark) {
	if x.chunks > 0 && x.chunks%x.stride == 0 {
		if len(x.marks) == maxMarks {
			for i := range maxMarks / 2 {
				x.marks[i] = x.marks[2*i]
			}
			x.marks, x.stride = x.marks[:maxMarks/2], 2*x.stride
		}
		x.marks = append(x.marks, chunk)
	}
	x.chunks++
}

// before returns the last mark at or before a move, or else the first mark.
func (x *index) before(moves int64) mark {
	after := sort.Search(len(x.marks), func(i int) bool { return x.marks[i].moves > moves })
	return x.marks[max(after-1, 0)]
}
