package tetrisrow

import (
	"context"
	"fmt"

	"github.com/flipstack/flipstack/agent"
	"github.com/flipstack/flipstack/agent/assess"
	"github.com/flipstack/flipstack/env/tetris"
	"github.com/flipstack/flipstack/internal/base/setting"
	"github.com/flipstack/flipstack/internal/base/text"
	"github.com/flipstack/flipstack/internal/game"
	"github.com/flipstack/flipstack/internal/game/ability"
	"github.com/flipstack/flipstack/internal/tetris/tetrisplay"
)

// evaluator is the [ability.Evaluator] of Tetris.
type evaluator struct {
	values  *setting.Values
	options assess.Options
	first   *result
}

func newEvaluator(_ game.Rules, values *setting.Values) (ability.Evaluator, error) {
	e := &evaluator{values: values, options: assess.Options{
		Method:    ability.Method.Get(values),
		Seed:      ability.EvalSeed.Get(values),
		FindLoss:  values.Has(ability.RecordLoss),
		Budget:    ability.Budget.Get(values),
		Games:     ability.Games.Get(values),
		MaxPieces: ability.MaxPieces.Get(values),
	}}
	if e.options.Method == assess.Splitting {
		return e, values.Refuse("--method splitting plays no whole games; use --method games, "+
			"or --budget to limit the work",
			ability.Games, ability.MaxPieces, ability.PerGame)
	}
	if values.Has(ability.Games, ability.MaxPieces, ability.PerGame) {
		e.options.Method = assess.Games
	}
	return e, nil
}

func (e *evaluator) Evaluate(ctx context.Context, job ability.Job, bot game.Bot) (*ability.Report, error) {
	judged, err := judge(ctx, job, bot, e.options, Rank.Get(e.values))
	measured := judged.Report
	if partial := ctx.Err() != nil && measured.Lines.Low > 0; err != nil && !partial {
		return nil, err
	}
	report := judged.report(bot)
	if ctx.Err() == nil {
		report.Lines = append(report.Lines, e.advice(measured)...)
	}
	if e.first == nil {
		e.first = &judged
	} else {
		judged.compare(*e.first, report)
	}
	if measured.Loss != nil {
		report.Loss = LossOf(measured.Loss, bot)
	} else {
		report.NoLoss = fmt.Errorf("found no loss in %s, so %s was not written; try %s",
			text.Plural(measured.Pieces, "piece"), text.Safe(ability.RecordLoss.Get(e.values)), e.longerGames(measured))
	}
	return report, err
}

func measure(ctx context.Context, job ability.Job, bot game.Bot, options assess.Options) (assess.Report, error) {
	options.Progress = func(played, most int64) { job.Progress(played, most, text.Amount(float64(played))+" pieces") }
	if job.EachGame != nil {
		options.EachGame = func(g assess.Game) error {
			end := game.Lost
			if g.Capped {
				end = game.Capped
			}
			if g.Moves > 0 { // Otherwise it was interrupted before it began.
				job.EachGame(game.FieldsOf("seed", g.Seed, "pieces", g.Moves, "lines", g.Lines,
					"score", g.Score, "end", end))
			}
			return nil
		}
	}
	report, err := assessAny(ctx, job, bot, options)
	report.Model, report.Warnings = job.Model, append(report.Warnings, job.Warnings...)
	return report, err
}

// LossOf converts a loss that a bot suffered.
func LossOf(loss *assess.Loss, bot game.Bot) *ability.Loss {
	var data agent.Bot // The loss of a guest keeps its moves, and needs none.
	if bot, ok := bot.(tetrisplay.Bot); ok {
		data = *bot.Data
	}
	play := func(ctx context.Context, visit func(game.Move, game.State) error) error {
		return loss.Play(ctx, data, func(p tetris.Placement, after *tetris.State) error {
			return visit(tetrisplay.MoveOf(p), (*tetrisplay.State)(after))
		})
	}
	return &ability.Loss{Start: (*tetrisplay.State)(&loss.Start), Seed: loss.Seed, Moves: loss.Moves, Play: play}
}

// advice says which flags would improve a poor result.
func (e *evaluator) advice(r assess.Report) (lines []string) {
	switch {
	case r.Unsettled:
		lines = append(lines, "Try a larger --budget, or --method games.")
	case r.Method == assess.Splitting && r.Lines.LowerBound:
		lines = append(lines, "For an estimate, try a larger --budget.")
	case r.Lines.LowerBound || r.Biased:
		lines = append(lines, "For a sound estimate, try "+e.longerGames(r)+".")
	}
	return lines
}

// longerGames names the ways past whatever capped a report's games.
func (e *evaluator) longerGames(r assess.Report) string {
	if r.Method != assess.Games {
		return "a larger --budget"
	}
	if e.options.MaxPieces > 0 && r.Budget-r.Pieces >= r.Games {
		return "a higher --max-pieces, or --method splitting in its place"
	}
	if e.values.Has(ability.Games, ability.MaxPieces, ability.PerGame) {
		return "a larger --budget, or --method splitting with no whole games"
	}
	return "a larger --budget, or --method splitting"
}

func describeReport(r assess.Report, bot game.Bot) []string {
	lines := []string{fmt.Sprintf("%s: %s", text.Safe(r.Model), ability.Measure{Unit: linesUnit, Value: r.Lines})}
	add := func(format string, args ...any) { lines = append(lines, fmt.Sprintf(format, args...)) }
	add("%s; seed %d", game.DescribeBot(bot), r.Seed)
	pieces := text.Plural(r.Pieces, "piece")
	if r.Method == assess.Splitting {
		add("Estimated by splitting, from %s; score %s a piece.", pieces, text.Amount(r.ScorePerPiece))
	} else {
		add("Played %s, %s in all; score %v.", text.Plural(r.Games, "game"), pieces, r.Score)
		if lost := r.Games - r.Capped; !r.Lines.LowerBound && r.Capped > 0 {
			add("With %s capped, the mean is all lines cleared divided by the %s lost.",
				text.Plural(r.Capped, "game"), text.Count(lost))
		}
	}
	return append(lines, r.Warnings...)
}
