package cluster

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/serviceerror"
	workflowpb "go.temporal.io/api/workflow/v1"
	"go.temporal.io/sdk/client"
)

const (
	checkInterval = time.Second
	// quietTime is how long work may stand still before the user is told.
	quietTime = 3 * time.Second
	// With no worker at the start, a setting is probably wrong. Later, there is a run to lose.
	firstWait, laterWait = 20 * time.Second, 10 * time.Minute
)

// An execution starts a workflow and watches over it. Temporal would wait for a
// worker for ever and in silence, so this tells the user why nothing is moving.
type execution struct {
	*runner
	id             string
	parts          map[*part]bool // all that its parcels name
	running, ended bool

	stillSince time.Time
	lastPoll   time.Time
	warning    string // what the user was last told, while it holds
}

func newExecution(r *runner, id string, parcels []parcel) *execution {
	parts := map[*part]bool{}
	for _, p := range parcels {
		for _, named := range p.parts {
			parts[named] = true
		}
	}
	return &execution{runner: r, id: id, parts: parts, stillSince: time.Now(), lastPoll: r.latest.Load().lastPoll}
}

// start is not cut short by ctx, or the workflow could begin after it was abandoned.
func (e *execution) start(ctx context.Context) error {
	request, cancel := context.WithTimeout(context.WithoutCancel(ctx), requestTimeout)
	defer cancel()
	_, err := e.server.client.ExecuteWorkflow(request, client.StartWorkflowOptions{
		ID: e.id, TaskQueue: e.runner.id, WorkflowExecutionTimeout: workflowTimeout, EnableEagerStart: true,
		// A start whose answer was lost must not run twice.
		WorkflowIDReusePolicy: enums.WORKFLOW_ID_REUSE_POLICY_REJECT_DUPLICATE,
	}, workflowName)
	e.running = err == nil
	return e.requestFailed(ctx, err)
}

// check starts the workflow, or asks how it is doing. An error ends the work.
func (e *execution) check(ctx context.Context) error {
	// The server forgets a part in the end, and a worker that joins later still needs it.
	for p := range e.parts {
		if err := e.server.storePart(ctx, p, e.runner.id); err != nil {
			return e.requestFailed(ctx, err)
		}
	}
	if !e.running {
		return e.start(ctx)
	}
	request, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	state, err := e.server.describe(request, e.id)
	status := state.GetWorkflowExecutionInfo().GetStatus()
	_, lost := errors.AsType[*serviceerror.NotFound](err)
	switch {
	case lost || status == enums.WORKFLOW_EXECUTION_STATUS_TIMED_OUT:
		e.note("The server no longer has the unfinished tasks, so they are sent again.")
		e.ended = true
	case err != nil:
		return e.requestFailed(ctx, err)
	case status == enums.WORKFLOW_EXECUTION_STATUS_TERMINATED:
		e.ended = true
		return fmt.Errorf("workflow %s was terminated on the Temporal server", e.id)
	case slices.ContainsFunc(state.GetPendingActivities(), isBeingPlayed):
		e.alive()
	default:
		return e.unserved()
	}
	return nil
}

func isBeingPlayed(parcel *workflowpb.PendingActivityInfo) bool {
	return parcel.GetState() == enums.PENDING_ACTIVITY_STATE_STARTED
}

// alive notes that the work is moving.
func (e *execution) alive() {
	if e.warning != "" {
		e.note("Workers are taking tasks.")
	}
	e.stillSince, e.warning = time.Now(), ""
}

func (e *execution) requestFailed(ctx context.Context, err error) error {
	if err == nil {
		return nil
	}
	_, overloaded := errors.AsType[*serviceerror.ResourceExhausted](err)
	// A server that is going down or coming up fails in many ways, so a server that has worked gets time.
	if ctx.Err() == nil && (isOutage(err) || overloaded || e.served.Load()) {
		return e.stalled("server", e.server.explain(ctx, err))
	}
	return e.server.explain(ctx, err)
}

// unserved handles a workflow none of whose parcels is being played.
func (e *execution) unserved() error {
	// Workers that go on polling are alive, and busy with another coordinator's parcels.
	if polled := e.latest.Load().lastPoll; polled.After(e.lastPoll) {
		e.lastPoll, e.stillSince = polled, time.Now()
	}
	return e.stalled("workers", fmt.Errorf("no worker is taking tasks from task queue %q; start one with: %s",
		e.server.queue, e.server.workerCommandLine()))
}

// stalled warns once of each kind of trouble, and returns it when the wait is over.
func (e *execution) stalled(kind string, trouble error) error {
	wait := cmp.Or(e.wait, firstWait)
	if e.served.Load() {
		wait = cmp.Or(e.wait, laterWait)
	}
	still := time.Since(e.stillSince)
	if still >= wait {
		return fmt.Errorf("gave up after %v (see --wait): %w", wait, trouble)
	}
	if still >= quietTime && e.warning != kind {
		e.warning = kind
		e.note("Waiting up to %v: %v", wait, trouble)
	}
	return nil
}

// abandon ends a workflow that is still running. Its queued parcels are dropped,
// and parcels being played stop at their next heartbeat. Unlike a request to cancel,
// terminating needs nothing more of this process.
func (e *execution) abandon() {
	if e.ended {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), requestTimeout)
	defer cancel()
	err := e.server.client.TerminateWorkflow(ctx, e.id, "", "the coordinator stopped")
	if _, gone := errors.AsType[*serviceerror.NotFound](err); err != nil && !gone && e.running {
		e.note("The outstanding tasks of workflow %s could not be cancelled: %v", e.id, e.server.withoutKey(err))
	}
}
