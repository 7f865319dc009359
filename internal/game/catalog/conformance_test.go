package catalog_test

import (
	"bytes"
	"errors"
	"io"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/flipstack/flipstack/internal/base/setting"
	"github.com/flipstack/flipstack/internal/game"
	"github.com/flipstack/flipstack/internal/game/ability"
	"github.com/flipstack/flipstack/internal/game/catalog"
	"github.com/flipstack/flipstack/internal/game/scene"
	"github.com/flipstack/flipstack/internal/ui/draw"
	"github.com/flipstack/flipstack/models"
	"github.com/flipstack/flipstack/replay"
	"github.com/flipstack/flipstack/replay/export"
	"github.com/flipstack/flipstack/replay/record"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// ruleSetsOf returns a game's default rules, and the rules of each of its other rule sets.
func ruleSetsOf(g *game.Game) []game.Rules {
	every := []game.Rules{g.Rules}
	for _, name := range g.RuleSets {
		if rules := must(game.ParseRules(g.Rules, map[string]any{"name": name})); rules != g.Rules {
			every = append(every, rules)
		}
	}
	return every
}

// forEveryRuleSet runs a test on each game, once for each of its rule sets.
func forEveryRuleSet(t *testing.T, test func(*testing.T, game.Rules)) {
	for _, row := range catalog.All {
		for _, rules := range ruleSetsOf(row.Game) {
			t.Run(game.Describe(rules), func(t *testing.T) { test(t, rules) })
		}
	}
}

func start(rules game.Rules, seed uint64) game.State {
	return must(rules.Start(setting.WithSeed(seed))).State
}

func startVersus(row *ability.Row, rules game.Rules, seed uint64) game.State {
	return row.Against(start(rules, seed), start(rules, seed+1))
}

// A playout is a game of random moves: every state, and the moves between them.
type playout struct {
	states []game.State
	moves  []game.Move
}

func playAtRandom(t *testing.T, state game.State, seed uint64) (p playout) {
	const mostMoves = 150 // enough for more than one chunk of a replay
	random := rand.New(rand.NewPCG(seed, 0))
	for {
		p.states = append(p.states, state.Clone())
		if state.End() != game.Unfinished || len(p.moves) == mostMoves {
			return p
		}
		// The lower of two moves keeps a stack down for longer.
		legal := state.Moves()
		move, other := legal[random.IntN(len(legal))], legal[random.IntN(len(legal))]
		if state.Picture().Piece(other).Top() < state.Picture().Piece(move).Top() {
			move = other
		}
		if err := state.Play(move); err != nil {
			t.Fatalf("seed %d: the legal move %v: %v", seed, move, err)
		}
		p.moves = append(p.moves, move)
	}
}

// forEveryPlayout runs a test on some games under each rule set, and on a versus game if there is such a thing.
func forEveryPlayout(t *testing.T, count uint64, test func(*testing.T, game.Rules, playout)) {
	forEveryRuleSet(t, func(t *testing.T, rules game.Rules) {
		for seed := range count {
			test(t, rules, playAtRandom(t, start(rules, seed), seed))
		}
		if row := catalog.Of(rules); row.Against != nil {
			test(t, rules, playAtRandom(t, startVersus(row, rules, 1), 1))
		}
	})
}

func same(a, b game.State) bool { return reflect.DeepEqual(a.Snapshot(), b.Snapshot()) }

func TestRulesReadBackFromTheirFields(t *testing.T) {
	forEveryRuleSet(t, func(t *testing.T, rules game.Rules) {
		saved := map[string]any{}
		for _, field := range rules.Fields() {
			saved[field.Key] = field.Value
		}
		name, _ := saved["name"].(string)
		if got := must(game.ParseRules(must(catalog.Find(rules.Game().Name, name)).Rules, saved)); got != rules {
			t.Errorf("got %v", got)
		}
	})
}

func TestClonesAndSnapshotsKeepAState(t *testing.T) {
	forEveryPlayout(t, 6, func(t *testing.T, rules game.Rules, p playout) {
		for i, move := range p.moves {
			before := p.states[i]
			restored := must(rules.Restore(before.Snapshot()))
			if !same(restored, before) || restored.Rules() != before.Rules() ||
				!slices.Equal(restored.Moves(), before.Moves()) {
				t.Fatalf("move %d: %+v is restored as %+v", i, before.Snapshot(), restored.Snapshot())
			}
			clone := before.Clone()
			if clone.Play(game.Move{Shape: move.Shape, Column: -9, Row: 99}) == nil || !same(clone, before) {
				t.Fatalf("move %d: a move off the board was taken", i)
			}
			if clone.Play(move) != nil || !same(clone, p.states[i+1]) || before.Tally().Moves != int64(i) {
				t.Fatalf("move %d: a clone has another future, or shares its state", i)
			}
		}
	})
}

func recordPlayout(t *testing.T, p playout) *replay.Reader {
	var file bytes.Buffer
	w := must(replay.NewWriter(&file, replay.Header{Start: replay.Position{State: p.states[0]}}))
	for i, move := range p.moves {
		after := replay.Position{State: p.states[i+1]}
		must(0, w.Add(move, after))
	}
	must(0, w.Close(replay.Quit))
	return verified(t, file.Bytes())
}

func verified(t *testing.T, file []byte) *replay.Reader {
	r := must(replay.Open(bytes.NewReader(file)))
	must(0, r.Verify(t.Context(), nil))
	return r
}

func TestAReplayVerifiesAndSeeks(t *testing.T) {
	forEveryPlayout(t, 6, func(t *testing.T, _ game.Rules, p playout) {
		r := recordPlayout(t, p)
		for _, at := range rand.New(rand.NewPCG(1, 1)).Perm(len(p.states)) {
			if must(0, r.SeekTo(int64(at))); !same(r.Position().State, p.states[at]) {
				t.Fatalf("position %d is %+v", at, r.Position().Snapshot())
			}
			move, err := r.Next()
			if at == len(p.moves) && !errors.Is(err, io.EOF) || at < len(p.moves) && move != p.moves[at] {
				t.Fatalf("after position %d comes %v, %v", at, move, err)
			}
		}
		must(0, export.JSON(t.Context(), io.Discard, r, export.Whole(r)))
	})
}

func TestEveryMomentCanBeDrawn(t *testing.T) {
	forEveryPlayout(t, 1, func(t *testing.T, _ game.Rules, p playout) {
		paint := p.states[0].Picture().Paint()
		first := draw.Image(p.states[0].Picture().Scene(&paint), draw.Captions{})
		for i, move := range p.moves {
			still := p.states[i].Picture().Scene(&paint)
			atRest := draw.Image(still, draw.Captions{})
			for _, progress := range []float64{0, 0.5, scene.Landed} {
				moving := still.Clone()
				p.states[i].Picture().Show(moving, move, progress)
				picture := draw.Image(moving, draw.Captions{})
				if picture.Rect != first.Rect || first.Rect.Dx()%2+first.Rect.Dy()%2 > 0 || progress == scene.Landed && bytes.Equal(picture.Pix, atRest.Pix) {
					t.Fatalf("move %d at %v: the image changes its size, has an odd side, or doesn't show the move", i, progress)
				}
			}
			p.states[i+1].Picture().Follow(&paint, move)
		}
		if last := p.states[len(p.moves)]; last.End() != game.Unfinished && last.Picture().Conclude(last.Picture().Scene(&paint)) == "" {
			t.Error("the end has no words")
		}
	})
}

func TestTheHintModelPlaysWhatItExplains(t *testing.T) {
	for _, g := range catalog.All {
		if g.Hint == "" {
			continue
		}
		model := must(models.Builtin(g.Hint))
		played, _, err := record.Game(model, 3)
		must(0, err)
		played.MaxMoves = 10
		state := played.Position.State
		for paint := state.Picture().Paint(); played.End() == replay.Unfinished; {
			hint := must(model.Bot.Explain(t.Context(), state, &paint, nil))
			move := must(played.Next(t.Context()))
			if hint.Move != move {
				t.Fatalf("%s plays %v, but explains %v", g.Hint, move, hint)
			}
			state.Picture().Follow(&paint, move)
		}
	}
}
