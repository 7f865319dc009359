package td

import (
	"context"
	"math"
	"math/rand/v2"
	"sync"
	"sync/atomic"

	"github.com/flipstack/flipstack/agent"
	"github.com/flipstack/flipstack/env/tetris"
	"github.com/flipstack/flipstack/internal/base/seed"
	"github.com/flipstack/flipstack/internal/network/risk"
	"github.com/flipstack/flipstack/internal/network/rows"
	"github.com/flipstack/flipstack/internal/tetris/kernel"
)

// A step is cut into a fixed number of shards, so the number of workers changes no result.
const (
	shards        = 16
	shardWalks    = 16
	boardsPerStep = shards * shardWalks
)

// Each shard learns from shardBatch examples a step, drawn from its latest shardMemory. So an example
// is used about four times, and is fresh: a large store of old examples slows learning.
const shardBatch, shardMemory = 64, 1024

// A learner is a [State] at work.
type learner struct {
	*State
	floatNetwork floatNetwork
	playing      *risk.Network // the weights as they play
	batch        *batch
	shards       [shards]shard
	workers      int
}

type shard struct {
	explorer
	memory []example
	made   int // examples, in this generation
	loss   float64
	_      [64]byte // keeps the next shard off its cache line
}

func newLearner(bot agent.Bot, from *State, workers int) *learner {
	l := &learner{State: from.clone(), playing: from.network(bot.Rules.Size, from.Weights), workers: max(workers, 1)}
	l.floatNetwork = floatNetwork{
		layout: l.playing.Layout(), weights: l.Weights, mean: make([]row, len(l.Weights)), square: l.Square,
	}
	l.batch = newBatch(shards*shardBatch, l.playing.Layout())
	for i := range l.shards {
		scorer := kernel.New(bot.Features, bot.Weights)
		scorer.SetRules(bot.Rules)
		ranker := risk.NewRanker(l.playing, scorer)
		l.shards[i].explorer = explorer{size: bot.Rules.Size, pieces: pieces(bot.Rules), scorer: scorer, ranker: ranker}
		l.shards[i].memory = make([]example, shardMemory)
	}
	return l
}

// pieces lists the pieces that can come next. The network sees no bag, so it takes a bag's as independent.
func pieces(rules tetris.Rules) []tetris.Piece {
	if rules.Randomizer == tetris.Bag {
		rules.Randomizer = tetris.Uniform
	}
	game, _ := tetris.New(rules, 0) // The rules are valid.
	return game.Unseen(nil)
}

// generation takes a number of steps, and returns their mean loss.
func (l *learner) generation(ctx context.Context, from uint64, steps int64) (float64, error) {
	clear(l.floatNetwork.mean)
	for i := range l.shards {
		s := &l.shards[i]
		stream := seed.Stream(seed.Derive(from, "shard", uint64(i)))
		s.random = rand.New(&stream)
		s.made, s.loss = 0, 0
	}
	for range steps {
		if err := ctx.Err(); err != nil {
			return 0, err
		}
		l.step()
	}
	loss := 0.0
	for i := range l.shards {
		loss += l.shards[i].loss
	}
	return loss / float64(steps*shards*shardBatch), nil
}

func (l *learner) step() {
	logDiscount := math.Log(l.discount())
	l.floatNetwork.transpose()
	l.inParallel(shards, func(i int) {
		s := &l.shards[i]
		s.advance(l.Walks[i*shardWalks:][:shardWalks], logDiscount, s.memory[s.made%shardMemory:])
		s.made += shardWalks
		for j := range shardBatch {
			drawn := s.random.IntN(2 * min(s.made, shardMemory))
			e, mirrored := s.memory[drawn/2], drawn%2 == 1
			s.loss += l.floatNetwork.backpropagate(l.batch, i*shardBatch+j, e, s.size.Width, mirrored)
		}
	})
	l.batch.index()
	l.Boards += boardsPerStep

	rates := rows.AdamRates{Step: float32(l.rate()), Mean: 0.1, Square: 0.001, Floor: 0.01, Tiny: 1e-12}
	// The average reaches back over about a sixteenth of all the boards.
	const stepsPerAverage, averaged, rowsPerPart = 32, 16, 256
	share := float32(0)
	if steps := l.Boards / boardsPerStep; steps%stepsPerAverage == 0 || steps < stepsPerAverage {
		share = float32(min(averaged*stepsPerAverage*boardsPerStep/float64(l.Boards), 1))
	}
	l.inParallel((len(l.Weights)+rowsPerPart-1)/rowsPerPart, func(part int) {
		for i := part * rowsPerPart; i < min((part+1)*rowsPerPart, len(l.Weights)); i++ {
			if l.floatNetwork.update(l.batch, i, rates) {
				l.playing.SetRow(i, &l.Weights[i])
			}
			if share > 0 {
				rows.Mix(&l.Average[i], []row{l.Average[i], l.Weights[i]}, []float32{1 - share, share}, 1)
			}
		}
	})
}

// rate is the learning rate. Like the discount it goes by the boards so far and never by
// a run's limits, so that a longer run begins as a shorter run does.
func (l *learner) rate() float64 { return 0.0025 / math.Sqrt(1+float64(l.Boards)/3e6) }

// discount says how soon "soon" is: within about 10 pieces at first, which is quick
// to learn, and in the end 33 on a 10x10 board and 50 on a 10x20 board.
func (l *learner) discount() float64 {
	const first, rising = 0.9, 1.5e6
	size := l.playing.Size()
	last := 1 - 6/float64(100+size.Width*size.Height)
	return first + (last-first)*min(float64(l.Boards)/rising, 1)
}

// inParallel calls do once for each part, on the learner's workers.
func (l *learner) inParallel(parts int, do func(part int)) {
	var next atomic.Int32
	work := func() {
		for part := int(next.Add(1)) - 1; part < parts; part = int(next.Add(1)) - 1 {
			do(part)
		}
	}
	var helpers sync.WaitGroup
	for range min(l.workers, parts) - 1 {
		helpers.Go(work)
	}
	work()
	helpers.Wait()
}
