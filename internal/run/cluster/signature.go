package cluster

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"math"
	"slices"

	"github.com/flipstack/flipstack/agent"
	"github.com/flipstack/flipstack/agent/assess"
	"github.com/flipstack/flipstack/agent/feature"
	"github.com/flipstack/flipstack/agent/flipbot"
	"github.com/flipstack/flipstack/agent/modernbot"
	"github.com/flipstack/flipstack/env/modern"
	"github.com/flipstack/flipstack/env/tetris"
	"github.com/flipstack/flipstack/flipbfs"
	"github.com/flipstack/flipstack/internal/cli/frame"
	"github.com/flipstack/flipstack/internal/game"
	"github.com/flipstack/flipstack/internal/network/risk"
	"github.com/flipstack/flipstack/internal/run/work"
	"github.com/flipstack/flipstack/internal/tetris/hazard"
	"github.com/flipstack/flipstack/internal/tetris/splitting"
)

// playing says how a build plays. Builds that agree on Format and Signature can
// work together; Version is only for messages.
type playing struct {
	Format    int    `json:"format"`
	Signature string `json:"signature"`
	Version   string `json:"version"`
}

func (p playing) String() string {
	return fmt.Sprintf("version %s (signature %s, task format %d)", p.Version, p.Signature, p.Format)
}

func ownPlaying(added game.Own) (playing, error) {
	signature, err := sign(append(feature.Builtin(), game.OwnOf[feature.Feature](added)...), game.OwnOf[modernbot.Feature](added)...)
	if err != nil {
		return playing{}, fmt.Errorf("playing the games of the signature: %w", err)
	}
	return playing{parcelFormat, signature, frame.Version()}, nil
}

// sign hashes some short tasks and their results. Between them they use every
// kind of task, rule set, randomizer, search, policy and feature.
func sign(features feature.Set, addedModern ...modernbot.Feature) (string, error) {
	tasks, err := tetrisProbes(features)
	if err != nil {
		return "", err
	}
	hash := sha256.New()
	for _, task := range slices.Concat(tasks, flipProbes(), modernProbes(addedModern)) {
		result, err := task.Perform(context.Background())
		if err != nil {
			return "", err
		}
		task.Bot.Network = nil // How its data is packed may vary with the version of Go.
		if err := json.NewEncoder(hash).Encode([]any{task, result}); err != nil {
			return "", err
		}
	}
	return fmt.Sprintf("%x", hash.Sum(nil)[:6]), nil
}

func tetrisProbes(features feature.Set) (tasks []assess.Task, err error) {
	sound, err := feature.Builtin().Select("landing_height,holes,row_transitions")
	if err != nil {
		return nil, err
	}
	short := tetris.DefaultRules(tetris.Standard)
	short.Size, short.Preview = tetris.Size{Width: 10, Height: 8}, 0
	plain := agent.Bot{Rules: short, Search: agent.Search{Depth: 1}, Features: sound, Weights: []float64{-1.1, -4.3, -0.7}}
	wide := tetris.DefaultRules(tetris.Wide)

	bots := []agent.Bot{{Rules: wide, Rookie: true}}
	for i, randomizer := range []tetris.Randomizer{tetris.Uniform, tetris.Bag, tetris.SZ, tetris.Orientations, tetris.AllShapes} {
		bot := plain
		if randomizer == tetris.Orientations || randomizer == tetris.AllShapes {
			bot.Rules = wide
		}
		bot.Rules.Randomizer, bot.Rules.Preview = randomizer, i%3
		bot.Search = agent.Search{Depth: 2 + i%2, Beam: 2 + i}
		bots = append(bots, bot)
	}
	for i, bot := range bots {
		game, err := tetris.New(bot.Rules, uint64(i))
		if err != nil {
			return nil, err
		}
		tasks = append(tasks, assess.Task{Bot: bot, Games: &work.Games{Games: []tetris.State{game}, Pieces: 30}})
	}

	// Among others a rare feature might never decide a move, so each plays alone.
	for _, f := range features {
		alone := plain
		alone.Features, alone.Weights = feature.Set{f}, []float64{1}
		trial := &work.Trial{Weights: [][]float64{{-1}, {1}}, Seeds: []uint64{1, 2}, Pieces: 40, Restart: true}
		tasks = append(tasks, assess.Task{Bot: alone, Trial: trial})
	}
	// Together they show a change of scale.
	all := plain
	all.Features, all.Weights = features, slices.Repeat([]float64{-1}, len(features))
	tasks = append(tasks, assess.Task{Bot: all, Trial: &work.Trial{Weights: [][]float64{all.Weights}, Seeds: []uint64{3}, Pieces: 200, Restart: true}})
	return slices.Concat(tasks, splitProbes(plain), []assess.Task{networkProbe(plain)}), nil
}

