package gymserver

import (
	"cmp"
	"fmt"

	"github.com/flipstack/flipstack/env"
	"github.com/flipstack/flipstack/internal/pack"
	"github.com/flipstack/flipstack/internal/text"
)

// An openRequest holds the keys that both games take. Each game's own request
// embeds it, so that a key of the other game is refused as unknown.
type openRequest struct {
	Op        string `msgpack:"op"`
	Version   int    `msgpack:"version"`
	Game      string `msgpack:"game"`
	Size      string `msgpack:"size"`
	Features  string `msgpack:"features"`
	After     bool   `msgpack:"after"`
	MaxSteps  int64  `msgpack:"max_steps"`
	NumEnvs   *int   `msgpack:"num_envs"`
	AutoReset string `msgpack:"autoreset"`
}

type openReply struct {
	Version int `msgpack:"version"`
	// Rules is for people to read.
	Rules    string    `msgpack:"rules"`
	Actions  int       `msgpack:"actions"`
	Pieces   []string  `msgpack:"pieces,omitempty"`
	Features []string  `msgpack:"features,omitempty"`
	Divisors []int     `msgpack:"divisors,omitempty"`
	Arrays   []*layout `msgpack:"arrays"`
}

func (s *server) open(data []byte) (any, error) {
	// The version comes first: another one's keys may mean other things.
	var greeting struct {
		Version int `msgpack:"version"`
		Game    any `msgpack:"game"`
	}
	if err := pack.Unmarshal(data, &greeting); err != nil || greeting.Version == 0 {
		return nil, fmt.Errorf(`%w: the request has no number under "version", and this server speaks %d`, errVersion, Version)
	}
	if greeting.Version != Version {
		return nil, fmt.Errorf("%w: the client speaks %d and this server %d", errVersion, greeting.Version, Version)
	}
	name, _ := greeting.Game.(string)
	name, err := text.Choose("game", name, []string{"tetris", "flip"})
	if err != nil {
		return nil, err
	}
	open := openTetris
	if name == "flip" {
		open = openFlip
	}
	opened, reply, err := open(data)
	if err != nil {
		return nil, err
	}
	s.session = opened
	return reply, nil
}

// choose returns the allowed name that a word spells, or the fallback for no word.
func choose[Name ~string](kind, word string, fallback Name, allowed ...Name) (Name, error) {
	return text.Choose(kind, cmp.Or(word, string(fallback)), allowed)
}

// start makes a session of a game, and completes the reply that describes it.
func start[O, B any](request openRequest, g game[O, B], reply openReply) (session, openReply, error) {
	mode, err := choose("auto-reset mode", request.AutoReset, env.Disabled, env.NextStep, env.SameStep, env.Disabled)
	if err != nil {
		return nil, reply, err
	}
	vector, err := env.NewVector(g.env, *cmp.Or(request.NumEnvs, new(1)), mode)
	if err != nil {
		return nil, reply, err
	}
	g.arrays = append(g.arrays, commonArrays[O, B](g.env.Actions())...)
	if request.After {
		g.arrays = append(g.arrays, g.afterArray())
	}
	reply.Version, reply.Actions = Version, g.env.Actions()
	for i := range g.arrays {
		reply.Arrays = append(reply.Arrays, &g.arrays[i].layout)
	}
	return &vectorSession[O, B]{game: g, vector: vector, frame: frame{}, final: frame{}}, reply, nil
}
