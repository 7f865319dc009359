package terminal

import (
	"bytes"
	"context"
	"fmt"
	"math"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gdamore/tcell/v2"

	"github.com/flipstack/flipstack/env/tetris"
	"github.com/flipstack/flipstack/flipbfs"
	"github.com/flipstack/flipstack/internal/base/text"
	"github.com/flipstack/flipstack/replay"
)

func TestKeysMoveThroughAReplay(t *testing.T) {
	model := tetrisModel("dt20", rulesOf(tetris.Standard, 10, 20, 1))
	r := record(t, botGame(model, 7, 300))
	s := replaying(t, r, 256, Options{Model: model})
	at := func(move int64) { t.Helper(); s.shows(fmt.Sprintf("%d / 300", move), fmt.Sprint("Moves ", move)) }

	s.wait(1100 * time.Millisecond)
	at(3)
	s.typeKeys(" ")
	s.wait(time.Minute)
	s.shows("paused 3/s")
	at(3)
	s.key(tcell.KeyRight)
	s.typeKeys("..,")
	at(5)
	s.key(tcell.KeyPgDn)
	at(105)
	s.typeKeys("[[")
	at(0)
	s.key(tcell.KeyLeft)
	at(0)
	s.typeKeys("g1234")
	s.key(tcell.KeyBackspace)
	s.shows("Go to move: 123█")
	s.key(tcell.KeyEnter)
	at(123)
	s.typeKeys("g7")
	s.key(tcell.KeyEscape)
	at(123)
	s.typeKeys("H")
	at(r.Summary().HighestAt)
	s.shows(fmt.Sprint("Stack ", r.Summary().Highest))
	s.key(tcell.KeyEnd)
	s.shows("The end: capped", "Lines "+text.Count(r.Summary().Lines), "Score "+text.Count(r.Summary().Score))
	s.key(tcell.KeyHome)
	at(0)
	s.typeKeys("g" + strings.Repeat("9", 30) + "\r")
	s.shows("300 / 300", "The game ends at move 300")
	s.clickAt(s.layout.bar.Min.X, s.layout.bar.Min.Y)
	at(0)
	s.clickAt(s.layout.bar.Max.X-1, s.layout.bar.Min.Y)
	at(300)
	s.typeKeys(" ")
	s.wait(400 * time.Millisecond)
	at(1)
	s.typeKeys("f")
	s.wait(time.Minute)
	at(300)
	if s.typeKeys("q"); !s.quit {
		t.Error("q did not quit")
	}
}

func TestSpeedsRunFromSlowMotionToFlatOut(t *testing.T) {
	s := watching(t, botGame(tetrisModel("dt20", rulesOf(tetris.Standard, 10, 20, 0)), 1, 0), 0, Options{Speed: 4, Paused: true})
	for _, step := range [][2]string{{"", "4/s"}, {"+", "5/s"}, {"--", "2/s"}, {"--------", "0.1/s"}, {strings.Repeat("+", 20), "max"}, {"-", "100k/s"}} {
		s.typeKeys(step[0])
		s.shows("paused " + step[1])
	}
	for _, speed := range []float64{-1, math.NaN()} {
		if _, err := newViewer(Options{Speed: speed}, s.mode.(*viewer).games...); err == nil {
			t.Errorf("speed %v passed", speed)
		}
	}
}

func TestHelpListsTheKeysAndHoldsTheGame(t *testing.T) {
	s := watching(t, botGame(tetrisModel("lee", rulesOf(tetris.Wide, 15, 20, 1)), 1, 0), 256, Options{})
	s.typeKeys("?")
	s.shows("go to the highest stack", "one move back", "q quit")
	s.wait(time.Minute)
	s.key(tcell.KeyEscape)
	s.lacks("one move back")
	if s.shows("Moves 0"); s.quit {
		t.Error("leaving the help quit")
	}
	s.typeKeys("?")
	s.resize(10, 5)
	s.typeKeys("x")
	s.resize(80, 24)
	s.lacks("one move back")
}

func TestAPieceTurnsSlidesAndFallsAndItsRowFlashes(t *testing.T) {
	rules := rulesOf(tetris.Wide, 6, 6, 0)
	game := replay.Game{Choose: func(context.Context, replay.Position) (replay.Move, error) {
		return replay.Move{Shape: 2, Column: 5}, nil
	}}
	game.Position = replay.OfTetris(must(tetris.Scripted(rules, must(tetris.ParseBoard(rules.Size, "#####.")), tetris.Tally{}, tetris.I)))
	s := watching(t, game, 0, Options{Speed: 0.5, ASCII: true, Bell: true})
	var seen []string
	for s.pace() != still {
		seen = append(seen, s.tiles())
		s.wait(frameTime)
	}
	want := []string{
		"....../....../..@@@@/.....:/.....:/#####:",
		"...@../...@../...@.:/...@.:/.....:/#####:",
		"....@./....@./....@:/....@:/.....:/#####:",
		".....@/.....@/.....@/.....@/.....:/#####:",
		"....../.....@/.....@/.....@/.....@/#####:",
		"....../....../.....@/.....@/.....@/#####@",
		"....../....../.....#/.....#/.....#/======",
		"....../....../.....#/.....#/.....#/==..==",
		"....../....../.....#/.....#/.....#/=....=",
		"....../....../.....#/.....#/.....#/......",
		"....../....../....../.....#/.....#/.....#",
	}
	if seen = slices.Compact(append(seen, s.tiles())); !slices.Equal(seen, want) {
		t.Errorf("the move looked like\n%s", strings.Join(seen, "\n"))
	}
	if s.shows("Lines 1", "out of pieces"); s.fake.beeps != 1 {
		t.Errorf("the bell rang %d times", s.fake.beeps)
	}
}

