package evolve

import (
	"errors"
	"fmt"
	"slices"

	"github.com/flipstack/flipstack/internal/base/checkpoint"
)

// A Checkpoint is a run between two generations. It shares nothing that the run
// will change, so another goroutine may save it while training goes on.
type Checkpoint struct {
	// Note is the caller's, saved with the rest. The Problem is not saved, so
	// this is the place for whatever it takes to make it again.
	Note []byte

	saved savedRun
}

type savedRun struct {
	Settings  Settings `json:"settings"`
	Features  []string `json:"features"`
	State     runState `json:"state"`
	Optimizer []byte   `json:"optimizer"`
	Note      []byte   `json:"note"`
}

// Checkpoint returns the run as it stands. It may be called from Train's report.
func (r *Run) Checkpoint() (*Checkpoint, error) {
	optimizer, err := r.optimizer.MarshalBinary()
	if err != nil {
		return nil, err
	}
	return &Checkpoint{saved: savedRun{
		Settings: r.settings, Features: featureNames(r.problem), State: r.state, Optimizer: optimizer,
	}}, nil
}

// Settings returns the saved run's settings, with the defaults filled in.
func (c *Checkpoint) Settings() Settings {
	settings := c.saved.Settings
	settings.Start = slices.Clone(settings.Start)
	return settings
}

// Resume returns the saved run, which goes on as if it had never stopped. The
// problem must be the same as when the run began.
func (c *Checkpoint) Resume(problem Problem) (*Run, error) {
	if names := featureNames(problem); !slices.Equal(names, c.saved.Features) {
		return nil, fmt.Errorf("the checkpoint is for the features %q, not %q", c.saved.Features, names)
	}
	run, err := NewRun(problem, c.saved.Settings)
	if err != nil {
		return nil, err
	}
	if err := run.optimizer.UnmarshalBinary(c.saved.Optimizer); err != nil {
		return nil, fmt.Errorf("the checkpoint is damaged: %w", err)
	}
	run.state = c.saved.State
	// Clipped, so that two runs from one checkpoint append to arrays of their own.
	run.state.Means, run.state.History = slices.Clip(run.state.Means), slices.Clip(run.state.History)
	return run, nil
}

// MarshalBinary encodes the checkpoint as msgpack, with a version and a checksum.
func (c *Checkpoint) MarshalBinary() ([]byte, error) {
	saved := c.saved
	saved.Note = c.Note
	return checkpoint.Encode(checkpoint.Evolution, &saved)
}

// UnmarshalBinary decodes a checkpoint, unless the checkpoint is damaged or from
// a newer version.
func (c *Checkpoint) UnmarshalBinary(data []byte) error {
	var saved savedRun
	if err := checkpoint.Decode(data, checkpoint.Evolution, &saved); err != nil {
		return err
	}
	if !saved.State.valid(len(saved.Features)) {
		return errors.New("the checkpoint is damaged: its state does not fit its settings")
	}
	*c = Checkpoint{Note: saved.Note, saved: saved}
	return nil
}

func (s runState) valid(weights int) bool {
	if s.Last.Number == 0 {
		return s.Last.Spent == 0 && len(s.Means) == 0
	}
	return s.Last.Number > 0 && s.Last.Spent >= 0 && len(s.Means) > 0 &&
		wellFormed(weights, s.Means...) && wellFormed(weights, s.Champion)
}

func featureNames(problem Problem) []string {
	var names []string
	for _, feature := range problem.Features() {
		names = append(names, feature.Name)
	}
	return names
}
