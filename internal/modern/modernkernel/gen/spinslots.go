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
				return sum(len(group.Shapes), func(i int) value { return centres(s, group.Shapes[i]).Count() })
			}
		}
		features = append(features,
			feature{group.Name + "_slots", total(stack.spinSlots)},
			feature{"ready_" + group.Name, total(stack.readySpinSlots)})
	}
	return features
}

func lookUp(rows value, height int) value {
	if height < 0 {
		return rows.Left(-height)
	}
	return rows.Right(height)
}

func (s stack) spinSlots(shape *srs.Shape) value {
	left, right := shape.Reach()
	fits := func(x int) value {
		cell := func(i int) value { return lookUp(s.columns[x+shape.Cells[i].X].Not(), shape.Cells[i].Y) }
		return cell(0).And(cell(1)).And(cell(2)).And(cell(3))
	}
	return union(width-left-right, func(i int) value {
		x := left + i
		loose := fits(x).Left(1).Or(fits(x).Right(1))
		if x > left {
			loose = loose.Or(fits(x - 1))
		}
		if x+1 < width-right {
			loose = loose.Or(fits(x + 1))
		}
		// Where the shape fits, a column's cells are all open to the sky or none is.
		var open value
		for column := -left; column <= right; column++ {
			if top := lookUp(s.sky(x+column), shape.Top(column)); open == nil {
				open = top
			} else {
				open = open.Or(top)
			}
		}
		return fits(x).And(open).AndNot(loose)
	})
}

func (s stack) readySpinSlots(shape *srs.Shape) value {
	clears := s.Number(0)
	for height := -1; height <= 1; height++ {
		if cells := shape.CellsInRow(height); cells > 0 {
			clears = clears.Or(lookUp(s.lacking(cells), height))
		}
	}
	return s.spinSlots(shape).And(clears)
}
