package gymserver

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"

	"github.com/flipstack/flipstack/internal/game"
	"github.com/flipstack/flipstack/internal/game/ability"
	"github.com/flipstack/flipstack/internal/gym"
	"github.com/flipstack/flipstack/internal/setting"
	"github.com/flipstack/flipstack/replay"
)

// A replayReply is a whole replay file, and how its game ended.
type replayReply struct {
	Replay []byte   `msgpack:"replay"`
	Seed   *uint64  `msgpack:"seed"`
	End    game.End `msgpack:"end"`
	Moves  int64    `msgpack:"moves"`
	Lines  int64    `msgpack:"lines"`
	Score  int64    `msgpack:"score"`
}

// writeReplay returns the replay of the moves that play passes to visit.
func writeReplay(episode *gym.Episode, player string) (any, error) {
	var file bytes.Buffer
	start, tally := replay.Position{State: episode.Start}, episode.Start.Tally()
	header := replay.Header{Start: start, Seed: episode.Seed, Player: cmp.Or(player, defaultPlayer)}
	w, err := replay.NewWriter(&file, header)
	if err != nil {
		return nil, err
	}
	end, err := episode.Play(func(move game.Move, after game.State) error {
		tally = after.Tally()
		return w.Add(move, replay.Position{State: after})
	})
	if err == nil {
		err = w.Close(end)
	}
	return replayReply{file.Bytes(), episode.Seed, end, tally.Moves, tally.Lines, tally.Score}, err
}

type replayRequest struct {
	Op     string `msgpack:"op"`
	Player string `msgpack:"player"`
	Member int    `msgpack:"member"`
	Final  bool   `msgpack:"final"`
	// Capped says that the client's own limit has stopped the episode.
	Capped bool `msgpack:"capped"`
}

func replayOf(session gym.Session, request replayRequest) (any, error) {
	episode, err := session.Episode(request.Member, request.Final)
	if err != nil {
		return nil, err
	}
	play := episode.Play
	episode.Play = func(visit func(game.Move, game.State) error) (game.End, error) {
		end, err := play(visit)
		if end == game.Quit && request.Capped {
			end = game.Capped
		}
		return end, err
	}
	return writeReplay(episode, request.Player)
}

type playRequest struct {
	Op       string         `msgpack:"op"`
	Player   string         `msgpack:"player"`
	Settings map[string]any `msgpack:"settings"`
}

// play has the client play one game, as the record command has a model.
func (s *server) play(request playRequest) (any, error) {
	rules := s.session.Rules()
	values, err := readSettings(request.Settings, []setting.Setting{setting.Seed(""), ability.RecordCap})
	if err != nil {
		return nil, err
	}
	opening, err := rules.Start(values)
	if err != nil {
		return nil, err
	}
	return s.start(cmp.Or(request.Player, defaultPlayer), func(ctx context.Context, j *job, guest *game.Guest) (any, error) {
		player, err := guest.Player()
		if err != nil {
			return nil, err
		}
		g := replay.NewGame(opening, player)
		g.MaxMoves = values.Count(ability.RecordCap.Name)
		play := func(visit func(game.Move, game.State) error) (game.End, error) {
			for {
				j.progress = progress{g.Position.Tally().Moves, g.MaxMoves}
				move, err := g.Next(ctx)
				switch {
				case err == io.EOF:
					return g.End(), nil
				case errors.Is(err, context.Canceled):
					return game.Quit, nil
				case err == nil:
					err = visit(move, g.Position.State)
				}
				if err != nil {
					return game.Unfinished, err
				}
			}
		}
		return writeReplay(&gym.Episode{Start: opening.State, Seed: opening.Seed, Play: play}, guest.Name)
	})
}
