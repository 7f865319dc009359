package modernrow

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/flipstack/flipstack/agent/modernbot"
	"github.com/flipstack/flipstack/env/modern"
	"github.com/flipstack/flipstack/internal/base/setting"
	"github.com/flipstack/flipstack/internal/game"
	"github.com/flipstack/flipstack/internal/game/ability"
	"github.com/flipstack/flipstack/internal/modern/modernplay"
)

func suggest(ctx context.Context, bot game.Bot, model string, values *setting.Values) (*ability.Suggestion, error) {
	state, err := givenState(bot, values)
	if err != nil {
		return nil, err
	}
	options, err := rank(ctx, bot, state, values)
	if err != nil {
		return nil, err
	}
	return describe(bot, model, state, options), nil
}

// rank returns a bot's moves, best first. A bot with no weights gives only the move that it picks.
func rank(ctx context.Context, bot game.Bot, state *modernplay.State,
	values *setting.Values) ([]modernbot.Option, error) {
	if weighted, ok := bot.(modernplay.Bot); ok {
		if state.Core().HoldChoice() == modern.NoPiece && !values.Has(modernplay.Unseen) {
			weighted.Data.Search.Unseen = 0 // A piece that is given alone is judged alone.
		}
		return weighted.Rank(ctx, state)
	}
	choice, err := bot.Explain(ctx, state, new(state.Picture().Paint()), nil)
	if choice == nil || err != nil {
		return nil, err
	}
	return []modernbot.Option{{Placement: modernplay.PlacementOf(choice.Move)}}, nil
}

type suggestResult struct {
	Model      string         `json:"model"`
	Rules      game.Fields    `json:"rules"`
	Search     game.Fields    `json:"search"`
	Position   string         `json:"position"`
	Piece      modern.Piece   `json:"piece"`
	Next       []string       `json:"next"`
	Hold       modern.Piece   `json:"hold"`
	Combo      int            `json:"combo"`
	BackToBack bool           `json:"back_to_back"`
	Incoming   int            `json:"incoming"`
	Best       *suggestMove   `json:"best"`
	Placements []*suggestMove `json:"placements"`
}

type suggestMove struct {
	modern.Placement
	Lines  int      `json:"lines"`
	Attack int      `json:"attack"`
	Clear  string   `json:"clear"`
	After  string   `json:"after"`
	Keys   []string `json:"keys"`
	// Value is nil for a move whose lines the search dropped.
	Value    *float64           `json:"value"`
	Features map[string]float64 `json:"features"`
}

func describeMove(s *modernplay.State, p modern.Placement) *suggestMove {
	trial := *s.Core()
	result, _ := trial.Play(p) // The state listed this placement.
	after, _ := s.Core().Board().After(p)
	move := &suggestMove{
		Placement: p, Lines: result.Lines, Attack: result.Attack, Clear: result.Name(), After: after.String(),
		Keys: []string{}, Features: map[string]float64{},
	}
	if result.Held {
		move.Keys = append(move.Keys, "hold")
	}
	keys, _ := s.Core().Route(p)
	for _, key := range keys {
		move.Keys = append(move.Keys, key.String())
	}
	return move
}

func describe(bot game.Bot, model string, state *modernplay.State, options []modernbot.Option) *ability.Suggestion {
	at := state.Core().Position()
	result := &suggestResult{
		Model: model, Rules: state.Rules().Fields(),
		Position: at.Board.String(), Piece: at.Queue[0], Next: state.Known()[1:],
		Hold: at.Hold, Combo: at.Combo, BackToBack: at.BackToBack, Incoming: state.Core().Incoming(),
		Placements: []*suggestMove{},
	}
	result.Search, _ = bot.Search()
	features, _ := bot.Weights()
	placements := state.Core().Placements(nil)
	for _, p := range placements {
		result.Placements = append(result.Placements, describeMove(state, p))
	}
	described := &ability.Suggestion{JSON: result, State: state, Columns: []string{"Placement", "Lines", "Attack"}}
	for rank, option := range options {
		move := result.Placements[slices.Index(placements, option.Placement.Canonical())]
		for i, name := range features {
			move.Features[name] = option.Features[i]
		}
		if option.Survives {
			move.Value = &option.Outlook
		}
		if rank == 0 {
			result.Best = move
		}
		described.Ranking = append(described.Ranking, ability.Ranked{
			Move: modernplay.MoveOf(move.Placement), Title: move.Placement.String(), How: move.how(),
			Cells: []any{move.Placement, move.Lines, move.Attack}, Value: option.Outlook, Survives: option.Survives,
		})
	}
	return described
}

// how words the keys and what they achieve, as in "hold, left x2, hard drop: double".
func (m *suggestMove) how() string {
	keys := m.Keys
	if last := len(keys) - 1; last >= 0 && keys[last] == modern.Drop.String() {
		keys = keys[:last]
	}
	var words []string
	for len(keys) > 0 {
		times := 1
		for times < len(keys) && keys[times] == keys[0] {
			times++
		}
		word := strings.Replace(keys[0], modern.Drop.String(), "soft drop", 1)
		if times > 1 {
			word += fmt.Sprintf(" x%d", times)
		}
		words, keys = append(words, word), keys[times:]
	}
	how := strings.Join(append(words, "hard drop"), ", ")
	if m.Clear != "" {
		how += ": " + m.Clear
	}
	return how
}
