package tbp

import (
	"bufio"
	"bytes"
	"context"
	"slices"
	"sync/atomic"
	"time"

	"github.com/flipstack/flipstack/internal/base/text"
	"github.com/flipstack/flipstack/internal/modern/child"
)

// The most that a bot may write between two requests: bytes, and messages that nobody asked for.
const (
	maxOutput  = 4 << 20
	maxUnasked = 64
)

// A link is the conversation with one process. All its errors are a [Fault] or the context's.
type link struct {
	*child.Process
	timeout  time.Duration
	messages chan message
	// written counts the bot's output since the last request.
	written atomic.Int64
	// stray is the last line since then that was no message, to explain a silence.
	stray atomic.Pointer[string]
	// broken is closed when the output can't be read further, with fault set unless it just ended.
	broken chan struct{}
	fault  error
}

func dial(words []string, timeout time.Duration) (*link, error) {
	process, err := child.Start(words)
	if err != nil {
		return nil, err
	}
	l := &link{
		Process: process, timeout: timeout,
		messages: make(chan message, maxUnasked), broken: make(chan struct{}),
	}
	go func() {
		defer close(l.broken)
		l.fault = l.listen()
	}()
	return l, nil
}

func (l *link) listen() error {
	lines := bufio.NewReaderSize(l, 16<<10)
	for {
		line, err := readLine(lines)
		switch {
		case err == errLongLine:
			return faultf("flooded its output: %v", err)
		case l.written.Load() > maxOutput:
			return faultf("flooded its output: more than %d MB for one request", maxOutput>>20)
		case err != nil:
			return nil
		case len(line) == 0:
			continue
		case !bytes.HasPrefix(line, []byte("{")):
			l.stray.Store(new(string(line[:min(len(line), 256)])))
			continue
		}
		m, err := parseMessage(line)
		if err != nil {
			return faultf("sent bad JSON: %s", text.Quote(string(line)))
		}
		if !slices.Contains([]string{"info", "ready", "error", "suggestion"}, m.Type) {
			continue
		}
		select {
		case l.messages <- m:
		default:
			return faultf("flooded its output: more than %d messages that were not asked for", maxUnasked)
		}
	}
}

// Read counts the bot's output.
func (l *link) Read(data []byte) (int, error) {
	n, err := l.Output.Read(data)
	l.written.Add(int64(n))
	return n, err
}

// send writes lines, and lets the bot run.
func (l *link) send(ctx context.Context, lines []byte) error {
	ctx, cancel := context.WithTimeout(ctx, l.timeout)
	defer cancel()
	// Nothing else ends a write to a full pipe on every system.
	defer context.AfterFunc(ctx, l.Kill)()
	// The bot finds the lines waiting when it wakes, and spends nothing on an old position.
	_, err := l.Input.Write(lines)
	l.Resume()
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return faultf("hung: it read no input for %v", l.timeout)
	}
	return l.failure("closed its input")
}

// request sends lines, and waits for a message of one type. Older messages are no answer.
func (l *link) request(ctx context.Context, lines []byte, kind string) (message, error) {
	// A bot may say that it is ready before it is asked.
	for kind == "suggestion" && len(l.messages) > 0 {
		<-l.messages
	}
	l.written.Store(0)
	l.stray.Store(nil)
	if err := l.send(ctx, lines); err != nil {
		return message{}, err
	}
	return l.await(ctx, kind)
}

func (l *link) await(ctx context.Context, kind string) (message, error) {
	// Time is counted in ticks, so that a bot is not blamed for a stopped referee or a sleeping machine.
	const ticks = 20
	ticker := time.NewTicker(max(l.timeout/ticks, 1))
	defer ticker.Stop()
	for waited := 0; waited < ticks; {
		select {
		case m := <-l.messages:
			if m.Type == kind {
				return m, nil
			}
			if m.Type == "error" {
				var refusal struct{ Reason string }
				_ = m.read(&refusal) // It is an error without a reason too.
				return message{}, faultf("sent an error: %s", text.Quote(refusal.Reason))
			}
		case <-ticker.C:
			waited++
		case <-l.broken:
			if len(l.messages) == 0 || l.fault != nil {
				return message{}, l.failure("closed its output")
			}
		case <-ctx.Done():
			return message{}, ctx.Err()
		}
	}
	if stray := l.stray.Load(); stray != nil {
		return message{}, faultf("hung: no %s in %v, only text such as %s", kind, l.timeout, text.Quote(*stray))
	}
	return message{}, l.failure("hung: no " + kind + " in " + l.timeout.String())
}

// failure explains a symptom by the bot's output or its end, if either is the cause.
func (l *link) failure(symptom string) error {
	select {
	case <-l.broken:
		if l.fault != nil {
			return l.fault
		}
	default:
	}
	select {
	case <-l.Ended:
		return faultf("crashed: %s", l.Status())
	case <-time.After(min(l.timeout, time.Second)):
		return Fault(symptom)
	}
}
