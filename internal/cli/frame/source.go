package frame

import (
	"regexp"
	"strings"

	"github.com/flipstack/flipstack/internal/base/files"
	"github.com/flipstack/flipstack/internal/base/setting"
	"github.com/flipstack/flipstack/internal/base/text"
)

// parseFileOrText reads a flag whose value is a file if there is one, and else
// the text itself, which makes a fault in it one of the command line.
func (c *Call) parseFileOrText(flag setting.Of[string], limit int64, parse func(string) error) error {
	word := flag.Get(c)
	if !files.IsInput(word) {
		source, _ := text.Decode([]byte(word)) // An argument can't hold a zero byte.
		if err := parse(source); err == nil || !looksLikePath(word) {
			return setting.Usage(text.InFile("--"+flag.Name(), err))
		}
	}
	return setting.OfFile(c.parseFile(flag.Name(), word, limit, parse))
}

func (c *Call) parseFile(flag, word string, limit int64, parse func(string) error) error {
	input, err := c.OpenFlag(flag, word)
	if err != nil {
		return err
	}
	if files.IsReplay(word) {
		return files.MisplacedReplay(word, "the text of --"+flag)
	}
	source, err := text.ReadAll(input, limit)
	if err != nil {
		return text.InFile(files.InputName(word), files.Cause(err))
	}
	// A large file takes seconds to parse, and Ctrl-C must not wait for that.
	parsed := make(chan error, 1)
	go func() { parsed <- parse(source) }()
	select {
	case <-c.Context.Done():
		return c.Context.Err()
	case err = <-parsed:
	}
	if err == nil && strings.TrimSpace(source) == "" {
		c.Notef("Note: %s is empty.", files.InputName(word))
	}
	return text.InFile(files.InputName(word), err)
}

// looksLikePath tells "board.txt" from a mistyped row or list of pieces.
func looksLikePath(word string) bool { return fileEnding.MatchString(word) }

var fileEnding = regexp.MustCompile(`[\pL\d]\.[a-z]{3,5}$`)
