package work

import (
	"context"
	"errors"
	"iter"
)

// Interleaved is a [Runner] that performs many tasks on the calling goroutine, as
// coroutines, so that their questions to a policy can be answered in one batch.
// Each task plays exactly as it would alone.
type Interleaved[Question any] struct {
	Size Capacity // whose Workers is how many tasks are under way at once
	// Perform does a task. Its ask returns once Answer has dealt with the question.
	Perform func(ctx context.Context, task Task, ask func(Question) error) (Result, error)
	Answer  func(context.Context, []Question) error
}

func (r Interleaved[Question]) Capacity() Capacity { return r.Size }

type coroutine[Question any] struct {
	index  int
	resume func() (Question, bool)
	stop   func()
	result Result
	err    error
}

func (r Interleaved[Question]) start(ctx context.Context, index int, task Task) *coroutine[Question] {
	c := &coroutine[Question]{index: index}
	c.resume, c.stop = iter.Pull(func(yield func(Question) bool) {
		c.result, c.err = r.Perform(ctx, task, func(question Question) error {
			if !yield(question) {
				return errors.New("the task was abandoned")
			}
			return nil
		})
	})
	return c
}

func (r Interleaved[Question]) Run(ctx context.Context, tasks []Task, done func(int, Result)) error {
	var running []*coroutine[Question]
	defer func() {
		for _, c := range running {
			c.stop()
		}
	}()
	var questions []Question
	for started := 0; ctx.Err() == nil; {
		// Resume each task to its next question, and replace the tasks that end.
		questions = questions[:0]
		for {
			if i := len(questions); i == len(running) {
				if i == r.Size.Workers || started == len(tasks) {
					break
				}
				running = append(running, r.start(ctx, started, tasks[started]))
				started++
			}
			c, last := running[len(questions)], len(running)-1
			if question, asked := c.resume(); asked {
				questions = append(questions, question)
				continue
			}
			if c.err != nil {
				return c.err
			}
			done(c.index, c.result)
			running[len(questions)] = running[last]
			running = running[:last]
		}
		if len(questions) == 0 {
			return nil
		}
		if err := r.Answer(ctx, questions); err != nil {
			return err
		}
	}
	return ctx.Err()
}
