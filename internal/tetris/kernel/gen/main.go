// Gen writes the kernel's assembly for AVX-512, AVX2 and NEON. To put a feature on
// the vector path, write one function here that mirrors its definition in
// agent/feature, list it in features.go, and run go generate ./internal/tetris/kernel.
package main

import (
	"errors"
	"fmt"
	"log"
	"strings"

	"github.com/flipstack/flipstack/internal/tetris/kernel/abi"
)

// A target is one kind of vector code, named as in package simd.
type target struct {
	name       string
	size       int // of a vector, in bytes
	newMachine func(*gen) machine
}

func main() {
	if err := errors.Join(
		// The widest vectors come first, which keeps every constant aligned.
		writeArchitecture("amd64", target{"AVX512", 64, newAVX}, target{"AVX2", 32, newAVX}),
		writeArchitecture("arm64", target{"NEON", 16, newNEON}),
		writeFeatureNames(),
	); err != nil {
		log.Fatal(err)
	}
}

func writeArchitecture(architecture string, targets ...target) error {
	f := new(file)
	var sets strings.Builder
	for _, t := range targets {
		fmt.Fprintf(&sets, "simd.%s: {\nanyWidth: %s,\nusualWidth: %s,\nsurvey: %s,\n},\n",
			t.name, t.emit(f, 0), t.emit(f, abi.UsualWidth), t.newGen(f, "", 4, 0).emitSurvey())
	}
	return f.write(architecture, sets.String())
}

func (t target) newGen(f *file, laneName string, lane, width int) *gen {
	g := &gen{file: f, suffix: t.name + laneName, size: t.size, lane: lane, width: repeats{constant: width}}
	if width != 0 {
		g.suffix += fmt.Sprint("Width", width)
	}
	g.machine = t.newMachine(g)
	return g
}

// emit writes the functions for one width of board, or with 0 for any, and returns them as a kernel.widthCode.
func (t target) emit(f *file, width int) string {
	laneCode := func(g *gen) string {
		return fmt.Sprintf("laneCode{%d, %d, %s, %s}", g.size/g.lane, g.lane, g.emitBuild(), g.emitScore())
	}
	return fmt.Sprintf("widthCode{\nshort: %s,\ntall: %s,\npick: %s,\n}",
		laneCode(t.newGen(f, "Short", 2, width)), laneCode(t.newGen(f, "Tall", 4, width)),
		t.newGen(f, "", 4, width).emitPick())
}

func writeFeatureNames() error {
	var names strings.Builder
	for _, s := range stages {
		for _, f := range s.features {
			fmt.Fprintf(&names, "%q,\n", f.name)
		}
	}
	return writeGo("features_gen.go",
		fmt.Sprintf(`// vectorFeatures lists the features of the assembly by their bit in Frame.Enabled.
var vectorFeatures = []string{
%s}

// needPiece has the bits of the features that read Frame.Piece.
const needPiece = %#x
`, &names, needPiece()))
}
