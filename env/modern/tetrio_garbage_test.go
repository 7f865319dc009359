package modern

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
)

var tetrio = must(NamedRules(Tetrio))

func tetrioGame(board, queue string, change func(*Position)) *State {
	at := Position{Board: must(ParseBoard(board)), Queue: must(ParsePieces(queue))}
	change(&at)
	return new(must(Scripted(tetrio, at, Tally{})))
}

func TestCancellingAndTheOpenerPhase(t *testing.T) {
	for name, c := range map[string]struct {
		opener          Opener
		chain           int
		incoming        []int
		cancelled, sent int
		left            []int
		after           Opener
	}{
		"the oldest packet goes first": {incoming: []int{1, 5}, cancelled: 4, left: []int{2}},
		"the rest is sent":             {incoming: []int{1, 2}, cancelled: 3, sent: 1},
		"an opener cancels twice":      {opener: Opener{14, 0}, incoming: []int{6, 4}, cancelled: 8, left: []int{2}, after: Opener{13, 0}},
		"spare rows are never sent":    {opener: Opener{5, 0}, incoming: []int{6}, cancelled: 6, after: Opener{4, 0}},
		"real rows are spent first":    {opener: Opener{5, 0}, incoming: []int{3}, cancelled: 3, sent: 1, after: Opener{4, 1}},
		"as many queued as sent":       {opener: Opener{5, 7}, incoming: []int{7}, cancelled: 7, after: Opener{4, 7}},
		"fewer queued than sent":       {opener: Opener{5, 8}, incoming: []int{7}, cancelled: 4, left: []int{3}, after: Opener{4, 8}},
		"the last piece of the phase":  {opener: Opener{1, 2}, incoming: []int{9}, cancelled: 8, left: []int{1}},
		"the chain's bonus doubles":    {opener: Opener{2, 0}, chain: 1, incoming: []int{12}, cancelled: 10, left: []int{2}, after: Opener{1, 0}},
	} {
		s := tetrioGame(wellOfFour, "IO", func(at *Position) { at.Opener, at.Chain, at.Incoming = c.opener, c.chain, c.incoming })
		r := must(s.Play(tetrisMove))
		at := s.Position()
		if r.Cancelled != c.cancelled || r.Sent != c.sent || !slices.Equal(at.Incoming, c.left) || at.Opener != c.after || s.Due() != 0 {
			t.Errorf("%s: %+v, and then %+v", name, r.Step, at)
		}
	}
}

func TestTheOpenerPhaseIsFourteenPieces(t *testing.T) {
	s := must(New(tetrio, 1))
	for left := 14; left >= 0; left-- {
		if got := s.Position().Opener.Pieces; got != left {
			t.Fatalf("%d pieces are left, want %d", got, left)
		}
		must(s.Play(lowest(&s, s.Piece())))
	}
	if s1 := must(New(must(NamedRules(TetrioS1)), 1)); s1.Position().Opener != (Opener{}) {
		t.Error("season 1 has an opener phase")
	}
}

func TestASurgeCancelsAndArrivesInPackets(t *testing.T) {
	// A chain of 11 releases 10 rows as 3, 3 and 4.
	breaker := tetrioGame(gapOfFour, "IO", func(at *Position) { at.Chain, at.Incoming = 11, []int{4} })
	players := [2]State{*breaker, *tetrioGame("", "OO", func(*Position) {})}
	results := must(Round(&players, [2]Placement{singleMove, {Piece: O}}))
	if got := players[1].Position().Incoming; !slices.Equal(got, []int{2, 4}) || results[0].Packets.Surge() != 10 {
		t.Errorf("%v arrived from %+v", got, results[0].Step)
	}
	if at := players[0].Position(); at.Chain != 0 || at.Incoming != nil {
		t.Errorf("the sender is left with %+v", at)
	}
}

func TestAttacksThatCrossCancel(t *testing.T) {
	for _, crossing := range []bool{true, false} {
		players := [2]State{
			*tetrioGame(gapOfFour, "IO", func(at *Position) { at.Chain = 11 }),
			*tetrioGame(wellOfFour, "IO", func(*Position) {}),
		}
		players[0].rules.Garbage.Crossing, players[1].rules.Garbage.Crossing = crossing, crossing
		must(Round(&players, [2]Placement{singleMove, tetrisMove}))
		want := [2][]int{nil, {2, 4}}
		if !crossing {
			want = [2][]int{{4}, {3, 3, 4}}
		}
		for i := range players {
			if got := players[i].Position().Incoming; !slices.Equal(got, want[i]) {
				t.Errorf("crossing %v: player %d has %v queued, want %v", crossing, i+1, got, want[i])
			}
		}
	}
}

