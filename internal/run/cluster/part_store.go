package cluster

import (
	"context"
	"errors"
	"time"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/serviceerror"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/converter"
	"go.temporal.io/sdk/workflow"
)

// Temporal has no store for data, so a part is the input of a workflow that does nothing. The server keeps
// the history of an ended workflow, and a worker reads the part there even if the coordinator is gone.

const (
	partWorkflowName = "flipstack.part"
	// transferTimeout lets a part of 2 MB cross a slow link.
	transferTimeout = time.Minute
)

func partWorkflow(workflow.Context, []byte) error { return nil }

func partID(digest string) string { return "flipstack-part-" + digest }

// storePart sends a part unless the server has it. The host's task queue ends the part's workflow.
func (s *server) storePart(ctx context.Context, p *part, hostQueue string) error {
	request, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	_, err := s.describe(request, partID(p.digest))
	if _, absent := errors.AsType[*serviceerror.NotFound](err); !absent {
		return err
	}
	transfer, cancel := context.WithTimeout(ctx, transferTimeout)
	defer cancel()
	_, err = s.client.ExecuteWorkflow(transfer, client.StartWorkflowOptions{
		ID: partID(p.digest), TaskQueue: hostQueue, WorkflowExecutionTimeout: workflowTimeout, EnableEagerStart: true,
	}, partWorkflowName, p.json)
	return err
}

func (s *server) fetchPart(ctx context.Context, digest string) ([]byte, error) {
	transfer, cancel := context.WithTimeout(ctx, transferTimeout)
	defer cancel()
	const allEvents = enums.HISTORY_EVENT_FILTER_TYPE_ALL_EVENT
	history := s.client.GetWorkflowHistory(transfer, partID(digest), "", false, allEvents)
	if !history.HasNext() {
		return nil, errors.New("the part's workflow has no history")
	}
	first, err := history.Next()
	if err != nil {
		return nil, s.explain(ctx, err)
	}
	var data []byte
	input := first.GetWorkflowExecutionStartedEventAttributes().GetInput()
	err = converter.GetDefaultDataConverter().FromPayloads(input, &data)
	return data, err
}
