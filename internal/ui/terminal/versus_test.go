package terminal

import (
	"context"
	"errors"
	"image"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gdamore/tcell/v2"
	"github.com/flipstack/flipstack/env/modern"
	"github.com/flipstack/flipstack/env/tetris"
	"github.com/flipstack/flipstack/models"
	"github.com/flipstack/flipstack/replay"
)

func modernAt(rows, pieces string) modern.State {
	at := modern.Position{Board: must(modern.ParseBoard(rows)), Queue: must(modern.ParsePieces(pieces))}
	state := must(modern.Scripted(modern.DefaultRules(), at, modern.Tally{}))
	state.Reseed(1)
	return state
}

// challenging starts a game in which the opponent can send four rows at once.
func challenging(t *testing.T, choose func(context.Context, replay.Position) (replay.Move, error)) *sitting {
	sides := [2]modern.State{modernAt("", "TLJOS"), modernAt(strings.Repeat("#########./", 5), "IOO")}
	options := Options{Title: "You", Model: must(models.Builtin("modern-basic")), Opponent: Opponent{"them", choose, 2}}
	s := playing(t, replay.OfVersus(sides), options)
	check(t, s.play.startOpponent(t.Context(), options.Opponent))
	return s
}

// waitForOpponent lets time pass, with the opponent's thinking taking none.
func (s *sitting) waitForOpponent(d time.Duration) {
	for ; d > 0; d -= frameTime {
		for r := s.play.opponent; r.chosen != nil && len(r.chosen) == 0; {
			time.Sleep(time.Millisecond)
		}
		s.wait(frameTime)
	}
}

func lowest(_ context.Context, p replay.Position) (replay.Move, error) {
	return slices.MinFunc(p.Moves(), func(a, b replay.Move) int { return a.Row - b.Row }), nil
}

func TestAnOpponentKeepsItsPaceAndSendsGarbage(t *testing.T) {
	s := challenging(t, lowest)
	s.waitForOpponent(400 * time.Millisecond)
	s.lacks("+4")
	s.waitForOpponent(200 * time.Millisecond)
	s.shows("+4+------- You", "them", "Tetris")
	if meter := strings.Count(s.text(), "!|"); meter != 4 {
		t.Errorf("the meter is %d high:\n%s", meter, s.text())
	}
	s.typeKeys("p")
	s.waitForOpponent(time.Second)
	s.typeKeys("pch")
	s.shows("The piece waits")
	s.typeKeys(" ")
	s.lacks("+4")
	s.waitForOpponent(2 * time.Second)

	r := s.save()
	check(t, r.SeekTo(r.Summary().Moves))
	sides := []*modern.State{r.Position().Side(0).Modern(), r.Position().Side(1).Modern()}
	if own := sides[0].Tally(); own != (modern.Tally{Moves: 1, Garbage: 4}) || sides[0].Hold() != modern.T || sides[1].Tally().Moves != 5 {
		t.Errorf("the tallies are %+v and %+v", own, sides[1].Tally())
	}
}

func TestAnOpponentThatFailsForfeits(t *testing.T) {
	for cause, err := range map[string]error{"crashed\x1b[2J": errors.New("crashed\x1b[2J"), "neither the current": nil} {
		s := challenging(t, func(context.Context, replay.Position) (replay.Move, error) {
			return replay.ModernMove(modern.Placement{Piece: modern.Z}), err
		})
		s.waitForOpponent(time.Second)
		s.shows("Won", "Forfeited:")
		s.lacks("\x1b")
		r := s.save()
		if got := r.Summary(); got.End != replay.Forfeit || got.Winner != 1 || !strings.Contains(got.Forfeits[1], cause) {
			t.Errorf("got %+v", got)
		}
		replaying(t, r, 256, Options{}).shows("Won", "Forfeited:")
	}
}

func TestAHintFollowsHold(t *testing.T) {
	start := replay.OfModern(modernAt(strings.Repeat("#########./", 4), "SIZZZZ"))
	s := playing(t, start, Options{Model: must(models.Builtin("modern-basic"))})
	s.play.bot.SetWeights([]string{"attack"}, []float64{1}, nil)
	s.typeKeys("t")
	s.shows("hold", "first")
	s.typeKeys("c")
	s.lacks("first")
	s.typeKeys("xdddd ")
	s.shows("Tetris", "perfect", "Attack 10")
}