// However the viewer reaches a position, the screen is the one that playing up to it gives.
func TestSeekingShowsWhatPlayingShows(t *testing.T) {
	flip := flipModel(5, 5)
	learned := flipModel(4, 4)
	learned.Flip.Optimal, learned.Flip.Depth = false, 2
	learned.Flip.Features, learned.Flip.Weights = []string{"inside_on", "edges_on"}, []float64{-1, -0.5}
	for _, options := range []Options{
		{Model: tetrisModel("dt10", rulesOf(tetris.Standard, 6, 7, 2))},
		{Model: tetrisModel("rookie", rulesOf(tetris.Wide, 8, 10, 1))},
		{Model: flip}, {Model: learned},
	} {
		r := record(t, botGame(options.Model, 5, 70))
		options.Paused = true
		for _, s := range []*session{replaying(t, r, 0, options), watching(t, botGame(options.Model, 5, 70), 0, options)} {
			aboveTimeline := func() []string { return strings.Split(s.text(), "\n")[:22] }
			var screens [][]string
			for range r.Summary().Moves + 1 {
				screens = append(screens, aboveTimeline())
				s.lacks("preferred")
				s.typeKeys(".")
			}
			for move, want := range slices.Backward(screens) {
				if !slices.Equal(aboveTimeline(), want) {
					t.Fatalf("move %d going back:\n%s\ngoing forward:\n%s", move, s.text(), strings.Join(want, "\n"))
				}
				s.typeKeys(",")
			}
		}
	}
}

func TestFlipShowsThePressAndTheOptimum(t *testing.T) {
	model := flipModel(5, 5)
	game := botGame(model, 3, 0)
	presses := must(model.Flip.Rules.Solve(*game.Position.Flip())).Presses
	s := replaying(t, record(t, game), 256, Options{Model: model})
	cellName := func(c flipbfs.Cell) string { return fmt.Sprintf("row %d, column %d", c.Row+1, c.Column+1) }
	left := presses.Count()
	for cell := range presses.Cells() {
		s.shows(fmt.Sprintf("Optimum needs %d more", left), "Next >< "+cellName(cell))
		s.typeKeys(".")
		s.shows("Last () " + cellName(cell))
		left--
	}
	s.shows(fmt.Sprintf("Solved in %d presses", presses.Count()))
}

func TestAReplayOfTheLastMovesKeepsTheirNumbers(t *testing.T) {
	game := botGame(tetrisModel("lee", rulesOf(tetris.Standard, 10, 20, 0)), 1, 200)
	var file []byte
	save := func(data []byte) error { file = data; return nil }
	check(t, game.Record(t.Context(), must(replay.NewTailWriter(save, replay.Header{Start: game.Position}, 30)), nil))
	s := replaying(t, open(t, file), 256, Options{})
	s.typeKeys("e0")
	s.shows("170 / 200", "Nothing is kept before move 170")
}

func TestWatchingWindsBackAndHurriesOn(t *testing.T) {
	model := tetrisModel("dt20", rulesOf(tetris.Standard, 10, 20, 0))
	s := watching(t, botGame(model, 1, 0), 256, Options{})
	s.typeKeys("g12000\r")
	s.wait(time.Hour)
	s.shows("paused", "12,000 / 12,000+")
	s.typeKeys("0")
	s.shows("2,000 / 12,000+", "Nothing is kept before move 2,000")

	r := record(t, botGame(model, 1, 12000))
	live := s.mode.(*viewer).games
	highest := 0
	for check(t, r.SeekTo(2000)); live.frame().number() < 12000; check(t, live.forward()) {
		if got, want := fingerprint(live.frame().position), fingerprint(r.Position()); got != want {
			t.Fatalf("the history has %s, want %s", got, want)
		}
		highest = max(highest, r.Position().Tetris().Board().StackHeight())
		must(r.Next())
	}
	s.typeKeys("h")
	s.shows(fmt.Sprint("Stack ", highest))
}

func TestWatchingKeepsConstantMemory(t *testing.T) {
	live := newLiveGame(botGame(tetrisModel("dt20", rulesOf(tetris.Standard, 10, 20, 0)), 1, 0), &recorder{})
	check(t, live.begin(t.Context()))
	heapAfter := func(moves int) int64 {
		for range moves {
			check(t, live.forward())
		}
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	const moves = 50_000
	if before, after := heapAfter(historyMoves), heapAfter(moves); after-before > moves || live.frame().number() != historyMoves+moves {
		t.Errorf("the heap grew by %d bytes, up to move %d", after-before, live.frame().number())
	}
}

func TestWatchingRecordsEachShownMoveOnce(t *testing.T) {
	model := tetrisModel("lee", rulesOf(tetris.Wide, 15, 20, 1))
	game := botGame(model, 9, 0)
	var file bytes.Buffer
	log := &recorder{writer: must(replay.NewWriter(&file, replay.Header{Start: game.Position}))}
	live := newLiveGame(game, log)
	s := newSession(t, must(newViewer(Options{}, live)), 256, Options{})
	s.typeKeys("......,,,.....,")
	check(t, log.close(live.span().end, [2]string{}, nil))

	got, want := open(t, file.Bytes()), record(t, botGame(model, 9, 8))
	check(t, got.SeekTo(8))
	check(t, want.SeekTo(8))
	if got.Summary().Moves != 8 || got.Summary().End != replay.Quit || fingerprint(got.Position()) != fingerprint(want.Position()) {
		t.Errorf("recorded %+v at %s", got.Summary(), fingerprint(got.Position()))
	}
}
