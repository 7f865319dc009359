package replay

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"unicode/utf8"

	"github.com/flipstack/flipstack/internal/base/setting"
	"github.com/flipstack/flipstack/internal/game"
	"github.com/flipstack/flipstack/internal/game/known"
)

// A Header is what a replay says before its first move.
type Header struct {
	// Start is the position before the first stored move. It holds the rules.
	Start Position
	// Seed dealt the pieces or the puzzle. It is nil if they did not come from a single seed.
	Seed *uint64
	// Player names the bot, and is empty for a person. It is text from a file.
	Player string
	// Opponent names the second side of a versus game, and Player the first.
	Opponent string
	// Colors may give the kinds of Start's cells: rows from the top, joined by "/",
	// in which a piece's letter names its colour.
	Colors string
	// Model is the bot's model file, with the rules and search that the bot played by, or nil.
	Model json.RawMessage
	// OpponentModel is the same for the second side of a versus game.
	OpponentModel json.RawMessage
	// Timed is true if every move has a Timing. The sides of a timed versus game move one at a time.
	Timed bool
	// Solo is true if the game was not played for attack, as in a sprint.
	Solo bool
}

// Names returns the name of each side.
func (h Header) Names() []string {
	return []string{h.Player, h.Opponent}[:len(game.Sides(h.Start.State))]
}

// HeaderOf returns the header for a game from an opening, with no player named yet.
func HeaderOf(opening game.Opening) Header {
	return Header{Start: Position{opening.State.Clone()}, Seed: opening.Seed, Colors: opening.Colors}
}

const (
	typeChunk   = "chunk"
	typeSummary = "summary"

	maxChunkMoves = 4095
	// maxCount keeps a tally far from overflowing while it is replayed.
	maxCount = math.MaxInt64 / 2
)

// A headerRecord is written with game.Fields for its rules, and read with a map.
type headerRecord[Rules any] struct {
	Game   string        `msgpack:"game"`
	Rules  Rules         `msgpack:"rules"`
	Seed   *uint64       `msgpack:"seed"`
	Start  game.Snapshot `msgpack:"start"`
	Player string        `msgpack:"player"`
	Model  *string       `msgpack:"model"`

	Opponent string `msgpack:"opponent,omitempty"`
	Colors   string `msgpack:"colors,omitempty"`
	Timed    bool   `msgpack:"timed,omitempty"`
	Solo     bool   `msgpack:"solo,omitempty"`

	OpponentModel string `msgpack:"opponent_model,omitempty"`
}

// A bodyRecord is a chunk or the summary.
type bodyRecord struct {
	Type string `msgpack:"type"`

	Start      *game.Snapshot `msgpack:"start,omitempty"`
	game.Chunk `msgpack:",inline"`
	Peak       *peak `msgpack:"peak,omitempty"`

	Final    *game.Snapshot `msgpack:"final,omitempty"`
	End      End            `msgpack:"end,omitempty"`
	Forfeits []string       `msgpack:"forfeits,omitempty"`

	moveBytes int
}

func (chunk *bodyRecord) count() int { return len(chunk.Moves) / chunk.moveBytes }

// last returns the number of the chunk's last move.
func (chunk *bodyRecord) last() int64 { return chunk.Start.Moves + int64(chunk.count()) }

// A peak is the highest stack, and the move that first left it.
type peak struct {
	Rows int   `msgpack:"rows"`
	Move int64 `msgpack:"move"`
}

func (p *peak) raise(rows int, move int64) {
	if rows > p.Rows {
		*p = peak{rows, move}
	}
}

var noPeak = peak{Rows: -1}

func restore(rules game.Rules, s *game.Snapshot) (Position, error) {
	for _, s := range append([]game.Snapshot{*s}, s.Sides...) {
		if min(s.Moves, s.Lines, s.Score) < 0 || max(s.Moves, s.Lines, s.Score, s.Attack, s.Garbage) > maxCount {
			return Position{}, errors.New("a count of moves, lines or score is out of range")
		}
	}
	state, err := rules.Restore(*s)
	if err != nil {
		return Position{}, err
	}
	return Position{state}, nil
}

func (h *Header) record() headerRecord[game.Fields] {
	rules := h.Start.Rules()
	record := headerRecord[game.Fields]{
		Game: rules.Game().Name, Rules: rules.Fields(), Seed: h.Seed, Start: h.Start.Snapshot(),
		Player: h.Player, Opponent: h.Opponent, Colors: h.Colors, Timed: h.Timed, Solo: h.Solo,
		OpponentModel: string(h.OpponentModel),
	}
	if h.Model != nil {
		record.Model = new(string(h.Model))
	}
	return record
}

// parseHeader reads a header's record.
func parseHeader(data []byte) (h Header, err error) {
	var record headerRecord[map[string]any]
	if err := decodeRecord(data, &record); err != nil {
		return h, err
	}
	rules, err := parseRules(record.Game, record.Rules, int(data[versionAt]))
	if err != nil {
		return h, err
	}
	if record.Timed && !rules.Game().Attacks {
		return h, errors.New("only a modern game can be timed")
	}
	h = Header{
		Seed: record.Seed, Player: record.Player, Opponent: record.Opponent, Colors: record.Colors,
		Timed: record.Timed, Solo: record.Solo,
	}
	if record.Model != nil {
		h.Model = json.RawMessage(*record.Model)
	}
	if record.OpponentModel != "" {
		h.OpponentModel = json.RawMessage(record.OpponentModel)
	}
	for _, model := range []json.RawMessage{h.Model, h.OpponentModel} {
		if model != nil && (!json.Valid(model) || !utf8.Valid(model)) {
			return h, errors.New("the model is not JSON")
		}
	}
	h.Start, err = restore(rules, &record.Start)
	return h, err
}

func parseRules(name string, record map[string]any, version int) (game.Rules, error) {
	ruleSet, _ := record["name"].(string)
	g, err := known.Find(name, ruleSet)
	if err != nil {
		return nil, err
	}
	values, err := setting.FromRecord(g.Settings.Rules, record)
	if err != nil {
		return nil, err
	}
	if version < g.ReplayFormat && g.Upgrade != nil {
		values = g.Upgrade(values)
	}
	rules, err := g.Rules.With(values)
	if err != nil {
		return nil, err
	}
	for _, field := range rules.Fields() {
		if saved := record[field.Key]; saved == nil || saved == "" {
			return nil, fmt.Errorf("the rules have no %s", field.Key)
		}
	}
	return rules, nil
}
