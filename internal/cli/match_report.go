package cli

import (
	"fmt"
	"time"

	"github.com/flipstack/flipstack/agent/assess"
	"github.com/flipstack/flipstack/agent/versus"
	"github.com/flipstack/flipstack/internal/base/elo"
	"github.com/flipstack/flipstack/internal/base/text"
	"github.com/flipstack/flipstack/internal/game"
	"github.com/flipstack/flipstack/internal/modern/cputime"
	"github.com/flipstack/flipstack/internal/modern/modernplay"
	"github.com/flipstack/flipstack/internal/modern/tbp"
)

// A matchReport is the result of match, from the first bot's side.
type matchReport struct {
	Rules     game.Fields     `json:"rules"`
	Seed      uint64          `json:"seed"`
	MaxPieces int             `json:"max_pieces"`
	Games     int             `json:"games"`
	Wins      int             `json:"wins"`
	Losses    int             `json:"losses"`
	Draws     int             `json:"draws"`
	Capped    int             `json:"capped"`
	Mirrored  int             `json:"mirrored,omitempty"`
	Pairs     [5]int          `json:"pairs"`
	Elo       assess.Estimate `json:"elo"`
	SPRT      *sprtReport     `json:"sprt,omitempty"`
	Players   [2]playerReport `json:"players"`
	Warnings  []string        `json:"warnings"`

	rules game.Rules
}

type sprtReport struct {
	Low     float64 `json:"low"`
	High    float64 `json:"high"`
	LLR     float64 `json:"llr"`
	Bound   float64 `json:"bound"`
	Verdict string  `json:"verdict"`
}

var verdictNames = map[versus.Verdict]string{
	versus.Undecided: "undecided", versus.AcceptLow: "low", versus.AcceptHigh: "high",
}

type playerReport struct {
	Model          string          `json:"model"`
	Search         game.Fields     `json:"search"`
	Pieces         int64           `json:"pieces"`
	AttackPerPiece float64         `json:"attack_per_piece"`
	CPUMsPerMove   *float64        `json:"cpu_ms_per_move"`
	ClockMsPerMove *float64        `json:"clock_ms_per_move,omitempty"`
	Forfeits       int             `json:"forfeits"`
	Causes         []forfeitReport `json:"forfeit_causes"`

	limit string
	think time.Duration
}

type forfeitReport struct {
	Game  int    `json:"game"`
	Cause string `json:"cause"`
}

// A bot that is broken forfeits every game, so only its first forfeits are told and kept.
const toldForfeits, keptForfeits = 5, 1000

func newMatchReport(words []string) *matchReport {
	r := &matchReport{Warnings: []string{}}
	for i, word := range words {
		r.Players[i] = playerReport{Model: word, Causes: []forfeitReport{}}
	}
	return r
}

// noteForfeit reports whether the forfeit is one to tell of at once.
func (r *matchReport) noteForfeit(side, number int, cause string) bool {
	p := &r.Players[side]
	if len(p.Causes) < keptForfeits {
		p.Causes = append(p.Causes, forfeitReport{number, cause})
	}
	return len(p.Causes) <= toldForfeits
}

func (r *matchReport) fill(match versus.Match, result versus.Result, cutShort bool) {
	r.rules = modernplay.Rules(match.Rules)
	r.Rules, r.Seed, r.MaxPieces = r.rules.Fields(), match.Seed, match.MaxPieces
	r.Games, r.Wins, r.Losses, r.Draws = result.Games(), result.Wins, result.Losses, result.Draws
	r.Capped, r.Mirrored, r.Pairs, r.Elo = result.Capped, result.Mirrored, result.Pairs, result.Elo()
	if test := match.SPRT; test != nil {
		r.SPRT = &sprtReport{test.Low, test.High, result.LLR, elo.Bound, verdictNames[result.Verdict]}
	}
	if cutShort {
		r.warnf("the match was cut short, and this covers only the games that were finished")
	}
	if r.Wins == r.Games || r.Losses == r.Games {
		r.warnf("one bot won every game, so the difference may be any amount larger")
	} else if result.Verdict != versus.Undecided {
		r.warnf("stopping at a verdict biases the Elo towards it; to measure the difference, " +
			"play a fixed number of games")
	}
	if r.Capped > r.Games/2 {
		r.warnf("%s of %s ended in a draw at the cap of %s, which hides any difference in strength; raise --max-pieces",
			text.Count(r.Capped), text.Plural(r.Games, "game"), text.Plural(r.MaxPieces, "piece"))
	}
	if result.OnlyMirrors() {
		r.warnf("the bots made the same moves on the same pieces in every game, so the match ended there; " +
			"to have them fight, give --same-pieces off")
	} else if r.Mirrored > 0 {
		r.warnf("%s ended in a draw because the bots had made the same first %d moves",
			text.Plural(r.Mirrored, "game"), versus.MirrorPieces)
	}
	if match.Think > 0 && !cputime.OfThreads {
		r.warnf("this system can't measure CPU time, so think time goes by the clock")
	}
	for i, totals := range result.Players {
		r.fillPlayer(&r.Players[i], totals)
		if word := r.Players[i].Model; isOutside(word) && !tbp.Assumes(match.Rules) {
			r.warnf("the protocol can't tell %s the attack table, kicks or spins, "+
				"so it plays for its own unless it is flipstack or its command sets others", word)
		}
	}
}

