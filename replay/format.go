package replay

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"unicode/utf8"

	"github.com/flipstack/flipstack/env/tetris"
	"github.com/flipstack/flipstack/flipbfs"
)

// A Header is what a replay says before its first move.
type Header struct {
	// Start is the position before the first stored move. It holds the rules.
	Start Position
	// Seed dealt the pieces or the puzzle. It is nil if no one seed did.
	Seed *uint64
	// Player names the bot, and is empty for a person. It is text from a file.
	Player string
	// Model is the bot's model file with the rules and search that it played by, or nil.
	Model json.RawMessage
}

const (
	typeChunk   = "chunk"
	typeSummary = "summary"

	maxChunkMoves = 4095
	moveBytes     = 2
	// maxCount keeps a tally far from overflowing while it is replayed.
	maxCount = math.MaxInt64 / 2
)

type headerRecord struct {
	Game   string      `msgpack:"game"`
	Rules  rulesRecord `msgpack:"rules"`
	Seed   *uint64     `msgpack:"seed"`
	Start  snapshot    `msgpack:"start"`
	Player string      `msgpack:"player"`
	Model  *string     `msgpack:"model"`
}

type rulesRecord struct {
	Name       tetris.RuleSet    `msgpack:"name,omitempty"`
	Size       string            `msgpack:"size"`
	Randomizer tetris.Randomizer `msgpack:"randomizer,omitempty"`
	Preview    *int              `msgpack:"preview,omitempty"`
	Goal       flipbfs.Goal      `msgpack:"goal,omitempty"`
	Toggle     flipbfs.Toggle    `msgpack:"toggle,omitempty"`
}

// A snapshot is a position without its rules.
type snapshot struct {
	Moves  int64  `msgpack:"moves"`
	Lines  int64  `msgpack:"lines"`
	Score  int64  `msgpack:"score"`
	Board  string `msgpack:"board"`
	Pieces []int  `msgpack:"pieces"`
}

// A bodyRecord is a chunk or the summary.
type bodyRecord struct {
	Type string `msgpack:"type"`

	Start *snapshot `msgpack:"start,omitempty"`
	Moves []byte    `msgpack:"moves,omitempty"`
	// Next holds the pieces known after the last move, so that a chunk alone gives every preview.
	Next []int `msgpack:"next,omitempty"`
	Peak *peak `msgpack:"peak,omitempty"`

	Final *snapshot `msgpack:"final,omitempty"`
	End   End       `msgpack:"end,omitempty"`
}

func (chunk *bodyRecord) count() int { return len(chunk.Moves) / moveBytes }

// last returns the number of the chunk's last move.
func (chunk *bodyRecord) last() int64 { return chunk.Start.Moves + int64(chunk.count()) }

func (chunk *bodyRecord) code(i int) moveCode {
	return moveCode(binary.BigEndian.Uint16(chunk.Moves[moveBytes*i:]))
}

func (chunk *bodyRecord) add(c moveCode) {
	chunk.Moves = binary.BigEndian.AppendUint16(chunk.Moves, uint16(c))
}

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

// follow takes in the board that a placement left. Only one that reached above the peak can raise it.
func (p *peak) follow(placement tetris.Placement, board *tetris.Board, move int64) {
	if placement.Row+placement.Shape.Height() > p.Rows {
		p.raise(board.StackHeight(), move)
	}
}

// A moveCode is a stored move. From the highest bit:
//
//	Tetris  spawn (2 bits), shape (5), column (4), row (5)
//	flip    row (8), column (8)
//
// The piece's number is its lowest orientation's plus spawn.
type moveCode uint16

func pressCode(cell flipbfs.Cell) moveCode { return moveCode(cell.Row<<8 | cell.Column) }

func lockCode(piece tetris.Piece, p tetris.Placement) moveCode {
	spawn := piece - tetris.Shape(piece).Piece()
	return moveCode(int(spawn)<<14 | int(p.Shape)<<9 | p.Column<<5 | p.Row)
}

func (c moveCode) cell() flipbfs.Cell { return flipbfs.Cell{Row: int(c >> 8), Column: int(c & 255)} }

func (c moveCode) shape() tetris.Shape { return tetris.Shape(c >> 9 & 31) }

func (c moveCode) isShape() bool { return c.shape() < tetris.ShapeCount }

func (c moveCode) placement() tetris.Placement {
	return tetris.Placement{Shape: c.shape(), Column: int(c >> 5 & 15), Row: int(c & 31)}
}

// piece returns a number that is no piece if the code has no shape.
func (c moveCode) piece() tetris.Piece {
	if !c.isShape() {
		return tetris.Piece(c.shape())
	}
	return c.shape().Piece() + tetris.Piece(c>>14)
}

