// Package tbp speaks the Tetris Bot Protocol from both sides: [Serve] is a bot
// for any frontend, and a [Client] makes an outside bot a policy.
// docs/matches.md describes both.
package tbp

import (
	"bufio"
	"bytes"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/flipstack/flipstack/env/modern"
	"github.com/flipstack/flipstack/internal/modern/srs"
)

// A message is any of the protocol's, as it is read. Each type has some of the fields.
type message struct {
	Type string `json:"type"`
	// line is the whole message. Its fields are read only if its type is known,
	// since an unknown type may give their names another meaning.
	line []byte
}

// read decodes the message's fields, and words a fault without Go's names.
func (m message) read(fields any) error {
	err := json.Unmarshal(m.line, fields)
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		if mismatch.Field == "" {
			return fmt.Errorf("it must be an object, not this %s", mismatch.Value)
		}
		key := mismatch.Field[strings.LastIndex(mismatch.Field, ".")+1:]
		return fmt.Errorf("%q can't be this %s", key, mismatch.Value)
	}
	if errors.As(err, new(base64.CorruptInputError)) { // Package json takes text for a list of pieces as bytes.
		return errors.New("pieces must be a list, not text")
	}
	return err
}

func parseMessage(line []byte) (message, error) {
	m := message{line: line}
	err := m.read(&m)
	return m, err
}

// appendMessage adds a line with a type and the fields of a struct, or of none for nil.
func appendMessage(lines []byte, kind string, fields any) []byte {
	lines = fmt.Appendf(lines, `{"type":%q`, kind)
	if fields == nil {
		return append(lines, "}\n"...)
	}
	object, err := json.Marshal(fields)
	if err != nil {
		panic(err) // The fields are this package's own.
	}
	return fmt.Appendf(lines, ",%s\n", object[1:])
}

const maxLine = 1 << 20

var errLongLine = errors.New("a line is longer than 1 MB")

// readLine returns the next line without the space around it. After errLongLine,
// the next call goes on within that line.
func readLine(r *bufio.Reader) (line []byte, err error) {
	for err = bufio.ErrBufferFull; err == bufio.ErrBufferFull; {
		if len(line) >= maxLine {
			return nil, errLongLine
		}
		var part []byte
		part, err = r.ReadSlice('\n')
		line = append(line, part...)
	}
	if len(line) > 0 {
		err = nil // The last line needs no line end.
	}
	return bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\ufeff"))), err
}

type info struct {
	Name     string   `json:"name"`
	Version  string   `json:"version"`
	Author   string   `json:"author"`
	Features []string `json:"features"`
}

const sevenBag = "seven_bag"

type rules struct {
	Randomizer string `json:"randomizer"`
	ownRules
}

// ownRules is our addition to the rules message, which other programs ignore.
type ownRules struct {
	Rules *modern.Rules `json:"flipstack_rules"`
}

// Assumes reports whether some rules move and attack as a bot that knows only the protocol takes them to.
func Assumes(r modern.Rules) bool {
	return movesAsAssumed(r) && r.Attack == modern.DefaultRules().Attack
}

func movesAsAssumed(r modern.Rules) bool { return r.System() == srs.Guideline }

type start struct {
	Hold       *modern.Piece `json:"hold"`
	Queue      pieces        `json:"queue"`
	Combo      int           `json:"combo"`
	BackToBack bool          `json:"back_to_back"`
	Board      [][]cell      `json:"board"`
	// Chain is our addition, which other programs ignore. See [modern.Position].
	Chain int `json:"chain,omitempty"`
	// Randomizer is read apart, since an unfamiliar randomizer is no error.
	Randomizer json.RawMessage `json:"randomizer,omitempty"`
}

type pieces = []modern.Piece

type bagState struct {
	Type   string `json:"type"`
	Pieces pieces `json:"bag_state"`
}

// A cell is filled unless it is null.
type cell = any

// A board has no colours, so any piece's letter stands for the cells that are known not to be garbage.
const (
	garbageCell = "G"
	placedCell  = "I"
)

