package gymserver

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"

	"github.com/flipstack/flipstack/internal/base/text"
	"github.com/flipstack/flipstack/internal/game"
	"github.com/flipstack/flipstack/internal/serve/gym"
)

// A job is work in which the server leads and the client chooses the actions.
// It is a coroutine: each of its questions is the reply to one request.
type job struct {
	resume func() (question, bool)
	close  func()
	cancel context.CancelFunc

	asked   int
	actions []int
	// progress goes out with each question.
	progress progress
	result   any
	err      error
}

type question struct {
	gym.Question `msgpack:",inline"`
	Progress     progress `msgpack:"progress"`
}

type progress struct {
	Done int64 `msgpack:"done"`
	Most int64 `msgpack:"most"`
}

// start begins work with the client as its bot, and returns the first reply.
func (s *server) start(player string, work func(context.Context, *job, *game.Guest) (any, error)) (any, error) {
	ctx, cancel := context.WithCancel(context.Background())
	j := &job{cancel: cancel}
	j.resume, j.close = iter.Pull(func(yield func(question) bool) {
		choose := s.session.Chooser(func(_ context.Context, q gym.Question) ([]int, error) {
			if ctx.Err() != nil || !yield(question{q, j.progress}) {
				return nil, context.Canceled
			}
			return j.actions, ctx.Err()
		})
		newChooser := func(game.Rules) (game.Chooser, error) { return choose, nil }
		guest := &game.Guest{Name: cmp.Or(player, defaultPlayer), Under: s.session.Rules(), New: newChooser}
		j.result, j.err = work(ctx, j, guest)
	})
	s.job = j
	return s.advance()
}

// advance returns the job's next question or, at its end, its result.
func (s *server) advance() (any, error) {
	j := s.job
	if q, more := j.resume(); more {
		j.asked = q.Count
		return q, nil
	}
	s.abandon()
	return j.result, j.err
}

func (s *server) abandon() {
	if s.job != nil {
		s.job.cancel()
		s.job.close()
		s.job = nil
	}
}

var errNoJob = errors.New("the server has asked for no actions: send evaluate or play first")

func (s *server) act(request gym.StepRequest) (any, error) {
	if s.job == nil {
		return nil, errNoJob
	}
	if len(request.Actions) != s.job.asked {
		return nil, fmt.Errorf("got %s for %s",
			text.Plural(len(request.Actions), "action"), text.Plural(s.job.asked, "game"))
	}
	s.job.actions = request.Actions
	return s.advance()
}

// stop ends the job, and returns what its finished work shows.
func (s *server) stop(gym.Head) (any, error) {
	if s.job == nil {
		return nil, errNoJob
	}
	s.job.cancel()
	reply, err := s.advance()
	if errors.Is(err, context.Canceled) {
		return struct{}{}, nil
	}
	return reply, err
}
