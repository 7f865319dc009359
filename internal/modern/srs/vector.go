package srs

import (
	"slices"
	"unsafe"

	"github.com/flipstack/flipstack/internal/modern/srs/abi"
	"github.com/flipstack/flipstack/internal/simd"
)

//go:generate go run ./gen

// vectorStack is the highest stack that leaves a piece room to turn freely in a word's rows.
const vectorStack = abi.SkyRow - 4

// A vectorFlood is room for an aligned abi.Frame.
type vectorFlood [unsafe.Sizeof(abi.Frame{}) + 64]byte

func (v *vectorFlood) frame() *abi.Frame {
	return (*abi.Frame)(unsafe.Pointer(&v[-uintptr(unsafe.Pointer(v))%64]))
}

// find finds a piece's landings and counts them, if the CPU, the kicks and the board allow.
func (v *vectorFlood) find(s *System, b *Board, piece int, afterClear bool) (count int, ok bool) {
	stack := Stack(b)
	if simd.Chosen == simd.Portable || stack>>vectorStack != 0 || !s.Kicks.IsBuiltin() {
		return 0, false
	}
	f := v.frame()
	f.Flags, f.Thorough, f.Stuck = 1<<piece|s.turnFlags(piece), 0, uint32(s.Spins.Stuck)
	if piece == T {
		// A T's class depends on how it got there.
		f.Thorough, f.Stuck, f.Cornered = ^uint32(0), uint32(s.Spins.StuckT), uint32(s.Spins.Cornered)
	}
	f.Spawn, f.Sky = 0, abi.Row(abi.SkyRow)
	if !s.freeFall(stack) {
		y, fits := s.Spawn(b, piece, afterClear)
		// The assembly takes a stuck piece to have turned, so the piece must not spawn under a roof.
		if fits && f.Stuck != NoSpin && spawnRows(b, piece)>>(y+1)&1 == 0 {
			return 0, false
		}
		f.Spawn, f.Sky = abi.Row(y), 0
	}
	return int(findLandings(simd.Chosen, (*byte)(unsafe.Pointer(f)), b)), true
}

func (s *System) turnFlags(piece int) (flags uint64) {
	switch {
	case piece == O:
		return 0
	case piece != I:
		flags = abi.UsualTurns
	case s.Kicks == SRS:
		flags = abi.TurnsOfI
	default:
		flags = abi.PlusTurnsOfI
	}
	if s.HalfTurns {
		flags |= flags << 1
	}
	return flags
}

// list appends the landings that find counted.
func (v *vectorFlood) list(list []Move, piece, count int) []Move {
	f, start := v.frame(), len(list)
	// The assembly writes whole vectors.
	list = slices.Grow(list, count+len(abi.Plane{}))
	planes := &planeMoves[piece][f.Stuck]
	listLandings(simd.Chosen, (*byte)(unsafe.Pointer(f)), &(*planes)[0], len(*planes), &list[:start+1][start])
	return list[:start+count]
}

// planeMoves has what the moves of each plane of landings share, by piece and by the class of a stuck piece.
var planeMoves = func() (moves [Z + 1][Full + 1][]Move) {
	for piece := I; piece <= Z; piece++ {
		for stuck := range moves[piece] {
			for spin := range Full + 1 {
				if spin != NoSpin && spin != stuck && piece != T {
					continue
				}
				for o := range Orientations(piece) {
					moves[piece][stuck] = append(moves[piece][stuck], Pack(piece, o, 0, 0, spin))
				}
			}
		}
	}
	return moves
}()