func snapshotOf(p *Position) *snapshot {
	tally := p.Tally()
	s := snapshot{Moves: tally.Moves, Lines: tally.Lines, Score: tally.Score, Pieces: knownPieces(p)}
	if p.IsFlip() {
		s.Board = p.Flip.Board.String()
	} else {
		s.Board = p.Tetris.Board().String()
	}
	return &s
}

func knownPieces(p *Position) []int {
	pieces := make([]int, p.Tetris.Known())
	for i := range pieces {
		pieces[i] = int(p.Tetris.Peek(i))
	}
	return pieces
}

func (s *snapshot) equal(other *snapshot) bool {
	return s.Moves == other.Moves && s.Lines == other.Lines && s.Score == other.Score &&
		s.Board == other.Board && slices.Equal(s.Pieces, other.Pieces)
}

// rules are those of either game.
type rules struct {
	game   string
	tetris tetris.Rules
	flip   flipbfs.Rules
}

func (r rules) position(s *snapshot) (p Position, err error) {
	if min(s.Moves, s.Lines, s.Score) < 0 || max(s.Moves, s.Lines, s.Score) > maxCount {
		return p, errors.New("a count of moves, lines or score is out of range")
	}
	if r.game == gameFlip {
		p.Flip = Flip{Rules: r.flip, Presses: s.Moves}
		if p.Flip.Board, err = flipbfs.ParseBoard(s.Board); err == nil && p.Flip.Board.Size() != r.flip.Size {
			err = fmt.Errorf("the board is %v, but the rules say %v", p.Flip.Board.Size(), r.flip.Size)
		}
		return p, err
	}
	board, err := tetris.ParseBoard(r.tetris.Size, s.Board)
	if err != nil {
		return p, err
	}
	p.Tetris, err = tetris.Scripted(r.tetris, board, tetris.Tally{Moves: s.Moves, Lines: s.Lines, Score: s.Score})
	for i := 0; err == nil && i < len(s.Pieces); i++ {
		err = p.Tetris.Feed(pieceOf(s.Pieces[i]))
	}
	return p, err
}

// pieceOf keeps a number that is no piece from wrapping round into one.
func pieceOf(number int) tetris.Piece { return tetris.Piece(min(uint(number), math.MaxUint8)) }

func (h *Header) record() headerRecord {
	record := headerRecord{Game: h.Start.Game(), Seed: h.Seed, Player: h.Player}
	if h.Model != nil {
		record.Model = new(string(h.Model))
	}
	if h.Start.IsFlip() {
		r := h.Start.Flip.Rules
		record.Rules = rulesRecord{Size: r.Size.String(), Goal: r.Goal, Toggle: r.Toggle}
	} else {
		r := h.Start.Tetris.Rules()
		record.Rules = rulesRecord{Name: r.Name, Size: r.Size.String(), Randomizer: r.Randomizer, Preview: &r.Preview}
	}
	record.Start = *snapshotOf(&h.Start)
	return record
}

func (record *headerRecord) parse() (h Header, r rules, err error) {
	if r, err = record.Rules.parse(record.Game); err != nil {
		return h, r, err
	}
	h = Header{Seed: record.Seed, Player: record.Player}
	if record.Model != nil {
		if h.Model = json.RawMessage(*record.Model); !json.Valid(h.Model) || !utf8.Valid(h.Model) {
			return h, r, errors.New("the model is not JSON")
		}
	}
	h.Start, err = r.position(&record.Start)
	return h, r, err
}

func (record *rulesRecord) parse(game string) (r rules, err error) {
	r.game = game
	switch {
	case max(len(record.Name), len(record.Size), len(record.Randomizer), len(record.Goal), len(record.Toggle)) > 64:
		return r, errors.New("a name in the rules is too long")
	case game == gameTetris && record.Preview == nil:
		return r, errors.New("the rules have no preview")
	case game == gameTetris:
		r.tetris = tetris.Rules{Name: record.Name, Randomizer: record.Randomizer, Preview: *record.Preview}
		if r.tetris.Size, err = tetris.ParseSize(record.Size); err != nil {
			return r, err
		}
		return r, r.tetris.Validate()
	case game == gameFlip:
		r.flip = flipbfs.Rules{Goal: record.Goal, Toggle: record.Toggle}
		if r.flip.Size, err = flipbfs.ParseSize(record.Size); err != nil {
			return r, err
		}
		return r, r.flip.Playable()
	}
	return r, fmt.Errorf("unknown game %.30q", game)
}
