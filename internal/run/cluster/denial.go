package cluster

import (
	"context"
	"fmt"
	"path"
	"strings"
	"sync"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
)

// A proxy may deny a good key for a moment, so a denial counts once it has
// come so many times in a row, over so long.
const (
	lastingDenials = 4
	lastingTime    = 2 * time.Second
)

// denials watches the requests that take tasks and answer them. The SDK makes these requests
// itself, and tries again for ever and in silence if the key lacks the right.
type denials struct {
	// lasting receives the first denial that has gone on long enough to end the worker.
	lasting chan error

	mutex   sync.Mutex
	streaks map[string]streak // by method
}

type streak struct {
	since time.Time
	count int
}

func newDenials() *denials {
	return &denials{lasting: make(chan error, 1), streaks: map[string]streak{}}
}

// intercept is a [grpc.UnaryClientInterceptor].
func (d *denials) intercept(ctx context.Context, method string, request, reply any,
	connection *grpc.ClientConn, invoke grpc.UnaryInvoker, options ...grpc.CallOption,
) error {
	err := invoke(ctx, method, request, reply, connection, options...)
	if name := path.Base(method); strings.HasPrefix(name, "Poll") || strings.HasPrefix(name, "Respond") {
		d.note(name, err)
	}
	return err
}

func (d *denials) note(method string, err error) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	if code := status.Code(err); code != codes.PermissionDenied && code != codes.Unauthenticated {
		delete(d.streaks, method)
		return
	}
	s := d.streaks[method]
	s.count++
	if s.count == 1 {
		s.since = time.Now()
	}
	d.streaks[method] = s
	if s.count >= lastingDenials && time.Since(s.since) >= lastingTime && len(d.lasting) == 0 {
		d.lasting <- fmt.Errorf("%w; the key needs the right to %s", err, method)
	}
}
