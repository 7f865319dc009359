package kernel

import (
	"encoding/binary"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/flipstack/flipstack/agent/feature"
	"github.com/flipstack/flipstack/env/tetris"
	"github.com/flipstack/flipstack/internal/simd"
)

func TestMeterAgreesWithTheDefinitions(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	own := feature.Feature{Name: "tilt", Measure: func(o *feature.Outcome) int { return o.Heights()[0] - o.Heights()[3] }}
	for _, kernel := range simd.Supported {
		t.Setenv("FLIPSTACK_KERNEL", kernel.String())
		for round := range 60 {
			features := append(feature.Builtin(), own)
			random.Shuffle(len(features), func(i, j int) { features[i], features[j] = features[j], features[i] })
			features = features[:1+random.IntN(len(features))]
			rules := tetris.DefaultRules([]tetris.RuleSet{tetris.Standard, tetris.Wide}[round%2])
			rules.Size = tetris.Size{Width: 6 + random.IntN(11), Height: 4 + random.IntN(25)}
			jobs := make([]Job, 40)
			for i := range jobs {
				jobs[i] = Job{Board: randomBoard(random, rules.Size), Piece: tetris.Shape(random.IntN(19)).Piece()}
			}
			meter, cells := NewMeter(features, rules), 4*rules.Size.Width*len(features)
			meter.Run(jobs)
			var outcome feature.Outcome
			for i := range jobs {
				job, table, want := &jobs[i], make([]byte, 4*cells), make([]float64, cells)
				for _, p := range rules.Placements(nil, job.Board, job.Piece) {
					if job.Board.Fatal(p) {
						continue
					}
					outcome.Load(job.Board, p)
					row := slices.Index(rules.Orientations(job.Piece), p.Shape)*rules.Size.Width + p.Column
					for j, f := range features {
						want[row*len(features)+j] = f.Value(&outcome)
					}
				}
				meter.Fill(table, job)
				for j := range want {
					if got := math.Float32frombits(binary.LittleEndian.Uint32(table[4*j:])); float64(got) != want[j] {
						t.Fatalf("%s, %v: %s in row %d for %v on %v is %v, want %v",
							kernel, rules, features[j%len(features)].Name, j/len(features), job.Piece, job.Board, got, want[j])
					}
				}
			}
		}
	}
}
