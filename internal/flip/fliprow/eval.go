package fliprow

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"strconv"

	"github.com/flipstack/flipstack/agent/assess"
	"github.com/flipstack/flipstack/internal/base/setting"
	"github.com/flipstack/flipstack/internal/base/text"
	"github.com/flipstack/flipstack/internal/flip/flipplay"
	"github.com/flipstack/flipstack/internal/game"
	"github.com/flipstack/flipstack/internal/game/ability"
)

// evaluator scores bots against the optimum, all on the same boards.
type evaluator assess.FlipOptions

func newEvaluator(rules game.Rules, values *setting.Values) (ability.Evaluator, error) {
	if ability.Method.Get(values) == assess.Splitting {
		return nil, setting.Usagef("--method splitting can't apply: flip games are short, so they are all played; " +
			"use auto or games")
	}
	err := values.Refuse("a flip model plays each board to its end, and is scored against the optimum; "+
		"--games or --budget limits the boards",
		ability.MaxPieces, ability.PerGame, ability.RecordLoss)
	if err != nil {
		return nil, err
	}
	if ability.Games.Get(values) > assess.MaxFlipBoards {
		return nil, setting.Usagef("--games is past the limit of %s boards for flip", text.Count(assess.MaxFlipBoards))
	}
	e := evaluator{Seed: ability.EvalSeed.Get(values), Boards: int(ability.Games.Get(values))}
	if values.Has(ability.Budget) {
		// A board can take a press of every cell.
		size := rules.(flipplay.Rules).Size
		affordable := ability.Budget.Get(values) / int64(size.Cells())
		if affordable == 0 {
			return nil, setting.Usagef("--budget is too small: one %v board can take %d presses", size, size.Cells())
		}
		e.Boards = int(min(affordable, cmp.Or(ability.Games.Get(values), assess.MaxFlipBoards)))
	}
	return e, nil
}

func (e evaluator) Evaluate(ctx context.Context, job ability.Job, bot game.Bot) (*ability.Report, error) {
	e.Progress = func(played, most int64) { job.Progress(played, most, text.Plural(played, "board")) }
	report, err := assessAny(ctx, job, bot, assess.FlipOptions(e))
	if err != nil {
		return nil, err
	}
	report.Model, report.Warnings = job.Model, append(report.Warnings, job.Warnings...)
	shares := report.Intervals()
	return &ability.Report{
		JSON: report, Lines: describeReport(report, bot), Warnings: report.Warnings,
		Measure: ability.Measure{Unit: solvedUnit, Value: shares.Solved},
		Row: game.FieldsOf("Boards", text.Count(report.Boards), "Solved", describeShare(shares.Solved),
			"In the fewest presses", describeShare(shares.Optimal)),
	}, nil
}

const solvedUnit = "share of boards solved"

func describeShare(share assess.Estimate) string {
	if share.Low == share.High {
		return percent(share.Mean)
	}
	share = roundedShare(share)
	return fmt.Sprintf("%s (%s to %s)", percent(share.Mean), percent(share.Low), percent(share.High))
}

func describeReport(r assess.FlipReport, bot game.Bot) []string {
	boards := text.Plural(r.Boards, "solvable board")
	if r.HeldOut {
		boards = text.Plural(r.Boards, "held-out board")
	}
	solved, optimal := r.Solved, r.Optimal
	if r.Sample != nil {
		r.Sample = &assess.FlipIntervals{Solved: roundedShare(r.Sample.Solved), Optimal: roundedShare(r.Sample.Optimal)}
		solved, optimal = r.Sample.Solved.Mean, r.Sample.Optimal.Mean
	}
	lines := []string{
		fmt.Sprintf("%s: solves %s of the boards, %s in the fewest presses",
			text.Safe(r.Model), percent(solved), percent(optimal)),
		fmt.Sprintf("%s; seed %d", game.DescribeBot(bot), r.Seed),
	}
	if s := r.Sample; s != nil {
		lines = append(lines,
			fmt.Sprintf("Played a sample of %s; the 95%% intervals are %s to %s, and %s to %s.", boards,
				percent(s.Solved.Low), percent(s.Solved.High), percent(s.Optimal.Low), percent(s.Optimal.High)))
	} else {
		lines = append(lines, fmt.Sprintf("Played all %s, so these shares are exact.", boards))
	}
	if r.Wasted > 0 {
		lines = append(lines,
			fmt.Sprintf("A solved board took on average %.3g presses more than the fewest.", r.Wasted))
	}
	return append(lines, r.Warnings...)
}

// roundedShare rounds the smaller of a share and the rest, so that nearly all never reads as all.
func roundedShare(share assess.Estimate) assess.Estimate {
	rest := func(e assess.Estimate) assess.Estimate {
		return assess.Estimate{Mean: 1 - e.Mean, Low: 1 - e.High, High: 1 - e.Low}
	}
	if share.Mean > 0.5 {
		return rest(rest(share).Rounded())
	}
	return share.Rounded()
}

// percent says 0% and 100% only for none and all.
func percent(share float64) string {
	if share == 0 || share == 1 {
		return fmt.Sprintf("%.0f%%", 100*share)
	}
	return strconv.FormatFloat(min(max(math.Round(1e4*share), 1), 9999)/100, 'f', -1, 64) + "%"
}
