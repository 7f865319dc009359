package assess

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/flipstack/flipstack/agent"
	"github.com/flipstack/flipstack/env/tetris"
	"github.com/flipstack/flipstack/internal/base/seed"
	"github.com/flipstack/flipstack/internal/run/work"
	"github.com/flipstack/flipstack/internal/tetris/lockstep"
)

// A Method is a way to measure a bot.
type Method string

const (
	Auto      Method = "auto"      // games if they are short or enough fit the budget, otherwise splitting
	Games     Method = "games"     // play games and count
	Splitting Method = "splitting" // estimate the rate of losses by following dangerous boards
)

// Options says how to evaluate. The zero value is a sound choice.
type Options struct {
	// Method defaults to Auto, which Games, MaxPieces or EachGame turns into played games.
	Method Method
	// Seed and Purpose choose the games. Each purpose has games of its own; the default is "eval".
	Seed    uint64
	Purpose string
	// Budget is the most pieces to play. With 0 it is [DefaultBudget], or up to
	// five times as much for a given number of Games,
	// and the evaluation stops early once the interval is within about 5%.
	Budget int64
	// Games is how many games to play. With 0, no more are begun than look likely
	// to end within the budget.
	Games int64
	// MaxPieces caps each game; 0 is no cap.
	MaxPieces int64
	// Rough has splitting go by fixed levels of danger, and learn none. At depth 1 a piece then takes a
	// fraction of the time, but a bot of over about a billion lines may be overstated.
	Rough bool
	// FindLoss asks for [Report.Loss].
	FindLoss bool
	// EachGame, if set, receives the played games in order. An error stops the evaluation.
	EachGame func(Game) error
	// Progress, if set, is told now and then how many pieces have been played,
	// and the most that will be.
	Progress func(played, most int64)
}

// A Report is the result of an evaluation.
type Report struct {
	Model  string       `json:"model"` // for the caller to fill in
	Rules  tetris.Rules `json:"rules"`
	Search agent.Search `json:"search"`
	Seed   uint64       `json:"seed"`
	Method Method       `json:"method"` // Games or Splitting
	Budget int64        `json:"budget"`
	Pieces int64        `json:"pieces"` // played in all
	Lines  Estimate     `json:"lines"`  // per game
	// ScorePerPiece is the mean over ordinary play.
	ScorePerPiece float64 `json:"score_per_piece"`

	// The part that is not for the report's method is zero, and is left out of JSON.
	GamesReport
	SplittingReport

	// Biased says that the mean may be far too high, because games were capped while a
	// loss was still unlikely. The interval then reaches down to what they had cleared.
	Biased   bool     `json:"biased"`
	Warnings Warnings `json:"warnings"`

	// Loss is one lost game, if one was asked for and found.
	Loss *Loss `json:"-"`
}

// MarshalJSON writes only the part that is for the report's method.
func (r Report) MarshalJSON() ([]byte, error) {
	type plain Report
	// The outer fields hide the fields of the same names in plain.
	shown := struct {
		plain
		*GamesReport
		*SplittingReport
		Biased   bool     `json:"biased"`
		Warnings Warnings `json:"warnings"`
	}{plain: plain(r), Biased: r.Biased, Warnings: r.Warnings}
	switch r.Method {
	case Games:
		shown.GamesReport = &r.GamesReport
	case Splitting:
		shown.SplittingReport = &r.SplittingReport
	}
	return json.Marshal(shown)
}

const (
	defaultWork        = 120e6 // in the units of work.Cost
	leastDefaultBudget = 100

	defaultGames = 2000
	// Auto plays games if it can afford this many, which give an interval of about 10%.
	enoughGames = 400
	fewestGames = 4
	// A budget that was given is spent on games up to this many.
	plentyOfGames = 1_000_000
	// Games as short as this, in pieces, cost no more than a loss found by splitting.
	shortGame = 8000
	// For a given number of games, the default budget grows up to budgetStretch
	// times to let each play to its cap or, with none, for usualGame pieces.
	budgetStretch = 5
	usualGame     = 50_000
)

// DefaultBudget is the number of pieces that [Evaluate] may play when given no
// budget: well under a minute's worth on two cores.
func DefaultBudget(bot agent.Bot) int64 {
	return max(int64(defaultWork/work.Cost(bot)), leastDefaultBudget)
}

// An evaluation is one call of Evaluate.
type evaluation struct {
	Options
	runner    Runner
	bot       agent.Bot
	own       bool // the runner has a policy in place of the bot, which gives only the rules
	stopEarly bool
	automatic bool  // the method is Auto's choice
	firstWave int64 // how many games surely fit the budget; 0 if their number was given
	played    int64
	expected  int64 // the most pieces that will be played
}

