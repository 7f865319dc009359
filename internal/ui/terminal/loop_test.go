package terminal

import (
	"context"
	"errors"
	"io"
	"math"
	"testing"

	"github.com/gdamore/tcell/v2"

	"github.com/flipstack/flipstack/env/tetris"
	"github.com/flipstack/flipstack/replay"
)

func TestEveryEndingRestoresTheTerminalOnce(t *testing.T) {
	const atMove = 5
	for name, c := range map[string]struct {
		happen func(screen *fakeScreen, cancel func())
		want   error
	}{
		"quit":                        {func(s *fakeScreen, _ func()) { s.InjectKey(tcell.KeyRune, 'q', 0) }, nil},
		"Ctrl-C":                      {func(s *fakeScreen, _ func()) { s.InjectKey(tcell.KeyCtrlC, 0, tcell.ModCtrl) }, context.Canceled},
		"lost terminal":               {func(s *fakeScreen, _ func()) { s.PostEvent(tcell.NewEventError(io.EOF)) }, context.Canceled},
		"cancel":                      {func(_ *fakeScreen, cancel func()) { cancel() }, context.Canceled},
		"cancel during a long search": {func(s *fakeScreen, cancel func()) { cancel(); s.finis <- <-s.finis }, context.Canceled},
		"panic":                       {func(*fakeScreen, func()) { panic(io.ErrNoProgress) }, io.ErrNoProgress},
	} {
		ctx, cancel := context.WithCancel(t.Context())
		screen := newFakeScreen(t, 256)
		game := botGame(tetrisModel("dt20", rulesOf(tetris.Standard, 10, 20, 0)), 1, 0)
		choose := game.Choose
		game.Choose = func(ctx context.Context, p replay.Position) (replay.Move, error) {
			if p.Tally().Moves == atMove {
				c.happen(screen, cancel)
			}
			return choose(ctx, p)
		}
		err := func() (err error) {
			defer func() {
				if failure := recover(); failure != nil {
					err = failure.(error)
				}
			}()
			return run(ctx, screen, must(newViewer(Options{Speed: math.Inf(1)}, newLiveGame(game, &recorder{}))), Options{})
		}()
		if cancel(); !errors.Is(err, c.want) || len(screen.finis) != 1 {
			t.Errorf("%s: error %v, and the terminal was restored %d times", name, err, len(screen.finis))
		}
	}
}

type fullDisk struct{ full bool }

var errFull = errors.New("the disk is full")

func (d *fullDisk) Write(data []byte) (int, error) {
	if d.full {
		return 0, errFull
	}
	return len(data), nil
}

func TestAFailedSaveIsReportedEvenAfterAnInterruption(t *testing.T) {
	disk := new(fullDisk)
	log := recorder{writer: must(replay.NewWriter(disk, replay.Header{Start: startWith(rulesOf(tetris.Standard, 10, 20, 0), "", tetris.O)}))}
	disk.full = true
	if err := log.close(replay.Unfinished, [2]string{}, context.Canceled); err != errFull {
		t.Errorf("got %v", err)
	}
}
