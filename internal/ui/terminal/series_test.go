package terminal

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/gdamore/tcell/v2"

	"github.com/flipstack/flipstack/env/modern"
	"github.com/flipstack/flipstack/env/tetris"
	"github.com/flipstack/flipstack/internal/base/setting"
	"github.com/flipstack/flipstack/internal/game"
	"github.com/flipstack/flipstack/internal/game/given"
	"github.com/flipstack/flipstack/models"
	"github.com/flipstack/flipstack/replay"
)

func TestUndoKeepsAGrowingFileTrue(t *testing.T) {
	path := filepath.Join(t.TempDir(), "game.replay")
	file := must(os.Create(path))
	defer file.Close()
	opening := must(flipModel(5, 5).Bot.Rules().Start(setting.WithSeed(1)))
	w := must(replay.NewWriter(file, replay.HeaderOf(opening)))
	m := must(newPlayMode(opening, func() (Recording, error) { return Recording{Writer: w}, nil }, Options{}))
	for _, c := range []struct {
		action       action
		times, moves int
	}{{firstControl + 5, 65, 65}, {undo, 4, 61}, {firstControl + 5, 3, 64}, {undo, 65, 0}, {firstControl + 5, 1, 1}} {
		for range c.times {
			check(t, m.do(c.action, 0))
		}
		saved := open(t, must(os.ReadFile(path)))
		if saved.Summary().Moves != int64(c.moves) || !saved.Final().Snapshot().Equal(m.position.Snapshot()) {
			t.Fatalf("the file has %+v, want %d moves", saved.Summary(), c.moves)
		}
	}
}

func TestUndoTakesBackALossAndTheClock(t *testing.T) {
	s := playing(t, startWith(rulesOf(tetris.Standard, 6, 4, 0), "..#.../..#...", tetris.O), Options{})
	s.wait(time.Second)
	s.shows("Time 0:00.0")
	s.typeKeys("w")
	s.wait(2*time.Second + frameTime/2)
	for !s.play.over() {
		s.typeKeys("w ")
		s.wait(time.Second)
	}
	for range s.play.number() {
		s.typeKeys("u")
	}
	s.shows("Moves 0", "Time 0:02.0")
	s.lacks("Game over")
	s.typeKeys("aa ")
	s.shows("PPS 0.49")
	if got := s.save().Summary(); got.Moves != 1 || got.End != replay.Quit {
		t.Errorf("saved %+v", got)
	}
}

func TestUndoTakesBackTheOpponentsMovesToo(t *testing.T) {
	s := challenging(t, lowest)
	s.typeKeys(" ")
	s.waitForOpponent(1200 * time.Millisecond)
	s.shows("+4+------- You")
	s.typeKeys("u")
	s.lacks("+4")
	s.typeKeys("a")
	s.waitForOpponent(600 * time.Millisecond)
	s.shows("+4+------- You")
	if final := s.save().Final(); final.Side(0).Tally().Moves != 0 || final.Side(1).Tally().Moves != 1 {
		t.Errorf("saved %s", final.Outcome())
	}
}

func TestARestartPlaysTheGivenPiecesAgainAndKeepsEachGame(t *testing.T) {
	rules := must(game.ParseRules(must(models.Builtin("modern-basic")).Bot.Rules(), map[string]any{"preview": 1}))
	opening := must(rules.Start(given.Pieces.With(new(setting.Values), "TIOS")))
	var files []*bytes.Buffer
	m := &seriesMode{Series: Series{Record: func(o game.Opening) (Recording, error) {
		files = append(files, new(bytes.Buffer))
		return Recording{Writer: must(replay.NewWriter(files[len(files)-1], replay.HeaderOf(o)))}, nil
	}}}
	check(t, m.start(t.Context(), opening))
	s := newSession(t, m, 0, Options{})
	s.typeKeys("rc")
	if next := m.view().board.Next; len(next) != 1 || m.seen().Known()[1] != "O" {
		t.Errorf("after hold, the preview is %v", next)
	}
	s.typeKeys(" a a ")
	s.shows("The end: out of pieces", "r to restart")
	s.typeKeys("rr ud r")
	check(t, m.finish(nil))
	if len(files) != 2 {
		t.Fatalf("%d games were kept", len(files))
	}
	first, second := open(t, files[0].Bytes()), open(t, files[1].Bytes())
	if first.Summary().Moves != 3 || second.Summary().Moves != 1 || second.Final().Modern().Piece() != modern.I {
		t.Errorf("kept %+v and %+v", first.Summary(), second.Summary())
	}
}

func TestTheWhyPanelFollowsTheFocus(t *testing.T) {
	model := must(models.Builtin("modern-basic"))
	model.Modern.Search.Nodes = 500
	sides := [2]modern.State{modernAt("", "TLJOS"), modernAt("", "IOO")}
	bots := game.Pair{must(model.Bot.Player()), must(model.Bot.Player())}
	r := record(t, replay.Game{Position: replay.OfVersus(sides), Choose: replay.ChooserOf(bots), MaxMoves: 3})
	s := replaying(t, r, 256, Options{Title: "one", Opponent: Opponent{Name: "two"}, OpponentModel: model, Paused: true})
	s.shows("▶ one", "two")
	s.typeKeys("w")
	s.shows("one", "There is no model for this side.")
	s.key(tcell.KeyTab)
	s.shows("two", "runner-up")
	s.typeKeys("w")
	s.shows("one", "▶ two")
}
