package cli

import (
	"cmp"
	"slices"
	"strings"

	"github.com/flipstack/flipstack/internal/base/text"
	"github.com/flipstack/flipstack/internal/game/ability"
	"github.com/flipstack/flipstack/internal/tetris/tetrisrow"
)

// printReports prints what needs all the reports: the JSON, the table, or the ranking.
func printReports(c *Call, reports []*ability.Report) error {
	var results []any
	var order []int
	for i, report := range reports {
		results, order = append(results, report.JSON), append(order, i)
	}
	output := map[string]any{"results": results}
	var ranking []string
	if c.Has(tetrisrow.Rank) {
		slices.SortStableFunc(order, func(a, b int) int {
			return cmp.Compare(reports[b].Measure.Figure(), reports[a].Measure.Figure())
		})
		for _, i := range order {
			ranking = append(ranking, c.Args[i])
		}
		output["ranking"] = ranking
	}
	switch {
	case c.JSON():
		return c.PrintJSON(output)
	case tableFlag.Get(c):
		printReportTable(c, reports, order)
	case len(ranking) > 1:
		c.Printf("\nBy %s, as measured, best first: %s.\n",
			reports[0].Measure.Unit, text.Safe(strings.Join(ranking, ", ")))
	}
	return nil
}

// printReportTable has the columns of the last report, since the first is compared with nothing.
func printReportTable(c *Call, reports []*ability.Report, order []int) {
	columns := reports[len(reports)-1].Row
	rows, warnings := [][]string{{"Model"}}, ""
	for _, column := range columns {
		rows[0] = append(rows[0], column.Key)
	}
	for _, i := range order {
		row := []string{c.Args[i]}
		for _, column := range columns {
			cell, _ := reports[i].Row.Get(column.Key).(string)
			row = append(row, cell)
		}
		rows = append(rows, row)
		for _, warning := range reports[i].Warnings {
			warnings += "\n" + text.Markdown(c.Args[i]+": "+warning) + "\n"
		}
	}
	c.Printf("%s%s", text.MarkdownTable(rows), warnings)
}
