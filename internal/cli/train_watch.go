package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/flipstack/flipstack/internal/run/training"
	"github.com/flipstack/flipstack/internal/ui/terminal"
)

// A trainScreen shows a run from its first generation to its end. Whatever the
// run has to say meanwhile waits until the screen is gone.
type trainScreen struct {
	call *Call
	// interrupt ends the run, and leave the screen.
	interrupt, leave context.CancelFunc
	ended            chan error

	mutex   sync.Mutex
	stage   terminal.Training
	waiting []func()
	// endBar removes the progress bar that stands in until the screen is up.
	endBar func()
}

// watchTraining runs train with the screen up. Leaving the screen interrupts the run.
func watchTraining(c *Call, request training.Request, report func(training.Outcome)) error {
	if err := needTerminal(c, "train runs without --watch too"); err != nil {
		return err
	}
	ctx, interrupt := context.WithCancel(c.Context)
	defer interrupt()
	s := &trainScreen{call: c, interrupt: interrupt, endBar: func() {}}
	note := c.Note
	c.Note = func(message string) { s.later(func() { note(message) }) }
	request.Watch, request.Progress = s.watch, s.progress

	err := training.Train(ctx, request, func(outcome training.Outcome) { s.later(func() { report(outcome) }) })
	if s.ended != nil {
		s.leave()
		if failure := <-s.ended; !errors.Is(failure, context.Canceled) && failure != nil {
			err = failure
		}
	}
	for _, say := range s.waiting {
		say()
	}
	return err
}

func (s *trainScreen) later(say func()) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.ended == nil {
		say()
	} else {
		s.waiting = append(s.waiting, say)
	}
}

func (s *trainScreen) watch(stage training.Stage) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.stage.Model, s.stage.Unit, s.stage.Curve = stage.Model, stage.Unit, nil
	for _, point := range stage.Curve {
		value := point.Value.Rounded()
		s.stage.Curve = append(s.stage.Curve, max(value.Mean, value.Low))
	}
	if s.ended != nil {
		return
	}
	s.endBar()
	var ctx context.Context
	ctx, s.leave = context.WithCancel(s.call.Context)
	s.ended = make(chan error, 1)
	go func() {
		defer s.interrupt()
		s.ended <- terminal.WatchTraining(ctx, s.latest,
			terminal.Options{Title: "Training", ASCII: asciiFlag.Get(s.call)})
	}()
}

func (s *trainScreen) latest() terminal.Training {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.stage
}

func (s *trainScreen) progress(label string) (update func(done, most int64, status string), end func()) {
	updateBar, endBar := s.call.ShowProgress(label)
	s.endBar = endBar
	return func(done, most int64, status string) {
		s.mutex.Lock()
		defer s.mutex.Unlock()
		s.stage.Status = strings.TrimSuffix(fmt.Sprintf("%s %d%%, %s", label, 100*done/max(most, 1), status), ", ")
		if s.ended == nil {
			updateBar(done, most, status)
		}
	}, endBar
}
