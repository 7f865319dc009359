package tetrio

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/flipstack/flipstack/env/modern"
	"github.com/flipstack/flipstack/internal/base/text"
)

// options are those of a stream's options that change play. Times are in frames.
type options struct {
	seed     int64
	noSZO    bool
	handling handling
	// goal is "none", "lines" or "timed", and goalLines the lines that end a sprint.
	goal      string
	goalLines uint32

	gravity, multiplier   growth
	gravityMay20G         bool
	lockTime              float64
	lockResets            uint16
	garbageSpeed          uint16
	garbageCap, capMost   float64
	noLockOut, clutch     bool
	preview               uint8
	allow180              bool
	kicks, spins, combos  string
	blocking, passthrough string
	messiness             float64
	opener                uint8

	chaining, charging, specialBonus          bool
	chargeAt, chargeBase                      uint8
	allClears, allClearSends, allClearDoubles bool
	allClearRows, allClearLinks               uint8
}

// A growth is a number that rises by so much a second, once a margin of frames has passed.
type growth struct{ value, margin, increase float64 }

func (g *growth) endFrame(number int) {
	if float64(number) > g.margin {
		g.value += g.increase / frameRate
	}
}

// handling is a player's own settings for the keys.
type handling struct {
	DAS, ARR, DCD, SDF       float64
	SafeLock, Cancel, May20G bool
	IRS, IHS                 string
}

// absent has what a file means by leaving an option out.
var absent = options{
	goal: "none", gravity: growth{value: 0.02}, multiplier: growth{value: 1}, gravityMay20G: true,
	lockTime: 30, lockResets: 15, garbageSpeed: 20, garbageCap: 8, capMost: 40, clutch: true, preview: 5,
	kicks: "SRS+", spins: "T-spins", combos: "multiplier", blocking: "combo blocking", passthrough: "zero",
	chargeAt: 4, allClears: true, allClearDoubles: true, allClearRows: 10,
	handling: handling{DAS: 10, ARR: 2, SDF: 6, SafeLock: true, May20G: true},
}

func (o *options) byName() map[string]any {
	return map[string]any{
		"seed": &o.seed, "no_szo": &o.noSZO, "handling": &o.handling,
		"objective_type": &o.goal, "objective_count": &o.goalLines,
		"g": &o.gravity.value, "gmargin": &o.gravity.margin, "gincrease": &o.gravity.increase,
		"garbagemultiplier": &o.multiplier.value, "garbagemargin": &o.multiplier.margin,
		"garbageincrease": &o.multiplier.increase, "gravitymay20g": &o.gravityMay20G,
		"locktime": &o.lockTime, "lockresets": &o.lockResets, "garbagespeed": &o.garbageSpeed,
		"garbagecap": &o.garbageCap, "garbagecapmax": &o.capMost, "nolockout": &o.noLockOut, "clutch": &o.clutch,
		"nextcount": &o.preview, "allow180": &o.allow180, "kickset": &o.kicks, "spinbonuses": &o.spins,
		"combotable": &o.combos, "garbageblocking": &o.blocking, "passthrough": &o.passthrough,
		"messiness_inner": &o.messiness, "openerphase": &o.opener,
		"b2bchaining": &o.chaining, "b2bcharging": &o.charging, "garbagespecialbonus": &o.specialBonus,
		"b2bcharge_at": &o.chargeAt, "b2bcharge_base": &o.chargeBase,
		"allclears": &o.allClears, "allclear_garbage": &o.allClearRows, "allclear_b2b": &o.allClearLinks,
		"allclear_b2b_sends": &o.allClearSends, "allclear_b2b_dupes": &o.allClearDoubles,
	}
}

// fixed has the options of which only one value is modelled.
var fixed = map[string]any{
	"boardwidth": 10.0, "boardheight": 20.0, "boardbuffer": 20.0, "are": 0.0, "lineclear_are": 0.0,
	"bagtype": "7-bag", "roundmode": "down", "garbageentry": "instant", "garbagephase": 0.0, "garbagequeue": false,
	"garbageholesize": 1.0, "garbageabsolutecap": 0.0, "garbageattackcap": 0.0, "garbagecapincrease": 0.0,
	"garbagetargetbonus": "none", "messiness_change": 1.0, "messiness_nosame": false, "messiness_center": false,
	"messiness_timeout": 0.0, "usebombs": false, "infinite_movement": false, "infinite_hold": false,
	"levels": false, "survivalmode": "none", "stock": 0.0, "map": "", "zenith": false, "b2bextras": false,
	"allow_harddrop": true, "display_hold": true, "display_next": true, "room_handling": false,
}

// harmless has the options that change only sights, sounds and menus, or that need another option to have any effect.
var harmless = strings.Fields(`version gameid username seed_random anchorseed hasgarbage manual_allowed
	countdown countdown_count countdown_interval precountdown prestart stride forfeit_time latencymode
	mission mission_type no_mission_sound zoominto noextrawidth noscope fulloffset fullinterval
	slot_counter1 slot_counter2 slot_counter3 slot_counter4 slot_counter5 slot_bar1 slot_bar2 absolute_lines
	display_username display_fire display_shadow display_replay display_progress minoskin boardskin ghostskin
	song bgmnoreset neverstopbgm nosound nosiren pro pro_alert pro_retry can_retry can_undo retryisclear
	objective_time objective_result garbagecapmargin garbageare garbagearebump
	room_handling_arr room_handling_das room_handling_sdf`)

