package agent

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/flipstack/flipstack/env/tetris"
	"github.com/flipstack/flipstack/internal/base/text"
	"github.com/flipstack/flipstack/internal/network/risk"
	"github.com/flipstack/flipstack/internal/tetris/kernel"
)

// A Network gives the chance of losing soon from a board. A [Bot] that has one ranks
// its few best moves by that too. It comes from a model file, belongs to the weights
// and the size of board that it was trained with, and never changes, so bots can share it.
type Network risk.Network

func (n *Network) core() *risk.Network { return (*risk.Network)(n) }

// MarshalJSON writes the network as a model file holds it.
func (n *Network) MarshalJSON() ([]byte, error) { return json.Marshal(n.core().File()) }

// UnmarshalJSON reads what MarshalJSON wrote, into a new network.
func (n *Network) UnmarshalJSON(data []byte) error {
	var file risk.File
	if err := json.Unmarshal(data, &file); err != nil {
		return err
	}
	return n.core().Load(file)
}

// check says why a network, which may be nil, can't play by some rules.
func (n *Network) check(rules tetris.Rules) error {
	switch {
	case n == nil:
	case n.core().Size() == tetris.Size{}:
		return errors.New("the network is empty; one comes from a model file")
	case rules.Name != tetris.Standard:
		return fmt.Errorf("a model with a network plays only under the standard rules, not the %s ones", rules.Name)
	case rules.Size != n.core().Size():
		return fmt.Errorf("the model's network was trained for a %v board, and can't play on %v; "+
			"train one for that size from a model without a network", n.core().Size(), rules.Size)
	}
	return nil
}

// judges reports whether the bot has a network that suits a game's rules. A policy can be
// handed a game under other rules than its bot's, and then plays by its weights alone.
func (t *tree) judges(rules tetris.Rules) bool {
	return t.ranker != nil && rules.Name == tetris.Standard && t.ranker.Knows(rules.Size)
}

// weigh runs the kernel on a position, without the network.
func (l *Lookahead) weigh(board *tetris.Board, piece tetris.Piece) []kernel.Job {
	jobs := []kernel.Job{{Board: board, Piece: piece}}
	l.scorer.Run(jobs)
	return jobs
}

// risks returns the chance of losing soon after each slot's move, or 0 where the network is not asked.
func (l *Lookahead) risks(state *tetris.State) (chances [4 * tetris.MaxWidth]float64) {
	if l.tree.judges(state.Rules()) {
		l.tree.ranker.Rank(l.weigh(state.Board(), state.Piece()))
		for _, c := range l.tree.ranker.Candidates(0) {
			chances[c.Slot] = c.Risk.Chance()
		}
	}
	return chances
}

// A verdict is what a network makes of the last move of a line.
type verdict struct {
	cost   float64 // in the units of the weights
	chance float64 // 0 if the network was not asked
}

func (l *Lookahead) verdict(state *tetris.State, move tetris.Placement) verdict {
	if !l.tree.judges(state.Rules()) {
		return verdict{}
	}
	l.scorer.SetRules(state.Rules())
	chances, jobs := l.risks(state), l.weigh(state.Board(), state.Piece())
	job := &jobs[0]
	slot := l.scorer.Slot(job, move)
	weighed := l.scorer.Values(job)[slot]
	l.tree.ranker.Revalue(jobs)
	return verdict{l.scorer.Unscale(float64(weighed) - float64(l.scorer.Values(job)[slot])), chances[slot]}
}

func (v verdict) odds() string {
	if v.chance == 0 {
		return "not asked"
	}
	return text.Odds(v.chance)
}
