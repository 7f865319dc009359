package terminal

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gdamore/tcell/v2"

	"github.com/flipstack/flipstack/env/modern"
	"github.com/flipstack/flipstack/env/tetris"
	"github.com/flipstack/flipstack/flipbfs"
	"github.com/flipstack/flipstack/internal/flip/flipplay"
	"github.com/flipstack/flipstack/internal/game"
	"github.com/flipstack/flipstack/internal/game/scene"
	"github.com/flipstack/flipstack/replay"
)

// A sitting is a session of a person's game that is being recorded.
type sitting struct {
	*session
	play *playMode
	file bytes.Buffer
}

func playing(t testing.TB, start replay.Position, options Options) *sitting {
	s := new(sitting)
	options.ASCII = true
	w := must(replay.NewWriter(&s.file, replay.Header{Start: start}))
	record := func() (Recording, error) { return Recording{Writer: w}, nil }
	s.play = must(newPlayMode(game.Opening{State: start.State}, record, options))
	s.session = newSession(t, s.play, 0, options)
	s.play.guard.now = func() time.Time { return s.now }
	return s
}

func (s *sitting) save() *replay.Reader {
	check(s, s.play.finish(nil))
	return open(s, s.file.Bytes())
}

func (s *sitting) showsTiles(want string) {
	s.Helper()
	if got := s.tiles(); got != want {
		s.Fatalf("the board is %s, want %s\n%s", got, want, s.text())
	}
}

// startWith is a position whose first piece is given.
func startWith(rules tetris.Rules, rows string, piece tetris.Piece) replay.Position {
	state := must(tetris.Scripted(rules, must(tetris.ParseBoard(rules.Size, rows)), tetris.Tally{}, piece))
	state.Reseed(1)
	return replay.OfTetris(state)
}

func TestASlideUnderAnOverhangIsPlayedSavedAndShownAgain(t *testing.T) {
	s := playing(t, startWith(rulesOf(tetris.Wide, 8, 7, 0), "###...../......../.......#", tetris.O), Options{})
	s.wait(slowestFall + frameTime)
	s.showsTiles("......../......../....@@../....@@../###...../....::../....::.#")
	s.typeKeys("sssaaaa")
	s.showsTiles("......../......../......../......../###...../@@....../@@.....#")
	s.wait(slowestFall + frameTime)
	s.shows("Moves 1")

	again := replaying(t, s.save(), 0, Options{ASCII: true, Speed: 0.5})
	var seen []string
	for ; again.pace() != still; again.wait(frameTime) {
		seen = append(seen, again.tiles()[4*9:])
	}
	if !slices.Contains(seen, "###...../:@@...../:@@....#") || again.tiles()[4*9:] != "###...../##....../##.....#" {
		t.Errorf("the slide looked like\n%s", strings.Join(slices.Compact(seen), "\n"))
	}
}

func TestRandomKeysMakeReplaysThatVerifyAndSeek(t *testing.T) {
	slides := 0
	for seed := range uint64(80) {
		rules := rulesOf(tetris.Wide, 12, 16, int(seed%3))
		switch seed % 4 {
		case 0:
			rules = rulesOf(tetris.Standard, 7, 12, 1)
		case 1:
			rules.Randomizer = tetris.AllShapes
		}
		random := rand.New(rand.NewPCG(seed, 0))
		s := playing(t, replay.OfTetris(must(tetris.New(rules, seed))), Options{})
		positions := []replay.Position{s.play.position.Clone()}
		for !s.play.over() {
			const left, right, up, down = firstControl, firstControl + 1, firstControl + 2, firstControl + 3
			keys := []action{left, left, right, right, up, down, down, down, nothing}
			a := keys[random.IntN(len(keys))]
			if !s.showsGhost() && random.IntN(4) > 0 {
				a = keys[random.IntN(4)] // A resting piece mostly tries to slide.
			}
			if a != nothing {
				check(t, s.mode.do(a, 0))
			} else if s.pace() != still {
				check(t, s.mode.advance(slowestFall/2))
			}
			if s.play.number() == int64(len(positions)) {
				positions = append(positions, s.play.position.Clone())
			}
		}
		s.wait(time.Second)
		s.shows("Game over:")

		r := s.save()
		if r.Summary().End != replay.Lost || r.Summary().Moves != int64(len(positions)-1) {
			t.Fatalf("seed %d: %d moves were saved as %+v", seed, len(positions)-1, r.Summary())
		}
		for _, move := range random.Perm(len(positions)) {
			check(t, r.SeekTo(int64(move)))
			if got, want := fingerprint(r.Position()), fingerprint(positions[move]); got != want {
				t.Fatalf("seed %d, move %d: sought %s, played %s", seed, move, got, want)
			}
			if next, err := r.Next(); err == nil && underAnOverhang(positions[move].Tetris().Board(), replay.TetrisPlacement(next)) {
				slides++
			}
		}
	}
	if slides < 20 {
		t.Errorf("only %d pieces slid under an overhang", slides)
	}
}

