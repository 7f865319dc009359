package tbp

import (
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/kballard/go-shellquote"

	"github.com/flipstack/flipstack/internal/base/text"
	"github.com/flipstack/flipstack/internal/modern/child"
	"github.com/flipstack/flipstack/internal/modern/cputime"
)

// Prefix marks an argument as an outside bot's command line.
const Prefix = "tbp:"

// The defaults of a [Command].
const (
	DefaultThink   = 20 * time.Millisecond
	DefaultTimeout = 5 * time.Second
)

// A Command says how to run an outside bot. It must come from the user, and never from a file.
type Command struct {
	// Think is the CPU time for a move, and Timeout how long an answer may take by the clock.
	Think, Timeout time.Duration

	words []string
}

// ParseCommand splits what follows [Prefix] into words as a POSIX shell would,
// but expands nothing.
func ParseCommand(argument string) (Command, error) {
	words, err := shellquote.Split(strings.TrimPrefix(argument, Prefix))
	if err != nil {
		return Command{}, fmt.Errorf("the command has an %s", strings.ToLower(err.Error()))
	}
	if len(words) == 0 {
		return Command{}, errors.New("a command must follow the prefix, as in " + Prefix + "./bot")
	}
	return Command{words: words}, nil
}

// Shortcomings says how this system falls short of fair think time, or returns "".
func Shortcomings() string {
	switch {
	case !child.CanSuspend:
		return "this system can't measure an outside bot's CPU time or suspend it, " +
			"so think time goes by the clock, and a bot can think on its opponent's time"
	case !cputime.OfGroups:
		return "this system can't measure an outside bot's CPU time, so think time goes by the clock"
	}
	return ""
}

// Paths returns all that may name a file of the bot: the program, its arguments, and their parts,
// as in --weights=FILE or sh -c './bot FILE'.
func (c Command) Paths() []string {
	program, _ := exec.LookPath(c.words[0])
	parts := strings.FieldsFunc(strings.Join(c.words[1:], " "), func(r rune) bool {
		return strings.ContainsRune(" \t\n=;&|<'\"", r)
	})
	return slices.Concat([]string{program}, c.words, parts)
}

// Name is the command for people to read: its words without their folders, cut short.
func (c Command) Name() string {
	var words []string
	for _, word := range c.words {
		words = append(words, filepath.Base(word))
	}
	return text.Safe(fmt.Sprintf("%.60s", strings.Join(words, " ")))
}
