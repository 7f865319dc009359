//go:build !amd64

package modernkernel

import "github.com/flipstack/flipstack/internal/modern/srs"

func chosen() func(*int32, *srs.Board, *srs.Move, int, *int32, *Clear, uint32) { return nil }
