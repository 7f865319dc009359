package files

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"regexp"

	"github.com/flipstack/flipstack/internal/base/text"
)

// tetrioStart matches a JSON object with a key that TETR.IO's files have, and no model file has.
var tetrioStart = regexp.MustCompile(`(?s)^\s*\{.*"(gamemode|replay|endcontext)"\s*:\s*[{\["n]`)

// IsReplay reports whether a path names a regular file that begins as a replay does, flipstack's or TETR.IO's.
func IsReplay(path string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	head, _ := io.ReadAll(io.LimitReader(file, 4096))
	start, _ := text.Decode(head)
	return bytes.HasPrefix(head[min(1, len(head)):], []byte("\xa6format\xb0flipstack-replay")) ||
		tetrioStart.MatchString(start)
}

// MisplacedReplay is the error for a replay that was given where something else is wanted, such as "a model".
func MisplacedReplay(path, wanted string) error {
	return text.InFile(path, fmt.Errorf("this is a replay, and not %s. The replay command shows it, play and "+
		"suggest start from its move --at, and inspect --at prints a board", wanted))
}
