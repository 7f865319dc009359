package cli

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/flipstack/flipstack/internal/base/files"
	"github.com/flipstack/flipstack/internal/base/text"
	"github.com/flipstack/flipstack/internal/cli/frame"
	"github.com/flipstack/flipstack/internal/game"
	"github.com/flipstack/flipstack/internal/ui/terminal"
	"github.com/flipstack/flipstack/replay"
)

// A sitting keeps the games that a person plays in one command, each as a replay of its own.
type sitting struct {
	*Call
	// out is the checked path of --out, or "". The games after the first take the free names that follow it.
	out string
	// opponent names the bot of versus games, and opponentModel is its file.
	opponent      string
	opponentModel []byte
	games         []satGame
}

// A satGame is a game that has ended. It is in a file, or else in memory.
type satGame struct {
	header    replay.Header
	last      replay.Position
	path      string
	recording *bytes.Buffer
}

// record implements [terminal.Series.Record].
func (s *sitting) record(opening game.Opening) (terminal.Recording, error) {
	g := satGame{header: replay.HeaderOf(opening), path: s.out}
	g.header.Opponent, g.header.OpponentModel = s.opponent, s.opponentModel
	keep := func(last replay.Position, err error) error {
		if g.last = last; err == nil || errors.Is(err, context.Canceled) {
			s.games = append(s.games, g)
		}
		return err
	}
	if s.out == "" || len(s.games) > 0 && files.IsDevice(s.out) { // A pipe holds one replay.
		g.path, g.recording = "", new(bytes.Buffer)
		w, err := replay.NewWriter(g.recording, g.header)
		return terminal.Recording{Writer: w, Done: keep}, err
	}
	var err error
	if len(s.games) > 0 {
		if g.path, err = s.FreeOutput(s.out); err != nil {
			return terminal.Recording{}, err
		}
	}
	file, finish, err := s.Grow(g.path)
	if err != nil {
		return terminal.Recording{}, err
	}
	w, err := replay.NewWriter(file, g.header)
	if err != nil {
		return terminal.Recording{}, finish(err)
	}
	done := func(last replay.Position, err error) error { return keep(last, finish(err)) }
	return terminal.Recording{Writer: w, Done: done}, nil
}

// end says how each game went, and offers to save the games in memory. err is why the screen closed, or nil.
func (s *sitting) end(err error) error {
	var unsaved [][]byte
	for _, g := range s.games {
		printOutcome(s.Call, g.header, g.last)
		if g.path != "" {
			s.Printf("Wrote %s\n", text.Safe(g.path))
		} else if g.last.Tally().Moves > 0 {
			unsaved = append(unsaved, g.recording.Bytes())
		}
	}
	if len(unsaved) == 0 || errors.Is(err, context.Canceled) {
		return err
	}
	return cmp.Or(err, offerToSave(s.Call, unsaved))
}

// offerToSave asks whether and where to save some replays, until they are saved or declined.
func offerToSave(c *Call, recordings [][]byte) error {
	keyboard, err := c.Open(files.Stdin)
	if err != nil || !frame.IsTerminal(c.Stdin) {
		c.Notef("The game was not saved, since standard input is not a terminal to ask; use play --out.")
		return nil
	}
	for answers := bufio.NewScanner(keyboard); len(recordings) > 0; {
		path := files.FreeName("game.replay")
		question := "Save the replay as " + path
		if len(recordings) > 1 {
			question = fmt.Sprintf("Save the %d replays as %s and so on", len(recordings), path)
		}
		fmt.Fprintf(c.Stderr, "%s? [Y/n, or another name] ", question)
		if !answers.Scan() {
			c.Notef("")
			return c.Context.Err()
		}
		switch answer := strings.TrimSpace(answers.Text()); text.Fold(answer) {
		case "n", "no", "q":
			return nil
		case "", "y", "yes":
			recordings = saveAll(c, "game.replay", recordings)
		default:
			if path = replayPath(answer); files.Exists(path) {
				c.Notef("%s already exists.", text.Safe(path))
			} else {
				recordings = saveAll(c, path, recordings)
			}
		}
	}
	return nil
}

// saveAll writes replays under the free names from one on. It stops at a failure, and returns the unsaved replays.
func saveAll(c *Call, name string, recordings [][]byte) [][]byte {
	for i, recording := range recordings {
		path := files.FreeName(name)
		if err := c.WriteFile(path, recording); err != nil {
			c.Notef("%v", err)
			return recordings[i:]
		}
		c.Printf("Wrote %s\n", text.Safe(path))
	}
	return nil
}

// replayPath completes a name that was typed with no shell to expand it.
func replayPath(name string) string {
	if rest, inHome := strings.CutPrefix(name, "~/"); inHome {
		if home, err := os.UserHomeDir(); err == nil {
			name = filepath.Join(home, rest)
		}
	}
	if filepath.Ext(name) == "" {
		name += ".replay"
	}
	return name
}
