package hazard

import (
	"math/rand/v2"

	"github.com/flipstack/flipstack/env/tetris"
	"github.com/flipstack/flipstack/internal/network/rows"
)

// Waiting returns a new game under valid rules that waits for its last known piece. It has no
// generator, so after each move it waits again, and the caller chooses what it is fed.
func Waiting(rules tetris.Rules, random *rand.Rand) tetris.State {
	game, err := tetris.Scripted(rules, tetris.NewBoard(rules.Size), tetris.Tally{})
	if err != nil {
		panic(err)
	}
	var room [tetris.ShapeCount]tetris.Piece
	for game.Known() < rules.Preview {
		pieces := game.Unseen(room[:0])
		Feed(&game, pieces[random.IntN(len(pieces))])
	}
	return game
}

// Feed deals a waiting game one of its unseen pieces.
func Feed(game *tetris.State, piece tetris.Piece) {
	if err := game.Feed(piece); err != nil {
		panic(err)
	}
}

// A Forecast is the outlook of a waiting game. One can be loaded again and again without allocating.
type Forecast struct {
	// Pieces are those that could come, all equally likely.
	Pieces []tetris.Piece
	// Odds has each piece's risk over the mean of all pieces' risks.
	Odds []float32
	// LogRisk is the logarithm of that mean, and at most 0.
	LogRisk float32

	view          view
	first, second rows.Row
}

// Load asks some networks about a game, and takes the mean of their risks. A way to lose
// is thus missed only if all miss it. With no network, all pieces have the same odds.
func (f *Forecast) Load(game *tetris.State, networks []*Network) {
	f.Pieces, f.Odds, f.LogRisk = game.Unseen(f.Pieces[:0]), f.Odds[:0], 0
	if len(networks) == 0 {
		for range f.Pieces {
			f.Odds = append(f.Odds, 1)
		}
		return
	}
	f.view.load(game)
	p := pass{first: &f.first, second: &f.second}
	highest := float32(LeastLogRisk)
	for _, network := range networks {
		network.forward(game.Board().Size(), &f.view, &p)
		for _, piece := range f.Pieces {
			logRisk := min(max(network.logRisk(&p, piece), LeastLogRisk), 0)
			f.Odds, highest = append(f.Odds, logRisk), max(highest, logRisk)
		}
	}
	// Risks are taken relative to the highest, since they can be too small for a float32.
	logRisks, total := f.Odds, float32(0)
	f.Odds = f.Odds[:len(f.Pieces)]
	for i := range f.Odds {
		risk := float32(0)
		for j := i; j < len(logRisks); j += len(f.Pieces) {
			risk += exp(logRisks[j] - highest)
		}
		f.Odds[i] = risk
		total += risk
	}
	scale := float32(len(f.Pieces)) / total
	for i := range f.Odds {
		f.Odds[i] *= scale
	}
	f.LogRisk = min(max(highest+log(total/float32(len(logRisks))), LeastLogRisk), 0)
}

// LeastLogRisk bounds the risks, and so the number of levels that they are cut into.
const LeastLogRisk = -120
