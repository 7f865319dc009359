package assess

import (
	"context"
	"encoding/json"
	"errors"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"github.com/flipstack/flipstack/agent/modernbot"
	"github.com/flipstack/flipstack/env/modern"
	"github.com/flipstack/flipstack/internal/run/work"
)

func modernBot(t *testing.T, garbage float64) modernbot.Bot {
	features, err := modernbot.Builtin().Select("attack,rows_with_holes,row_transitions,bumpiness,danger")
	if err != nil {
		t.Fatal(err)
	}
	bot := modernbot.Bot{
		Rules: modern.DefaultRules(), Search: modernbot.Search{Nodes: 200}, Features: features, Weights: []float64{2, -3, -1, -0.3, -0.1},
	}
	bot.Rules.Garbage.Rate = garbage
	return bot
}

type policyFunc func(*modern.State) (modern.Placement, error)

func (f policyFunc) Choose(_ context.Context, s *modern.State) (modern.Placement, error) { return f(s) }

func TestModernBotAndItsPolicyMeasureAlike(t *testing.T) {
	bot := modernBot(t, 0.4)
	var games []ModernGame
	options := ModernOptions{Seed: 3, Games: 11, MaxPieces: 80}
	first, _ := bot.Policy()
	second, _ := bot.Policy()
	byPolicy, err := EvaluateModernPolicy(t.Context(), bot.Rules, []modernbot.Policy{first, second}, options)
	if err != nil {
		t.Fatal(err)
	}
	options.EachGame = func(g ModernGame) error { games = append(games, g); return nil }
	byBot, err := EvaluateModern(t.Context(), Local{Workers: 3}, bot, options)
	if byPolicy.Search = bot.Search; err != nil || byBot != byPolicy || byBot.Capped == 0 || byBot.Capped == 11 {
		t.Fatalf("%+v and %+v: %v", byBot, byPolicy, err)
	}
	var attack, pieces int64
	for _, g := range games {
		state, _ := modern.New(bot.Rules, g.Seed)
		for !state.Lost() && state.Tally().Moves < options.MaxPieces {
			move, _ := first.Choose(t.Context(), &state)
			if _, err := state.Play(move); err != nil {
				t.Fatal(err)
			}
		}
		if state.Tally() != g.Tally || state.Lost() == g.Capped {
			t.Errorf("%+v plays again as %+v", g, state.Tally())
		}
		attack, pieces = attack+g.Attack, pieces+g.Moves
	}
	if byBot.AttackPerPiece.Mean != float64(attack)/float64(pieces) || byBot.Survival.Mean != float64(pieces)/float64(11-byBot.Capped) {
		t.Errorf("%+v for %d attack in %d pieces", byBot, attack, pieces)
	}
}

func TestModernAttackIntervalsHoldTheTruth(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, games := range []int{1, 2, 20} {
		held := 0
		for range 1000 {
			var totals modernTotals
			for range games {
				pieces, attack := 50+random.IntN(200), 0
				for range pieces {
					attack += 4 * (random.IntN(8) / 7)
				}
				totals.attack.Add(float64(attack), float64(pieces))
			}
			if e := totals.attackPerPiece(); e.Low <= 0.5 && 0.5 <= e.High {
				held++
			}
		}
		if held < 925 || held > 990 {
			t.Errorf("with %d games the interval held %d times in 1,000", games, held)
		}
	}
}

func TestGamesThatScoreAlikeDoNotMakeAnExactResult(t *testing.T) {
	var totals modernTotals
	for range 3 {
		totals.attack.Add(4, 10)
	}
	if e := totals.attackPerPiece(); e.Mean != 0.4 || e.Low > 0.3 || e.High < 0.5 {
		t.Errorf("%+v", e)
	}
}

func TestModernPoliciesThatFail(t *testing.T) {
	for want, policy := range map[string]policyFunc{
		"no keys bring": func(s *modern.State) (modern.Placement, error) {
			return modern.Placement{Piece: s.Piece(), X: 4, Y: 9}, nil
		},
		"gave up":  func(*modern.State) (modern.Placement, error) { return modern.Placement{}, errors.New("gave up") },
		"panicked": func(*modern.State) (modern.Placement, error) { panic("panicked") },
	} {
		_, err := EvaluateModernPolicy(t.Context(), modern.DefaultRules(), []modernbot.Policy{policy}, ModernOptions{})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v, want %q", err, want)
		}
	}
}

