package hazard

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/flipstack/flipstack/agent"
	"github.com/flipstack/flipstack/agent/feature"
	"github.com/flipstack/flipstack/env/tetris"
	"github.com/flipstack/flipstack/internal/simd"
	"github.com/flipstack/flipstack/internal/tetris/lockstep"
)

func TestExpAndLogAreRightToFourDigits(t *testing.T) {
	for x := float32(-79); x < 20; x += 0.037 {
		if ratio := float64(exp(x)) / math.Exp(float64(x)); math.Abs(ratio-1) > 1e-4 {
			t.Fatalf("exp(%v) is %v times the truth", x, ratio)
		}
		if got := log(float32(math.Exp(float64(x)))); math.Abs(float64(got-x)) > 1e-4 {
			t.Fatalf("log(exp(%v)) is %v", x, got)
		}
	}
}

// simplePolicy weighs four features, and loses every few hundred pieces on a small board.
func simplePolicy(t *testing.T) lockstep.Policy {
	features, err := feature.Builtin().Select("aggregate_height,lines,holes,bumpiness")
	if err != nil {
		t.Fatal(err)
	}
	policy, err := agent.NewLookahead(features, []float64{-5, 7, -4, -2}, agent.Search{Depth: 1})
	if err != nil {
		t.Fatal(err)
	}
	return func(_ context.Context, games []*tetris.State, moves []tetris.Placement) error {
		policy.ChooseAll(games, moves)
		return nil
	}
}

func taught(t *testing.T, rules tetris.Rules, lesson Lesson) *Network {
	network, err := lesson.Play(t.Context(), rules, simplePolicy(t))
	if err != nil {
		t.Fatal(err)
	}
	return network
}

func smallRules() tetris.Rules {
	rules := tetris.DefaultRules(tetris.Standard)
	rules.Size = tetris.Size{Width: 8, Height: 10}
	return rules
}

func TestANetworkLearnsWhichGamesAreLost(t *testing.T) {
	const safe, games = 10, 3000
	rules, random := smallRules(), rand.New(rand.NewPCG(1, 1))
	networks := []*Network{taught(t, rules, Lesson{Seed: 1, Pieces: 40_000, Safe: safe})}
	// Each game is forecast once, when it passes a random level of danger, and then played until it is safe or lost.
	var forecast Forecast
	policy := simplePolicy(t)
	type outcome struct{ risk, lost float64 }
	var outcomes []outcome
	for range games {
		game, risk, from := Waiting(rules, random), 0.0, safe+random.IntN(12)
		for !game.Lost() && (risk == 0 || Danger(game.Board()) > safe) {
			if risk == 0 && Danger(game.Board()) > from {
				forecast.Load(&game, networks)
				risk = math.Exp(float64(forecast.LogRisk))
			}
			Feed(&game, game.Unseen(nil)[random.IntN(7)])
			var move [1]tetris.Placement
			if !game.Lost() && policy(t.Context(), []*tetris.State{&game}, move[:]) == nil {
				game.Play(move[0])
			}
		}
		if risk == 0 {
			continue
		}
		outcomes = append(outcomes, outcome{risk: risk})
		if game.Lost() {
			outcomes[len(outcomes)-1].lost = 1
		}
	}
	slices.SortFunc(outcomes, func(a, b outcome) int { return cmp.Compare(a.risk, b.risk) })
	var thirds [3]outcome
	for i, o := range outcomes {
		thirds[3*i/len(outcomes)].risk += o.risk
		thirds[3*i/len(outcomes)].lost += o.lost
	}
	if safest, worst := thirds[0], thirds[2]; worst.lost < 2*safest.lost || worst.risk < worst.lost/3 || worst.risk > 3*worst.lost {
		t.Errorf("from the safest third to the riskiest, the losses expected and seen are %v", thirds)
	}
}

// The checksum is the same on arm64, where CI runs this test too. Estimates would otherwise depend on the machine.
func TestALessonGivesTheSameNetworkOnEveryCPU(t *testing.T) {
	simd.Each(func(level simd.Level) {
		encoded, _ := taught(t, smallRules(), Lesson{Seed: 1, Pieces: 1100, Safe: 2}).MarshalText()
		if sum := fmt.Sprintf("%08x", crc32.ChecksumIEEE(encoded)); sum != "25732265" {
			t.Errorf("%v gives the checksum %s", level, sum)
		}
	})
}

func TestTheLargestNetworkSurvivesBeingSent(t *testing.T) {
	rules := tetris.DefaultRules(tetris.Wide)
	rules.Size, rules.Preview = tetris.Size{Width: tetris.MaxWidth, Height: tetris.MaxHeight}, tetris.MaxPreview
	rules.Randomizer = tetris.AllShapes
	network := taught(t, rules, Lesson{Seed: 1, Pieces: 1100})
	sent, err := json.Marshal(network)
	var received *Network
	if err != nil || json.Unmarshal(sent, &received) != nil || !reflect.DeepEqual(received, network) {
		t.Errorf("the network changed on its way: %v", err)
	}
	if len(sent) > MostTextBytes || !network.Fits(rules) || network.Fits(smallRules()) {
		t.Errorf("it takes %d bytes, and fits its own rules: %t", len(sent), network.Fits(rules))
	}
	if json.Unmarshal([]byte(`"AAAA"`), &received) == nil {
		t.Error("three bytes were taken for a network")
	}
}
