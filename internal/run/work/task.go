// Package work holds the tasks that measuring and training are cut into: played
// games, trials of weight vectors, splitting runs, flip boards and modern games.
//
// A [Task] is plain data and its [Result] depends on nothing else, so the answer
// is the same with any [Runner] and any number of workers. The tests of package
// assess cover the tasks through its runners.
package work

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/flipstack/flipstack/agent"
	"github.com/flipstack/flipstack/env/tetris"
	"github.com/flipstack/flipstack/internal/tetris/hazard"
	"github.com/flipstack/flipstack/internal/tetris/lockstep"
	"github.com/flipstack/flipstack/internal/tetris/splitting"
)

// These limits keep the JSON of a result well under 1 MB, and that of a task too unless its bot has a network.
const (
	maxTaskGames   = 1024
	maxTaskSeeds   = 4096
	maxTaskVectors = 1024
	maxTaskWeights = 16384
	MaxTaskPieces  = 1 << 40
)

// A Task is one unit of work: a bot and exactly one thing for it to do. It
// survives a round trip through JSON, so that another machine can perform it.
// Its keys are fixed by the cluster's parcel format.
type Task struct {
	Bot    agent.Bot              `json:"bot,omitzero"`
	Games  *Games                 `json:"stretch,omitempty"`
	Trial  *Trial                 `json:"relay,omitempty"`
	Rank   *splitting.Run         `json:"rank,omitempty"`
	Split  *splitting.Measurement `json:"split,omitempty"`
	Lesson *hazard.Lesson         `json:"lesson,omitempty"`
	Flip   *FlipGames             `json:"flip,omitempty"`
	Modern *ModernGames           `json:"modern,omitempty"`
}

// A Result is what a task gave. Only the field for its kind of work is set.
type Result struct {
	Games   *GamesResult      `json:"stretch,omitempty"`
	Trial   []Totals          `json:"relay,omitempty"`
	Split   *splitting.Result `json:"split,omitempty"`
	Network *hazard.Network   `json:"network,omitempty"`
	Flip    []FlipTotals      `json:"flip,omitempty"`
	Modern  []ModernTotals    `json:"modern,omitempty"`
}

// A job is one of the kinds of work that a task can hold.
type job interface {
	validate(agent.Bot) error
	mostPieces() float64
	mostResultBytes() int
	perform(context.Context, agent.Bot) (Result, error)
	answeredBy(Result) bool
}

func (t Task) job() (job, error) {
	var jobs []job
	if t.Games != nil {
		jobs = append(jobs, t.Games)
	}
	if t.Trial != nil {
		jobs = append(jobs, t.Trial)
	}
	if t.Rank != nil {
		jobs = append(jobs, rankJob{t.Rank})
	}
	if t.Lesson != nil {
		jobs = append(jobs, lessonJob{t.Lesson})
	}
	if t.Split != nil {
		jobs = append(jobs, splitJob{t.Split})
	}
	if t.Flip != nil {
		jobs = append(jobs, t.Flip)
	}
	if t.Modern != nil {
		jobs = append(jobs, t.Modern)
	}
	if len(jobs) != 1 {
		return nil, errors.New("a task needs exactly one of stretch, relay, rank, split, lesson, flip and modern")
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
	if ownBot, ok := j.(interface{ work() float64 }); ok {
		return ownBot.work()
	}
	return j.mostPieces() * Cost(t.Bot)
}

// The most JSON that each part of a result takes.
const frameBytes, gameBytes, totalsBytes, levelBytes, lossMoveBytes = 1024, 512, 192, 48, 16

// MostResultBytes bounds the JSON of a task's result.
func MostResultBytes(t Task) int {
	j, err := t.job()
	if err != nil {
		return frameBytes
	}
	return frameBytes + j.mostResultBytes()
}

// Perform validates the task and does it on the calling goroutine. It stops
// soon after ctx is cancelled, and never changes the task.
func (t Task) Perform(ctx context.Context) (Result, error) {
	if err := cmp.Or(ctx.Err(), t.Validate()); err != nil {
		return Result{}, err
	}
	j, _ := t.job()
	return j.perform(ctx, t.Bot)
}

// policyOf returns the policy of a valid bot.
func policyOf(bot agent.Bot) lockstep.Policy {
	policy, _ := bot.Policy()
	deep, _ := policy.(*agent.Lookahead)
	return func(ctx context.Context, games []*tetris.State, moves []tetris.Placement) (err error) {
		if deep == nil || bot.Search.Depth <= 2 {
			policy.ChooseAll(games, moves)
			return ctx.Err()
		}
		// One move can take minutes, and a batch is no faster.
		for i := 0; i < len(games) && err == nil; i++ {
			moves[i], _, err = deep.ChooseContext(ctx, games[i])
		}
		return err
	}
}

// within checks that a count is from 1 to most.
func within[N int | int64](what string, count, most N) error {
	if count < 1 || count > most {
		return fmt.Errorf("%s must be from 1 to %d, not %d", what, most, count)
	}
	return nil
}
