// Package simd says which vector code may be used.
package simd

import (
	"os"
	"runtime"
	"slices"
	"strings"
	"unsafe"

	"golang.org/x/sys/cpu"
)

// A Level is a set of vector instructions. Code that has no form for a level is portable there.
type Level int

// The levels, the slowest first. AVX512 has BW, CD, VL, BITALG, VPOPCNTDQ, VNNI
// and GFNI: Ice Lake, Zen 4 and later.
const (
	Portable Level = iota
	NEON
	AVX2
	AVX512
)

// Names has each level's name, by which FLIPSTACK_KERNEL knows it.
var Names = []string{"portable", "neon", "avx2", "avx512"}

func (l Level) String() string { return Names[l] }

// Supported lists the levels of this CPU, the slowest first.
var Supported = func() []Level {
	switch x := &cpu.X86; {
	case runtime.GOARCH == "arm64":
		return []Level{Portable, NEON}
	case runtime.GOARCH != "amd64" || !x.HasAVX2:
		return []Level{Portable}
	case x.HasAVX512BW && x.HasAVX512CD && x.HasAVX512VL &&
		x.HasAVX512BITALG && x.HasAVX512VPOPCNTDQ && x.HasAVX512VNNI && x.HasAVX512GFNI:
		return []Level{Portable, AVX2, AVX512}
	}
	return []Level{Portable, AVX2}
}()

// Choose returns the CPU's highest level that is not above the level that FLIPSTACK_KERNEL names.
func Choose() Level {
	limit := slices.Index(Names, strings.ToLower(strings.TrimSpace(os.Getenv("FLIPSTACK_KERNEL"))))
	for _, level := range slices.Backward(Supported) {
		if limit < 0 || level <= Level(limit) {
			return level
		}
	}
	return Portable
}

// Chosen is what [Choose] said at the start, for code that asks with every call. Only tests change it.
var Chosen = Choose()

// Each runs a test at every supported level up to [Chosen].
func Each(test func(Level)) {
	highest := Chosen
	defer func() { Chosen = highest }()
	for _, level := range Supported {
		if level <= highest {
			Chosen = level
			test(level)
		}
	}
}

// Aligned returns zeroed memory that starts on a cache line.
func Aligned(size int) []byte {
	memory := make([]byte, size+64)
	return memory[-uintptr(unsafe.Pointer(&memory[0]))%64:][:size]
}

// A Weight is a factor as vector code reads it: in the low half of one word and in the high half of another.
type Weight [2]uint32

// WeightOf returns the Weight of a factor.
func WeightOf(factor int16) Weight {
	return Weight{uint32(uint16(factor)), uint32(uint16(factor)) << 16}
}