func parseOptions(stated map[string]json.RawMessage) (*options, error) {
	o := new(absent)
	places := o.byName()
	for _, name := range slices.Sorted(maps.Keys(stated)) {
		var value any
		understood := json.Unmarshal(stated[name], &value) == nil
		if place, modelled := places[name]; modelled {
			number, _ := value.(float64)
			understood = json.Unmarshal(stated[name], place) == nil && (number >= 0 || name == "seed")
		} else if only, known := fixed[name]; known {
			understood = understood && value == only
		} else {
			understood = slices.Contains(harmless, name)
		}
		if !understood {
			return nil, fmt.Errorf("the option %s, set to %s, is not modelled", text.Quote(name), excerpt(stated[name]))
		}
	}
	if stated["seed"] == nil {
		return nil, errors.New("its options have no seed")
	}
	return o, nil
}

var comboTables = map[string][16]uint8{
	"multiplier":        {},
	"none":              {},
	"classic guideline": {0, 0, 1, 1, 2, 2, 3, 3, 4, 4, 4, 5, 5, 5, 5, 5},
	"modern guideline":  {0, 0, 1, 1, 2, 2, 2, 3, 3, 3, 3, 3, 3, 4, 4, 4},
}

// The opener phase was one piece shorter before this day.
var longerOpenerSince = time.Date(2025, 2, 16, 0, 0, 0, 0, time.UTC)

func before(played, change time.Time) bool { return !played.IsZero() && played.Before(change) }

// rules returns the options as rules, under the name of the nearest season. In a
// solo game no attack goes anywhere, so the finer points of attack are let pass.
func (o *options) rules(played time.Time, solo bool) (modern.Rules, error) {
	season := modern.TetrioS1
	if o.charging {
		season = modern.Tetrio
	}
	r := modern.Rules{Name: season}.Unchanged()
	r.Preview, r.HalfTurns, r.Attack = int(o.preview), o.allow180, o.attack(r.Attack)
	if !o.clutch {
		r.Spawn.Lift = modern.NoLift
	}
	g := &r.Garbage
	g.Cap, g.Messiness = int(min(o.garbageCap, o.capMost, modern.Height)), o.messiness
	g.WaitsOnClear, g.Crossing = o.blocking == "combo blocking", o.passthrough != "limited"
	g.Opener = int(o.opener)
	if before(played, longerOpenerSince) {
		g.Opener = max(g.Opener-1, 0)
	}

	var badKicks error
	r.Kicks, badKicks = modern.NamedKicks(o.kicks)
	badSpins := r.Spins.UnmarshalText([]byte(o.spins))
	_, knownCombos := comboTables[o.combos]
	allClearChains := !solo && r.Attack.PerfectClearChains
	h := o.handling
	for _, option := range []struct {
		name    string
		refused bool
	}{
		{"kickset", badKicks != nil || o.kicks != strings.ToUpper(r.Kicks.Name())},
		{"spinbonuses", badSpins != nil},
		{"combotable", !knownCombos},
		{"nextcount", o.preview < 1 || o.preview > modern.MaxPreview},
		{"objective_type", !slices.Contains([]string{"none", "lines", "timed"}, o.goal)},
		{"handling", min(h.DAS, h.ARR, h.DCD, h.SDF) < 0},
		{"garbagecap", g.Cap < 1},
		{"garbagemultiplier", o.multiplier.value == 0},
		{"garbageblocking", !solo && !g.WaitsOnClear && o.blocking != "limited blocking"},
		{"passthrough", !slices.Contains([]string{"zero", "consistent", "limited"}, o.passthrough)},
		{"b2bcharge_at", o.charging && o.chargeAt == 0},
		{"allclear_b2b", allClearChains && o.allClearLinks > 1},
		{"allclear_b2b_dupes", allClearChains && o.allClearDoubles},
		{"allclear_b2b_sends", allClearChains && !o.allClearSends},
	} {
		if option.refused {
			value, _ := json.Marshal(o.byName()[option.name]) // It came from JSON.
			return r, fmt.Errorf("the option %q, set to %s, is not modelled", option.name, excerpt(value))
		}
	}
	return r, r.Validate()
}

// attack returns a season's table with the options applied.
func (o *options) attack(t modern.AttackTable) modern.AttackTable {
	t.Combo, t.ComboMultiplies = comboTables[o.combos], o.combos == "multiplier"
	t.ChainGrows = o.chaining
	t.SurgeAt, t.SurgeBase, t.GarbageRowBonus, t.PerfectClear, t.PerfectClearChains = 0, 0, 0, 0, false
	if o.charging {
		t.SurgeAt, t.SurgeBase = o.chargeAt, o.chargeBase
	}
	if o.specialBonus {
		t.GarbageRowBonus = 1
	}
	if o.allClears {
		t.PerfectClear, t.PerfectClearChains = o.allClearRows, o.allClearLinks > 0
	}
	return t
}
