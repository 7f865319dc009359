package cluster

import (
	"context"
	"path"
	"strings"
	"testing"

	"go.temporal.io/api/workflowservice/v1"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
)

// readOnlyServer answers every request with an empty reply, except that it denies polls.
func readOnlyServer(t *testing.T, denial codes.Code) (address string) {
	server := grpc.NewServer(grpc.UnknownServiceHandler(func(_ any, stream grpc.ServerStream) error {
		switch method, _ := grpc.MethodFromServerStream(stream); {
		case strings.HasPrefix(path.Base(method), "Poll"):
			return status.Error(denial, "key-that-may-only-read is unauthorized")
		case path.Base(method) == "DescribeWorkflowExecution":
			return status.Error(codes.NotFound, "no such workflow") // The SDK can't read an empty description.
		}
		return stream.SendMsg(new(workflowservice.GetSystemInfoResponse)) // no bytes, like any empty message
	}))
	listener := listen(t)
	go server.Serve(listener)
	t.Cleanup(server.Stop)
	return listener.Addr().String()
}

func TestAKeyThatMayNotPollEndsTheCommand(t *testing.T) {
	flags := " --tls=false --api-key key-that-may-only-read --temporal "
	for p, method := range map[*process]string{
		launch(t, t.TempDir(), "worker --workers 1"+flags+readOnlyServer(t, codes.PermissionDenied)):  "PollActivityTaskQueue",
		launch(t, t.TempDir(), "worker --workers 8"+flags+readOnlyServer(t, codes.Unauthenticated)):   "PollActivityTaskQueue",
		launch(t, t.TempDir(), "eval dt10 --wait 3m"+flags+readOnlyServer(t, codes.PermissionDenied)): "PollWorkflowTaskQueue",
	} {
		p.exits(1)
		p.says("refused the request: [API key] is unauthorized; the key needs the right to " + method)
	}
}

func TestAPassingDenialIsForgiven(t *testing.T) {
	d, denied := newDenials(), status.Error(codes.PermissionDenied, "no")
	age := func() {
		s := d.streaks["Respond"]
		s.since = s.since.Add(-lastingTime)
		d.streaks["Respond"] = s
	}
	for _, between := range []error{nil, context.DeadlineExceeded} {
		for range lastingDenials - 1 {
			d.note("Respond", denied)
			age()
		}
		d.note("Respond", between)
	}
	if len(d.lasting) != 0 {
		t.Fatal(<-d.lasting)
	}
	for range 2 * lastingDenials {
		d.note("Respond", denied)
		d.note("Poll", nil)
		age()
	}
	if len(d.lasting) != 1 {
		t.Error("a worker that may poll but not answer goes on")
	}
}