func TestABlindPlayerIsNotToldOfGarbage(t *testing.T) {
	for _, blind := range []bool{false, true} {
		told := false
		policy := policyFunc(func(s *modern.State) (modern.Placement, error) {
			told = told || s.Incoming() > 0
			return s.Placements(nil)[0], nil
		})
		_, err := EvaluateModernPolicy(t.Context(), modernBot(t, 2).Rules, []modernbot.Policy{policy}, ModernOptions{Blind: blind})
		if err != nil || told == blind {
			t.Errorf("blind %v, told %v: %v", blind, told, err)
		}
	}
}

func TestAnInterruptedModernEvaluationKeepsItsGames(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	report, err := EvaluateModern(ctx, Local{Workers: 1}, modernBot(t, 0), ModernOptions{MaxPieces: 60, Progress: func(played, _ int64) {
		if played == 5 {
			cancel()
		}
	}})
	if !errors.Is(err, context.Canceled) || report.Games != 4 || report.Capped != 4 || report.AttackPerPiece.Mean == 0 {
		t.Errorf("%+v, %v", report, err)
	}
}

func TestAModernTaskCrossesAsJSON(t *testing.T) {
	bot := modernBot(t, 1.5)
	task := Task{Job: &work.ModernGames{Bot: bot, Weights: [][]float64{bot.Weights}, Seeds: []uint64{1<<63 + 1, 2}, Pieces: 150, Restart: true, Blind: true}}
	var sent Task
	if data, err := json.Marshal(task); err != nil || json.Unmarshal(data, &sent) != nil {
		t.Fatalf("%s, %v", data, err)
	}
	here, _ := task.Perform(t.Context())
	there, err := sent.Perform(t.Context())
	if err != nil || len(here.Modern) != 2 || !reflect.DeepEqual(here, there) {
		t.Errorf("%+v here, and %+v there: %v", here, there, err)
	}
}

func evaluateCapped(t *testing.T, garbage float64, games, pieces int64) ModernReport {
	t.Helper()
	bot := modernBot(t, garbage)
	bot.Search.Nodes = 40
	report, err := EvaluateModern(t.Context(), Local{}, bot, ModernOptions{Games: games, MaxPieces: pieces})
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func TestNoCapPutsModernSurvivalAboveTheTruth(t *testing.T) {
	const garbage = 0.45
	whole := evaluateCapped(t, garbage, 200, 100_000)
	if whole.Capped > 0 || whole.Biased || whole.Survival.High > 1.3*whole.Survival.Low {
		t.Fatalf("whole games: %+v", whole)
	}
	for _, pieces := range []int64{5, 20, 30, 60, 100, 200} {
		cut := evaluateCapped(t, garbage, 200, pieces)
		if cut.Survival.Low > whole.Survival.Mean || cut.Survival.Mean > whole.Survival.High && !cut.Biased {
			t.Errorf("a cap of %d gives %v (biased: %t) for %v", pieces, cut.Survival, cut.Biased, whole.Survival)
		}
		_, survival := cut.Against(whole)
		if survival.Verdict == Better || survival.Verdict == Worse || cut.Biased && survival.Ratio != nil {
			t.Errorf("with a cap of %d the bot compares with itself as %+v", pieces, survival)
		}
	}
}

func TestModernSurvivalNeedsGarbageOrALoss(t *testing.T) {
	untested, tested := evaluateCapped(t, 0, 4, 20), evaluateCapped(t, 0.01, 4, 20)
	if untested.HasSurvival() || tested.Survival != atLeast(20) {
		t.Errorf("%v with no garbage, and %v with some", untested.Survival, tested.Survival)
	}
	if _, survival := tested.Against(untested); survival != nil {
		t.Errorf("survival was compared: %+v", survival)
	}
}
