package terminal

import (
	"cmp"
	"context"
	"time"

	"github.com/flipstack/flipstack/internal/base/setting"
	"github.com/flipstack/flipstack/internal/game"
	"github.com/flipstack/flipstack/models"
	"github.com/flipstack/flipstack/replay"
)

// Training is how far a training run has come.
type Training struct {
	// Model is the best so far. The caller must not change it afterwards.
	Model  *models.Model
	Status string
	// Curve holds the measurements so far, in Unit.
	Curve []float64
	Unit  string
}

// WatchTraining shows a training run: its newest model playing, beside the curve and the weights.
// It calls latest many times a second. All models must have the same rules.
func WatchTraining(ctx context.Context, latest func() Training, options Options) error {
	m := &trainingMode{latest: latest, training: latest()}
	opening, err := m.training.Model.Bot.Rules().Start(setting.WithSeed(0))
	if err != nil {
		return err
	}
	m.viewBuilder, err = newViewBuilder(opening.State, options)
	if err != nil {
		return err
	}
	m.speed = cmp.Or(options.Speed, 4*m.game.Speed)
	return show(ctx, m, options)
}

// A trainingMode has the newest model of a training run play one game after another.
type trainingMode struct {
	*viewBuilder
	latest   func() Training
	training Training

	live  *liveGame
	games uint64
	// player makes the moves, and was made from playerModel.
	player      game.Player
	playerModel *models.Model
	// progress is how much of the move has been shown or, after a game's end, the seconds since.
	progress, speed float64
	bell
}

func (m *trainingMode) begin(ctx context.Context) error {
	m.ctx = ctx
	return m.startGame()
}

func (m *trainingMode) startGame() error {
	m.games++
	opening, err := m.training.Model.Bot.Rules().Start(setting.WithSeed(m.games))
	if err != nil {
		return err
	}
	m.player = nil
	m.drawnAt = -1
	m.live = newLiveGame(replay.Game{Position: replay.Position{State: opening.State}, Choose: m.choose}, &recorder{})
	return m.live.begin(m.ctx)
}

// choose lets a newer model take over a Tetris game at once. A puzzle keeps its
// player to the end, since the player remembers which lights it has pressed.
func (m *trainingMode) choose(ctx context.Context, position replay.Position) (game.Move, error) {
	if m.player == nil || m.playerModel != m.training.Model && m.game.Stacks {
		player, err := m.training.Model.Bot.Player()
		if err != nil {
			return game.Move{}, err
		}
		m.player, m.playerModel = player, m.training.Model
	}
	return m.player.Choose(ctx, position.State)
}

func (m *trainingMode) advance(elapsed time.Duration) error {
	m.training = m.latest()
	speed, next := m.speed, m.live.forward
	if !m.live.frame().hasMove {
		speed, next = 1, m.startGame // The end stays on the screen for a second.
	}
	m.progress += speed * elapsed.Seconds()
	if m.progress < 1 {
		return nil
	}
	m.progress = 0
	return next()
}

func (m *trainingMode) keys() []binding       { return withCommonKeys() }
func (m *trainingMode) pace() pace            { return moving }
func (m *trainingMode) do(action, rune) error { return nil }
func (m *trainingMode) click(target) error    { return nil }

func (m *trainingMode) view() view {
	f := m.live.frame()
	v := m.viewOf(f.number(), f)
	if f.hasMove {
		f.state().Picture().Show(v.board, f.move, m.progress)
	} else {
		v.notice = f.state().Picture().Conclude(v.board)
	}
	v.training = &m.training
	return v
}
