package modern

import (
	"bytes"
	"encoding/json"
	"os"
	"strings"
	"testing"
)

// sampleGame is the game of testdata/version1.state and version2.state.
func sampleGame() State {
	rules := DefaultRules()
	rules.Garbage.Rate = 0.2
	s := must(New(rules, 5))
	for range 12 {
		must(s.Play(lowest(&s, s.HoldChoice())))
	}
	return s
}

// This also pins the pieces and the garbage that a seed deals.
func TestTheSavedStatesOpen(t *testing.T) {
	for _, name := range []string{"version1", "version2"} {
		if openSample(t, name) != sampleGame() {
			t.Errorf("%s: want %s", name, must(sampleGame().MarshalText()))
		}
	}
}

func openSample(t *testing.T, name string) (s State) {
	if err := s.UnmarshalText(bytes.TrimSpace(must(os.ReadFile("testdata/" + name + ".state")))); err != nil {
		t.Errorf("%s: %v", name, err)
	}
	return s
}

func TestASavedStateKeepsItsAttackTable(t *testing.T) {
	old := openSample(t, "version1-jstris")
	rules := old.Rules()
	rules.Attack = must(NamedAttackTable("jstris"))
	for want, s := range map[int]State{10: old, 12: must(Scripted(rules, old.Position(), Tally{}))} {
		var again State
		must(0, again.UnmarshalBinary(must(s.MarshalBinary())))
		if got := must(again.Play(Placement{Piece: I, X: 7})); got.Attack != want {
			t.Errorf("%v: %s sends %d, want %d", s.Rules(), got.Name(), got.Attack, want)
		}
	}
}

func TestTheAttackOfJstris(t *testing.T) {
	jstris, comboOnly := must(NamedAttackTable("jstris")), must(NamedAttackTable("jstris-combo"))
	for clear, want := range map[Clear][2]int{
		{Lines: 1}:                               {0, 0},
		{Lines: 3, Combo: 4}:                     {3, 3},
		{Lines: 1, Combo: 30}:                    {5, 5},
		{Lines: 4, BackToBack: true}:             {5, 5},
		{Lines: 1, Spin: Full, BackToBack: true}: {3, 3},
		{Lines: 3, Spin: Full}:                   {6, 6},
		{Lines: 1, Spin: Mini, BackToBack: true}: {0, 1},
		{Lines: 2, Spin: Mini}:                   {4, 1},
		{Lines: 2, Spin: Mini, BackToBack: true}: {5, 2},
		{Lines: 1, Perfect: true, Combo: 5}:      {12, 10},

		{Lines: 1, Spin: Mini, BackToBack: true, Combo: 2}: {1, 2},
		{Lines: 4, Perfect: true, BackToBack: true}:        {10, 10},
	} {
		if got := [2]int{jstris.Of(clear), comboOnly.Of(clear)}; got != want {
			t.Errorf("%s: jstris and jstris-combo send %d, want %d", clear.Name(), got, want)
		}
	}
}

func FuzzState(f *testing.F) {
	f.Add(must(sampleGame().MarshalBinary()))
	f.Add(must(game(DefaultRules(), wellOfFour, "IT", O, 3, 2).MarshalBinary()))
	f.Fuzz(func(t *testing.T, data []byte) {
		var s State
		if s.UnmarshalBinary(data) != nil {
			return
		}
		var again State
		if again.UnmarshalBinary(must(s.MarshalBinary())) != nil || again != s {
			t.Error("the state changed on its way through")
		}
		if moves := s.Placements(nil); len(moves) > 0 && s.Due() == 0 {
			must(s.Play(moves[len(moves)-1]))
		}
	})
}

func TestRulesInJSON(t *testing.T) {
	own := DefaultRules()
	own.Preview, own.Attack.Full, own.Attack.PerfectClearAdds, own.Garbage.Cap = 3, [4]uint8{1, 2, 3, 3}, true, 8
	own.Attack.Combo = [16]uint8{0, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1}
	if got := own.Attack.Of(Clear{Lines: 2, Spin: Full, Combo: 99, BackToBack: true, Perfect: true}); got != 14 {
		t.Errorf("attack %d, want 2 + 1 + 1 + 10", got)
	}
	jstris := DefaultRules()
	jstris.Attack = must(NamedAttackTable("Jstris"))
	for source, want := range map[string]Rules{
		`{"name":"modern"}`:             DefaultRules(),
		`{"attack":"jstris"}`:           jstris,
		`{"attack":null}`:               DefaultRules(),
		string(must(json.Marshal(own))): own,
		`{"preview":3,"garbage":{"cap":8},"attack":{"full":[1,2,3],"combo":[0,1],"perfect_clear_adds":true}}`: own,
	} {
		var got Rules
		if err := json.Unmarshal([]byte(source), &got); err != nil || got != want || got.Validate() != nil {
			t.Errorf("%s: %+v, %v", source, got, err)
		}
	}
	for source, want := range map[string]string{
		`{"name":"wide"}`:                `named "wide"`,
		`{"preview":13}`:                 "0 to 12",
		`{"size":"10x20"}`:               `unknown key "size"`,
		`{"attack":"jstri"}`:             "jstris",
		`{"attack":{"tetris":4}}`:        `unknown key "tetris"`,
		`{"attack":{"lines":[0,1,2]}}`:   `"lines" has 3 numbers, but takes 4`,
		`{"attack":{"mini":[0,300]}}`:    "0 to 40",
		`{"attack":{"back_to_back":41}}`: "0 to 40",
		`{"garbage":{"messiness":2}}`:    "0 to 1",
		`{"garbage":{"rate":-1}}`:        "0 to 3.5",
	} {
		var got Rules
		err := json.Unmarshal([]byte(source), &got)
		if err == nil {
			err = got.Validate()
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v, want %q", source, err, want)
		}
	}
}
