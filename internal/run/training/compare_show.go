package training

import (
	"fmt"
	"slices"

	"github.com/flipstack/flipstack/agent/assess"
	"github.com/flipstack/flipstack/internal/base/text"
)

// Caption says what a comparison's table holds, in lines with no end to the last.
func (c *Comparison) Caption() string {
	caption := fmt.Sprintf("All runs have %s.\nThe figures are %s: the median over the seeds, "+
		"and the lowest to the highest.",
		text.Safe(inWords(c.Shared)), text.Safe(c.Unit))
	if unit := c.curveUnit(); unit != c.Unit {
		caption += "\nAbove the held-out row they are " + text.Safe(unit) + "."
	}
	return caption
}

// curveUnit names the unit of the groups' curves or, if they differ, each group's.
func (c *Comparison) curveUnit() string {
	first := c.Groups[0].CurveUnit
	if !slices.ContainsFunc(c.Groups, func(g *Group) bool { return g.CurveUnit != first }) {
		return first
	}
	var units []string
	for _, g := range c.Groups {
		units = append(units, g.CurveUnit+" for "+g.Name)
	}
	return text.List(units, "and")
}

// Rows returns a table with a column for each group, the heading first.
func (c *Comparison) Rows() [][]string {
	var marks []int64
	for _, g := range c.Groups {
		for _, spread := range g.Curve {
			marks = append(marks, spread.Pieces)
		}
	}
	slices.Sort(marks)
	var rows [][]string
	add := func(label string, cell func(*Group) string) {
		row := []string{label}
		for _, g := range c.Groups {
			row = append(row, cell(g))
		}
		rows = append(rows, row)
	}
	add(text.Plurals(c.work), func(g *Group) string {
		return fmt.Sprintf("%s (%s)", g.Name, text.Plural(len(g.Seeds), "seed"))
	})
	for _, mark := range slices.Compact(marks) {
		add(text.Amount(float64(mark)), func(g *Group) string {
			if i := slices.IndexFunc(g.Curve, func(s Spread) bool { return s.Pieces == mark }); i >= 0 {
				return g.Curve[i].String()
			}
			return ""
		})
	}
	add("held out", func(g *Group) string { return g.HeldOut.String() })
	return rows
}

func (c *Comparison) draw(format string) ([]byte, error) {
	lines := make([]line, len(c.Groups))
	for i, g := range c.Groups {
		lines[i].name = g.Name
		spreads := slices.Clone(g.Curve)
		if g.CurveUnit == c.Unit {
			spreads = append(spreads, g.HeldOut)
		}
		for _, s := range spreads {
			value := assess.Estimate{Mean: s.Median, Low: s.Lowest, High: s.Highest}
			if s.LowerBound {
				value = assess.Estimate{Low: s.Median, LowerBound: true}
			}
			lines[i].add(s.Pieces, value)
		}
	}
	return drawCurves(lines, inWords(c.Shared), c.work, text.Safe(c.curveUnit())+": median and range over the seeds",
		format)
}
