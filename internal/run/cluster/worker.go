package cluster

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/temporal"
	sdk "go.temporal.io/sdk/worker"

	"github.com/flipstack/flipstack/agent"
	"github.com/flipstack/flipstack/agent/assess"
	"github.com/flipstack/flipstack/internal/base/text"
	"github.com/flipstack/flipstack/internal/game"
)

const (
	activityName = "flipstack.parcel"
	// A heartbeat shows that the worker is alive, and its answer whether the parcel is still wanted.
	heartbeatInterval = 2 * time.Second
	heartbeatTimeout  = 10 * time.Second
	healthInterval    = 5 * time.Second
	mostPollers       = 16
)

// A worker performs parcels, one on each core.
type worker struct {
	server   *server
	cores    int
	name     string
	playing  playing
	note     notef
	features game.Own
	parts    partCache

	performed atomic.Int64
}

func newWorker(server *server, cores int, note notef) (*worker, error) {
	own, err := ownPlaying(server.features)
	w := &worker{server: server, cores: cores, name: workerName(), playing: own, features: server.features, note: note}
	w.parts.fetch = server.fetchPart
	return w, err
}

// serve works until ctx ends, and outlasts any outage of the server.
func (w *worker) serve(ctx context.Context) error {
	if _, err := w.server.describeQueue(ctx); err != nil {
		return w.server.explain(ctx, err)
	}
	failed := make(chan error, 1)
	poller := sdk.New(w.server.client, w.server.queue, sdk.Options{
		Identity:              fmt.Sprintf(identityFormat, w.name, w.cores),
		DisableWorkflowWorker: true,
		// By default one worker would take a thousand parcels, and leave none for the others.
		MaxConcurrentActivityExecutionSize: w.cores,
		MaxConcurrentActivityTaskPollers:   min(w.cores, mostPollers),
		MaxHeartbeatThrottleInterval:       heartbeatInterval,
		// Stopping gives up the parcels at once, and takes a moment to hand them back.
		BackgroundActivityContext: ctx,
		WorkerStopTimeout:         time.Second,
		OnFatalError:              func(err error) { failed <- err },
	})
	poller.RegisterActivityWithOptions(w.perform, activity.RegisterOptions{Name: activityName})
	if err := poller.Start(); err != nil {
		return w.server.explain(ctx, err)
	}
	w.note("Worker %s is serving task queue %q at %s with %s.\n  It is %v, with the %s kernel.",
		w.name, w.server.queue, w.server.Address, text.Plural(w.cores, "core"), w.playing, agent.Kernel())
	defer func() {
		poller.Stop()
		w.note("Performed %s.", text.Plural(w.performed.Load(), "parcel"))
	}()

	for cutOff := false; ; {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case err := <-failed:
			return w.server.explain(ctx, err)
		case err := <-w.server.denied:
			return w.server.explain(ctx, err)
		case <-time.After(healthInterval):
		}
		_, err := w.server.describeQueue(ctx)
		if err != nil && !cutOff && ctx.Err() == nil {
			w.note("Waiting: %v", w.server.explain(ctx, err))
		} else if err == nil && cutOff {
			w.note("The server is back.")
		}
		cutOff = err != nil
	}
}

// perform is the activity. It decodes its own input, so that a parcel it can't
// read is refused and not tried again.
func (w *worker) perform(ctx context.Context, input json.RawMessage) ([]assess.Result, error) {
	var p parcel
	if err := json.Unmarshal(input, &p); err != nil {
		return nil, w.refuse(err)
	}
	defer keepBeating(ctx)()
	tasks, err := p.unpack(ctx, w.playing, w.features, &w.parts)
	if errors.As(err, new(fetchError)) {
		return nil, fmt.Errorf("worker %s could not fetch a part of a task: %v", w.name, err)
	}
	if err != nil {
		return nil, w.refuse(err)
	}
	results := make([]assess.Result, len(tasks))
	err = assess.Local{Workers: 1}.Run(ctx, tasks, func(i int, result assess.Result) { results[i] = result })
	switch {
	case err == nil:
		w.performed.Add(1)
		return results, nil
	case ctx.Err() != nil:
		w.note("Dropped a parcel that was cancelled or will be played elsewhere.")
		return nil, fmt.Errorf("worker %s was interrupted", w.name)
	}
	return nil, w.refuse(err) // A task is a pure function, so it would fail anywhere.
}

func (w *worker) refuse(reason error) error {
	message := fmt.Sprintf("worker %s refused a task: %v", w.name, reason)
	w.note("%s", message)
	return temporal.NewNonRetryableApplicationError(message, "refused", nil)
}

// keepBeating sends heartbeats until it is stopped. A short parcel needs none.
func keepBeating(ctx context.Context) (stop func()) {
	beating, stop := context.WithCancel(ctx)
	go func() {
		for {
			select {
			case <-beating.Done():
				return
			case <-time.After(heartbeatInterval):
				activity.RecordHeartbeat(ctx)
			}
		}
	}()
	return stop
}