func TestAClearBlocksAndEightRowsRise(t *testing.T) {
	s := tetrioGame(gapOfFour, "IOO", func(at *Position) { at.Incoming = []int{5, 6} })
	s.Reseed(1)
	if r := must(s.Play(singleMove)); r.Attack != 0 || r.Holes != nil || s.Incoming() != 11 {
		t.Fatalf("a single without attack did not block: %+v", r)
	}
	first := must(s.Play(Placement{Piece: O, X: 8, Y: 1})).Holes
	if len(first) != 8 || !slices.Equal(s.Position().Incoming, []int{3}) || s.Position().GarbageRows != 8 {
		t.Fatalf("%v rose, which left %+v", first, s.Position())
	}
	holes := append(first, must(s.Play(Placement{Piece: O, X: 4, Y: 9})).Holes...)
	if len(holes) != 11 || len(slices.Compact(slices.Clone(holes[:5]))) != 1 || len(slices.Compact(holes[5:])) != 1 {
		t.Errorf("the packets of 5 and 6 rows have the holes %v", holes)
	}
}

func TestEachPacketsHoleIsUniformAndMayRepeat(t *testing.T) {
	const games = 3000
	var counts [Width]int
	repeats := 0
	for seed := range uint64(games) {
		s := tetrioGame("", "O", func(at *Position) { at.Incoming = []int{1, 1} })
		s.Reseed(seed)
		holes := must(s.Play(Placement{Piece: O})).Holes
		counts[holes[1]]++
		if holes[0] == holes[1] {
			repeats++
		}
	}
	// Each count has a mean of 300 and a deviation of 16.
	if min(repeats, slices.Min(counts[:])) < 240 || max(repeats, slices.Max(counts[:])) > 360 {
		t.Errorf("holes by column %v, and %d repeats", counts, repeats)
	}
}

func TestOnlyADifficultClearOfGarbageGetsItsBonus(t *testing.T) {
	// The tetris takes the rows 1 to 4.
	for rows, want := range map[int][2]int{0: {4, 0}, 1: {4, 1}, 2: {5, 1}, 5: {5, 1}} {
		s := tetrioGame(wellOfFour, "I", func(at *Position) { at.GarbageRows = rows })
		if got := [2]int{must(s.Play(tetrisMove)).Attack, s.Position().GarbageRows}; got != want {
			t.Errorf("%d rows of garbage: attack and rows left are %v, want %v", rows, got, want)
		}
	}
	s := tetrioGame(gapOfFour, "I", func(at *Position) { at.GarbageRows = 2 })
	if r := must(s.Play(singleMove)); r.Attack != 0 || s.Position().GarbageRows != 1 {
		t.Errorf("a single of garbage: %+v", r)
	}
}

func TestHoldIsNoWayOutAndAClearLifts(t *testing.T) {
	var b Board
	b[3] = 1<<24 - 1 // It blocks all but the O.
	s := tetrioGame(b.String(), "TO", func(at *Position) { at.Hold = O })
	_, swapped := s.Swap()
	_, played := s.Play(Placement{Piece: O, X: 4})
	if !s.Lost() || s.Placements(nil) != nil || swapped == nil || played == nil {
		t.Errorf("lost %v, swap %v, play %v", s.Lost(), swapped, played)
	}
	s = tetrioGame(b.String(), "TO", func(at *Position) { at.Combo = 1 })
	if spawn, _ := s.Spawn(T); s.Lost() || spawn.Y != 24 {
		t.Errorf("after a clear: lost %v, and the spawn is %v", s.Lost(), spawn)
	}
}

func TestTetrioRulesAndStatesAreSaved(t *testing.T) {
	var rules Rules
	must(0, json.Unmarshal([]byte(`{"name": "tetrio", "half_turns": false, "attack": {"mini": [0, 1, 2, 10]},
		"garbage": {"rate": 1}, "spins": "All+", "spawn": {"lift": "none"}, "kicks": `+ownKicks+`}`), &rules))
	const want = "tetrio, preview 5, own kicks, no half turns, spins all+, own spawn rules, own attack table, garbage 1 a piece"
	if rules.String() != want || rules.Attack.SurgeAt != 4 || rules.Garbage.Cap != 8 || !rules.Spawn.BlockOut {
		t.Errorf("%v: %+v", rules, rules)
	}
	var again Rules
	if must(0, json.Unmarshal(must(json.Marshal(rules)), &again)); again != rules {
		t.Errorf("JSON gave back %+v", again)
	}
	s := must(Scripted(rules, Position{Chain: 7, GarbageRows: 1, Opener: Opener{9, 3}, Board: must(ParseBoard(gapOfFour))}, Tally{}))
	s.Reseed(3)
	var copied State
	if must(0, copied.UnmarshalBinary(must(s.MarshalBinary()))); copied != s {
		t.Errorf("the state came back as %+v", copied)
	}
	for source, want := range map[string]string{
		`{"kicks": "srs-x"}`:                         "srs+",
		`{"kicks": {"i": {"north-north": []}}}`:      `unknown key "north-north"`,
		`{"kicks": {"i": {"north-east": [[7, 0]]}}}`: "past the limit of 6",
		`{"kicks": {"i": {"north-east": [[1]]}}}`:    "takes 2",
		`{"spins": "handheld"}`:                      "all-mini+",
		`{"spins": 3}`:                               "text in quotes",
		`{"spawn": {"above": 3}}`:                    "0 to 2",
	} {
		if err := json.Unmarshal([]byte(source), new(Rules)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v, want %q", source, err, want)
		}
	}
}
