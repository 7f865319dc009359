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
// them, so it must keep no memory of a game; [EvaluateBatch] serves a policy with a memory.
//
// A policy that chooses as a bot does gets that bot's result from the same options,
// except that the default budget is 5 million pieces, or 50,000 for each of a given
// number of games. An illegal move is an error that shows the position. The loss is for [Loss.Replay].
func EvaluatePolicy(ctx context.Context, local Local, rules tetris.Rules, newPolicy func() (agent.Policy, error),
	options Options) (Report, error) {
	pool := &policyPool[work.Policy]{Local: local, newPolicy: adapted(newPolicy, work.PolicyOf)}
	return (&evaluation{Options: options, runner: pool}).evaluateOwn(ctx, rules)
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
func EvaluateFlipPolicy(ctx context.Context, local Local, rules flipbfs.Rules,
	newPolicy func() (flipbot.Policy, error), options FlipOptions) (FlipReport, error) {
	pool := &policyPool[work.FlipPolicy]{Local: local, newPolicy: adapted(newPolicy, work.FlipPolicyOf)}
	return EvaluateFlip(ctx, pool, flipRulesOnly(rules), options)
}

// flipRulesOnly returns a valid bot for a runner that never asks it to play.
func flipRulesOnly(rules flipbfs.Rules) flipbot.Bot { return flipbot.Bot{Rules: rules, Optimal: true} }

// adapted returns a maker of policies in the form that tasks take.
func adapted[From, To any](newPolicy func() (From, error), adapt func(From) To) func() (To, error) {
	return func() (To, error) {
		policy, err := newPolicy()
		if err == nil && any(policy) == nil {
			err = errors.New("newPolicy returned no policy")
		}
		return adapt(policy), err
	}
}

// A policyPool is a [Runner] that lends each task a policy in place of the task's bot.
// It keeps the policy for the next task, since making a policy may be slow.
type policyPool[Policy any] struct {
	Local
	newPolicy func() (Policy, error) // not needed if each worker has an idle policy from the start

	mutex sync.Mutex
	idle  []Policy
}

func (p *policyPool[Policy]) Run(ctx context.Context, tasks []Task, done func(int, Result)) error {
	return p.run(ctx, tasks, done, func(task Task, ctx context.Context) (Result, error) {
		policy, err := p.borrow(ctx)
		if err != nil {
			return Result{}, err
		}
		defer p.giveBack(policy)
		return work.PerformWith(ctx, task, policy)
	})
}

func (p *policyPool[Policy]) borrow(ctx context.Context) (policy Policy, err error) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if err := ctx.Err(); err != nil {
		return policy, err
	}
	if len(p.idle) == 0 {
		return p.newPolicy()
	}
	policy, p.idle = p.idle[0], p.idle[1:]
	return policy, nil
}

func (p *policyPool[Policy]) giveBack(policy Policy) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.idle = append(p.idle, policy)
}
