package gymserver

import (
	"bytes"
	"cmp"
	"context"
	"errors"

	"github.com/flipstack/flipstack/internal/base/setting"
	"github.com/flipstack/flipstack/internal/game"
	"github.com/flipstack/flipstack/internal/game/ability"
	"github.com/flipstack/flipstack/internal/serve/gym"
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

// record returns the replay that play writes and closes.
func record(opening game.Opening, player string, play func(*replay.Writer) error) (any, error) {
	var file bytes.Buffer
	header := replay.HeaderOf(opening)
	header.Player = cmp.Or(player, defaultPlayer)
	w, err := replay.NewWriter(&file, header)
	if err != nil {
		return nil, err
	}
	if err := play(w); err != nil {
		return nil, err
	}
	r, err := replay.Open(bytes.NewReader(file.Bytes()))
	if err != nil {
		return nil, err
	}
	summary := r.Summary()
	return replayReply{file.Bytes(), opening.Seed, summary.End, summary.Moves, summary.Lines, summary.Score}, nil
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
	return record(game.Opening{State: episode.Start, Seed: episode.Seed}, request.Player, func(w *replay.Writer) error {
		end, err := episode.Play(func(move game.Move, after game.State) error {
			return w.Add(move, replay.Position{State: after})
		})
		if err != nil {
			return err
		}
		if end == game.Quit && request.Capped {
			end = game.Capped
		}
		return w.Close(end)
	})
}

type playRequest struct {
	Op       string         `msgpack:"op"`
	Player   string         `msgpack:"player"`
	Settings map[string]any `msgpack:"settings"`
}

// play has the client play one game, as the record command has a model.
func (s *server) play(request playRequest) (any, error) {
	rules := s.session.Rules()
	values, err := readSettings(request.Settings, []setting.Setting{setting.Seed, ability.RecordCap})
	if err != nil {
		return nil, err
	}
	opening, err := rules.Start(values)
	if err != nil {
		return nil, err
	}
	return s.start(request.Player, func(ctx context.Context, j *job, guest *game.Guest) (any, error) {
		player, err := guest.Player()
		if err != nil {
			return nil, err
		}
		g := replay.NewGame(opening, player)
		g.MaxMoves = ability.RecordCap.Get(values)
		g.Choose = func(ctx context.Context, p replay.Position) (replay.Move, error) {
			j.progress = progress{p.Tally().Moves, g.MaxMoves}
			return player.Choose(ctx, p.State)
		}
		return record(opening, guest.Name, func(w *replay.Writer) error {
			if err := g.Record(ctx, w, nil); !errors.Is(err, context.Canceled) {
				return err
			}
			return nil // The client stopped the game, and gets the moves so far.
		})
	})
}
