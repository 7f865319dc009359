// Gen writes the kernel's assembly. To put a feature on the vector path, write one function here that
// mirrors its definition in agent/feature, list it in features.go, and run go generate ./internal/tetris/kernel.
package main

import (
	"fmt"
	"slices"
	"strings"
	"unsafe"

	"github.com/flipstack/flipstack/internal/simd/lanes"
	"github.com/flipstack/flipstack/internal/tetris/kernel/abi"
)

type (
	value    = lanes.Value
	address  = lanes.Address
	register = lanes.Register
	cursor   = lanes.Cursor
	repeats  = lanes.Repeats
)

// A gen writes the functions for one target, lane size and board width.
type gen struct {
	// Gen and frame belong to the function being written.
	*lanes.Gen
	frame *register

	file   *lanes.File
	target lanes.Target
	suffix string // of the functions' names
	lane   int
	// width is a constant in the code for abi.UsualWidth.
	width repeats
}

func main() {
	lanes.Generate("kernel", func(f *lanes.File) {
		var sets strings.Builder
		for _, t := range f.Targets {
			fmt.Fprintf(&sets, "simd.%s: {\nanyWidth: %s,\nusualWidth: %s,\nsurvey: %s,\n},\n",
				t.Name, emit(f, t, 0), emit(f, t, abi.UsualWidth), newGen(f, t, "", 4, 0).emitSurvey())
		}
		fmt.Fprintf(&f.Go, "\nvar instructionSets = map[simd.Level]*instructionSet{\n%s}\n", &sets)
	})
	writeFeatureNames()
}

func newGen(f *lanes.File, t lanes.Target, suffix string, lane, width int) *gen {
	if width != 0 {
		suffix += fmt.Sprint("Width", width)
	}
	return &gen{file: f, target: t, suffix: suffix, lane: lane, width: repeats{Constant: width}}
}

// emit writes the functions for one width of board, or with 0 for any, and returns them as a kernel.widthCode.
func emit(f *lanes.File, t lanes.Target, width int) string {
	laneCode := func(g *gen) string {
		return fmt.Sprintf("laneCode{%d, %d, %s, %s}", t.Size/g.lane, g.lane, g.emitBuild(), g.emitScore())
	}
	return fmt.Sprintf("widthCode{\nshort: %s,\ntall: %s,\npick: %s,\n}",
		laneCode(newGen(f, t, "Short", 2, width)), laneCode(newGen(f, t, "Tall", 4, width)),
		newGen(f, t, "", 4, width).emitPick())
}

func (g *gen) function(verb string, parameters, results []string, body func([]*register) []value) (name string) {
	signature := lanes.Signature{Name: verb + g.suffix, Parameters: parameters, Results: results}
	return g.file.Function(g.target, g.lane, signature, func(function *lanes.Gen, arguments []*register) []value {
		g.Gen = function
		return body(arguments)
	})
}

// onFrame writes a function with no result, which takes the frame before its other parameters.
func (g *gen) onFrame(verb string, parameters []string, body func(arguments []*register)) (name string) {
	parameters = slices.Concat([]string{"frame *byte"}, parameters)
	return g.function(verb, parameters, nil, func(arguments []*register) []value {
		g.frame = arguments[0]
		g.SpillTo(g.frame.At(unsafe.Offsetof(frame.Spills)), unsafe.Sizeof(frame.Spills))
		if g.width.Constant == 0 {
			g.width.Variable = g.Word(g.frame.At(unsafe.Offsetof(frame.Width)), 8)
		}
		body(arguments[1:])
		return nil
	})
}

// lookupTable has f(index) for indexes from 1 to 15, where f gives a byte.
// Index 0 gives 0, as a lane's other bytes are looked up too.
func (g *gen) lookupTable(f func(int) int) value {
	return g.Table(func(i int) int { return f(i) * oneIf(i > 0) })
}

// broadcastColumn fills every lane with as many of a column's low rows as fit.
func (g *gen) broadcastColumn(from address) value { return g.Broadcast(from.Plus(4 - g.Lane)) }

func writeFeatureNames() {
	var names strings.Builder
	for _, s := range stages {
		for _, f := range s.features {
			fmt.Fprintf(&names, "%q,\n", f.name)
		}
	}
	lanes.WriteGo("features_gen.go", `package kernel

// vectorFeatures lists the features of the assembly by their bit in Frame.Enabled.
var vectorFeatures = []string{
%s}

// needPiece has the bits of the features that read Frame.Piece.
const needPiece = %#x
`, &names, needPiece())
}