// Evaluate estimates the mean lines that a bot clears in a game. It never plays
// more pieces than the budget. If ctx is cancelled it returns ctx's error
// together with a report on the work that was finished.
func Evaluate(ctx context.Context, runner Runner, bot agent.Bot, options Options) (Report, error) {
	if err := bot.Validate(); err != nil {
		return Report{}, err
	}
	return (&evaluation{Options: options, runner: runner, bot: bot}).evaluate(ctx)
}

// records reports whether moves must be kept, because a loss can't be played again.
func (e *evaluation) records() bool { return e.own && e.FindLoss }

func (e *evaluation) evaluate(ctx context.Context) (Report, error) {
	if err := e.settle(); err != nil {
		return Report{}, err
	}
	if e.Progress != nil {
		e.Progress(0, e.expected) // The first task may take long.
	}
	var err error
	if e.Method == Auto {
		err = e.chooseMethod(ctx)
	}
	search := e.bot.AsPlayed().Search
	report := Report{Rules: e.bot.Rules, Search: search, Seed: e.Seed, Method: e.Method, Budget: e.Budget}
	switch {
	case err != nil:
		return Report{}, err
	case e.Method == Games:
		err = e.playGames(ctx, &report)
	default:
		err = e.split(ctx, &report)
	}
	report.Pieces = e.played
	if err != nil {
		report.warn("The result covers only the work that was finished.")
	}
	return report, err
}

// settle checks the options and fills in their defaults.
func (e *evaluation) settle() error {
	if e.Budget < 0 || e.Games < 0 || e.MaxPieces < 0 {
		return errors.New("the budget, the number of games and the cap on pieces can't be negative")
	}
	e.Method, e.Purpose = cmp.Or(e.Method, Auto), cmp.Or(e.Purpose, "eval")
	switch needsGames := e.Games > 0 || e.MaxPieces > 0 || e.EachGame != nil; {
	case e.Method != Auto && e.Method != Games && e.Method != Splitting:
		return fmt.Errorf("unknown method %q: use auto, games or splitting", e.Method)
	case needsGames && e.Method == Splitting:
		return errors.New("splitting plays no whole games, so they can't be counted, capped or listed")
	case needsGames || e.Method == Games:
		e.Method = Games
	}
	e.stopEarly = e.Budget == 0
	if e.stopEarly {
		e.Budget = DefaultBudget(e.bot)
		asked := min(float64(e.Games)*float64(cmp.Or(e.MaxPieces, usualGame)), float64(budgetStretch*e.Budget))
		if e.own {
			e.Budget = policyBudget
		}
		e.Budget = max(e.Budget, int64(asked))
	}
	if e.Games == 0 {
		e.firstWave = max(e.Budget/min(cmp.Or(e.MaxPieces, usualGame), usualGame), fewestGames)
	}
	e.Games = cmp.Or(e.Games, defaultGames)
	e.expected = e.Budget
	if e.MaxPieces > 0 && e.Games <= e.Budget/e.MaxPieces {
		e.expected = e.Games * e.MaxPieces
	}
	return nil
}

// chooseMethod spends a little of the budget to see how long games last. The pilot
// games are not counted, so that the choice doesn't bias the result.
func (e *evaluation) chooseMethod(ctx context.Context) error {
	const share = 40
	budget := min(e.Budget/share, DefaultBudget(e.bot))
	// Few enough that, if games are affordable, most of the pilot games can end.
	count := min(max(budget/int64(50*e.bot.Rules.Size.Width*e.bot.Rules.Size.Height), fewestGames), lockstep.Lanes)
	games, err := e.playWave(ctx, "pilot", 0, min(count, budget), budget, 0)
	if err != nil {
		return err
	}
	lost := 0.0
	for i := range games {
		if games[i].Lost() {
			lost++
		}
	}
	affordable := lost * float64(e.Budget-e.played) / float64(max(e.played, 1))
	e.Method, e.automatic = Games, true
	short := lost > 1 && float64(e.played) < lost*shortGame
	if !short && affordable < enoughGames {
		e.Method = Splitting
	}
	if !e.stopEarly {
		e.Games = plentyOfGames
	}
	e.firstWave = max(likelyToEnd(int64(min(affordable, plentyOfGames)), int64(lost)), fewestGames)
	return nil
}

// seed gives a seed of at most 15 digits, which a spreadsheet or JavaScript keeps whole.
func (e *evaluation) seed(part string, index int64) uint64 {
	return seed.Derive(e.Seed, e.Purpose+"/"+part, uint64(index)) % 1e15
}

// run performs tasks and counts their pieces.
func (e *evaluation) run(ctx context.Context, tasks []Task) ([]Result, error) {
	played := e.played
	results, err := work.RunAll(ctx, e.runner, tasks, func(result Result) {
		switch {
		case result.Games != nil:
			played += result.Games.Pieces
		case result.Split != nil:
			played += result.Split.Pieces
		default:
			played += tasks[0].Job.(*work.Lesson).Pieces // Lessons are equally long.
		}
		if e.Progress != nil {
			e.Progress(played, e.expected)
		}
	})
	if err == nil {
		e.played = played
	}
	return results, err
}
