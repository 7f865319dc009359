package kernel

import (
	"slices"
	"unsafe"

	"github.com/flipstack/flipstack/agent/feature"
	"github.com/flipstack/flipstack/env/tetris"
	"github.com/flipstack/flipstack/internal/simd"
	"github.com/flipstack/flipstack/internal/tetris/bitboard"
	"github.com/flipstack/flipstack/internal/tetris/kernel/abi"
)

// shortRows is how high a piece may reach in a 16-bit lane, whose top row stays
// empty so that a height fits in four bits.
const shortRows = 15

// An instructionSet is the generated code for one kind of CPU.
type instructionSet struct {
	anyWidth, usualWidth widthCode
	// survey does most of [Survey], given a board's left wall. Its sums have abi.SurveyBits each.
	survey func(wall *uint32, width int) (sums, holeRows uint32)
}

// widthCode is the generated code for some widths of board.
type widthCode struct {
	short, tall laneCode
	// pick sets Best and Value in spans that lie stride bytes apart.
	// It reads the given number of vectors from the start of each span.
	pick func(frame *byte, values *int32, spans *byte, count, stride, vectors int)
}

// laneCode is the generated code for one size of lane.
type laneCode struct {
	lanes, laneSize int
	// build locks each placement of each drop into the frame's planes.
	build func(frame, drops *byte, count int)
	// score weighs the boards in the frame's planes. It writes whole vectors.
	score func(frame *byte, vectors int, values, moveValues *int32)
}

// chosenSet returns the fastest code that the CPU has and FLIPSTACK_KERNEL
// allows, or nil for the portable kernel.
func chosenSet() *instructionSet { return instructionSets[simd.Choose()] }

// Name says which kernel scores built-in features.
func Name() string { return simd.Choose().String() }

// vector drives the generated code.
type vector struct {
	set                     *instructionSet
	code                    *widthCode
	frame                   *abi.Frame
	layout                  *layout
	shortTables, tallTables *dropTables
	// pickVectors hold the values of any piece.
	pickVectors int
	// A piece has at least three slots, and a lane two bytes.
	drops [abi.PlaneSize / 6]abi.Drop
	// short lists the jobs that 16-bit lanes can hold, and tall the others.
	short, tall []int32
	// passes, if set, has each block scored once for each of these sets of features.
	// The values of each pass lie stride after the values of the previous pass.
	passes []uint64
	stride int
}

// vectorBit returns a feature's number in the assembly, or -1 if it is a user's own.
func vectorBit(f feature.Feature) int {
	if !f.IsBuiltin() {
		return -1
	}
	return slices.Index(vectorFeatures, f.Name)
}

// newVector returns nil if the CPU has no vector path. It leaves out a user's own features.
func newVector(features feature.Set, weights []int16) *vector {
	set := chosenSet()
	if set == nil {
		return nil
	}
	frame := (*abi.Frame)(unsafe.Pointer(&simd.Aligned(int(unsafe.Sizeof(abi.Frame{})))[0]))
	for i, f := range features {
		bit := vectorBit(f)
		if weights[i] == 0 || bit < 0 {
			continue
		}
		frame.Enabled |= 1 << bit
		frame.Weights[bit] = simd.WeightOf(weights[i])
	}
	frame.KeepPiece = frame.Enabled & needPiece
	return &vector{set: set, frame: frame}
}

func (v *vector) setRules(rules tetris.Rules, l *layout) {
	v.code = &v.set.anyWidth
	if rules.Size.Width == abi.UsualWidth {
		v.code = &v.set.usualWidth
	}
	v.layout = l
	v.shortTables, v.tallTables = l.tablesFor(&v.code.short), l.tablesFor(&v.code.tall)
	v.pickVectors = (l.mostSlots + v.code.tall.lanes - 1) / v.code.tall.lanes
	v.frame.Width, v.frame.Height = uint64(rules.Size.Width), uint64(rules.Size.Height)
	v.frame.Pairs = (v.frame.Width + 1) / 2
	v.frame.MayOverflow = 1 << v.code.tall.laneSize
	if rules.Size.Height < shortRows {
		v.frame.MayOverflow |= 1 << v.code.short.laneSize
	}
	v.frame.Wall = bitboard.Rows(rules.Size.Height)
}

func (v *vector) run(jobs []Job, values, moveValues []int32) {
	short, tall := v.sort(jobs)
	scored := v.runLanes(&v.code.short, v.shortTables, jobs, short, 0, values, moveValues)
	v.runLanes(&v.code.tall, v.tallTables, jobs, tall, scored, values, moveValues)
}

// sort lists the jobs by the lanes they need. It does not branch, as in training either is as likely.
func (v *vector) sort(jobs []Job) (short, tall []int32) {
	if len(jobs) > len(v.short) {
		v.short, v.tall = make([]int32, 2*len(jobs)), make([]int32, 2*len(jobs))
	}
	short, tall = v.short, v.tall
	pieces, shorts := &v.layout.pieces, 0
	for i := range jobs {
		job := &jobs[i]
		short[shorts], tall[i-shorts] = int32(i), int32(i)
		// The subtraction borrows only from 0.
		shorts += int((uint64(job.bits().Stack()&pieces[job.Piece].tallRows) - 1) >> 63)
	}
	return short[:shorts], tall[:len(jobs)-shorts]
}

// runLanes scores the listed jobs, in blocks that fill the frame's planes. Their
// values go from slot first on, and it returns the slot after the last.
func (v *vector) runLanes(code *laneCode, tables *dropTables, jobs []Job, listed []int32, first int,
	values, moveValues []int32) int {
	frame := (*byte)(unsafe.Pointer(v.frame))
	for len(listed) > 0 {
		// A vector stays spare, as the last drop writes a whole vector.
		drops, end := v.fillDrops(tables, jobs, listed, first, first+abi.PlaneSize>>(code.laneSize/2)-code.lanes)
		code.build(frame, (*byte)(unsafe.Pointer(&v.drops[0])), drops)
		vectors := int(uint32(end-first+code.lanes-1) / uint32(code.lanes))
		if v.passes == nil {
			code.score(frame, vectors, &values[first], &moveValues[first])
		}
		for i, enabled := range v.passes {
			v.frame.Enabled = enabled
			code.score(frame, vectors, &values[i*v.stride+first], &moveValues[first])
		}
		listed, first = listed[drops:], end
	}
	return first
}

// fillDrops gives the listed jobs the slots from next on, as far as they fit under limit.
func (v *vector) fillDrops(tables *dropTables, jobs []Job, listed []int32, next, limit int) (drops, end int) {
	for i, number := range listed {
		job := &jobs[number]
		table := &tables[job.Piece]
		if next+int(table.slots) > limit {
			return i, next
		}
		job.span.First, job.span.Count, job.tucked = uint32(next), table.slots, 0
		drop := &v.drops[i]
		drop.Columns, drop.Table = &job.bits().Window(0)[0], table.start
		drop.Slots, drop.Filled = table.slots, uint32(job.bits().Cells())
		next += int(table.slots)
	}
	return len(listed), next
}

func (v *vector) pick(jobs []Job, values []int32) {
	spans := (*byte)(unsafe.Pointer(&jobs[0].span))
	frame := (*byte)(unsafe.Pointer(v.frame))
	v.code.pick(frame, &values[0], spans, len(jobs), int(unsafe.Sizeof(jobs[0])), v.pickVectors)
}
