package gymserver

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"strings"

	"github.com/flipstack/flipstack/agent/feature"
	"github.com/flipstack/flipstack/env"
	"github.com/flipstack/flipstack/env/tetris"
	"github.com/flipstack/flipstack/internal/bitboard"
	"github.com/flipstack/flipstack/internal/draw"
)

type tetrisRequest struct {
	openRequest `msgpack:",inline"`
	Rules       string `msgpack:"rules"`
	Randomizer  string `msgpack:"randomizer"`
	Preview     *int   `msgpack:"preview"`
	Reward      string `msgpack:"reward"`
	Actions     string `msgpack:"actions"`
	Gravity     *int   `msgpack:"gravity"`
}

func (r *tetrisRequest) rules() (tetris.Rules, error) {
	name, err := choose("rules", r.Rules, tetris.Standard, tetris.Standard, tetris.Wide)
	if err != nil {
		return tetris.Rules{}, err
	}
	rules := tetris.DefaultRules(name)
	rules.Preview = *cmp.Or(r.Preview, &rules.Preview)
	var badSize, badRandomizer error
	rules.Size, badSize = tetris.ParseSize(cmp.Or(r.Size, rules.Size.String()))
	rules.Randomizer, badRandomizer = choose("randomizer", r.Randomizer, rules.Randomizer,
		tetris.Uniform, tetris.Bag, tetris.SZ, tetris.Orientations, tetris.AllShapes)
	return rules, cmp.Or(badSize, badRandomizer)
}

func openTetris(data []byte) (session, openReply, error) {
	var request tetrisRequest
	if err := decode(data, &request); err != nil {
		return nil, openReply{}, err
	}
	rules, badRules := request.rules()
	reward, badReward := choose("reward", request.Reward, env.Lines, env.Lines, env.Score)
	actions, badActions := choose("kind of actions", request.Actions, "placements", "placements", "keys")
	if err := cmp.Or(badRules, badReward, badActions); err != nil {
		return nil, openReply{}, err
	}
	options := env.TetrisOptions{Reward: reward, MaxSteps: request.MaxSteps}
	reply := openReply{Rules: rules.String(), Pieces: pieceNames(rules)}
	if actions == "keys" {
		return openKeys(request, rules, options, reply)
	}
	return openPlacements(request, rules, options, reply)
}

func openPlacements(request tetrisRequest, rules tetris.Rules, options env.TetrisOptions, reply openReply) (session, openReply, error) {
	if request.Gravity != nil {
		return nil, reply, errors.New(`gravity can't apply: it is for the "keys" actions`)
	}
	e, err := env.NewTetris(rules, options)
	if err != nil {
		return nil, reply, err
	}
	g := tetrisGame(e, rules, func(o *env.TetrisObservation) (*env.TetrisObservation, *tetris.Placement) { return o, nil })
	if request.Features != "" {
		features, err := feature.Builtin().Select(request.Features)
		if err != nil {
			return nil, reply, err
		}
		reply.Features = features.Names()
		for _, f := range features {
			reply.Divisors = append(reply.Divisors, max(f.Divisor, 1))
		}
		g.arrays = append(g.arrays, tetrisFeatures(features, e.Actions()))
	}
	return start(request.openRequest, g, reply)
}

func tetrisFeatures(features feature.Set, actions int) array[env.TetrisObservation, tetris.Board] {
	// Feature.Value's division would take a quarter of a step's time.
	scales := make([]float32, len(features))
	for i, f := range features {
		scales[i] = 1 / float32(max(f.Divisor, 1))
	}
	l := newLayout("features", roleInfo, float32s, actions, len(features))
	l.parallel = true
	return array[env.TetrisObservation, tetris.Board]{l, func(part []byte, v *view[env.TetrisObservation, tetris.Board]) {
		var outcome feature.Outcome
		e := v.env.(*env.Tetris)
		for action := range actions {
			if p, legal := e.Placement(action); legal {
				outcome.Load(&v.Observation.Board, p)
				for i, scale := range scales {
					putFloat32(part, action*len(scales)+i, float32(features[i].Measure(&outcome))*scale)
				}
			}
		}
	}}
}

