package modernkernel

import (
	"github.com/flipstack/flipstack/internal/modern/srs"
	"github.com/flipstack/flipstack/internal/simd"
)

func chosen() func(*int32, *srs.Board, *srs.Move, int, *int32, *Clear, uint32) {
	switch simd.Chosen {
	case simd.AVX512:
		return scoreAVX512
	case simd.AVX2:
		return scoreAVX2
	}
	return nil
}

//go:noescape
func scoreAVX2(frame *int32, board *srs.Board, moves *srs.Move, count int, values *int32, clears *Clear, tWaits uint32)

//go:noescape
func scoreAVX512(frame *int32, board *srs.Board, moves *srs.Move, count int,
	values *int32, clears *Clear, tWaits uint32)
