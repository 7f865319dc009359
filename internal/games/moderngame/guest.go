package moderngame

import (
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/flipstack/flipstack/agent/assess"
	"github.com/flipstack/flipstack/agent/modernbot"
	"github.com/flipstack/flipstack/env/modern"
	"github.com/flipstack/flipstack/internal/game"
	"github.com/flipstack/flipstack/internal/setting"
)

// A PolicyBot is a guest of which there can be one on every core.
type PolicyBot struct {
	*game.Guest
	NewPolicy func() (modernbot.Policy, error)
}

func (PolicyBot) onEveryCore() {}

// HideGarbage keeps the queued garbage from the choosers that the bot makes.
func (b PolicyBot) HideGarbage() {
	newChooser := b.New
	b.New = func(rules game.Rules) (game.Chooser, error) {
		choose, err := newChooser(rules)
		return func(ctx context.Context, turns []game.Turn, moves []game.Move) error {
			seen := slices.Clone(turns)
			for i, turn := range turns {
				seen[i].State = new(State(turn.State.(*State).core().WithoutIncoming()))
			}
			return choose(ctx, seen, moves)
		}, err
	}
}

// Suggest implements [game.Suggester].
func (b PolicyBot) Suggest(ctx context.Context, model string, values *setting.Values) (*game.Suggestion, error) {
	return SuggestOne(ctx, b, model, values)
}

// SuggestOne is Suggest for a bot that picks a move and ranks no others.
func SuggestOne(ctx context.Context, bot game.Bot, model string, values *setting.Values) (*game.Suggestion, error) {
	state, err := givenState(bot, values)
	if err != nil {
		return nil, err
	}
	choice, err := bot.Explain(ctx, state, new(state.Paint()), nil)
	if err != nil {
		return nil, err
	}
	var options []modernbot.Option
	if choice != nil {
		options = append(options, modernbot.Option{Placement: PlacementOf(choice.Move)})
	}
	return describe(bot, model, state, options), nil
}

// BotOf returns a bot that plays as a user's policy does.
func BotOf(name string, rules modern.Rules, newPolicy func() (modernbot.Policy, error)) PolicyBot {
	newChooser := func(game.Rules) (game.Chooser, error) {
		policy, err := newPolicy()
		if err == nil && policy == nil {
			err = errors.New(name + " has no policy")
		}
		return func(ctx context.Context, turns []game.Turn, moves []game.Move) (err error) {
			for i := 0; i < len(turns) && err == nil; i++ {
				moves[i], err = PlayerOf(policy).Choose(ctx, turns[i].State)
			}
			return err
		}, err
	}
	return PolicyBot{&game.Guest{Name: name, Under: Rules(rules), New: newChooser}, newPolicy}
}

// assessAny measures a bot of any kind. The moves of a guest go into kept, unless that is nil.
func assessAny(ctx context.Context, job game.Job, bot game.Bot, options assess.ModernOptions, kept *keptGames) (assess.ModernReport, error) {
	guest := game.GuestOf(bot)
	if guest == nil {
		return assess.EvaluateModern(ctx, job.Runner, *bot.(Bot).Data, options)
	}
	local, err := job.Local()
	if err != nil {
		return assess.ModernReport{}, err
	}
	policies := make([]modernbot.Policy, 1)
	if _, ok := bot.(interface{ onEveryCore() }); ok {
		policies = make([]modernbot.Policy, min(int64(local.Capacity().Workers), options.Games))
	}
	for i := range policies {
		if policies[i], err = newGuestPolicy(guest, kept); err != nil {
			return assess.ModernReport{}, err
		}
	}
	return assess.EvaluateModernPolicy(ctx, guest.Under.(Rules).core(), policies, options)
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
	err := p.choose(ctx, []game.Turn{{Game: p.games, State: new(State(*state))}}, move[:])
	p.kept.add(p.start, move[0])
	return PlacementOf(move[0]), err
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
