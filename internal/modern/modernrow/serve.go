package modernrow

import (
	"cmp"
	"errors"
	"fmt"
	"math/bits"
	"slices"
	"strings"

	"github.com/flipstack/flipstack/agent/modernbot"
	"github.com/flipstack/flipstack/env"
	"github.com/flipstack/flipstack/env/modern"
	"github.com/flipstack/flipstack/internal/base/text"
	"github.com/flipstack/flipstack/internal/game"
	"github.com/flipstack/flipstack/internal/game/scene"
	"github.com/flipstack/flipstack/internal/modern/modernplay"
	"github.com/flipstack/flipstack/internal/serve/gym"
)

type (
	modernEnv   = env.Env[modern.Position, modern.Board]
	modernView  = gym.View[modern.Position, modern.Board]
	modernArray = gym.Array[modern.Position, modern.Board]
)

type modernRequest struct {
	gym.Request `msgpack:",inline"`
	Rules       string `msgpack:"rules"`
	Preview     any    `msgpack:"preview"`
	Attack      any    `msgpack:"attack"`
	Garbage     any    `msgpack:"garbage"`
	Kicks       any    `msgpack:"kicks"`
	HalfTurns   any    `msgpack:"half_turns"`
	Spins       any    `msgpack:"spins"`
	Spawn       any    `msgpack:"spawn"`
	Reward      string `msgpack:"reward"`
	Actions     string `msgpack:"actions"`
}

// mostObserved is where an observation stops counting a combo, a chain or queued garbage.
const mostObserved = modern.Height

func serve(data []byte, own game.Own) (_ gym.Session, reply gym.Description, _ error) {
	var request modernRequest
	if err := gym.Decode(data, &request); err != nil {
		return nil, reply, err
	}
	if request.Size != "" {
		return nil, reply, errors.New("size can't apply: the modern board is always 10 wide and 40 high")
	}
	chosen, badRules := game.ParseRules(modernplay.Game.Rules, map[string]any{
		"name": request.Rules, "preview": request.Preview, "attack": request.Attack, "garbage": request.Garbage,
		"kicks": request.Kicks, "half_turns": request.HalfTurns, "spins": request.Spins, "spawn": request.Spawn,
	})
	reward, badReward := text.Choose("reward", cmp.Or(request.Reward, string(env.Attack)),
		[]env.Reward{env.Attack, env.Lines})
	_, badActions := text.Choose("kind of modern actions", cmp.Or(request.Actions, "placements"),
		[]string{"placements"})
	if err := cmp.Or(badRules, badReward, badActions); err != nil {
		return nil, reply, err
	}
	rules := chosen.(modernplay.Rules)
	options := env.ModernOptions{Reward: reward, MaxSteps: request.MaxSteps, IllegalPenalty: request.IllegalPenalty}
	e, err := env.NewModern(rules.Core(), options)
	if err != nil {
		return nil, reply, err
	}
	g := gymGame(rules, e)
	reply.Rules = rules.String()
	for piece := range modern.Z + 1 {
		reply.Pieces = append(reply.Pieces, piece.String())
	}
	if request.Features != "" {
		features, err := modernplay.KnownFeatures(own).Select(request.Features)
		if err != nil {
			return nil, reply, err
		}
		surveyor, err := modernbot.Bot{
			Rules: rules.Core(), Search: modernbot.DefaultSearch(),
			Features: features, Weights: slices.Repeat([]float64{1}, len(features)),
		}.Policy()
		if err != nil {
			return nil, reply, err
		}
		reply.Features, reply.Divisors = features.Names(), slices.Repeat([]int{1}, len(features))
		g.Arrays = append(g.Arrays, featureArray(surveyor, e.Actions(), len(features)))
	}
	return gym.Start(request.Request, g, reply)
}

func gymGame(r modernplay.Rules, e *env.Modern) gym.Game[modern.Position, modern.Board] {
	stateOf := func(e modernEnv) *modernplay.State { return new(modernplay.State(e.(*env.Modern).State())) }
	return gym.Game[modern.Position, modern.Board]{
		Env: e, Width: modern.Width, Height: modern.Height, Cells: writeCells,
		Arrays: append(observedArrays(r), placementArray(e.Actions()),
			gym.Counter[modern.Position, modern.Board]("lines", func(info *env.Info) int64 { return info.Lines }),
			gym.Counter[modern.Position, modern.Board]("attack", func(info *env.Info) int64 { return info.Attack })),
		Scene: func(v *modernView) (*scene.Scene, string) {
			state, at := stateOf(v.Env), &v.Observation
			caption := fmt.Sprintf("pieces %s, hold %s\nlines %d, attack %d, incoming %d",
				strings.Join(state.Known(), " "), cmp.Or(at.Hold.String(), "empty"),
				v.Info.Lines, v.Info.Attack, state.Core().Incoming())
			return state.Picture().Scene(new(scene.Paint)), caption
		},
		State: func(e modernEnv) game.State { return stateOf(e) },
		Move: func(e modernEnv, action int) (game.Move, bool) {
			p, legal := e.(*env.Modern).Placement(action)
			return modernplay.MoveOf(p), legal
		},
		Begin: func(e modernEnv, seed uint64, at gym.Beginning) error { return begin(r, e.(*env.Modern), seed, at) },
		Resume: func(e modernEnv, turn game.Turn) error {
			return e.(*env.Modern).Resume(turn.State.(*modernplay.State).Core())
		},
	}
}

