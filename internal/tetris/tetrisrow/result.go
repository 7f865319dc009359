package tetrisrow

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"

	"github.com/flipstack/flipstack/agent/assess"
	"github.com/flipstack/flipstack/agent/evolve"
	"github.com/flipstack/flipstack/internal/base/setting"
	"github.com/flipstack/flipstack/internal/base/text"
	"github.com/flipstack/flipstack/internal/game"
	"github.com/flipstack/flipstack/internal/game/ability"
	"github.com/flipstack/flipstack/internal/tetris/tetrisplay"
)

// A result is a report as JSON gives it.
type result struct {
	assess.Report
	additions
}

type additions struct {
	// ScoreRate is set if the bot is judged by its score a piece.
	ScoreRate          *assess.Estimate `json:"score_rate,omitempty"`
	*assess.Comparison                  // Every result but the first has a comparison.
}

// MarshalJSON joins the report and the additions into one object.
func (r result) MarshalJSON() ([]byte, error) {
	report, err := json.Marshal(r.Report)
	if err != nil || r.additions == (additions{}) {
		return report, err
	}
	more, err := json.Marshal(r.additions)
	return fmt.Appendf(nil, "%s,%s", bytes.TrimSuffix(report, []byte("}")), bytes.TrimPrefix(more, []byte("{"))), err
}

const linesUnit, scoreUnit = "lines a game", "score a piece"

// judge measures a bot's lines and, if that is the objective, its score with a twentieth of the budget.
func judge(ctx context.Context, job ability.Job, bot game.Bot, options assess.Options,
	objective evolve.Objective) (judged result, err error) {
	var pieces int64
	if objective == evolve.Score {
		weighted, ok := bot.(tetrisplay.Bot)
		if !ok || weighted.Data.Rookie {
			return judged, setting.Usagef("--rank score takes only models with weights, and %s has none",
				text.Safe(job.Model))
		}
		scoring := assess.Options{Seed: options.Seed, Purpose: options.Purpose, Budget: (options.Budget + 19) / 20}
		judged.ScoreRate = new(assess.Estimate)
		if *judged.ScoreRate, pieces, err = assess.ScoreRate(ctx, job.Runner, *weighted.Data, scoring); err != nil {
			return judged, err
		}
		if options.Budget > 0 {
			options.Budget -= pieces
		}
	}
	judged.Report, err = measure(ctx, job, bot, options)
	return judged, err
}

func (r result) report(bot game.Bot) *ability.Report {
	report := &ability.Report{
		JSON: r, Lines: describeReport(r.Report, bot), Warnings: r.Warnings,
		Measure: ability.Measure{Unit: linesUnit, Value: r.Lines},
	}
	score := text.Amount(r.ScorePerPiece)
	if r.ScoreRate != nil {
		report.Measure, score = ability.Measure{Unit: scoreUnit, Value: *r.ScoreRate}, r.ScoreRate.String()
		report.Lines = append(report.Lines, "Measured for that alone, its score a piece is "+score+".")
	}
	report.Row = game.FieldsOf("Lines a game", r.Lines.String(), "Score a piece", score, "Method", string(r.Method))
	return report
}

// briefReport leaves out how the result was measured.
func (r result) briefReport(bot game.Bot) *ability.Report {
	report := r.report(bot)
	report.Lines = report.Lines[:1]
	if r.ScoreRate != nil {
		report.Lines = append(report.Lines, fmt.Sprintf("Its score a piece is %v.", r.ScoreRate))
	}
	report.Lines = append(report.Lines, report.Warnings...)
	return report
}

// compare adds to the result's report whether it really differs from the first.
func (r result) compare(first result, report *ability.Report) {
	what, comparison := "as many lines", r.Against(first.Report)
	if r.ScoreRate != nil {
		what, comparison = "as much score a piece", r.ScoreRate.Against(*first.ScoreRate)
	}
	r.Comparison = &comparison
	base, name := text.Safe(first.Model), text.Safe(r.Model)
	size, cell := fmt.Sprintf("No ratio to %s can be given.", base), ""
	if r.Ratio != nil {
		size, cell = fmt.Sprintf("That is %v times %s as %s.", r.Ratio, what, base), r.Ratio.String()
	}
	verdict := fmt.Sprintf("The difference is real: %s is %s than %s.", name, r.Verdict, base)
	switch r.Verdict {
	case assess.Unknown:
		verdict = fmt.Sprintf("A result may be too high, so these don't show whether %s or %s is better.", name, base)
		r.Warnings = append(r.Warnings, verdict)
	case assess.Chance:
		verdict = "The difference could be chance: these results don't show which is better."
	}
	report.JSON, report.Lines, report.Warnings = r, append(report.Lines, size, verdict), r.Warnings
	report.Row = append(report.Row,
		game.FieldsOf("Times "+what+" as "+first.Model, cell, "Verdict", string(r.Verdict))...)
}
