package srs

import (
	"slices"
	"unsafe"

	"github.com/flipstack/flipstack/internal/simd"
)

//go:generate go run ./gen

// vectorStack is the highest stack that leaves a piece room to move in a lane's 32 rows.
const vectorStack = 24

const laneCount = 16

// A vectorFlood is the assembly's scratch space: 12 vectors of landings by class
// and orientation, 9 working vectors, and a spare vector for alignment.
type vectorFlood [22 * laneCount]uint32

func (v *vectorFlood) aligned() *uint32 { return &v[-uintptr(unsafe.Pointer(v))%64/4] }

// find finds a piece's landings and counts them, if the CPU and the board allow.
func (v *vectorFlood) find(system *System, b *Board, piece int) (count int, ok bool) {
	stack := Stack(b)
	allSpin := *system == AllSpin && (b[3]|b[4]|b[5]|b[6])>>system.SpawnY == 0
	if simd.Chosen < simd.AVX512 || stack>>vectorStack != 0 || *system != Guideline && !allSpin {
		return 0, false
	}
	var sky uint32
	if system.freeFall(stack) {
		sky = 1<<(32-system.SpawnY) - 1
	}
	if allSpin {
		return v.findAllSpin(b, piece, sky), true
	}
	switch flood := v.aligned(); piece {
	case I:
		return findI(flood, b, sky), true
	case O:
		return findO(flood, b, sky), true
	case T:
		return findT(flood, b, sky), true
	case L:
		return findL(flood, b, sky), true
	case J:
		return findJ(flood, b, sky), true
	case S:
		return findS(flood, b, sky), true
	default:
		return findZ(flood, b, sky), true
	}
}

func (v *vectorFlood) findAllSpin(b *Board, piece int, sky uint32) int {
	switch flood := v.aligned(); piece {
	case I:
		return findAllSpinI(flood, b, sky)
	case O:
		return findAllSpinO(flood, b, sky)
	case T:
		return findAllSpinT(flood, b, sky)
	case L:
		return findAllSpinL(flood, b, sky)
	case J:
		return findAllSpinJ(flood, b, sky)
	case S:
		return findAllSpinS(flood, b, sky)
	default:
		return findAllSpinZ(flood, b, sky)
	}
}

// list appends the landings that find counted.
func (v *vectorFlood) list(system *System, list []Move, piece, count int) []Move {
	start := len(list)
	list = slices.Grow(list, count+laneCount)
	listLandings(v.aligned(), system.classes(piece)*Orientations(piece), &list[:start+1][start], &vectorMoves[piece])
	return list[:start+count]
}

func (s *System) classes(piece int) int {
	switch piece {
	case T:
		return Full + 1
	case O:
		return 1
	}
	return s.Spins.Stuck + 1
}

// vectorMoves has what the moves of each vector of landings share, by piece.
var vectorMoves = func() (moves [Z + 1][12]Move) {
	for piece := range moves {
		for i := range moves[piece] {
			moves[piece][i] = Pack(piece, i%Orientations(piece), 0, 0, i/Orientations(piece))
		}
	}
	return moves
}()

// listLandings writes whole vectors, so moves needs room for 16 more than there are.
//
//go:noescape
func listLandings(flood *uint32, vectors int, moves *Move, shared *[12]Move)

// The search starts from the spawn, and from every pose in the rows of sky.

//go:noescape
func findI(flood *uint32, board *Board, sky uint32) (count int)

//go:noescape
func findO(flood *uint32, board *Board, sky uint32) (count int)

//go:noescape
func findT(flood *uint32, board *Board, sky uint32) (count int)

//go:noescape
func findL(flood *uint32, board *Board, sky uint32) (count int)

//go:noescape
func findJ(flood *uint32, board *Board, sky uint32) (count int)

//go:noescape
func findS(flood *uint32, board *Board, sky uint32) (count int)

//go:noescape
func findZ(flood *uint32, board *Board, sky uint32) (count int)

//go:noescape
func findAllSpinI(flood *uint32, board *Board, sky uint32) (count int)

//go:noescape
func findAllSpinO(flood *uint32, board *Board, sky uint32) (count int)

//go:noescape
func findAllSpinT(flood *uint32, board *Board, sky uint32) (count int)

//go:noescape
func findAllSpinL(flood *uint32, board *Board, sky uint32) (count int)

//go:noescape
func findAllSpinJ(flood *uint32, board *Board, sky uint32) (count int)

//go:noescape
func findAllSpinS(flood *uint32, board *Board, sky uint32) (count int)

//go:noescape
func findAllSpinZ(flood *uint32, board *Board, sky uint32) (count int)
