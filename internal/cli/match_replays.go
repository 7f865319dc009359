package cli

import (
	"bytes"
	"fmt"
	"io"
	"path/filepath"
	"strconv"

	"github.com/flipstack/flipstack/agent/versus"
	"github.com/flipstack/flipstack/internal/base/files"
	"github.com/flipstack/flipstack/replay"
)

// matchReplayName pads a game's number, so that the files sort.
func matchReplayName(games, number int) string {
	return fmt.Sprintf("game-%0*d.replay", len(strconv.Itoa(games)), number)
}

func matchReplayPath(c *Call, games, number int) string {
	return filepath.Join(matchOutFlag.Get(c), matchReplayName(games, number))
}

// replaySaver prepares the folder of --out, and returns what saves a game there.
func replaySaver(c *Call, games int) (func(versus.Game) error, error) {
	if !c.Has(matchOutFlag) {
		return func(versus.Game) error { return nil }, nil
	}
	series, err := c.OutputSeries("out", matchOutFlag.Get(c), matchReplayName(games, 1), matchReplayAuthor)
	if err != nil {
		return nil, err
	}
	names := [2]string{playerName(c.Args[0]), playerName(c.Args[1])}
	return func(game versus.Game) error {
		var file bytes.Buffer
		if err := game.WriteReplay(&file, names); err != nil {
			return err
		}
		return series.WriteFile(matchReplayName(games, game.Number), file.Bytes())
	}, nil
}

// matchReplayAuthor tells a match's game from the game-2.replay of record or play, which holds a seed or a model.
func matchReplayAuthor(file io.Reader) files.Author {
	r, err := replay.Open(file)
	if err != nil {
		return files.Stranger
	}
	defer r.Close()
	if header := r.Header(); header.Opponent == "" || header.Seed != nil || len(header.Model) > 0 {
		return files.Stranger
	}
	return files.EarlierRun
}
