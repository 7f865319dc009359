package main

import (
	"github.com/flipstack/flipstack/internal/modern/modernkernel"
	"github.com/flipstack/flipstack/internal/modern/srs"
)

// spinSlotFeatures has two features for each group of shapes. They measure the board as it is.
func spinSlotFeatures() (features []feature) {
	for _, group := range modernkernel.SpinSlotGroups {
		total := func(centres func(stack, *srs.Shape) value) func(stack) value {
			return func(s stack) value {
				return countAll(len(group.Shapes), func(i int) value { return centres(s, group.Shapes[i]) })
			}
		}
		features = append(features,
			feature{group.Name + "_slots", total(stack.spinSlots)},
			feature{"ready_" + group.Name, total(stack.readySpinSlots)})
	}
	return features
}

func (s stack) spinSlots(shape *srs.Shape) value {
	left, right := shape.Reach()
	// blocked leaves the floor out. The shape rests on the floor when its centre is in row onFloor.
	blocked := func(x int) value {
		return union(4, func(i int) value { return s.columns[x+shape.Cells[i].X].Down(shape.Cells[i].Y) })
	}
	onFloor := min(shape.CellsInRow(-1), 1)
	centres := union(width-left-right, func(i int) value {
		x := left + i
		stuck := blocked(x).Up(1).Or(s.Cell(onFloor)).And(blocked(x).Down(1))
		if x > left {
			stuck = stuck.And(blocked(x - 1))
		}
		if x+1 < width-right {
			stuck = stuck.And(blocked(x + 1))
		}
		// Where the shape fits, a column's cells are all open to the sky or none is.
		open := union(left+1+right, func(i int) value { return s.sky(x + i - left).Down(shape.Top(i - left)) })
		return stuck.And(open).AndNot(blocked(x))
	})
	if onFloor > 0 {
		return centres.AndNot(s.Cell(0))
	}
	return centres
}

func (s stack) readySpinSlots(shape *srs.Shape) value {
	clears := s.Number(0)
	for height := -1; height <= 1; height++ {
		if cells := shape.CellsInRow(height); cells > 0 {
			clears = clears.Or(s.lacking(cells).Down(height))
		}
	}
	return s.spinSlots(shape).And(clears)
}
