package work

import (
	"context"
	"errors"
	"fmt"

	"github.com/flipstack/flipstack/agent"
)

// These limits keep the JSON of a task, and of its result, well under 1 MB.
const (
	maxTaskGames   = 1024
	maxTaskSeeds   = 4096
	maxTaskVectors = 1024
	maxTaskWeights = 16384
	MaxTaskPieces  = 1 << 40
)

// A Task is one unit of work: a bot and exactly one thing for it to do. It
// survives a round trip through JSON, so that another machine can perform it.
type Task struct {
	Bot     agent.Bot  `json:"bot,omitzero"`
	Stretch *Stretch   `json:"stretch,omitempty"`
	Relay   *Relay     `json:"relay,omitempty"`
	Split   *Split     `json:"split,omitempty"`
	Flip    *FlipGames `json:"flip,omitempty"`
}

// A Result is what a task gave. Only the field for its kind of work is set.
type Result struct {
	Stretch *StretchResult `json:"stretch,omitempty"`
	Relay   []Totals       `json:"relay,omitempty"`
	Split   *SplitResult   `json:"split,omitempty"`
	Flip    []FlipTotals   `json:"flip,omitempty"`
}

// A job is one of the kinds of work that a task can hold.
type job interface {
	validate(agent.Bot) error
	mostPieces() float64
	perform(context.Context, agent.Bot) (Result, error)
	answeredBy(Result) bool
}

func (t Task) job() (job, error) {
	var jobs []job
	if t.Stretch != nil {
		jobs = append(jobs, t.Stretch)
	}
	if t.Relay != nil {
		jobs = append(jobs, t.Relay)
	}
	if t.Split != nil {
		jobs = append(jobs, t.Split)
	}
	if t.Flip != nil {
		jobs = append(jobs, t.Flip)
	}
	if len(jobs) != 1 {
		return nil, errors.New("a task needs exactly one of stretch, relay, split and flip")
	}
	return jobs[0], nil
}

// Validate reports why the task can't be performed, naming any limit it is past.
func (t Task) Validate() error {
	j, err := t.job()
	if err != nil {
		return err
	}
	if err := j.validate(t.Bot); err != nil {
		return err
	}
	if j.mostPieces() > MaxTaskPieces {
		return fmt.Errorf("a task plays at most %d pieces, not %.0f", int64(MaxTaskPieces), j.mostPieces())
	}
	return nil
}

// Work is the most that a valid task can cost, in the units of [Cost].
func (t Task) Work() float64 {
	j, err := t.job()
	if err != nil {
		return 0
	}
	if t.Flip != nil {
		return t.Flip.work()
	}
	return j.mostPieces() * Cost(t.Bot)
}

// Perform validates the task and does it on the calling goroutine. It stops
// within a move of ctx being cancelled, and never changes the task.
func (t Task) Perform(ctx context.Context) (Result, error) {
	if err := t.Validate(); err != nil {
		return Result{}, err
	}
	j, _ := t.job()
	return j.perform(ctx, t.Bot)
}

// within checks that a count is from 1 to most.
func within[N int | int64](what string, count, most N) error {
	if count < 1 || count > most {
		return fmt.Errorf("%s must be from 1 to %d, not %d", what, most, count)
	}
	return nil
}
