package tetris

import (
	"encoding/base64"
	"encoding/binary"
	"errors"
	"fmt"
	"math/bits"

	"github.com/flipstack/flipstack/internal/base/seed"
	"github.com/flipstack/flipstack/internal/tetris/bitboard"
)

const stateVersion = 1

// stateHead is the start of an encoded state, in little-endian order. A 32-bit
// word for each column follows, with row 0 in its lowest bit.
type stateHead struct {
	Version                            uint8
	Wide, Scripted, ToppedOut          bool
	Width, Height, Randomizer, Preview uint8
	Known, Bag                         uint8
	Queue, Stream                      uint64
	Tally                              Tally
}

// MarshalBinary encodes the whole state, its generator included.
func (s State) MarshalBinary() ([]byte, error) {
	size := s.board.Size()
	data, err := binary.Append(nil, binary.LittleEndian, stateHead{
		stateVersion, s.wide, s.scripted, s.toppedOut,
		uint8(size.Width), uint8(size.Height), s.randomizer, s.preview,
		s.known, uint8(s.bag), s.queue, uint64(s.stream), s.tally,
	})
	for _, c := range s.board.bits().Columns() {
		data = binary.LittleEndian.AppendUint32(data, bits.Reverse32(uint32(c)))
	}
	return data, err
}

// UnmarshalBinary decodes a state, and refuses a state that the rules do not allow.
func (s *State) UnmarshalBinary(data []byte) error {
	decoded, err := decodeState(data)
	if err != nil {
		return fmt.Errorf("not a Tetris state: %w", err)
	}
	*s = decoded
	return nil
}

func decodeState(data []byte) (State, error) {
	if len(data) > 0 && data[0] != stateVersion {
		return State{}, fmt.Errorf("its version is %d, and this release reads %d", data[0], stateVersion)
	}
	var head stateHead
	n, err := binary.Decode(data, binary.LittleEndian, &head)
	if err != nil || len(data) != n+4*int(head.Width) {
		return State{}, errors.New("it has the wrong length")
	}
	if int(head.Randomizer) >= len(randomizers) || head.Bag == 0 || bag(head.Bag) > fullBag ||
		head.Known > MaxPreview+1 || head.Queue>>(8*head.Known) != 0 || !head.Scripted && head.Known != head.Preview+1 {
		return State{}, errors.New("its pieces do not fit its rules")
	}
	rules := Rules{Standard, Size{int(head.Width), int(head.Height)}, randomizers[head.Randomizer], int(head.Preview)}
	if head.Wide {
		rules.Name = Wide
	}
	if err := rules.Validate(); err != nil {
		return State{}, err
	}
	board := NewBoard(rules.Size)
	for x := range rules.Size.Width {
		word := binary.LittleEndian.Uint32(data[n+4*x:])
		board.bits().Fill(x, bitboard.Column(bits.Reverse32(word)))
	}
	if board.StackHeight() > rules.Size.Height {
		return State{}, errors.New("it has a cell above the top row")
	}
	known := make([]Piece, head.Known)
	for i := range known {
		known[i] = Piece(head.Queue >> (8 * i))
	}
	s, err := Scripted(rules, board, head.Tally, known...)
	s.bag, s.stream = bag(head.Bag), seed.Stream(head.Stream)
	s.scripted, s.toppedOut = head.Scripted, head.ToppedOut
	return s, err
}

// MarshalText returns the binary form in base64, so that JSON can carry a state.
func (s State) MarshalText() ([]byte, error) {
	data, err := s.MarshalBinary()
	return base64.StdEncoding.AppendEncode(nil, data), err
}

// UnmarshalText decodes what [State.MarshalText] returns.
func (s *State) UnmarshalText(text []byte) error {
	data, err := base64.StdEncoding.AppendDecode(nil, text)
	if err != nil {
		return fmt.Errorf("not a Tetris state: %w", err)
	}
	return s.UnmarshalBinary(data)
}
