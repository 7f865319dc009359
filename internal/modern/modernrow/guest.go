package modernrow

import (
	"context"
	"sync"

	"github.com/flipstack/flipstack/agent/assess"
	"github.com/flipstack/flipstack/agent/modernbot"
	"github.com/flipstack/flipstack/env/modern"
	"github.com/flipstack/flipstack/internal/game"
	"github.com/flipstack/flipstack/internal/game/ability"
	"github.com/flipstack/flipstack/internal/modern/modernplay"
)

// assessAny measures a bot of any kind. The moves of a guest go into kept, unless kept is nil.
func assessAny(ctx context.Context, job ability.Job, bot game.Bot, options assess.ModernOptions,
	kept *keptGames) (assess.ModernReport, error) {
	guest := game.GuestOf(bot)
	if guest == nil {
		return assess.EvaluateModern(ctx, job.Runner, *bot.(modernplay.Bot).Data, options)
	}
	local, err := job.Local()
	if err != nil {
		return assess.ModernReport{}, err
	}
	policies := make([]modernbot.Policy, 1)
	if _, ok := bot.(interface{ OnEveryCore() }); ok {
		policies = make([]modernbot.Policy, min(int64(local.Capacity().Workers), options.Games))
	}
	for i := range policies {
		if policies[i], err = newGuestPolicy(guest, kept); err != nil {
			return assess.ModernReport{}, err
		}
	}
	return assess.EvaluateModernPolicy(ctx, guest.Under.(modernplay.Rules).Core(), policies, options)
}

// A guestPolicy has a guest play one game after another.
type guestPolicy struct {
	choose game.Chooser
	games  int64
	start  modern.State
	kept   *keptGames
}

func newGuestPolicy(guest *game.Guest, kept *keptGames) (modernbot.Policy, error) {
	choose, err := guest.New(guest.Under)
	return &guestPolicy{choose: choose, kept: kept}, err
}

// PolicyOf returns a new policy that plays as a guest under the modern rules does.
func PolicyOf(guest *game.Guest) (modernbot.Policy, error) { return newGuestPolicy(guest, nil) }

func (p *guestPolicy) Choose(ctx context.Context, state *modern.State) (modern.Placement, error) {
	if state.Tally().Moves == 0 {
		p.games, p.start = p.games+1, *state
	}
	var move [1]game.Move
	err := p.choose(ctx, []game.Turn{{Game: p.games, State: new(modernplay.State(*state))}}, move[:])
	p.kept.add(p.start, move[0])
	return modernplay.PlacementOf(move[0]), err
}

// keptGames holds the moves of games by their starts, since a guest may not play the same way twice.
type keptGames struct {
	sync.Mutex
	moves map[modern.State][]game.Move
}

func (k *keptGames) add(start modern.State, move game.Move) {
	if k != nil {
		k.Lock()
		defer k.Unlock()
		k.moves[start] = append(k.moves[start], move)
	}
}

// take returns a game's moves, and forgets them.
func (k *keptGames) take(start modern.State) []game.Move {
	if k == nil {
		return nil
	}
	k.Lock()
	defer k.Unlock()
	defer delete(k.moves, start)
	return k.moves[start]
}
