//go:build !amd64 && !arm64

package kernel

import "github.com/flipstack/flipstack/internal/simd"

var instructionSets map[simd.Level]*instructionSet