func startOf(at modern.Position, table modern.AttackTable) start {
	s := start{Queue: at.Queue, Combo: at.Combo, BackToBack: at.BackToBack, Board: make([][]cell, modern.Height)}
	if table.CountsChain() {
		s.Chain = at.Chain
	}
	if at.Hold != modern.NoPiece {
		s.Hold = &at.Hold
	}
	for y := range s.Board {
		s.Board[y] = make([]cell, modern.Width)
		letter := garbageCell
		if table.GarbageRowBonus > 0 && y >= at.GarbageRows {
			letter = placedCell
		}
		for x := range modern.Width {
			if at.Board.Filled(x, y) {
				s.Board[y][x] = letter
			}
		}
	}
	if at.Bag != 0 {
		s.Randomizer, _ = json.Marshal(bagState{sevenBag, at.Bag.Pieces()})
	}
	return s
}

// position takes the rows and cells that a board lacks as empty.
func (s start) position() (modern.Position, error) {
	at := modern.Position{Queue: s.Queue, Combo: s.Combo, BackToBack: s.BackToBack, Chain: s.Chain}
	if at.BackToBack && at.Chain == 0 {
		at.Chain = 1
	}
	if s.Hold != nil {
		at.Hold = *s.Hold
	}
	for y, row := range s.Board {
		garbage := 0
		for x, letter := range row {
			if letter == nil {
				continue
			}
			if x >= modern.Width || y >= modern.Height {
				return at, fmt.Errorf("cell (%d, %d) is outside the board of %dx%d", x, y, modern.Width, modern.Height)
			}
			at.Board.Fill(x, y)
			if letter == garbageCell {
				garbage++
			}
		}
		if y == at.GarbageRows && garbage == modern.Width-1 {
			at.GarbageRows++
		}
	}
	var bag bagState
	if json.Unmarshal(s.Randomizer, &bag) == nil && bag.Type == sevenBag {
		if len(bag.Pieces) == 0 {
			bag.Pieces = modern.Bag(0).Pieces()
		}
		at.Bag = modern.BagOf(bag.Pieces...)
	}
	return at, nil
}

type move struct {
	Location struct {
		Piece       modern.Piece       `json:"type"`
		Orientation modern.Orientation `json:"orientation"`
		X           int                `json:"x"`
		Y           int                `json:"y"`
	} `json:"location"`
	Spin modern.Spin `json:"spin"`
}

func moveOf(p modern.Placement) (m move) {
	m.Location.Piece, m.Location.Orientation = p.Piece, p.Orientation
	m.Location.X, m.Location.Y = p.X, p.Y
	m.Spin = p.Spin
	return m
}

func (m move) placement() modern.Placement {
	at := m.Location
	return modern.Placement{Piece: at.Piece, Orientation: at.Orientation, X: at.X, Y: at.Y, Spin: m.Spin}
}

type play struct {
	Move move `json:"move"`
}

type newPiece struct {
	Piece modern.Piece `json:"piece"`
}

type suggestion struct {
	Moves    []move    `json:"moves"`
	MoveInfo *moveInfo `json:"move_info,omitempty"`
}

type moveInfo struct {
	Nodes int `json:"nodes"`
	Depth int `json:"depth"`
}

// advance makes a move as a bot sees it: with no garbage and no new piece. It
// does not ask whether keys reach the move, since a frontend may have other kicks.
func advance(r modern.Rules, at *modern.Position, p modern.Placement) error {
	if p.Piece == modern.NoPiece || !at.Board.Fits(p) {
		return fmt.Errorf("%v does not fit on the board", p)
	}
	switch queue := at.Queue; {
	case len(queue) > 0 && p.Piece == queue[0]:
		at.Queue = queue[1:]
	case len(queue) > 0 && p.Piece == at.Hold:
		at.Hold, at.Queue = queue[0], queue[1:]
	case len(queue) > 1 && p.Piece == queue[1] && at.Hold == modern.NoPiece:
		at.Hold, at.Queue = queue[0], queue[2:]
	default:
		return fmt.Errorf("%v is neither the current piece nor the hold choice", p.Piece)
	}
	counters := modern.Counters{Combo: at.Combo, Chain: at.Chain, GarbageRows: at.GarbageRows}
	r.Advance(&counters, counters.Lock(&at.Board, p))
	at.Combo, at.GarbageRows = counters.Combo, counters.GarbageRows
	at.Chain, at.BackToBack = counters.Chain, counters.Chain > 0
	return nil
}