func underAnOverhang(board *tetris.Board, p tetris.Placement) bool {
	for column := range p.Shape.Width() {
		if board.Height(p.Column+column) > p.Row+p.Shape.Height() {
			return true
		}
	}
	return false
}

func TestUnderTheStandardRulesAPieceIsAimedAndDropped(t *testing.T) {
	s := playing(t, startWith(rulesOf(tetris.Standard, 6, 5, 0), "##..../....../..####", tetris.O), Options{})
	s.wait(time.Hour)
	s.showsTiles("....../....../##::../..::../..####")
	s.typeKeys("ss")
	s.showsTiles("....../....../##@@../..@@../..####")
	// It goes over the overhang, never under.
	s.key(tcell.KeyLeft)
	s.showsTiles(".@@.../.@@.../##..../....../..####")
	s.typeKeys(" ")
	s.shows("Moves 1", "Stack 5")
	s.typeKeys("aaaa ")
	s.shows("Game over:", "Press q to leave, u to undo")
	if s.typeKeys("  "); s.save().Summary() != (replay.Summary{Tally: replay.Tally{Moves: 2}, End: replay.Lost, Highest: 5, HighestAt: 1}) {
		t.Errorf("saved %+v", open(t, s.file.Bytes()).Summary())
	}
}

func TestAPersonsRowsFlash(t *testing.T) {
	s := playing(t, startWith(rulesOf(tetris.Standard, 4, 4, 0), "#..#", tetris.O), Options{Bell: true})
	s.typeKeys(" ")
	s.showsTiles("..../..../.##./====")
	s.wait(time.Second)
	if s.shows("Lines 1", "Score 100"); !strings.HasSuffix(s.tiles(), "##.") || s.fake.beeps != 1 {
		t.Errorf("%d bells, and then\n%s", s.fake.beeps, s.text())
	}
}

func TestGravityWaitsForAPauseAHintTheHelpAndALargerWindow(t *testing.T) {
	rules := rulesOf(tetris.Wide, 15, 20, 1)
	for _, keys := range []string{"p", "h", "?", "resize"} {
		s := playing(t, startWith(rules, "", tetris.T), Options{Model: tetrisModel("rookie", rules)})
		if keys == "resize" {
			s.resize(20, 5)
			s.typeKeys("  ")
		} else {
			s.typeKeys(keys)
		}
		before := s.text()
		if s.wait(time.Hour); s.text() != before || s.play.number() > 0 {
			t.Errorf("the game went on after %s", keys)
		}
		if s.resize(80, 24); keys != "resize" {
			s.typeKeys(keys)
		}
		s.wait(time.Hour)
		s.shows("Game over:")
	}
}

// timedStarts are games in which a piece locks by itself.
func timedStarts() []replay.Position {
	state := must(modern.New(modern.DefaultRules(), 1))
	return []replay.Position{startWith(rulesOf(tetris.Wide, 15, 20, 1), "", tetris.T), replay.OfModern(state)}
}

func TestAHardDropThatIsTooLateSparesTheNextPiece(t *testing.T) {
	for _, start := range timedStarts() {
		s := playing(t, start, Options{})
		for s.play.number() == 0 {
			s.wait(frameTime)
		}
		s.wait(3 * frameTime)
		if s.typeKeys("a "); s.play.number() != 1 {
			t.Error("a late hard drop placed the next piece")
		}
		s.wait(lockGrace)
		if s.typeKeys(" "); s.play.number() != 2 {
			t.Error("a later hard drop was ignored")
		}
	}
}

