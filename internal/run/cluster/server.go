package cluster

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"regexp"
	"strings"
	"time"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/serviceerror"
	"go.temporal.io/api/workflowservice/v1"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/contrib/envconfig"
	"go.temporal.io/sdk/log"
	"google.golang.org/grpc"

	"github.com/flipstack/flipstack/internal/game"
)

// These timeouts bound a request, with the SDK's retries. The first requests get longer,
// since their failure ends the command.
const (
	requestTimeout = 5 * time.Second
	connectTimeout = 10 * time.Second
)

// A server is a connection to Temporal.
type server struct {
	settings
	client client.Client
	denied <-chan error // see [denials]
	// features are added by a user's program. Every process on a task queue must share them.
	features game.Own
}

func dial(ctx context.Context, s settings) (*server, error) {
	options, err := s.ToClientOptions(envconfig.ToClientOptionsRequest{})
	if err != nil {
		return nil, s.withoutKey(err)
	}
	// The SDK would log every retry. What a user must know is said in our own words.
	options.Logger = log.NewStructuredLogger(slog.New(slog.DiscardHandler))
	options.ConnectionOptions.GetSystemInfoTimeout = connectTimeout
	watch := newDenials()
	options.ConnectionOptions.DialOptions = append(options.ConnectionOptions.DialOptions,
		grpc.WithChainUnaryInterceptor(watch.intercept))
	connection, err := client.DialContext(ctx, options)
	if err != nil {
		return nil, s.explain(ctx, err)
	}
	return &server{settings: s, client: connection, denied: watch.lasting}, nil
}

// wrapping is what the SDK and gRPC put around the cause of an error.
var wrapping = regexp.MustCompile(`failed reaching server: |rpc error: code = \w+ desc = |connection error: desc = |` +
	`transport: (Error while dialing: )?|"`)

// explain words a failed request for the user.
func (s settings) explain(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if _, ok := errors.AsType[*serviceerror.NamespaceNotFound](err); ok {
		return fmt.Errorf("the Temporal server at %s has no namespace %q; check --namespace", s.Address, s.Namespace)
	}
	reason := wrapping.ReplaceAllString(s.withoutKey(err).Error(), "")
	if isOutage(err) {
		return fmt.Errorf("can't reach a Temporal server at %s; "+
			"check that it is running, the address and the TLS settings (%s)", s.Address, reason)
	}
	return fmt.Errorf("the Temporal server at %s refused the request: %s", s.Address, reason)
}

// isOutage reports whether a request failed for want of an answer.
func isOutage(err error) bool {
	_, unavailable := errors.AsType[*serviceerror.Unavailable](err)
	_, late := errors.AsType[*serviceerror.DeadlineExceeded](err)
	_, cutOff := errors.AsType[*serviceerror.Canceled](err)
	return unavailable || late || cutOff || errors.Is(err, context.DeadlineExceeded)
}

// withoutKey guards against a server or a proxy that quotes the key it was sent.
func (s settings) withoutKey(err error) error {
	if s.APIKey == "" {
		return err
	}
	return errors.New(strings.ReplaceAll(err.Error(), s.APIKey, "[API key]"))
}

func (s *server) describe(ctx context.Context,
	workflow string) (*workflowservice.DescribeWorkflowExecutionResponse, error) {
	description, err := s.client.DescribeWorkflow(ctx, workflow, "")
	if err != nil {
		return nil, err
	}
	return description.RawResponse, nil
}

// A census is what the server knows of a queue's workers. It remembers a stopped
// one for some minutes, so the counts are advice and no proof of life.
type census struct {
	workers, cores int
	lastPoll       time.Time // by the server's clock
}

// describeQueue works on any server, but covers only the first of the queue's partitions.
func (s *server) describeQueue(ctx context.Context) (*workflowservice.DescribeTaskQueueResponse, error) {
	ctx, cancel := context.WithTimeout(ctx, connectTimeout)
	defer cancel()
	return s.client.DescribeTaskQueue(ctx, s.queue, enums.TASK_QUEUE_TYPE_ACTIVITY)
}

func (s *server) census(ctx context.Context) (c census, err error) {
	seen := map[string]bool{}
	count := func(identity string, polled time.Time) {
		if !seen[identity] {
			seen[identity], c.workers, c.cores = true, c.workers+1, c.cores+coresOf(identity)
		}
		if polled.After(c.lastPoll) {
			c.lastPoll = polled
		}
	}
	first, err := s.describeQueue(ctx)
	if err != nil {
		return c, err
	}
	for _, poller := range first.GetPollers() {
		count(poller.GetIdentity(), poller.GetLastAccessTime().AsTime())
	}
	// This covers all partitions, some seconds late. A server that lacks it adds nothing.
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	all, _ := s.client.DescribeTaskQueueEnhanced(ctx, client.DescribeTaskQueueEnhancedOptions{
		TaskQueue: s.queue, TaskQueueTypes: []client.TaskQueueType{client.TaskQueueTypeActivity}, ReportPollers: true,
	})
	//lint:ignore SA1019 Nothing else lists the pollers of every partition.
	for _, version := range all.VersionsInfo {
		for _, poller := range version.TypesInfo[client.TaskQueueTypeActivity].Pollers {
			count(poller.Identity, poller.LastAccessTime)
		}
	}
	return c, nil
}

// A worker's identity is all that the server shows of it, so it tells its cores there.
const identityFormat = "%s cores=%d"

func workerName() string {
	host, _ := os.Hostname() // The name is only for people.
	return fmt.Sprintf("%d@%s", os.Getpid(), strings.ReplaceAll(host, " ", "-"))
}

func coresOf(identity string) (cores int) {
	const most = 4096
	fmt.Sscanf(identity, identityFormat, new(string), &cores)
	return min(max(cores, 1), most)
}
