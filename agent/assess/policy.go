package assess

import (
	"context"
	"errors"
	"sync"

	"github.com/flipstack/flipstack/agent"
	"github.com/flipstack/flipstack/agent/flipbot"
	"github.com/flipstack/flipstack/env/tetris"
	"github.com/flipstack/flipstack/flipbfs"
	"github.com/flipstack/flipstack/internal/run/work"
)

// policyBudget is the default for a policy of unknown speed. Splitting gets to within about 15% with it.
const policyBudget = 5_000_000

// EvaluatePolicy is [Evaluate] for any policy. It calls newPolicy at most once for
// each worker. A policy gets many games in turn and, under splitting, copies of
// them, so it must keep no memory of a game; see [EvaluateBatch] for one that does.
//
// A policy that chooses as a bot does gets that bot's result from the same options,
// except that the default budget is 5 million pieces, or 50,000 for each of a given
// number of games. An illegal move is an error
// that shows the position. The loss is for [Loss.Replay].
func EvaluatePolicy(ctx context.Context, local Local, rules tetris.Rules, newPolicy func() (agent.Policy, error), options Options) (Report, error) {
	runner := &policyRunner[agent.Policy]{Local: local, newPolicy: newPolicy}
	runner.perform = func(ctx context.Context, task Task, policy agent.Policy) (Result, error) {
		return work.PerformWith(ctx, task, func(ctx context.Context, games []*tetris.State, _ []uint64, moves []tetris.Placement) error {
			policy.ChooseAll(games, moves)
			return ctx.Err()
		})
	}
	return (&evaluation{Options: options, runner: runner}).evaluateOwn(ctx, rules)
}

func (e *evaluation) evaluateOwn(ctx context.Context, rules tetris.Rules) (Report, error) {
	if err := rules.Validate(); err != nil {
		return Report{}, err
	}
	e.bot, e.own = agent.Bot{Rules: rules}, true
	return e.evaluate(ctx)
}

// EvaluateFlipPolicy is [EvaluateFlip] for any policy. It calls newPolicy at most once
// for each worker, and never calls Rank. An illegal press, or none, is an error that shows the board.
func EvaluateFlipPolicy(ctx context.Context, local Local, rules flipbfs.Rules, newPolicy func() (flipbot.Policy, error), options FlipOptions) (FlipReport, error) {
	runner := &policyRunner[flipbot.Policy]{Local: local, newPolicy: newPolicy}
	runner.perform = func(ctx context.Context, task Task, policy flipbot.Policy) (Result, error) {
		return work.PerformFlipWith(ctx, task, work.FlipPolicyOf(policy))
	}
	return EvaluateFlip(ctx, runner, flipRulesOnly(rules), options)
}

// flipRulesOnly returns a valid bot for a runner that never asks it to play.
func flipRulesOnly(rules flipbfs.Rules) flipbot.Bot { return flipbot.Bot{Rules: rules, Optimal: true} }

// A policyRunner lends each task a policy, and keeps it for the next, as making one may be slow.
type policyRunner[Policy any] struct {
	Local
	newPolicy func() (Policy, error)
	perform   func(context.Context, Task, Policy) (Result, error)

	mutex sync.Mutex
	idle  []Policy
}

func (r *policyRunner[Policy]) Run(ctx context.Context, tasks []Task, done func(int, Result)) error {
	return r.run(ctx, tasks, done, func(task Task, ctx context.Context) (Result, error) {
		policy, err := r.borrow(ctx)
		if err != nil {
			return Result{}, err
		}
		defer r.giveBack(policy)
		return r.perform(ctx, task, policy)
	})
}

func (r *policyRunner[Policy]) borrow(ctx context.Context) (policy Policy, err error) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if err := ctx.Err(); err != nil {
		return policy, err
	}
	if last := len(r.idle) - 1; last >= 0 {
		policy, r.idle = r.idle[last], r.idle[:last]
	} else if policy, err = r.newPolicy(); err == nil && any(policy) == nil {
		err = errors.New("newPolicy returned no policy")
	}
	return policy, err
}

func (r *policyRunner[Policy]) giveBack(policy Policy) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.idle = append(r.idle, policy)
}
