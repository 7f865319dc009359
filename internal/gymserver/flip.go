package gymserver

import (
	"cmp"
	"fmt"
	"image"
	"slices"

	"github.com/flipstack/flipstack/agent/flipbot"
	"github.com/flipstack/flipstack/env"
	"github.com/flipstack/flipstack/flipbfs"
	"github.com/flipstack/flipstack/internal/draw"
)

type (
	flipView  = view[env.FlipObservation, flipbfs.Board]
	flipArray = array[env.FlipObservation, flipbfs.Board]
)

type flipRequest struct {
	openRequest `msgpack:",inline"`
	Goal        string `msgpack:"goal"`
	Toggle      string `msgpack:"toggle"`
}

func (r *flipRequest) rules() (flipbfs.Rules, error) {
	rules := flipbfs.DefaultRules()
	var badSize, badGoal, badToggle error
	rules.Size, badSize = flipbfs.ParseSize(cmp.Or(r.Size, rules.Size.String()))
	rules.Goal, badGoal = choose("goal", r.Goal, rules.Goal, flipbfs.Either, flipbfs.Off, flipbfs.On)
	rules.Toggle, badToggle = choose("toggle", r.Toggle, rules.Toggle, flipbfs.Cross, flipbfs.RowColumn)
	return rules, cmp.Or(badSize, badGoal, badToggle)
}

func openFlip(data []byte) (session, openReply, error) {
	var request flipRequest
	if err := decode(data, &request); err != nil {
		return nil, openReply{}, err
	}
	rules, err := request.rules()
	if err != nil {
		return nil, openReply{}, err
	}
	e, err := env.NewFlip(rules, env.FlipOptions{MaxSteps: request.MaxSteps})
	if err != nil {
		return nil, openReply{}, err
	}
	g, reply := flipGame(e, rules.Size), openReply{Rules: rules.String()}
	if request.Features != "" {
		if reply.Features, err = flipbot.Select(request.Features); err != nil {
			return nil, reply, err
		}
		meter, err := flipbot.NewMeter(rules, reply.Features)
		if err != nil {
			return nil, reply, err
		}
		reply.Divisors = slices.Repeat([]int{1}, len(reply.Features))
		g.arrays = append(g.arrays, flipFeatures(meter, e.Actions(), len(reply.Features)))
	}
	return start(request.openRequest, g, reply)
}

func flipGame(e *env.Flip, size flipbfs.Size) game[env.FlipObservation, flipbfs.Board] {
	plane := func(name string) layout { return observed(name, int8s, 2, size.Height, size.Width) }
	return game[env.FlipObservation, flipbfs.Board]{
		env: e, width: size.Width, height: size.Height, cells: flipCells,
		arrays: []flipArray{
			{plane("board"), func(part []byte, v *flipView) { flipCells(part, &v.Observation.Board) }},
			{plane("pressed"), func(part []byte, v *flipView) { flipCells(part, &v.Observation.Pressed) }},
			flag("solved", roleInfo, func(v *flipView) bool { return v.Info.Solved }),
		},
		text: func(v *flipView) string {
			cells := make([]byte, size.Cells())
			flipCells(cells, &v.Observation.Board)
			return fmt.Sprintf("%spresses %d\n", picture(cells, size.Width), v.Observation.Pressed.Count())
		},
		image: func(v *flipView) *image.Paletted {
			return draw.Flip{Board: v.Observation.Board, Presses: int64(v.Observation.Pressed.Count())}.Image()
		},
	}
}

func flipFeatures(meter *flipbot.Meter, actions, features int) flipArray {
	values := make([]float64, 0, features)
	return flipArray{newLayout("features", roleInfo, float32s, actions, features), func(part []byte, v *flipView) {
		for action := range actions {
			if after, legal := v.env.After(action); legal {
				for i, value := range meter.Append(values, after) {
					putFloat32(part, action*features+i, float32(value))
				}
			}
		}
	}}
}

func flipCells(part []byte, board *flipbfs.Board) {
	bits := board.Bits()
	for i := range part {
		part[i] = byte(bits >> i & 1)
	}
}
