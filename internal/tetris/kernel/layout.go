package kernel

import (
	"encoding/binary"
	"slices"
	"sync"
	"unsafe"

	"github.com/flipstack/flipstack/env/tetris"
	"github.com/flipstack/flipstack/internal/simd"
	"github.com/flipstack/flipstack/internal/tetris/bitboard"
	"github.com/flipstack/flipstack/internal/tetris/kernel/abi"
)

// A layout gives each piece its slots, for one rule set and width.
type layout struct {
	wide      bool
	width     int
	mostSlots int
	pieces    [tetris.ShapeCount]struct {
		slots     []slot
		firstSlot [tetris.ShapeCount]uint8
		// tallRows are the rows that a stack must stay out of for the piece to fit in 16-bit lanes.
		tallRows bitboard.Column
	}
	// tables holds the *dropTables of each *laneCode that has asked.
	tables sync.Map
}

type slot struct {
	shape  tetris.Shape
	column uint8
}

// layouts is a cache: a layout never changes, and takes longer to make than a short game.
var layouts sync.Map

func layoutOf(rules tetris.Rules) *layout {
	key := tetris.Rules{Name: rules.Name, Size: tetris.Size{Width: rules.Size.Width, Height: tetris.MaxHeight}}
	return cached(&layouts, key, func() *layout {
		l := &layout{wide: key.Name == tetris.Wide, width: key.Size.Width}
		empty := tetris.NewBoard(key.Size)
		for number := range l.pieces {
			piece := &l.pieces[number]
			// Building needs a whole box above the stack.
			shortStack := 16 - bitboard.Box
			for i, p := range key.Placements(nil, &empty, tetris.Piece(number)) {
				piece.firstSlot[p.Shape] = uint8(i - p.Column)
				piece.slots = append(piece.slots, slot{p.Shape, uint8(p.Column)})
				shortStack = min(shortStack, shortRows-p.Shape.Height())
			}
			piece.tallRows = ^bitboard.Rows(shortStack)
			l.mostSlots = max(l.mostSlots, len(piece.slots))
		}
		return l
	})
}

func cached[T any](cache *sync.Map, key any, make func() *T) *T {
	value, ok := cache.Load(key)
	if !ok {
		value, _ = cache.LoadOrStore(key, make())
	}
	return value.(*T)
}

// dropTables has each piece's table, in the form that abi.Drop describes.
type dropTables [tetris.ShapeCount]struct {
	start *byte
	slots uint32
}

func (l *layout) tablesFor(code *laneCode) *dropTables {
	return cached(&l.tables, code, func() *dropTables {
		tables := new(dropTables)
		for i := range l.pieces {
			table := l.dropTable(l.pieces[i].slots, code)
			tables[i].start = unsafe.SliceData(append(simd.Aligned(len(table))[:0], table...))
			tables[i].slots = uint32(len(l.pieces[i].slots))
		}
		return tables
	})
}

func (l *layout) dropTable(slots []slot, code *laneCode) (table []byte) {
	for slots := range slices.Chunk(slots, code.lanes) {
		addVector := func(lane func(stamp *bitboard.Stamp, left int) bitboard.Column) {
			for i := range code.lanes {
				var value bitboard.Column
				if i < len(slots) {
					value = lane(&bitboard.Shapes[slots[i].shape].Stamp, int(slots[i].column))
				}
				table = append(table, binary.LittleEndian.AppendUint32(nil, uint32(value))[:code.laneSize]...)
			}
		}
		addVector(func(stamp *bitboard.Stamp, _ int) bitboard.Column { return profile(stamp) })
		addVector(func(stamp *bitboard.Stamp, _ int) bitboard.Column { return bitboard.Column(stamp.Cells) })
		for x := range l.width {
			for _, part := range []func(*bitboard.Stamp, int) bitboard.Column{(*bitboard.Stamp).Sink, nibble} {
				addVector(func(stamp *bitboard.Stamp, left int) bitboard.Column {
					if x < left || x >= left+stamp.Width {
						return 0
					}
					return part(stamp, x-left)
				})
			}
		}
	}
	return table
}

func nibble(stamp *bitboard.Stamp, i int) bitboard.Column {
	return stamp.Columns[i] >> (32 - bitboard.Box)
}

func profile(stamp *bitboard.Stamp) bitboard.Column {
	profile := bitboard.Column(stamp.Height) << abi.ProfileHeightShift
	for row := range stamp.Height {
		more := -1
		for _, c := range stamp.Columns {
			more += (c & bitboard.Cell(row)).Count()
		}
		profile |= bitboard.Column(more&1|more>>1<<abi.ProfileTwosShift) << (bitboard.Box - 1 - row)
	}
	return profile
}
