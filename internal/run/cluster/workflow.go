package cluster

import (
	"encoding/json"
	"errors"
	"fmt"
	"sync"
	"time"

	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"
)

const (
	workflowName = "flipstack.batch"
	// workflowTimeout ends the workflow of a coordinator that was killed.
	workflowTimeout = 24 * time.Hour
	// mostAttempts keeps a parcel that crashes its worker from going round for ever.
	mostAttempts = 10
)

// Temporal allows a workflow 2,000 pending activities, 4 MB in one message, and a
// history of 51,200 events or 50 MB. A history holds the replies too, so it can pass
// mostHistoryBytes by all that is pending and all that may come back for it.
const (
	mostPending      = 1000
	mostPendingBytes = 3 << 20
	mostAwaitedBytes = 24 << 20
	mostEvents       = 20_000
	mostHistoryBytes = 16 << 20
)

// A batch is the parcels of one workflow. It stays in the coordinator's memory,
// where the workflow runs, and doesn't change, so that the workflow can be replayed.
type batch struct {
	parcels []parcel
	// window is how many are offered at once, and so the most that workers
	// still play for a coordinator that was killed.
	window int

	// events has room for a reply to each parcel, and for the end.
	events chan event
	posted sync.Map
}

// An event is the reply to a parcel, or the end of the workflow.
type event struct {
	parcel  int // theEnd for the end
	results json.RawMessage
	err     error
}

const theEnd = -1

func newBatch(parcels []parcel, window int) *batch {
	return &batch{parcels: parcels, window: window, events: make(chan event, len(parcels)+1)}
}

// post never blocks, and drops what a replay says again.
func (b *batch) post(e event) {
	if _, again := b.posted.LoadOrStore(e.parcel, true); !again {
		b.events <- e
	}
}

// A load is the parcels that are offered and not yet answered.
type load struct{ parcels, bytes, replyBytes int }

func (l *load) add(p parcel, times int) {
	*l = load{l.parcels + times, l.bytes + times*p.size, l.replyBytes + times*p.reply}
}

func (l load) admits(p parcel, window int) bool {
	fits := l.bytes+p.size <= mostPendingBytes && l.replyBytes+p.reply <= mostAwaitedBytes
	return l.parcels == 0 || l.parcels < window && fits
}

// play is the workflow. When its history gets long it ends early, and leaves the
// other parcels to the next.
func (b *batch) play(ctx workflow.Context, queue string) (err error) {
	ctx = workflow.WithActivityOptions(ctx, workflow.ActivityOptions{
		TaskQueue:           queue,
		StartToCloseTimeout: workflowTimeout,
		HeartbeatTimeout:    heartbeatTimeout,
		RetryPolicy: &temporal.RetryPolicy{
			InitialInterval: 100 * time.Millisecond, MaximumInterval: 5 * time.Second, MaximumAttempts: mostAttempts,
		},
	})
	replies, info := workflow.NewSelector(ctx), workflow.GetInfo(ctx)
	var pending load
	for i, p := range b.parcels {
		for err == nil && !pending.admits(p, b.window) {
			replies.Select(ctx)
		}
		full := info.GetCurrentHistoryLength() > mostEvents || info.GetCurrentHistorySize() > mostHistoryBytes
		if err != nil || full {
			break
		}
		pending.add(p, 1)
		replies.AddFuture(workflow.ExecuteActivity(ctx, activityName, p), func(reply workflow.Future) {
			pending.add(p, -1)
			var results json.RawMessage
			if err = reply.Get(ctx, &results); err == nil {
				b.post(event{parcel: i, results: results})
			}
		})
	}
	for err == nil && pending.parcels > 0 {
		replies.Select(ctx)
	}
	b.post(event{parcel: theEnd, err: explainFailure(err)})
	return err
}

func explainFailure(err error) error {
	if err == nil {
		return nil
	}
	if temporal.IsCanceledError(err) {
		return errors.New("the work was cancelled on the Temporal server")
	}
	if refusal, ok := errors.AsType[*temporal.ApplicationError](err); ok && refusal.NonRetryable() {
		return errors.New(refusal.Message())
	}
	if failed, ok := errors.AsType[*temporal.ActivityError](err); ok {
		return fmt.Errorf("no worker finished a task in %d attempts; the last ended with: %v",
			mostAttempts, failed.Unwrap())
	}
	return err
}
