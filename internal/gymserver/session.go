package gymserver

import (
	"fmt"
	"image"
	"slices"

	"github.com/flipstack/flipstack/env"
	"github.com/flipstack/flipstack/internal/text"
)

// A game is an environment, and how to show it to a client.
type game[O, B any] struct {
	env           env.Env[O, B]
	width, height int
	arrays        []array[O, B]
	// cells writes 1 for each filled cell of a board, rows from the top.
	cells func(part []byte, board *B)
	text  func(*view[O, B]) string
	image func(*view[O, B]) *image.Paletted
}

// afterArray holds the board that each legal action leads to.
func (g *game[O, B]) afterArray() array[O, B] {
	actions, cells := g.env.Actions(), g.width*g.height
	var board B
	return array[O, B]{newLayout("after", roleInfo, int8s, actions, g.height, g.width), func(part []byte, v *view[O, B]) {
		for action := range actions {
			var legal bool
			if board, legal = v.env.After(action); legal {
				g.cells(part[action*cells:][:cells], &board)
			}
		}
	}}
}

type vectorSession[O, B any] struct {
	game   game[O, B]
	vector *env.Vector[O, B]
	// Memory that each reply reuses.
	views        []view[O, B]
	frame, final frame
}

type frameReply struct {
	Frame frame `msgpack:"frame"`
	// Final holds just the environments that this step ended and reset.
	Final frame `msgpack:"final,omitempty"`
}

func viewOf[O, B any](member env.Env[O, B]) view[O, B] { return view[O, B]{member, member.Observe()} }

// reply returns the members as they stand, with the rewards and endings of a
// step if there was one.
func (s *vectorSession[O, B]) reply(stepped []env.Result[O]) frameReply {
	s.views = s.views[:0]
	for i := range s.vector.Len() {
		s.views = append(s.views, viewOf(s.vector.Member(i)))
	}
	var finals []view[O, B]
	for i := range stepped {
		result, v := &stepped[i], &s.views[i]
		v.Reward, v.Terminated, v.Truncated = result.Reward, result.Terminated, result.Truncated
		if final := s.vector.Final(i); final != nil {
			finals = append(finals, viewOf(final))
			finals[len(finals)-1].Reward = result.Reward
		}
	}
	reply := frameReply{Frame: fill(s.frame, s.game.arrays, s.views)}
	if finals != nil {
		reply.Final = fill(s.final, s.game.arrays, finals)
	}
	return reply
}

type resetRequest struct {
	Op    string    `msgpack:"op"`
	Seeds []*uint64 `msgpack:"seeds"`
	Mask  []bool    `msgpack:"mask"`
}

func (s *vectorSession[O, B]) reset(request resetRequest) (any, error) {
	n := s.vector.Len()
	if request.Seeds != nil && len(request.Seeds) != n {
		return nil, fmt.Errorf("got %s for %s", text.Plural(len(request.Seeds), "seed"), text.Plural(n, "environment"))
	}
	if request.Mask != nil && len(request.Mask) != n {
		return nil, fmt.Errorf("got a reset mask of length %d for %s", len(request.Mask), text.Plural(n, "environment"))
	}
	for i := range n {
		switch {
		case request.Mask != nil && !request.Mask[i]:
		case request.Seeds != nil && request.Seeds[i] != nil:
			s.vector.ResetMember(i, *request.Seeds[i])
		default:
			s.vector.NextEpisode(i)
		}
	}
	return s.reply(nil), nil
}

type stepRequest struct {
	Op      string `msgpack:"op"`
	Actions []int  `msgpack:"actions"`
}

func (s *vectorSession[O, B]) step(request stepRequest) (any, error) {
	results, err := s.vector.Step(request.Actions)
	if err != nil {
		return nil, err
	}
	return s.reply(results), nil
}

func (s *vectorSession[O, B]) snapshot(head) (any, error) {
	return map[string][]byte{"snapshot": s.vector.Snapshot()}, nil
}

type restoreRequest struct {
	Op       string `msgpack:"op"`
	Snapshot []byte `msgpack:"snapshot"`
}

func (s *vectorSession[O, B]) restore(request restoreRequest) (any, error) {
	if err := s.vector.Restore(request.Snapshot); err != nil {
		return nil, err
	}
	return s.reply(nil), nil
}

type renderRequest struct {
	Op     string `msgpack:"op"`
	Mode   string `msgpack:"mode"`
	Member int    `msgpack:"member"`
}

type imageReply struct {
	Height int    `msgpack:"height"`
	Width  int    `msgpack:"width"`
	RGB    []byte `msgpack:"rgb"`
}

func (s *vectorSession[O, B]) render(request renderRequest) (any, error) {
	if request.Member < 0 || request.Member >= s.vector.Len() {
		return nil, fmt.Errorf("there is no member %d: they are 0 to %d", request.Member, s.vector.Len()-1)
	}
	mode, err := choose("render mode", request.Mode, "ansi", "ansi", "rgb_array")
	if err != nil {
		return nil, err
	}
	v := viewOf(s.vector.Member(request.Member))
	if mode == "ansi" {
		return map[string]string{"text": s.game.text(&v)}, nil
	}
	return rgbOf(s.game.image(&v)), nil
}

func rgbOf(picture *image.Paletted) imageReply {
	var colors [256][3]byte
	for i, c := range picture.Palette {
		r, g, b, _ := c.RGBA()
		colors[i] = [3]byte{byte(r >> 8), byte(g >> 8), byte(b >> 8)}
	}
	size := picture.Rect.Size()
	rgb := make([]byte, 0, 3*size.X*size.Y)
	for y := range size.Y {
		for _, index := range picture.Pix[y*picture.Stride:][:size.X] {
			rgb = append(rgb, colors[index][:]...)
		}
	}
	return imageReply{size.Y, size.X, rgb}
}

// fallingCell marks the falling piece among cells that are 0 or 1.
const fallingCell = 2

// picture draws cells as lines of text.
func picture(cells []byte, width int) string {
	var lines []byte
	for row := range slices.Chunk(cells, width) {
		for _, cell := range row {
			lines = append(lines, ".#@"[cell])
		}
		lines = append(lines, '\n')
	}
	return string(lines)
}
