package cli

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/flipstack/flipstack/agent"
	"github.com/flipstack/flipstack/env/tetris"
	"github.com/flipstack/flipstack/internal/text"
)

func (s *suggestion) print(c *Call) {
	c.Printf("%s: %v; %v\nPiece %v", text.Safe(InputName(s.model)), s.bot.Rules, s.bot.Search, s.pieces[0])
	if len(s.pieces) > 1 {
		c.Printf(", then %s", strings.Join(s.nextNames(), " "))
	}
	c.Printf("\n\n")

	ranked := slices.DeleteFunc(slices.Clone(s.options), func(o agent.Option) bool { return o.Fatal })
	slices.SortStableFunc(ranked, func(a, b agent.Option) int { return cmp.Compare(a.Rank, b.Rank) })
	switch {
	case len(s.options) == 0:
		c.Printf("The game is lost: the piece can't spawn.\n")
		return
	case len(ranked) == 0:
		c.Printf("The game is lost: every placement sticks out at the top.\n")
		return
	case s.bot.Rookie:
		s.printBoards(c, ranked[:1])
		c.Printf("\nrookie has no weights, so it picks a move and ranks no others.\n")
		return
	}
	s.printBoards(c, ranked[:min(len(ranked), 2)])
	if len(ranked) > 1 {
		s.printReasons(c, ranked[0], ranked[1])
	}
	s.printRanking(c, ranked)
}

// printBoards draws the best move and the runner-up side by side, before rows clear.
func (s *suggestion) printBoards(c *Call, moves []agent.Option) {
	top := s.board.StackHeight()
	for _, move := range moves {
		top = max(top, move.Placement.Row+move.Placement.Shape.Height())
	}
	rows := make([][]string, top+3)
	for i, move := range moves {
		p := move.Placement
		title := fmt.Sprintf("%s: %v at column %d", []string{"Best", "Runner-up"}[i], p.Shape, p.Column)
		for line, drawn := range append([]string{title}, s.drawMove(p, top)...) {
			rows[line] = append(rows[line], drawn+"  ")
		}
	}
	c.PrintTable("", rows)
}

func (s *suggestion) drawMove(p tetris.Placement, top int) (lines []string) {
	width := s.bot.Rules.Size.Width
	for row := top - 1; row >= 0; row-- {
		line := "|"
		for column := range width {
			x, y := column-p.Column, row-p.Row
			switch {
			case x >= 0 && x < p.Shape.Width() && y >= 0 && y < p.Shape.Height() && p.Shape.Filled(x, y):
				line += "@"
			case s.board.Filled(column, row):
				line += "#"
			default:
				line += "."
			}
		}
		lines = append(lines, line+"|")
	}
	return append(lines, "+"+strings.Repeat("-", width)+"+", " "+"0123456789012345"[:width])
}

// printReasons splits the best move's lead over the runner-up among the features.
func (s *suggestion) printReasons(c *Call, best, second agent.Option) {
	gain := func(i int) float64 { return s.bot.Weights[i] * (best.Features[i] - second.Features[i]) }
	var differing []int
	total := 0.0
	for i := range s.bot.Features {
		if gain(i) != 0 {
			differing, total = append(differing, i), total+gain(i)
		}
	}
	slices.SortStableFunc(differing, func(a, b int) int { return cmp.Compare(gain(b), gain(a)) })

	rows := [][]string{{"Why", "Weight", "Best", "Runner-up", "Gain"}}
	for _, i := range differing {
		rows = append(rows, []string{s.bot.Features[i].Name, strconv.FormatFloat(s.bot.Weights[i], 'g', 4, 64),
			fmt.Sprint(best.Features[i]), fmt.Sprint(second.Features[i]), s.amount("%+.*f", gain(i))})
	}
	if s.bot.Search.Depth > 1 && second.Survives {
		later := best.Value - best.OwnValue - (second.Value - second.OwnValue)
		rows, total = append(rows, []string{"later pieces", "", "", "", s.amount("%+.*f", later)}), total+later
	}
	c.Printf("\n")
	if len(rows) > 1 {
		c.PrintTable("lrrrr", append(rows, []string{"in all", "", "", "", s.amount("%+.*f", total)}))
	}
	switch {
	case !best.Survives:
		c.Printf("Every line of play is lost, so moves rank by their own value.\n")
	case !second.Survives:
		c.Printf("The beam dropped the runner-up's lines of play, or they are all lost.\n")
	case best.Value == second.Value:
		c.Printf("The two tie, and the first in enumeration order wins.\n")
	}
}

func (s *suggestion) printRanking(c *Call, ranked []agent.Option) {
	listed := ranked
	if top := c.Int("top"); top > 0 {
		listed = ranked[:min(top, len(ranked))]
	}
	rows := [][]string{{"Rank", "Shape", "Column", "Row", "Lines", "Value"}}
	for i, option := range listed {
		p := option.Placement
		_, lines := s.board.After(p)
		row := []string{fmt.Sprint(i + 1), p.Shape.String(), fmt.Sprint(p.Column), fmt.Sprint(p.Row), fmt.Sprint(lines), "-", "pruned or doomed"}
		if option.Survives {
			row = append(row[:5], s.amount("%.*f", option.Value))
		}
		rows = append(rows, row)
	}
	c.Printf("\n")
	c.PrintTable("rlrrrr", rows)
	if more := len(ranked) - len(listed); more > 0 {
		c.Printf("%d more; --top 0 lists all.\n", more)
	}
	if fatal := len(s.options) - len(ranked); fatal > 0 {
		c.Printf("Not listed: %s that would end the game.\n", text.Plural(fatal, "placement"))
	}
}

// amount formats a value with decimals to suit the scale of the weights, which is arbitrary.
func (s *suggestion) amount(format string, value float64) string {
	largest := max(slices.Max(s.bot.Weights), -slices.Min(s.bot.Weights))
	return fmt.Sprintf(format, min(max(2-int(math.Floor(math.Log10(largest))), 0), 12), value)
}