func watchingAll(t *testing.T, colors int, games ...replay.Game) *session {
	names := []string{"alpha", "beta", "gamma", "delta", "epsilon", "zeta"}[:len(games)]
	return newSession(t, must(newSideBySideViewer(games, names, Options{})), colors, Options{})
}

func TestGamesSideBySideKeepInStepAndStayAtTheirEnds(t *testing.T) {
	model := tetrisModel("dt20", tetris.DefaultRules(tetris.Standard))
	s := watchingAll(t, 0, botGame(model, 1, 5), botGame(model, 1, 30))
	moves := func() (numbers [2]int64) {
		for i, part := range s.mode.(*viewer).games {
			numbers[i] = part.frame().number()
		}
		return numbers
	}
	for _, c := range []struct {
		keys string
		want [2]int64
	}{{"..", [2]int64{2, 2}}, {"g20\r", [2]int64{5, 20}}, {"0...", [2]int64{3, 3}}, {"e,", [2]int64{5, 19}}, {"]", [2]int64{5, 30}}} {
		if s.typeKeys(c.keys); s.pace() != still {
			s.wait(time.Minute)
		}
		if moves() != c.want {
			t.Fatalf("after %q they stand at %v, want %v", c.keys, moves(), c.want)
		}
	}
	s.shows("alpha", "beta", "The end: capped", "30 / 30")

	if _, err := newSideBySideViewer([]replay.Game{botGame(model, 1, 5), botGame(flipModel(4, 4), 1, 5)}, []string{"a", "b"}, Options{}); err == nil {
		t.Error("Tetris is shown beside flip")
	}
}

func TestCardsFitAnyWindowOrSaySo(t *testing.T) {
	for _, game := range []replay.Game{
		botGame(tetrisModel("lee", rulesOf(tetris.Standard, 10, 20, 6)), 1, 3), botGame(flipModel(5, 5), 1, 3),
		{Position: replay.OfModern(modernAt("", "")), Choose: lowest},
	} {
		for _, count := range []int{1, 2, 4} {
			s := watchingAll(t, 256, slices.Repeat([]replay.Game{game}, count)...)
			if !s.layout.fits() || count <= 2 && s.layout.grid.scale < 2 {
				t.Errorf("%d boards at 80x24: %+v", count, s.layout)
			}
			for _, size := range []image.Point{{0, 0}, {25, 60}, {90, 7}, {47, 19}, {80, 24}, {200, 61}} {
				if s.resize(size.X, size.Y); !s.layout.fits() {
					size = s.layout.least
					s.resize(size.X, size.Y)
				}
				taken := []image.Rectangle{s.layout.timeline, s.layout.footer}
				for i := range count {
					g := s.layout.gridOf(i)
					board := image.Rectangle{g.origin, g.origin.Add(g.size())}
					if !s.layout.fits() || !board.In(image.Rectangle{Max: size}) || slices.ContainsFunc(taken, board.Overlaps) {
						t.Fatalf("%d boards in %v: %+v", count, size, s.layout)
					}
					taken = append(taken, board)
				}
			}
		}
	}
}

// In the sample, the second side locks at 0.288, 0.571 and 0.854 s, and the first at 0.754 s.
func TestATimedReplayRunsAtItsRealPace(t *testing.T) {
	r := open(t, must(os.ReadFile("../../../replay/testdata/timed.replay")))
	s := replaying(t, r, 256, Options{Round: "round 2/2"})
	s.wait(650 * time.Millisecond)
	s.shows("1x", "round 2/2 0:00.6 2 / 65")
	s.wait(300 * time.Millisecond)
	s.shows("0:00.9 4 / 65")
	s.key(tcell.KeyUp)
	s.wait(5 * time.Second)
	s.shows("2x", "0:11.0 53 / 65")
	s.typeKeys("g3\r")
	s.shows("0:00.7 3 / 65")
	s.key(tcell.KeyEnd)
	s.shows("0:13.5 65 / 65", "Won")
}
