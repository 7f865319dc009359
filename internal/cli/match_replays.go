package cli

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"path/filepath"
	"strconv"

	"github.com/flipstack/flipstack/agent/versus"
	"github.com/flipstack/flipstack/internal/base/files"
	"github.com/flipstack/flipstack/internal/game"
	"github.com/flipstack/flipstack/models"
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
func replaySaver(c *Call, games int, bots [2]game.Bot) (func(versus.Game) error, error) {
	if !c.Has(matchOutFlag) {
		return func(versus.Game) error { return nil }, nil
	}
	series, err := c.OutputSeries("out", matchOutFlag.Get(c), matchReplayName(games, 1), matchReplayAuthor)
	if err != nil {
		return nil, err
	}
	names := [2]string{playerName(c.Args[0]), playerName(c.Args[1])}
	var modelFiles [2]json.RawMessage
	for i, bot := range bots {
		if modelFiles[i], err = models.Of(bot).Compact(); err != nil {
			return nil, err
		}
	}
	return func(game versus.Game) error {
		var file bytes.Buffer
		if err := game.WriteReplay(&file, names, modelFiles[:]...); err != nil {
			return err
		}
		return series.WriteFile(matchReplayName(games, game.Number), file.Bytes())
	}, nil
}

// matchReplayAuthor tells a match's game from the game-2.replay of record, play or
// export, which holds a seed, a person's game or times.
func matchReplayAuthor(file io.Reader) files.Author {
	r, err := replay.Open(file)
	if err != nil {
		return files.Stranger
	}
	defer r.Close()
	if header := r.Header(); header.Player == "" || header.Opponent == "" || header.Seed != nil || header.Timed {
		return files.Stranger
	}
	return files.EarlierRun
}
