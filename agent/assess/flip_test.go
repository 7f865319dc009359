package assess

import (
	"context"
	"encoding/json"
	"errors"
	"math"
	"reflect"
	"testing"

	"github.com/flipstack/flipstack/agent/flipbot"
	"github.com/flipstack/flipstack/flipbfs"
	"github.com/flipstack/flipstack/internal/base/stats"
	"github.com/flipstack/flipstack/internal/run/work"
)

func flipCounter(rules flipbfs.Rules) flipbot.Bot {
	return flipbot.Bot{Rules: rules, Depth: 1, Features: []string{"corners_on", "edges_on", "inside_on"}, Weights: []float64{-1, -1, -1}}
}

func flipRules(width, height int, goal flipbfs.Goal) flipbfs.Rules {
	return flipbfs.Rules{Size: flipbfs.Size{Width: width, Height: height}, Goal: goal, Toggle: flipbfs.Cross}
}

func TestEvaluateFlipAgainstTheOptimum(t *testing.T) {
	rules := flipbfs.DefaultRules()
	// The boards at each distance are 2, 32, 228, 880, 1562, 1136 and 256.
	const fewest = 32 + 2*228 + 3*880 + 4*1562 + 5*1136 + 6*256
	best, err := EvaluateFlip(t.Context(), Local{}, flipbot.Bot{Rules: rules, Optimal: true}, FlipOptions{})
	if err != nil || best.Boards != 4096 || best.Solved != 1 || best.Optimal != 1 || best.Pieces != fewest || best.Sample != nil {
		t.Errorf("optimal: %+v, %v", best, err)
	}
	weak, err := EvaluateFlip(t.Context(), Local{Workers: 1}, flipCounter(rules), FlipOptions{})
	if err != nil || weak.Solved > 0.6 || weak.Optimal >= weak.Solved || weak.Wasted <= 0 {
		t.Errorf("counting cells: %+v, %v", weak, err)
	}
	if again, _ := EvaluateFlip(t.Context(), Local{Workers: 5}, flipCounter(rules), FlipOptions{}); !reflect.DeepEqual(again, weak) {
		t.Errorf("five workers gave %+v, and one %+v", again, weak)
	}
	held := 0
	for seed := range uint64(100) {
		sample, err := EvaluateFlip(t.Context(), Local{}, flipCounter(rules), FlipOptions{Seed: seed, Boards: 100})
		if err != nil || sample.Boards != 100 {
			t.Fatalf("a sample gave %+v, %v", sample, err)
		}
		if solved := sample.Sample.Solved; solved.Low <= weak.Solved && weak.Solved <= solved.High {
			held++
		}
	}
	if held < 88 {
		t.Errorf("the interval held the truth for only %d of 100 seeds", held)
	}
}

func TestWilsonInterval(t *testing.T) {
	if got := Estimate(stats.OfShare(0.5, 100)); math.Abs(got.Low-0.4038) > 1e-4 || math.Abs(got.High-0.5962) > 1e-4 {
		t.Errorf("50 of 100: got %+v", got)
	}
	if got := Estimate(stats.OfShare(1, 10)); math.Abs(got.Low-0.7225) > 1e-4 || got.High != 1 {
		t.Errorf("10 of 10: got %+v", got)
	}
}

func TestFlipTask(t *testing.T) {
	games := work.FlipGames{Bot: flipCounter(flipRules(8, 8, flipbfs.Off)), Weights: [][]float64{{-1, -1, -1}, {1, 1, 1}}, Boards: []uint64{1<<63 | 1<<62 | 1<<55 | 1<<8 | 1<<1 | 1}}
	var sent Task
	data, _ := json.Marshal(Task{Job: &games})
	if err := json.Unmarshal(data, &sent); err != nil || !reflect.DeepEqual(sent.Job, &games) || sent.Work() <= 0 {
		t.Fatalf("%s came back as %+v, %v", data, sent.Job, err)
	}
	result, err := sent.Perform(t.Context())
	if err != nil || result.Flip[0] != (work.FlipTotals{Boards: 1, Presses: 2, Solved: 1}) || result.Flip[1].Presses != 64 || result.Flip[1].Missed == 0 {
		t.Errorf("got %+v, %v", result, err)
	}
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := games.Play(cancelled, Local{}, nil); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled: got %v", err)
	}
	for _, rules := range []flipbfs.Rules{flipRules(4, 4, flipbfs.Off), flipRules(9, 9, flipbfs.Off)} {
		if sent.Job.(*work.FlipGames).Bot.Rules = rules; sent.Validate() == nil {
			t.Errorf("an 8x8 board was accepted under %v", rules)
		}
	}
}

func TestPressesLimitOnlyACostlySample(t *testing.T) {
	deep := flipCounter(flipRules(8, 8, flipbfs.Off))
	deep.Depth = 3
	for want, bot := range map[int]flipbot.Bot{4096: flipCounter(flipbfs.DefaultRules()), 68: deep} {
		ctx, cancel := context.WithCancel(t.Context())
		var got int64
		EvaluateFlip(ctx, Local{}, bot, FlipOptions{Presses: 1, Progress: func(_, most int64) { got = most; cancel() }})
		if cancel(); got != int64(want) {
			t.Errorf("%v: %d boards, want %d", bot.Rules, got, want)
		}
	}
}
