package modernrow

import (
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/flipstack/flipstack/env/modern"
	"github.com/flipstack/flipstack/internal/game"
	"github.com/flipstack/flipstack/internal/game/ability"
	"github.com/flipstack/flipstack/internal/modern/modernplay"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func stateAt(rows, pieces string) *modernplay.State {
	at := modern.Position{Board: must(modern.ParseBoard(rows)), Queue: must(modern.ParsePieces(pieces))}
	return new(modernplay.State(must(modern.Scripted(modern.DefaultRules(), at, modern.Tally{}))))
}

// typeKeys returns the move that the last key makes.
func typeKeys(c ability.Controls, runes string) (move *game.Move) {
	for _, r := range runes {
		for _, key := range c.Keys() {
			if strings.ContainsRune(key.Runes, r) {
				move = key.Press()
			}
		}
	}
	return move
}

// untilLocked lets time pass, with some keys at each tenth of a second.
func untilLocked(c ability.Controls, keys ...string) (elapsed time.Duration) {
	const step = 100 * time.Millisecond
	for i := 0; elapsed < time.Minute; i++ {
		if elapsed += step; c.Wait(step) != nil {
			break
		}
		typeKeys(c, keys[i%len(keys)])
	}
	return elapsed
}

func TestKeysMakeATSpin(t *testing.T) {
	for keys, want := range map[string]string{"xaavx ": "T-spin double", "zaavz ": "T-spin double", "xxaa ": ""} {
		s := stateAt("##......../#...######/##.#######/#########.", "TI")
		if keys[0] == 'z' {
			s = stateAt("...#....../#...######/##.#######/#########.", "TI")
		}
		paint, move := s.Picture().Paint(), typeKeys(newControls(s), keys)
		if err := s.Play(*move); err != nil {
			t.Fatal(err)
		}
		if s.Picture().Follow(&paint, *move); s.Picture().Scene(&paint).News != want {
			t.Errorf("%q gives %q, want %q", keys, s.Picture().Scene(&paint).News, want)
		}
	}
}

func TestGravityAndLockDelay(t *testing.T) {
	for _, c := range []struct {
		first string
		each  []string
		want  time.Duration
	}{
		{"", []string{""}, 19*time.Second + lockDelay},
		{"v", []string{""}, lockDelay},
		{"v", []string{"s"}, lockDelay}, // A held soft drop doesn't lock early, or late.
		{"vaaaa", []string{"a"}, lockDelay},
		{"v", []string{"a", "d"}, maxResets*100*time.Millisecond + lockDelay},
	} {
		controls := newControls(stateAt("", "TI"))
		typeKeys(controls, c.first)
		if got := untilLocked(controls, c.each...); got != c.want {
			t.Errorf("%q, then %q: it locks after %v, want %v", c.first, c.each, got, c.want)
		}
	}
	if got := newControls(stateAt("", "TI")); typeKeys(got, "v") != nil || untilLocked(got, "x", "z", "x", "x") > 10*time.Second {
		t.Error("turning keeps a piece alive for ever")
	}
}

func TestHoldServesOnceAPiece(t *testing.T) {
	for pieces, want := range map[string]string{"TIOS": "I, hold T, then O S", "TTOS": "T, hold T, then O S"} {
		s := stateAt("", pieces)
		move := typeKeys(newControls(s), "ccc ")
		if err := s.Play(*move); err != nil {
			t.Fatal(err)
		}
		if got := modernplay.PlacementOf(*move).Piece.String() + ", hold " + s.Core().Hold().String() + ", then " + strings.Join(s.Known(), " "); got != want {
			t.Errorf("%s: got %s", pieces, got)
		}
	}
}

func TestHoldSavesABlockedPiece(t *testing.T) {
	s := stateAt(strings.Repeat("...#....../", 22), "TO")
	if move := typeKeys(newControls(s), " "); s.Play(*move) != nil || s.Core().Hold() != modern.T {
		t.Errorf("the move is %v", modernplay.PlacementOf(*move))
	}
}

func tetrioAt(rows, pieces string, chain int) *modernplay.State {
	at := modern.Position{Board: must(modern.ParseBoard(rows)), Queue: must(modern.ParsePieces(pieces)), Chain: chain}
	return new(modernplay.State(must(modern.Scripted(must(modern.NamedRules(modern.Tetrio)), at, modern.Tally{}))))
}

func TestTheNewsNamesThePieceTheChainAndTheSurge(t *testing.T) {
	for _, test := range []struct{ rows, pieces, keys, want string }{
		{"####..####/###..#####/#########.", "SI", "xavx ", "B2B x6 S-spin mini double, surge 6 ready"},
		{"###...####/#########.", "TI", " ", "Single, surge 5"},
		{"####.#####/#########.", "TI", "e ", "Single, surge 5"},
		{"####.#####/#########.", "TI", " ", "B2B x5, surge 5 ready"},
	} {
		s := tetrioAt(test.rows, test.pieces, 6)
		paint, move := s.Picture().Paint(), typeKeys(newControls(s), test.keys)
		if err := s.Play(*move); err != nil {
			t.Fatal(err)
		}
		if s.Picture().Follow(&paint, *move); s.Picture().Scene(&paint).News != test.want {
			t.Errorf("%q gives %q, want %q", test.keys, s.Picture().Scene(&paint).News, test.want)
		}
	}
}

func TestAnyKeysMakeALegalMoveUnderEveryRuleSet(t *testing.T) {
	const keys = "adadxzevvsc"
	random := rand.New(rand.NewPCG(1, 1))
	for _, name := range modern.RuleSets() {
		for seed := range uint64(60) {
			s := new(modernplay.State(must(modern.New(must(modern.NamedRules(name)), seed))))
			for c := newControls(s); s.End() == game.Unfinished; c.Played() {
				for range 12 {
					typeKeys(c, string(keys[random.IntN(len(keys))]))
				}
				if err := s.Play(*typeKeys(c, " ")); err != nil {
					t.Fatalf("%s, on %v: %v", name, s.Core().Board(), err)
				}
			}
		}
	}
}
