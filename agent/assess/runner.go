package assess

import (
	"context"
	"fmt"
	"runtime"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/flipstack/flipstack/internal/run/work"
)

// A Runner performs tasks, here or elsewhere. To write your own, give a type the
// two methods of [Local].
type Runner = work.Runner

// A Task is one unit of work. Its Perform method takes a context and returns the
// [Result]. Both survive a round trip through JSON, so another machine with the
// same version of flipstack can perform it. Their fields may change in any release.
type Task = work.Task

// A Result is what a [Task] gave.
type Result = work.Result

// Capacity is a runner's advice on cutting up work, which never changes a result:
// how many Workers it has, and the Work it likes in a task, of which a core does
// some millions a second.
type Capacity = work.Capacity

// Local performs tasks on this machine.
type Local struct {
	Workers int // 0 is one for each core
}

// Capacity asks for tasks of some tens of milliseconds, so that no core waits
// long for the last task.
func (l Local) Capacity() Capacity {
	workers := l.Workers
	if workers < 1 {
		workers = runtime.GOMAXPROCS(0)
	}
	return Capacity{Workers: workers, Work: 200_000}
}

// Run performs the tasks in any order and calls done once for each, with its
// index, from one goroutine at a time. It returns when all are done, or with an
// error when one has failed or ctx is cancelled.
func (l Local) Run(ctx context.Context, tasks []Task, done func(int, Result)) error {
	return l.run(ctx, tasks, done, Task.Perform)
}

func (l Local) run(ctx context.Context, tasks []Task, done func(int, Result),
	perform func(Task, context.Context) (Result, error)) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(l.Capacity().Workers)
	var reporting sync.Mutex
	for i, task := range tasks {
		group.Go(func() (err error) {
			// A user's own feature or policy may panic, and no caller could recover it here.
			defer func() {
				if cause := recover(); cause != nil {
					err = fmt.Errorf("a task failed: %v", cause)
				}
			}()
			result, err := perform(task, ctx)
			if err == nil {
				reporting.Lock()
				defer reporting.Unlock()
				done(i, result)
			}
			return err
		})
	}
	return group.Wait()
}
