package hazard

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/flipstack/flipstack/env/tetris"
	"github.com/flipstack/flipstack/internal/base/seed"
	"github.com/flipstack/flipstack/internal/network/backprop"
	"github.com/flipstack/flipstack/internal/network/rows"
	"github.com/flipstack/flipstack/internal/tetris/lockstep"
)

// A Lesson teaches a new [Network] the risks of one policy, by temporal differences. It is plain data.
//
// Its games are dealt the pieces that the network fears most, and often jump to a game of the archive.
// Neither distorts what is learned, since each piece has a risk of its own: the mean risk of the next view.
type Lesson struct {
	Seed   uint64 `json:"seed"`
	Pieces int64  `json:"pieces"`
	// Safe is the highest level of [Danger] at which a board counts as safe.
	Safe int `json:"safe"`
}

const (
	// explorers is the number of games played at once, and of moves between two spells of study.
	explorers = 128
	// A short lesson studies more batches in each spell, to come nearer to enoughBatches in all.
	enoughBatches, mostBatchesPerSpell = 4000, 4
	// memorySize is small, since an example's target was an older network's opinion.
	memorySize = 8192
	batchSize  = 256
	// maxSurprise clips how far over its prediction a target counts, so that no example swamps a batch.
	maxSurprise = 2.5
	// noRisk is the target after a move to a safe board.
	noRisk = -1000
	// logDiscount keeps the network's errors from feeding on themselves in long stays away from safety.
	logDiscount = -0.01
	firstStep   = 0.002

	movesPerJump        = 24 // on average
	leastTilt, mostTilt = 0.7, 2.5
	mostLogFavour       = 2
)

// An example is a view, the piece that came next, and the logarithm of the risk after the bot's move.
type example struct {
	view   view
	piece  tetris.Piece
	target float32
}

// An explorer is what a lesson knows of one game.
type explorer struct {
	last example // which the next move gives its target
	peak int     // the highest shelf of the archive that the game has reached
	// A piece is dealt in proportion to its odds to the power of tilt, times its favour.
	// The favours are random, and find floods of pieces that the network does not yet fear.
	tilt    float32
	favours [pieceKinds]float32
}

// A class is a [Lesson] under way.
type class struct {
	*Lesson
	rules    tetris.Rules
	random   *rand.Rand
	trainer  *backprop.Trainer
	networks []*Network // only the network that is learning
	mean     *Network   // of its recent steps, which takes out most of their noise
	forecast Forecast
	archive  archive
	memory   [memorySize]example
	examples int
	moves    int64
}

// Play gives the lesson under valid rules.
func (l *Lesson) Play(ctx context.Context, rules tetris.Rules, policy lockstep.Policy) (*Network, error) {
	c := &class{Lesson: l, rules: rules, random: rand.New(new(seed.Stream(l.Seed)))}
	network := newNetwork(rules, c.random)
	c.networks, c.mean = []*Network{network}, &Network{slices.Clone(network.weights)}
	c.trainer = backprop.New(network.weights, network.second(), batchSize)
	c.trainer.SecondHasConstant = true
	if _, err := lockstep.Play(ctx, policy, explorers, l.Pieces, c.enter, c.moved); err != nil {
		return nil, err
	}
	c.mean.round()
	return c.mean, nil
}

// enter gives a free lane a game from the archive, or a new game.
func (c *class) enter(game *tetris.State, e *explorer) bool {
	for {
		if kept := c.archive.draw(c.random); kept != nil {
			*game = *kept
		} else {
			*game = Waiting(c.rules, c.random)
		}
		c.forecast.Load(game, c.networks)
		e.peak = shelfOf(&c.forecast.view)
		e.tilt = leastTilt + float32((mostTilt-leastTilt)*c.random.Float32())
		for kind := range e.favours {
			e.favours[kind] = exp(mostLogFavour * c.random.Float32())
		}
		if c.deal(game, e) {
			return true
		}
	}
}

// moved learns from a move, and reports whether its game goes on.
func (c *class) moved(game *tetris.State, e *explorer, _ tetris.Placement, _ int) bool {
	if c.moves++; c.moves%explorers == 0 {
		defer c.study()
	}
	if game.Lost() {
		c.remember(e, 0)
		return false
	}
	c.forecast.Load(game, c.networks)
	if c.forecast.view.dangerPoints/pointsPerLevel <= c.Safe {
		c.remember(e, noRisk)
	} else {
		c.remember(e, c.forecast.LogRisk+logDiscount)
	}
	if shelf := shelfOf(&c.forecast.view); shelf > e.peak {
		e.peak = shelf
		c.archive.add(game, shelf)
	}
	return c.random.IntN(movesPerJump) > 0 && c.deal(game, e)
}

// deal feeds a piece to the game of the loaded forecast, and reports whether the game can place it.
func (c *class) deal(game *tetris.State, e *explorer) bool {
	const leastOdds = 0.1 // so that the pieces that look harmless are learned too
	var upTo [tetris.ShapeCount]float32
	total := float32(0)
	for i, piece := range c.forecast.Pieces {
		tilted := exp(e.tilt * log(c.forecast.Odds[i]))
		total += float32((tilted + leastOdds) * e.favours[piece.Kind()])
		upTo[i] = total
	}
	drawn, i := c.random.Float32()*total, 0
	for i < len(c.forecast.Pieces)-1 && upTo[i] <= drawn {
		i++
	}
	e.last.view, e.last.piece = c.forecast.view, c.forecast.Pieces[i]
	Feed(game, e.last.piece)
	if game.Lost() {
		c.remember(e, 0)
		return false
	}
	return true
}

func (c *class) remember(e *explorer, target float32) {
	e.last.target = target
	c.memory[c.examples%len(c.memory)] = e.last
	c.examples++
}

func (c *class) study() {
	spell, spells := c.moves/explorers, c.Pieces/explorers
	// The step is steady for half of the lesson, and then sinks to a tenth.
	left := float32(spells-spell) / float32(spells)
	step := firstStep * min(0.1+float32(1.8*left), 1)
	for range min((enoughBatches+spells-1)/spells, mostBatchesPerSpell) {
		c.studyBatch(step)
	}
	// The mean reaches back over about a twentieth of the lesson so far.
	const spellsPerMean, meanShare = 8, 20
	if spell%spellsPerMean == 0 {
		share := min(spellsPerMean*meanShare/float32(spell), 1)
		for i, latest := range c.trainer.Weights {
			rows.Mix(&c.mean.weights[i], []rows.Row{c.mean.weights[i], latest}, []float32{1 - share, share}, 1)
		}
	}
}

// studyBatch takes one step of a given size, on examples drawn from the memory.
func (c *class) studyBatch(step float32) {
	network := c.networks[0]
	c.trainer.Begin()
	for i := range batchSize {
		e := &c.memory[c.random.IntN(min(c.examples, len(c.memory)))]
		p := pass{first: &c.trainer.First[i], second: &c.trainer.Second[i]}
		network.forward(c.rules.Size, &e.view, &p)
		surprise := min(e.target-network.logRisk(&p, e.piece), maxSurprise)
		c.trainer.Add(i, e.view.selected(), network.outputs()+e.piece.Kind(), 1-exp(surprise))
	}
	c.trainer.Index()
	for row := range network.weights {
		c.trainer.Update(row, rows.AdamRates{Step: step, Mean: 0.1, Square: 0.002, Floor: 0.01, Tiny: 1e-12})
	}
}
