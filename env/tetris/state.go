package tetris

import (
	"errors"
	"fmt"
	"slices"

	"github.com/flipstack/flipstack/internal/base/seed"
)

// A Tally counts what a game has done so far.
type Tally struct {
	Moves, Lines, Score int64
}

// A State is a game at one moment. It is a small value: a copy is a snapshot
// with the same future, and == compares two.
type State struct {
	board      Board
	wide       bool
	randomizer uint8
	preview    uint8
	// queue holds the known pieces, a byte each, the current piece lowest.
	queue    uint64
	known    uint8
	bag      bag
	scripted bool
	// toppedOut is set by playing a fatal placement.
	toppedOut bool
	stream    seed.Stream
	tally     Tally
}

// New starts a game on an empty board. The pieces depend on the seed alone.
func New(rules Rules, seed uint64) (State, error) {
	if err := rules.Validate(); err != nil {
		return State{}, err
	}
	return NewAt(rules, NewBoard(rules.Size), seed)
}

// NewAt starts a game on a given board, with the pieces that [New] deals.
func NewAt(rules Rules, board Board, seed uint64) (State, error) {
	s, err := Scripted(rules, board, Tally{})
	if err != nil {
		return State{}, err
	}
	s.Reseed(seed)
	return s, nil
}

// Scripted returns a game that has no generator. Known holds the current piece
// and at most a preview's worth after it. Further pieces come from [State.Feed].
func Scripted(rules Rules, board Board, tally Tally, known ...Piece) (State, error) {
	if err := rules.Validate(); err != nil {
		return State{}, err
	}
	switch {
	case board.Size() != rules.Size:
		return State{}, fmt.Errorf("the board is %v, but the rules say %v", board.Size(), rules.Size)
	case board.bits().FullRows() != 0:
		return State{}, errors.New("the board has a full row")
	case tally.Moves < 0 || tally.Lines < 0 || tally.Score < 0:
		return State{}, errors.New("a count of moves, lines or score is negative")
	}
	s := State{
		board:      board,
		wide:       rules.Name == Wide,
		randomizer: uint8(slices.Index(randomizers[:], rules.Randomizer)),
		preview:    uint8(rules.Preview),
		bag:        fullBag,
		scripted:   true,
		tally:      tally,
	}
	for _, piece := range known {
		if err := s.Feed(piece); err != nil {
			return State{}, err
		}
	}
	return s, nil
}

// Feed adds a piece after the known pieces of a scripted game.
func (s *State) Feed(piece Piece) error {
	if s.known > s.preview {
		return fmt.Errorf("no room for another piece in a preview of %d", s.preview)
	}
	if !s.allows(piece) {
		return fmt.Errorf("the %s rules have no piece number %d", s.Rules().Name, uint8(piece))
	}
	s.enqueue(piece)
	return nil
}

func (s *State) enqueue(piece Piece) {
	s.queue |= uint64(piece) << (8 * s.known & 63)
	s.known++
	if s.randomizer == bagIndex {
		s.bag = s.bag.without(piece)
	}
}

// Reseed changes the pieces that are still unseen. The known pieces and what
// is left in the bag stay. A scripted game draws its own pieces from then on.
func (s *State) Reseed(newSeed uint64) {
	s.scripted = false
	s.stream = seed.Stream(seed.Derive(newSeed, "pieces"))
	for s.known <= s.preview {
		s.enqueue(s.draw())
	}
}

// Restart empties the board and the tally. The pieces go on as they would have.
func (s *State) Restart() {
	s.board, s.tally, s.toppedOut = NewBoard(s.board.Size()), Tally{}, false
}

// Rules returns the rules of the game.
func (s *State) Rules() Rules {
	name := Standard
	if s.wide {
		name = Wide
	}
	return Rules{name, s.board.Size(), randomizers[s.randomizer], int(s.preview)}
}

// Board returns the game's own board, which the caller must not change.
func (s *State) Board() *Board { return &s.board }

// Tally returns the moves, lines and score so far.
func (s *State) Tally() Tally { return s.tally }

// Known counts the current piece and the preview's pieces. The count is less than
// preview + 1 only in a scripted game that is running out of pieces.
func (s *State) Known() int { return int(s.known) }

// Piece returns the current piece. It means nothing if no piece is known.
func (s *State) Piece() Piece { return Piece(s.queue) }

// Peek returns known piece number i, where 0 is the current piece.
func (s *State) Peek(i int) Piece { return Piece(s.queue >> (8 * uint(i))) }

// Preview returns the known pieces after the current piece.
func (s *State) Preview() []Piece {
	preview := make([]Piece, 0, s.preview)
	for i := 1; i < s.Known(); i++ {
		preview = append(preview, s.Peek(i))
	}
	return preview
}

// Lost reports whether the game is over: a fatal placement was played, or the
// current piece has no safe placement.
func (s *State) Lost() bool {
	switch {
	case s.toppedOut:
		return true
	case s.known == 0 || s.board.bits().Roomy():
		return false
	case s.wide:
		return s.board.Blocks(s.Piece())
	}
	for _, shape := range kinds[s.Piece().Kind()].standard {
		stamp := shape.stamp()
		for column := range s.board.bits().Width() - stamp.Width + 1 {
			if s.board.bits().Landing(stamp, column)+stamp.Height <= s.board.bits().Height() {
				return false
			}
		}
	}
	return true
}

// Placements appends the current piece's placements to list, as
// [Rules.Placements] does.
func (s *State) Placements(list []Placement) []Placement {
	if s.known == 0 || s.toppedOut {
		return list
	}
	return s.Rules().Placements(list, &s.board, s.Piece())
}

// Play locks the current piece, brings on the next, and returns the rows
// cleared. A fatal placement counts as a move, leaves the board and the pieces
// as they are, and loses the game. A placement that the keys cannot reach is
// an error and changes nothing.
func (s *State) Play(p Placement) (lines int, err error) {
	if !s.reaches(p) {
		return 0, s.refusal(p)
	}
	s.tally.Moves++
	if s.board.Fatal(p) {
		s.toppedOut = true
		return 0, nil
	}
	lines = s.board.lock(p)
	s.tally.Lines += int64(lines)
	s.tally.Score += int64(100 * lines * lines)
	s.queue >>= 8
	s.known--
	if !s.scripted {
		s.enqueue(s.draw())
	}
	return lines, nil
}

// reaches reports whether the current piece can come to rest at p.
func (s *State) reaches(p Placement) bool {
	b := &s.board
	if s.known == 0 || s.toppedOut || !b.spans(p) || kindOf[p.Shape] != kindOf[s.Piece()] {
		return false
	}
	dropped := p.Row == b.bits().Landing(p.Shape.stamp(), p.Column)
	if !s.wide || dropped && b.bits().Roomy() {
		return dropped
	}
	return s.steers(p)
}

// steers reports whether the keys of the wide rules bring the current piece to rest at p.
func (s *State) steers(p Placement) bool {
	var room [4 * MaxWidth]Placement
	if slices.Contains(s.Placements(room[:0]), p) {
		return true
	}
	if _, falls := s.board.step(p, 0, -1); falls || !s.board.Fits(p) {
		return false
	}
	_, ok := s.Route(p)
	return ok
}

func (s *State) refusal(p Placement) error {
	switch {
	case s.Lost():
		return errors.New("the game is lost")
	case s.known == 0:
		return errors.New("the game is out of pieces")
	}
	return fmt.Errorf("piece %v cannot come to rest as %v", s.Piece(), p)
}