func begin(r modernplay.Rules, e *env.Modern, seed uint64, at gym.Beginning) error {
	start, setup, err := r.Given(at.Values())
	if err != nil {
		return err
	}
	pieces, err := modern.ParsePieces(*cmp.Or(at.Pieces, &setup.Quiz.Queue))
	if err != nil {
		return text.InFile("pieces", err)
	}
	if setup.Quiz.Hold == "" || at.Pieces != nil {
		_, err = e.ResetOnGarbage(seed, start.Board, start.GarbageRows, pieces...)
		return err
	}
	start.Hold, start.Queue = modernplay.HeldIn(setup), pieces[:min(len(pieces), modern.MaxKnown)]
	state, err := modern.Scripted(r.Core(), start, modern.Tally{})
	if err != nil {
		return err
	}
	state.Reseed(seed)
	return e.Resume(&state)
}

func observedArrays(r modernplay.Rules) []modernArray {
	const pieces = int(modern.Z) + 1
	number := func(name string, values int, get func(*modern.Position) int) modernArray {
		return gym.NewArray(gym.Observed(name, gym.Int64, values), func(part []byte, v *modernView) {
			gym.PutInt64(part, 0, int64(min(get(&v.Observation), values-1)))
		})
	}
	arrays := []modernArray{
		gym.NewArray(gym.Observed("board", gym.Int8, 2, modern.Height, modern.Width), func(part []byte, v *modernView) {
			writeCells(part, &v.Observation.Board)
		}),
		number("piece", pieces, func(at *modern.Position) int { return int(append(at.Queue, modern.NoPiece)[0]) }),
		number("hold", pieces, func(at *modern.Position) int { return int(at.Hold) }),
		gym.NewArray(gym.Observed("bag", gym.Int8, 2, pieces), func(part []byte, v *modernView) {
			for _, piece := range v.Observation.Bag.Pieces() {
				part[piece] = 1
			}
		}),
		number("combo", mostObserved+1, func(at *modern.Position) int { return at.Combo }),
		number("back_to_back", 2, func(at *modern.Position) int {
			if at.BackToBack {
				return 1
			}
			return 0
		}),
		number("incoming", mostObserved+1, func(at *modern.Position) (rows int) {
			for _, attack := range at.Incoming {
				rows += attack
			}
			return rows
		}),
	}
	// A count is observed only under rules that keep it.
	if r.Attack.CountsChain() {
		arrays = append(arrays, number("chain", mostObserved+1, func(at *modern.Position) int { return at.Chain }))
	}
	if r.Attack.GarbageRowBonus > 0 {
		arrays = append(arrays,
			number("garbage_rows", modern.Height+1, func(at *modern.Position) int { return at.GarbageRows }))
	}
	if r.Garbage.Opener > 0 {
		arrays = append(arrays,
			number("opener", r.Garbage.Opener+1, func(at *modern.Position) int { return at.Opener.Pieces }))
	}
	if r.Preview == 0 {
		return arrays
	}
	layout := gym.Observed("preview", gym.Int64, pieces, r.Preview)
	return append(arrays, gym.NewArray(layout, func(part []byte, v *modernView) {
		for i := 1; i < min(len(v.Observation.Queue), r.Preview+1); i++ {
			gym.PutInt64(part, i-1, int64(v.Observation.Queue[i]))
		}
	}))
}

// placementArray says what each action does, since the actions of tucks and spins have no fixed meaning.
func placementArray(actions int) modernArray {
	const fields = 5
	layout := gym.NewLayout("placements", gym.RoleInfo, gym.Int8, actions, fields)
	return gym.NewArray(layout, func(part []byte, v *modernView) {
		for action := range actions {
			p, _ := v.Env.(*env.Modern).Placement(action)
			copy(part[action*fields:], []byte{byte(p.Piece), byte(p.Orientation), byte(p.X), byte(p.Y), byte(p.Spin)})
		}
	})
}

func featureArray(surveyor *modernbot.Lookahead, actions, features int) modernArray {
	layout := gym.NewLayout("features", gym.RoleInfo, gym.Float32, actions, features)
	return gym.NewArray(layout, func(part []byte, v *modernView) {
		e := v.Env.(*env.Modern)
		for _, option := range surveyor.Survey(new(e.State())) {
			if action := e.Action(option.Placement); action >= 0 {
				for i, value := range option.Features {
					gym.PutFloat32(part, action*features+i, float32(value))
				}
			}
		}
	})
}

func writeCells(part []byte, board *modern.Board) {
	for x, column := range board {
		for ; column != 0; column &= column - 1 {
			part[(modern.Height-1-bits.TrailingZeros64(column))*modern.Width+x] = 1
		}
	}
}
