package player

import (
	"cmp"
	"context"
	"io"
	"time"

	"github.com/flipstack/flipstack/internal/base/setting"
	"github.com/flipstack/flipstack/internal/game"
	"github.com/flipstack/flipstack/models"
	"github.com/flipstack/flipstack/replay"
)

// A Stage is how far a training run has come.
type Stage struct {
	// Model is the best so far. It must not be changed once it is given.
	Model  *models.Model
	Status string
	// Curve holds the measurements so far, in Unit.
	Curve []float64
	Unit  string
}

// Follow shows a training run: its newest model playing, beside the curve and
// the weights. It asks for the stage many times a second, and every stage must
// have a model of the same rules.
func Follow(ctx context.Context, stage func() Stage, options Options) error {
	l, err := newLesson(stage, options)
	if err != nil {
		return err
	}
	return show(ctx, l, options)
}

// A lesson is the mode that follows a training run.
type lesson struct {
	*narrator
	latest func() Stage
	// stage is the latest, and playing the model that makes the moves.
	stage   Stage
	playing *models.Model

	game  *replay.Game
	games uint64
	now   frame
	// progress is how much of the frame's move has been shown; at a game's end, of the pause.
	progress, speed float64
	chime
}

func newLesson(latest func() Stage, options Options) (l *lesson, err error) {
	l = &lesson{latest: latest, stage: latest()}
	opening, err := l.stage.Model.Bot.Rules().Start(setting.WithSeed(0))
	if err != nil {
		return nil, err
	}
	if l.narrator, err = newNarrator(opening.State, options); err != nil {
		return nil, err
	}
	l.speed = cmp.Or(options.Speed, 4*l.narrator.game.Speed)
	return l, nil
}

func (l *lesson) begin(ctx context.Context) error {
	l.ctx = ctx
	return l.deal()
}

// deal starts a new game.
func (l *lesson) deal() error {
	l.games++
	opening, err := l.stage.Model.Bot.Rules().Start(setting.WithSeed(l.games))
	if err != nil {
		return err
	}
	l.now, l.playing, l.drawnAt = newFrame(replay.Position{State: opening.State}), nil, -1
	return l.think()
}

// think finds the frame's move. A newer model takes over a stack as it stands,
// but waits for the next puzzle, whose player remembers what it has pressed.
func (l *lesson) think() (err error) {
	if l.playing == nil || l.playing != l.stage.Model && l.narrator.game.Stacks {
		l.playing = l.stage.Model
		player, err := l.playing.Bot.Player()
		if err != nil {
			return err
		}
		l.game = replay.NewGame(game.Opening{State: l.now.state()}, player)
	}
	l.now.move, err = l.game.Next(l.ctx)
	l.now.hasMove = err != io.EOF
	return unlessEOF(err)
}

func (l *lesson) advance(elapsed time.Duration) error {
	l.stage = l.latest()
	if !l.now.hasMove {
		l.progress += elapsed.Seconds()
		if l.progress < 1 {
			return nil
		}
		l.progress = 0
		return l.deal()
	}
	l.progress += l.speed * elapsed.Seconds()
	if l.progress < 1 {
		return nil
	}
	played := l.now.move
	l.progress, l.now.position = 0, l.game.Position.Clone()
	l.now.state().Picture().Follow(&l.now.paint, played)
	return l.think()
}

func (l *lesson) keys() []binding       { return withCommonKeys() }
func (l *lesson) pace() pace            { return moving }
func (l *lesson) do(action, rune) error { return nil }
func (l *lesson) click(target) error    { return nil }

func (l *lesson) view() view {
	v := l.describe(l.now.number(), &l.now)
	if l.now.hasMove {
		l.now.state().Picture().Show(v.board, l.now.move, l.progress)
	} else {
		v.notice = l.now.state().Picture().Conclude(v.board)
	}
	v.stage = &l.stage
	return v
}