func (r *matchReport) fillPlayer(p *playerReport, totals versus.Totals) {
	p.Pieces, p.Forfeits = totals.Pieces, totals.Forfeits
	p.AttackPerPiece = float64(totals.Attack) / float64(max(totals.Pieces, 1))
	if p.Forfeits > 0 {
		r.warnf("%s forfeited %s of %s, so the result shows its faults as well as its strength; the first cause: %s",
			p.Model, text.Count(p.Forfeits), text.Plural(r.Games, "game"), p.Causes[0].Cause)
	}
	used, isCPU := totals.CPUPerMove()
	milliseconds := used.Seconds() * 1000
	if _, byClock := totals.ClockPerMove(); byClock {
		p.ClockMsPerMove = &milliseconds
	} else if isCPU {
		p.CPUMsPerMove = &milliseconds
	}
	if p.think > 0 && used > p.think+p.think/4 {
		r.warnf("%s used %.1f ms a move, well over its %v", p.Model, milliseconds, p.think)
	}
	if isCPU && !isOutside(p.Model) && used < p.think/2 {
		r.warnf("%s used only %.1f ms a move of its %v, since its searches ended early", p.Model, milliseconds, p.think)
	}
}

func (r *matchReport) warnf(format string, args ...any) {
	r.Warnings = append(r.Warnings, fmt.Sprintf(format, args...))
}

func matchStatus(match versus.Match, so versus.Result) string {
	status := fmt.Sprintf("+%d -%d =%d, Elo %s",
		so.Wins, so.Losses, so.Draws, eloText(so.Elo(), so.Wins, so.Losses, so.Games()))
	if match.SPRT != nil {
		status += fmt.Sprintf(", LLR %.2f", so.LLR)
	}
	return status
}

func eloText(e assess.Estimate, wins, losses, games int) string {
	switch games {
	case wins:
		return fmt.Sprintf("at least %+.0f", e.Low)
	case losses:
		return fmt.Sprintf("at most %+.0f", e.High)
	}
	e = e.Rounded()
	return fmt.Sprintf("%+.0f (%+.0f to %+.0f)", e.Mean, e.Low, e.High)
}

func (r *matchReport) print(c *Call) {
	first := text.Safe(r.Players[0].Model)
	c.Printf("%s against %s: %s, %s, %s\n", first, text.Safe(r.Players[1].Model),
		text.Plural(r.Wins, "win"), text.Plural(r.Losses, "loss"), text.Plural(r.Draws, "draw"))
	c.Printf("  Score %.1f%%, Elo %s at 95%%\n",
		100*(float64(r.Wins)+float64(r.Draws)/2)/float64(r.Games), eloText(r.Elo, r.Wins, r.Losses, r.Games))
	if s := r.SPRT; s != nil {
		verdict := map[string]string{
			"undecided": fmt.Sprintf("undecided between %+g and %+g Elo", s.Low, s.High),
			"low":       fmt.Sprintf("%s is below %+g Elo", first, s.High),
			"high":      fmt.Sprintf("%s is above %+g Elo", first, s.Low),
		}
		c.Printf("  SPRT: %s (LLR %.2f, decided at ±%.2f)\n", verdict[s.Verdict], s.LLR, s.Bound)
	}
	c.Printf("  %v; seed %d; a draw at %s\n\n", r.rules, r.Seed, text.Plural(r.MaxPieces, "piece"))
	rows := [][]string{{"bot", "attack a piece", "CPU ms a move", "forfeits", "limit"}}
	for _, p := range r.Players {
		cpu := "unknown"
		if p.CPUMsPerMove != nil {
			cpu = fmt.Sprintf("%.1f", *p.CPUMsPerMove)
		} else if p.ClockMsPerMove != nil {
			cpu = fmt.Sprintf("%.1f by the clock", *p.ClockMsPerMove)
		}
		rows = append(rows, []string{
			playerName(p.Model), fmt.Sprintf("%.3f", p.AttackPerPiece), cpu, text.Count(p.Forfeits), p.limit,
		})
	}
	c.PrintTable("lrrrl", rows)
	for _, warning := range r.Warnings {
		c.Notef("warning: %s", text.Safe(warning))
	}
}