// splitProbes cover a ranking's run, a lesson and a measurement.
func splitProbes(bot agent.Bot) []assess.Task {
	run := splitting.Run{Seed: 1, Open: 1000, Branch: 1500, Limit: 2000, Lanes: 4, Safe: 6}
	run.Targets = halvings(hazard.DangerLevels(bot.Rules.Size), 8)
	return []assess.Task{
		{Bot: bot, Rank: &run},
		{Bot: bot, Lesson: &hazard.Lesson{Seed: 1, Pieces: 256, Safe: run.Safe}},
		{Bot: bot, Split: &splitting.Measurement{Run: run, FindLoss: true}},
	}
}

// networkProbe plays with a network of arbitrary weights.
func networkProbe(bot agent.Bot) assess.Task {
	network := risk.New(bot.Rules.Size, risk.Scale{Zero: -10, Point: 2}, 0)
	for i := range network.Layout().Rows() {
		var row risk.Row
		for unit := range row {
			row[unit] = float32((i*i+i*unit)%17-9) / 64
		}
		network.SetRow(i, &row)
	}
	bot.Network = (*agent.Network)(network)
	return assess.Task{Bot: bot, Trial: &work.Trial{Weights: [][]float64{bot.Weights}, Seeds: []uint64{2}, Pieces: 1000, Restart: true}}
}

// halvings are targets that are powers of two, and so the same on every CPU.
func halvings(levels, each int) (targets []float64) {
	for level := range levels {
		targets = append(targets, math.Ldexp(1, -level/each))
	}
	return targets
}

// modernProbes play sound games, in which slots and clears occur, with each feature
// in turn given a large weight.
func modernProbes(added modernbot.Set) []assess.Task {
	bot := modernbot.Bot{Rules: modern.DefaultRules(), Search: modernbot.Search{Nodes: 200, Unseen: 1}, Features: append(modernbot.Builtin(), added...)}
	bot.Rules.Preview, bot.Rules.Garbage.Rate = 2, 0.3
	sound := map[string]float64{"attack": 3, "ready_doubles": 4, "rows_with_holes": -3, "row_transitions": -1, "danger": -0.1}
	games := &work.ModernGames{Bot: bot, Seeds: []uint64{1}, Pieces: 30, Restart: true, Blind: true, Glimpse: 2}
	for i := range bot.Features {
		weights := make([]float64, len(bot.Features))
		for j, f := range bot.Features {
			weights[j] = sound[f.Name]
		}
		weights[i] += 5
		games.Weights = append(games.Weights, weights)
	}
	following := *games
	following.Weights, following.FollowCombos = games.Weights[:1], true
	return []assess.Task{{Modern: games}, {Modern: &following}}
}

func flipProbes() (tasks []assess.Task) {
	bots := []flipbot.Bot{{Rules: flipbfs.DefaultRules(), Optimal: true}}
	for i, name := range flipbot.NamedSets()[flipbot.CountSet] {
		bots = append(bots, flipbot.Bot{Rules: flipbfs.DefaultRules(), Depth: 1 + i%2, Features: []string{name}, Weights: []float64{-1}})
	}
	for _, bot := range bots {
		// One, two and three presses from a goal, and two that are arbitrary.
		boards := []uint64{0x0013, 0xc813, 0xc861, 0x1234, 0xbeef}
		tasks = append(tasks, assess.Task{Flip: &work.FlipGames{Bot: bot, Boards: boards, Judge: true}})
	}
	return tasks
}