func TestAHeldSpaceBarDropsOnce(t *testing.T) {
	for _, start := range append(timedStarts(), startWith(rulesOf(tetris.Standard, 10, 20, 1), "", tetris.T)) {
		s := playing(t, start, Options{})
		for i := range 30 {
			s.typeKeys(" ")
			s.wait(time.Duration(1+i%3) * frameTime) // Keyboards repeat 10 to 30 times a second.
		}
		if s.play.number() != 1 {
			t.Errorf("holding the key dropped %d pieces", s.play.number())
		}
		// A fast player's drops all count, with or without keys between them.
		for range 2 {
			s.wait(time.Second / 6)
			s.typeKeys(" ")
		}
		if s.typeKeys("a d "); s.play.number() != 5 {
			t.Errorf("%d of 5 drops counted", s.play.number())
		}
	}
}

func TestEscapePauses(t *testing.T) {
	for _, start := range timedStarts() {
		s := playing(t, start, Options{})
		s.key(tcell.KeyEscape)
		s.wait(time.Hour)
		s.shows("Paused: p goes on")
		s.key(tcell.KeyEscape)
		if s.lacks("Paused"); s.play.number() > 0 || s.quit {
			t.Error("the game went on, or ended")
		}
	}
}

func TestAHintMarksTheModelsMove(t *testing.T) {
	rules := rulesOf(tetris.Standard, 6, 6, 0)
	s := playing(t, startWith(rules, "####../####..", tetris.O), Options{Model: tetrisModel("dellacherie", rules)})
	s.lacks("<>")
	s.typeKeys("h")
	s.showsTiles("....../....../..::../..::../####>>/####>>")
	s.shows("eroded_cells 8")
	s.typeKeys("dd ")
	s.wait(time.Second)
	s.lacks("<>")
	s.typeKeys("t ")
	s.shows("the model's move")

	s = playing(t, startWith(rules, "", tetris.O), Options{})
	s.typeKeys("h")
	s.shows("There is no model to ask.")
}

func TestFlipIsPlayedWithTheMouseOrTheKeys(t *testing.T) {
	model := flipModel(5, 4)
	rules := model.Flip.Rules
	presses := []flipbfs.Cell{{Row: 3, Column: 4}, {Row: 0, Column: 1}, {Row: 2, Column: 0}}
	board := rules.Apply(flipbfs.NewBoard(rules.Size), flipbfs.NewBoard(rules.Size, presses...))
	for _, window := range [][2]int{{80, 24}, {200, 60}, {40, 12}} {
		s := playing(t, replay.OfFlip(rules, board), Options{Model: model})
		s.resize(window[0], window[1])
		s.clickAt(window[0]-1, 0)
		at := s.layout.grid.middle(presses[0].Column, presses[0].Row)
		s.send(tcell.NewEventMouse(at.X, at.Y, tcell.ButtonPrimary, 0))
		s.clickAt(at.X+1, at.Y) // The same press, dragged.
		s.shows("Presses 1", "needs 2 more")

		s.typeKeys("ddddwwwwwwaaa  h") // A second press undoes the first.
		s.shows("Presses 3", "needs 2 more")
		if v := s.mode.view(); flipplay.CellOf(v.why.Move) != presses[1] {
			t.Errorf("the hint is %v", flipplay.CellOf(v.why.Move))
		}
		s.typeKeys(" ass\r ")
		s.shows("Solved in 5 presses")
		if summary := s.save().Summary(); summary.Moves != 5 || summary.End != replay.Solved {
			t.Errorf("saved %+v", summary)
		}
	}
}

// showsGhost reports whether the falling piece is still above where it lands.
func (s *session) showsGhost() bool {
	board := s.mode.view().board
	board.Settle(scene.MaxSky)
	for i := range board.Width * board.Height {
		if board.At(i%board.Width, i/board.Width).Fill == scene.Ghost {
			return true
		}
	}
	return false
}

// slowestFall is how long a piece takes to fall a row at the start of a game.
const slowestFall = 800 * time.Millisecond
