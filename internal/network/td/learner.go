package td

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/flipstack/flipstack/agent"
	"github.com/flipstack/flipstack/env/tetris"
	"github.com/flipstack/flipstack/internal/base/seed"
	"github.com/flipstack/flipstack/internal/network/backprop"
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

// maxSurprise clips how far over its prediction a target counts, so that no single example swamps a batch.
const maxSurprise = 2

type row = rows.Row

// A learner is a [State] at work.
type learner struct {
	*State
	trainer *backprop.Trainer
	playing *risk.Network // the weights as they play
	shards  [shards]shard
	workers int
}

type shard struct {
	explorer
	memory []example
	inputs risk.Inputs
	made   int // examples, in this generation
	loss   float64
	_      [64]byte // keeps the next shard off its cache line
}

func newLearner(bot agent.Bot, from *State, workers int) *learner {
	l := &learner{State: from.clone(), playing: from.network(bot.Rules.Size, from.Weights), workers: max(workers, 1)}
	l.trainer = backprop.New(l.Weights, l.playing.Layout().Hidden, shards*shardBatch)
	l.trainer.Square = l.Square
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
	clear(l.trainer.Mean)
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
	l.trainer.Begin()
	l.inParallel(shards, func(i int) {
		s := &l.shards[i]
		s.advance(l.Walks[i*shardWalks:][:shardWalks], logDiscount, s.memory[s.made%shardMemory:])
		s.made += shardWalks
		for j := range shardBatch {
			drawn := s.random.IntN(2 * min(s.made, shardMemory))
			e := s.memory[drawn/2]
			if drawn%2 == 1 { // The mirror image of a board is as good an example.
				slices.Reverse(e.Columns[:s.size.Width])
			}
			s.loss += l.study(i*shardBatch+j, e, &s.inputs)
		}
	})
	l.trainer.Index()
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
			if l.trainer.Update(i, rates) {
				l.playing.SetRow(i, &l.Weights[i])
			}
			if share > 0 {
				rows.Mix(&l.Average[i], []row{l.Average[i], l.Weights[i]}, []float32{1 - share, share}, 1)
			}
		}
	})
}

// study passes an example through the network, puts it in place i of the batch, and returns its loss.
func (l *learner) study(i int, e example, room *risk.Inputs) float64 {
	layout, first, second := l.playing.Layout(), &l.trainer.First[i], &l.trainer.Second[i]
	inputs := layout.Inputs(room, &e.Columns, e.Score)
	rows.Sum(first, l.Weights, inputs)
	predicted := first[0] + e.Score.Prior().Float()
	rows.Gate(first, first)
	first[0] = 1
	rows.Mix(second, l.Weights[layout.Hidden:layout.Output], first[:], 1)
	rows.Gate(second, second)
	for unit, weight := range &l.Weights[layout.Output] {
		predicted += float32(weight * second[unit])
	}
	surprise := min(float64(e.target-predicted), maxSurprise)
	slope := 1 - math.Exp(max(surprise, -20))
	l.trainer.Add(i, inputs, layout.Output, float32(slope))
	return -slope - surprise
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
