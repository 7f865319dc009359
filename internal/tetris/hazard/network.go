package hazard

import (
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/flipstack/flipstack/env/tetris"
	"github.com/flipstack/flipstack/internal/network/rows"
)

// A Network gives the logarithm of a game's risk, for each piece that it could be dealt next. The risk
// is the chance that the bot loses before its board is next safe. Goroutines can share a network.
//
// The rows that a view selects are summed into a layer of rectified units, and a second such layer
// follows. Each kind of piece has a row of output weights. Unit 0 of each layer is the constant 1, and the
// first layer's sum for it goes straight to the output.
type Network struct {
	// weights has the tables of a view, the second layer, and the outputs.
	weights []rows.Row
}

const (
	layerRows = rows.Width + pieceKinds
	rowBytes  = 2 * rows.Width // as sent to another machine
	// MostTextBytes bounds the text of a network for the largest board.
	MostTextBytes = 2000 * rowBytes * 4 / 3
)

func (n *Network) second() int  { return len(n.weights) - layerRows }
func (n *Network) outputs() int { return len(n.weights) - pieceKinds }

func tableRows(rules tetris.Rules) int {
	game := Waiting(rules, rand.New(new(rand.PCG)))
	var v view
	v.load(&game)
	return v.rows
}

// Fits reports whether the network is for games under these valid rules.
func (n *Network) Fits(rules tetris.Rules) bool {
	return n != nil && len(n.weights) == tableRows(rules)+layerRows
}

// newNetwork returns a network with small random weights.
func newNetwork(rules tetris.Rules, random *rand.Rand) *Network {
	n := &Network{make([]rows.Row, tableRows(rules)+layerRows)}
	for i := range n.weights {
		spread := float32(0.12)
		if i >= n.second() && i < n.outputs() {
			spread = 0.4
		}
		for unit := 1; unit < rows.Width; unit++ {
			n.weights[i][unit] = spread * (random.Float32() - 0.5)
		}
	}
	return n
}

// A pass holds a network's units for one view.
type pass struct {
	first, second *rows.Row
	direct        float32
}

// prior is the guess that a network starts from. It errs low for most bots, because
// learning raises a risk quickly and lowers it slowly.
func prior(size tetris.Size, v *view) float32 {
	const logRiskPerPoint, fatalShare = 0.065, 0.56
	fatalPoints := int(fatalShare * float64(DangerLevels(size)*pointsPerLevel))
	return float32(logRiskPerPoint * float32(v.dangerPoints-fatalPoints))
}

func (n *Network) forward(size tetris.Size, v *view, p *pass) {
	rows.Sum(p.first, n.weights, v.selected())
	p.direct = p.first[0] + prior(size, v)
	rectify(p.first)
	rows.Mix(p.second, n.weights[n.second():n.outputs()], p.first[:], 1)
	rectify(p.second)
}

func rectify(units *rows.Row) {
	rows.Gate(units, units)
	units[0] = 1
}

func (n *Network) logRisk(p *pass, piece tetris.Piece) float32 {
	return p.direct + rows.Dot(p.second, &n.weights[n.outputs()+piece.Kind()])
}

// MarshalText writes each weight's upper 16 bits in base64. They are all that a [Lesson] leaves.
func (n *Network) MarshalText() ([]byte, error) {
	var data []byte
	for _, weight := range rows.Floats(n.weights) {
		data = binary.LittleEndian.AppendUint16(data, uint16(math.Float32bits(weight)>>16))
	}
	return base64.StdEncoding.AppendEncode(nil, data), nil
}

// UnmarshalText reads what MarshalText wrote.
func (n *Network) UnmarshalText(encoded []byte) error {
	data, err := base64.StdEncoding.AppendDecode(nil, encoded)
	if err != nil {
		return err
	}
	if len(data)%rowBytes != 0 || len(data) <= layerRows*rowBytes {
		return fmt.Errorf("%d bytes are no whole network", len(data))
	}
	n.weights = make([]rows.Row, len(data)/rowBytes)
	weights := rows.Floats(n.weights)
	for i := range weights {
		weights[i] = math.Float32frombits(uint32(binary.LittleEndian.Uint16(data[2*i:])) << 16)
		if !(math.Abs(float64(weights[i])) <= maxWeight) {
			return fmt.Errorf("a network has the weight %v", weights[i])
		}
	}
	return nil
}

// maxWeight is far above any learned weight, and keeps every output finite.
const maxWeight = 1e4

// round changes the weights so that they lose nothing by being sent to another machine.
func (n *Network) round() {
	weights := rows.Floats(n.weights)
	for i, weight := range weights {
		weights[i] = math.Float32frombits((math.Float32bits(weight) + 1<<15) &^ (1<<16 - 1))
	}
}
