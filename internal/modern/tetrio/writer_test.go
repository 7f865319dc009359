package tetrio

import (
	"context"
	"encoding/json"
	"maps"
	"slices"

	"github.com/flipstack/flipstack/agent/modernbot"
	"github.com/flipstack/flipstack/env/modern"
	"github.com/flipstack/flipstack/models"
)

// This file makes files for the tests: bots choose the moves, and typists press the keys for them.

// Object is a JSON object.
type Object = map[string]any

// Season2 has the options of a league game, but no gravity, which would move a piece while its typist pauses.
var Season2 = Object{
	"version": 19, "g": 0, "allow180": true, "nolockout": true, "spinbonuses": "all-mini+", "openerphase": 14,
	"b2bcharging": true, "b2bcharge_base": 3, "garbagespecialbonus": true,
	"allclear_garbage": 5, "allclear_b2b": 1, "allclear_b2b_sends": true, "allclear_b2b_dupes": false,
	"garbagemargin": 10800, "garbageincrease": 0.008, "handling": Object{"das": 6, "arr": 0, "sdf": 41},
}

// With returns a copy of an object with some changes.
func With(object, changes Object) Object {
	object = maps.Clone(object)
	maps.Copy(object, changes)
	return object
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// A Typist plays one stream.
type Typist struct {
	Name string
	// Pause is the frames between two pieces, and Nodes the strength of the bot.
	Pause, Nodes int
	// Meant has the placements that the bot chose.
	Meant []modern.Placement

	*player
	bot *modernbot.Lookahead
	// planned has events by frame, and events those that have happened.
	planned      map[int][]Object
	events       []Object
	idleFrom     int
	heard, relay int
}

var keyNames = map[modern.Key]string{
	modern.Left: "moveLeft", modern.Right: "moveRight", modern.Drop: "softDrop",
	modern.Clockwise: "rotateCW", modern.Anticlockwise: "rotateCCW", modern.HalfTurn: "rotate180",
}

func (t *Typist) plan(frame int, kind string, data Object) {
	t.planned[frame] = append(t.planned[frame], Object{"frame": frame, "type": kind, "data": data})
}

// planMove taps the keys of the bot's next move, all in one frame.
func (t *Typist) planMove() {
	choice := must(t.bot.Choose(context.Background(), &t.state))
	// An instant soft drop can't stop after one row, so such a move gives way to the lowest that it can make.
	others := t.state.Placements(nil)
	slices.SortStableFunc(others, func(a, b modern.Placement) int { return a.Y - b.Y })
	var route []modern.Key
	for _, choice = range append([]modern.Placement{choice}, others...) {
		if route, _ = t.state.Route(choice); !slices.Contains(route, modern.Down) {
			break
		}
	}
	t.Meant = append(t.Meant, choice.Canonical())
	var keys []string
	if choice.Piece != t.state.Piece() {
		keys = append(keys, "hold")
	}
	for _, key := range route {
		keys = append(keys, keyNames[key])
	}
	subframe := 0.0
	for _, key := range append(keys, "hardDrop") {
		t.plan(t.frame, "keydown", Object{"key": key, "subframe": subframe})
		if key == "softDrop" {
			subframe += 0.25
		}
		t.plan(t.frame, "keyup", Object{"key": key, "subframe": subframe})
	}
	t.idleFrom = t.frame + t.Pause
}

func (t *Typist) playFrame() {
	if t.frame >= t.idleFrom {
		t.planMove()
	}
	for _, planned := range t.planned[t.frame] {
		var e event
		must(0, json.Unmarshal(must(json.Marshal(planned)), &e))
		t.take(&e)
		t.events = append(t.events, planned)
		if e.Data.Type == "interaction" {
			t.heard++
		}
	}
	t.endFrame()
}

// attack passes on the packets that have just been sent, as the server does.
func (t *Typist) attack(other *Typist) {
	const latency = 6
	for _, p := range t.garbage.unseen {
		if p.id > t.relay {
			t.relay = p.id
			for _, kind := range []string{"interaction", "interaction_confirm"} {
				inner := Object{"type": "garbage", "amt": p.rows, "cid": p.id, "ackiid": t.heard}
				other.plan(t.frame+latency, "ige", Object{"type": kind, "data": inner})
			}
		}
	}
}

// Type plays a round until a typist stops or some frames have passed, and returns the typists' seats.
func Type(options Object, frames int, typists ...*Typist) (seats []Object) {
	var stated map[string]json.RawMessage
	must(0, json.Unmarshal(must(json.Marshal(options)), &stated))
	for _, t := range typists {
		o := must(parseOptions(stated))
		rules := must(o.rules(newDrawsSince, len(typists) == 1))
		t.player, t.planned, t.idleFrom = must(newPlayer(o, rules, newDrawsSince)), map[int][]Object{}, t.Pause
		bot := *must(models.Builtin("modern-basic")).Modern
		bot.Rules, bot.Search.Nodes = rules, t.Nodes
		t.bot = must(bot.Policy())
	}
	stopped := func(t *Typist) bool { return !t.playing() }
	for frame := 0; frame < frames && !slices.ContainsFunc(typists, stopped); frame++ {
		for _, t := range typists {
			t.playFrame()
		}
		if len(typists) == 2 {
			typists[0].attack(typists[1])
			typists[1].attack(typists[0])
		}
	}
	for _, t := range typists {
		seats = append(seats, Object{"username": t.Name, "replay": t.stream(options)})
	}
	return seats
}

func (t *Typist) stream(options Object) Object {
	reason := "topout"
	if t.playing() {
		reason = "winner"
	} else if t.ending == goalReached {
		reason = "clear"
	}
	return Object{
		"frames": t.frame, "options": options,
		"events":  append(t.events, Object{"frame": t.frame - 1, "type": "end", "data": Object{}}),
		"results": Object{"stats": t.tally.statistics, "gameoverreason": reason},
	}
}
