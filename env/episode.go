package env

import (
	"errors"
	"fmt"
)

// An episode is the bookkeeping that every environment shares.
type episode struct {
	maxSteps, steps int64
	illegal         bool
}

func newEpisode(maxSteps int64) (episode, error) {
	if maxSteps < 0 {
		return episode{}, fmt.Errorf("the step limit is %d: give a positive one, or 0 for none", maxSteps)
	}
	return episode{maxSteps: maxSteps}, nil
}

func (e *episode) restart() { e.steps, e.illegal = 0, false }

// count notes a step of an episode that has not terminated.
func (e *episode) count(legal bool) { e.steps, e.illegal = e.steps+1, !legal }

func (e *episode) truncated() bool { return e.maxSteps > 0 && e.steps >= e.maxSteps }

func (e *episode) info() Info { return Info{Steps: e.steps, Illegal: e.illegal} }

type savedEpisode struct {
	Steps   int64 `json:"steps"`
	Illegal bool  `json:"illegal"`
	Game    any   `json:"game"`
}

// snapshot encodes the episode with a game's own state, a struct of plain fields.
func (e *episode) snapshot(kind string, game any) []byte {
	return seal(kind, savedEpisode{e.steps, e.illegal, game})
}

// restored decodes a snapshot's own state into game, and returns its episode.
// The caller keeps that once it has checked the state.
func (e *episode) restored(snapshot []byte, kind string, game any) (episode, error) {
	var saved struct {
		Steps   int64    `json:"steps"`
		Illegal bool     `json:"illegal"`
		Game    rawValue `json:"game"`
	}
	if err := unseal(snapshot, kind, &saved); err != nil {
		return episode{}, err
	}
	if saved.Steps < 0 {
		return episode{}, damaged(errors.New("its count of steps is negative"))
	}
	return episode{e.maxSteps, saved.Steps, saved.Illegal}, decodePart(saved.Game, game)
}
