package tbp

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/flipstack/flipstack/agent/modernbot"
	"github.com/flipstack/flipstack/env/modern"
)

// A Server is one of our bots, as a frontend meets it.
type Server struct {
	Bot           modernbot.Bot
	Name, Version string
	// Limited makes each search obey the bot's limits, however soon or late its
	// move is asked for. Otherwise a search goes on until then.
	Limited bool
	// KeepRules makes the bot play by its own rules, even if a frontend gives others.
	KeepRules bool
	// Warn is told of each line that had to be skipped, by either of two goroutines.
	Warn func(error)
}

const (
	// maxQueue is far beyond any preview.
	maxQueue = 10_000
	// suggested is how many moves are offered, for a frontend whose rules forbid the best.
	suggested = 4
	// newPieceWait is how long a search is put off after play, since new_piece would restart it.
	newPieceWait = 5 * time.Millisecond
)

// Serve answers a frontend until it quits, its messages end or the context does.
func (s Server) Serve(ctx context.Context, in io.Reader, out io.Writer) error {
	policy, err := s.Bot.Policy()
	if err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	session := session{Server: s, policy: policy}
	requests := make(chan request, 64)
	var readErr error
	go func() {
		defer close(requests)
		readErr = s.readRequests(ctx, in, requests)
	}()

	greeting := info{s.Name, s.Version, "flipstack", []string{"randomizer", "move_info"}}
	if _, err := out.Write(appendMessage(nil, "info", greeting)); err != nil {
		return err
	}
	var last request
	var late <-chan time.Time
	for {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-late:
			session.search(last.latest)
			continue
		case next, open := <-requests:
			if !open {
				return readErr
			}
			last, late = next, nil
		}
		reply, err := session.handle(ctx, last.message)
		if err != nil {
			s.Warn(fmt.Errorf("line %d: %w", last.number, err))
		}
		if reply != nil {
			if _, err := out.Write(reply); err != nil {
				return err
			}
		}
		switch {
		case s.Limited || session.at == nil || last.latest.Err() != nil:
		case len(session.at.Queue) < session.fullQueue:
			late = time.After(newPieceWait)
		default:
			session.search(last.latest)
		}
	}
}

// A request is a message that needs an answer or changes the game.
type request struct {
	message
	number int
	// latest ends when the next request arrives, which is what stops a search.
	latest context.Context
}

// readRequests returns at quit or at the end of the input.
func (s Server) readRequests(ctx context.Context, in io.Reader, requests chan<- request) error {
	lines := bufio.NewReaderSize(in, 16<<10)
	supersede := func() {}
	defer func() { supersede() }()
	for number := 1; ; number++ {
		line, err := readLine(lines)
		for rest := err; rest == errLongLine; {
			_, rest = readLine(lines)
		}
		var m message
		switch {
		case err == io.EOF || ctx.Err() != nil:
			return nil
		case err == nil && len(line) > 0:
			m, err = parseMessage(line)
		case err != nil && err != errLongLine:
			return err
		}
		if err != nil {
			s.Warn(fmt.Errorf("line %d is no message: %w", number, err))
			continue
		}
		switch m.Type {
		case "quit":
			return nil
		case "rules", "start", "stop", "suggest", "play", "new_piece":
			supersede()
			latest, cancel := context.WithCancel(ctx)
			supersede = cancel
			select {
			case requests <- request{m, number, latest}:
			case <-ctx.Done():
			}
		}
	}
}

// over is a context that has ended.
var over = func() context.Context {
	ctx, cancel := context.WithCancel(context.Background())
	cancel()
	return ctx
}()

// A session is what the bot knows of the game.
type session struct {
	Server
	policy *modernbot.Lookahead
	// at is nil outside a game, and after a message that left the position in doubt.
	at *modern.Position
	// fullQueue is the queue's length when no new piece is on its way.
	fullQueue int
	// answer is the last search's result, or nil if the position has changed since.
	answer *suggestion
}

func (s *session) handle(ctx context.Context, m message) (reply []byte, err error) {
	switch m.Type {
	case "rules":
		if err := s.learnRules(m); err != nil {
			return appendMessage(nil, "ready", nil), fmt.Errorf("rules: %w; the bot keeps its own", err)
		}
		return appendMessage(nil, "ready", nil), nil
	case "suggest":
		if !s.Limited {
			ctx = over
		}
		s.search(ctx)
		return appendMessage(nil, "suggestion", s.answer), nil
	case "stop":
		s.at, s.answer = nil, nil
	case "start", "play", "new_piece":
		s.answer = nil
		if err := s.change(m); err != nil {
			s.at = nil
			return nil, fmt.Errorf("%s: %w", m.Type, err)
		}
	}
	return nil, nil
}

// learnRules adopts the rules of a frontend that gives them.
func (s *session) learnRules(m message) error {
	var given ownRules
	if err := m.read(&given); err != nil || given.Rules == nil || s.KeepRules {
		return err
	}
	if err := given.Rules.Validate(); err != nil {
		return err
	}
	s.Bot.Rules, s.answer = *given.Rules, nil
	return nil
}

func (s *session) change(m message) error {
	if m.Type == "start" {
		var fields start
		if err := m.read(&fields); err != nil {
			return err
		}
		at, err := fields.position()
		if err != nil {
			return err
		}
		s.at, s.fullQueue = &at, len(at.Queue)
		_, err = s.state()
		return err
	}
	if s.at == nil {
		return errors.New("no game has started")
	}
	var fields struct {
		play
		newPiece
	}
	switch err := m.read(&fields); {
	case err != nil:
		return err
	case m.Type == "play":
		return advance(s.Bot.Rules, s.at, fields.Move.placement())
	case fields.Piece == modern.NoPiece:
		return errors.New("it names no piece")
	case len(s.at.Queue) >= maxQueue:
		return fmt.Errorf("the queue is past its limit of %d pieces", maxQueue)
	}
	s.at.Queue = append(s.at.Queue, fields.Piece)
	s.at.Bag = s.at.Bag.Without(fields.Piece)
	return nil
}

func (s *session) state() (modern.State, error) {
	at := *s.at
	if len(at.Queue) > modern.MaxKnown {
		at.Queue, at.Bag = at.Queue[:modern.MaxKnown], 0
	}
	return modern.Scripted(s.Bot.Rules, at, modern.Tally{})
}

// search finds the answer, unless it is known. With no game or no move, it is empty.
func (s *session) search(ctx context.Context) {
	if s.answer != nil {
		return
	}
	s.answer = &suggestion{Moves: []move{}}
	if s.at == nil {
		return
	}
	state, err := s.state()
	if err != nil {
		return
	}
	think := s.policy.Think
	if s.Limited {
		think = s.policy.Choose
	}
	best, err := think(ctx, &state)
	if err != nil {
		return
	}
	s.answer.Moves = append(s.answer.Moves, moveOf(best))
	for _, option := range s.policy.Ranking() {
		if option.Placement != best && len(s.answer.Moves) < suggested {
			s.answer.Moves = append(s.answer.Moves, moveOf(option.Placement))
		}
	}
	nodes, depth := s.policy.Effort()
	s.answer.MoveInfo = &moveInfo{nodes, depth}
}
