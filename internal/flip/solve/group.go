package solve

import "github.com/flipstack/flipstack/flipbfs"

// A group holds the boards of one set of rules. Once a board is solved, its
// presses take its place.
type group struct {
	rules    flipbfs.Rules
	nullity  int
	verdicts []verdict
	small    []uint64 // if a board fits a word
	large    []flipbfs.Board
}

type verdict uint8

const (
	impossible verdict = iota
	solved
	provenMinimal
)

func isSmall(size flipbfs.Size) bool { return size.Cells() <= flipbfs.MaxPlayCells }

// boardBytes is about the memory that a batch needs for one board.
func boardBytes(size flipbfs.Size) int64 {
	const entryAndVerdict, word, boardHeader = 9, 8, 40
	if isSmall(size) {
		return entryAndVerdict + word
	}
	return int64(entryAndVerdict + boardHeader + word*size.Height*((size.Width+63)/64))
}

// groupBytes is about the memory that a set of rules needs. A game ID's rules include its matrix.
func groupBytes(rules flipbfs.Rules) int64 {
	const groupAndMapEntry = 320
	if rules.Toggle == flipbfs.Matrix {
		return int64(groupAndMapEntry + rules.Size.Cells()*rules.Size.Cells()/8)
	}
	return groupAndMapEntry
}

func (g *group) add(board flipbfs.Board) {
	g.verdicts = append(g.verdicts, impossible)
	if isSmall(g.rules.Size) {
		g.small = append(g.small, board.Bits())
	} else {
		g.large = append(g.large, board)
	}
}

func (g *group) board(i int) flipbfs.Board {
	if isSmall(g.rules.Size) {
		return flipbfs.FromBits(g.rules.Size, g.small[i])
	}
	return g.large[i]
}

func (g *group) answer(i int, s flipbfs.Solution) {
	g.nullity = s.Nullity
	switch {
	case s.Minimal:
		g.verdicts[i] = provenMinimal
	case s.Solvable:
		g.verdicts[i] = solved
	}
	if !isSmall(g.rules.Size) {
		g.large[i] = s.Presses
	} else if s.Solvable {
		g.small[i] = s.Presses.Bits()
	}
}

func (g *group) solution(i int) flipbfs.Solution {
	verdict := g.verdicts[i]
	s := flipbfs.Solution{Solvable: verdict != impossible, Minimal: verdict == provenMinimal, Nullity: g.nullity}
	if s.Solvable {
		s.Presses = g.board(i)
	}
	return s
}