func openKeys(request tetrisRequest, rules tetris.Rules, options env.TetrisOptions, reply openReply) (session, openReply, error) {
	if request.Features != "" {
		return nil, reply, errors.New(`features can't apply: they measure placements, and the actions are "keys"`)
	}
	gravity := *cmp.Or(request.Gravity, new(1))
	e, err := env.NewTetrisKeys(rules, gravity, options)
	if err != nil {
		return nil, reply, err
	}
	g := tetrisGame(e, rules, func(o *env.KeysObservation) (*env.TetrisObservation, *tetris.Placement) {
		return &o.TetrisObservation, &o.Falling
	})
	type keysView = view[env.KeysObservation, tetris.Board]
	g.arrays = append(g.arrays, []array[env.KeysObservation, tetris.Board]{
		{observed("falling", int8s, 2, g.height, g.width), func(part []byte, v *keysView) {
			markPlacement(part, rules.Size, v.Observation.Falling, 1)
		}},
		{observed("keys_left", int64s, gravity+1), func(part []byte, v *keysView) {
			putInt64(part, int64(v.Observation.KeysLeft))
		}},
	}...)
	return start(request.openRequest, g, reply)
}

// A tetrisEnv is Tetris by placements or by keys.
type tetrisEnv[O any] interface {
	env.Env[O, tetris.Board]
	State() tetris.State
}

// tetrisGame returns what both have in common. Split takes an observation apart
// into what both see and the falling piece, if there is one.
func tetrisGame[O any](e tetrisEnv[O], rules tetris.Rules, split func(*O) (*env.TetrisObservation, *tetris.Placement)) game[O, tetris.Board] {
	type tetrisView = view[O, tetris.Board]
	seen := func(v *tetrisView) *env.TetrisObservation {
		o, _ := split(&v.Observation)
		return o
	}
	pieces := len(pieceNames(rules))
	arrays := []array[O, tetris.Board]{
		{observed("board", int8s, 2, rules.Size.Height, rules.Size.Width), func(part []byte, v *tetrisView) {
			tetrisCells(part, &seen(v).Board)
		}},
		{observed("piece", int64s, pieces), func(part []byte, v *tetrisView) {
			putInt64(part, pieceNumber(rules.Name, seen(v).Piece))
		}},
		counter[O, tetris.Board]("lines", func(info *env.Info) int64 { return info.Lines }),
		counter[O, tetris.Board]("score", func(info *env.Info) int64 { return info.Score }),
	}
	if rules.Preview > 0 {
		arrays = append(arrays, array[O, tetris.Board]{observed("preview", int64s, pieces, rules.Preview), func(part []byte, v *tetrisView) {
			for i, piece := range seen(v).Preview {
				putInt64(part[int64s.bytes*i:], pieceNumber(rules.Name, piece))
			}
		}})
	}
	return game[O, tetris.Board]{
		env: e, width: rules.Size.Width, height: rules.Size.Height, arrays: arrays, cells: tetrisCells,
		text: func(v *tetrisView) string {
			o, falling := split(&v.Observation)
			return tetrisText(o, falling, v.Info)
		},
		image: func(v *tetrisView) *image.Paletted {
			_, falling := split(&v.Observation)
			return draw.Tetris{State: new(v.env.(tetrisEnv[O]).State()), Falling: falling}.Image()
		},
	}
}

// pieceNumber is a piece's kind or, where that matters, the orientation it spawns in.
func pieceNumber(rules tetris.RuleSet, piece tetris.Piece) int64 {
	if rules == tetris.Wide {
		return int64(piece)
	}
	return int64(piece.Kind())
}

// pieceNames names each piece number.
func pieceNames(rules tetris.Rules) []string {
	names := make([]string, tetris.ShapeCount)
	for piece := range tetris.Piece(tetris.ShapeCount) {
		names[pieceNumber(rules.Name, piece)] = piece.String()
	}
	if rules.Name == tetris.Wide {
		return names
	}
	const tetrominoes = 7
	return names[:tetrominoes]
}

func tetrisCells(part []byte, board *tetris.Board) {
	bits := (*bitboard.Board)(board)
	width, height := bits.Width(), bits.Height()
	for x, column := range bits.Columns() {
		for ; column != 0; column &^= column.Top() {
			part[(height-column.Height())*width+x] = 1
		}
	}
}

func markPlacement(cells []byte, size tetris.Size, p tetris.Placement, mark byte) {
	for row := range p.Shape.Height() {
		for column := range p.Shape.Width() {
			if p.Shape.Filled(column, row) {
				cells[(size.Height-1-p.Row-row)*size.Width+p.Column+column] = mark
			}
		}
	}
}

func tetrisText(o *env.TetrisObservation, falling *tetris.Placement, info env.Info) string {
	size := o.Board.Size()
	cells := make([]byte, size.Width*size.Height)
	tetrisCells(cells, &o.Board)
	if falling != nil {
		markPlacement(cells, size, *falling, fallingCell)
	}
	pieces := "piece " + o.Piece.String()
	if len(o.Preview) > 0 {
		pieces += ", next " + strings.Trim(fmt.Sprint(o.Preview), "[]")
	}
	return fmt.Sprintf("%s%s\nlines %d, score %d\n", picture(cells, size.Width), pieces, info.Lines, info.Score)
}
