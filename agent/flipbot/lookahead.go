package flipbot

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"github.com/flipstack/flipstack/flipbfs"
)

const (
	// weightScale is the largest weight once rounded. Integer sums make every CPU choose alike.
	weightScale = 1 << 30
	// goalScore, less the presses it takes, is above every weighted sum.
	goalScore = 1 << 60
)

// lookahead tries every set of up to depth presses. Presses commute, so it
// scores each set once and credits all of its members.
type lookahead struct {
	meter   *Meter
	depth   int
	weights []float64
	rounded [featureCount]int64
	lines   [flipbfs.MaxPlayCells]line // by first press
}

// line is the best that one press leads to.
type line struct {
	leaf        // at the goal, or as deep as the search goes
	first int64 // the score straight after the press, which breaks ties
}

type leaf struct {
	score int64
	on    uint64
}

func newLookahead(b Bot) (Policy, error) {
	meter, err := NewMeter(b.Rules, b.Features)
	if err != nil {
		return nil, err
	}
	l := &lookahead{meter: meter, depth: b.Depth, weights: slices.Clone(b.Weights)}
	whole, _ := quantize(b.Weights)
	for i, index := range meter.indexes {
		l.rounded[index] = whole[i]
	}
	return l, nil
}

// quantize returns the weights as whole numbers, and the weight that 1 stands for.
func quantize(weights []float64) (whole []int64, unit float64) {
	whole = make([]int64, len(weights))
	largest := max(slices.Max(weights), -slices.Min(weights))
	for i := 0; i < len(weights) && largest > 0; i++ {
		whole[i] = int64(math.Round(weights[i] / largest * weightScale))
	}
	return whole, largest / weightScale
}

func (l *lookahead) Choose(board, pressed flipbfs.Board) (flipbfs.Cell, bool) {
	free := l.search(board, pressed)
	if free == 0 {
		return flipbfs.Cell{}, false
	}
	best := bits.TrailingZeros64(free)
	for ; free != 0; free &= free - 1 {
		if i := bits.TrailingZeros64(free); l.compare(i, best) < 0 {
			best = i
		}
	}
	return board.Size().Cell(best), true
}

func (l *lookahead) Rank(board, pressed flipbfs.Board) []Choice {
	var choices []Choice
	size := board.Size()
	for free := l.search(board, pressed); free != 0; free &= free - 1 {
		i := bits.TrailingZeros64(free)
		choice := Choice{Cell: size.Cell(i)}
		if l.lines[i].on == 0 {
			choice.ToGoal = int(goalScore - l.lines[i].score)
		}
		var c counts
		l.meter.count(l.lines[i].on, &c)
		for j, index := range l.meter.indexes {
			choice.Shares = append(choice.Shares, l.weights[j]*float64(c[index]))
			choice.Value += choice.Shares[j]
		}
		choices = append(choices, choice)
	}
	slices.SortStableFunc(choices, func(a, b Choice) int { return l.compare(size.Index(a.Cell), size.Index(b.Cell)) })
	return choices
}

// compare orders presses from best to worst.
func (l *lookahead) compare(a, b int) int {
	return cmp.Or(cmp.Compare(l.lines[b].score, l.lines[a].score), cmp.Compare(l.lines[b].first, l.lines[a].first))
}

// search fills in the line of each cell that may be pressed, and returns the cells.
func (l *lookahead) search(board, pressed flipbfs.Board) (free uint64) {
	packed := board.Bits()
	if l.meter.unwanted(packed) == 0 {
		return 0
	}
	for i := range l.meter.masks {
		l.lines[i].score = math.MinInt64
	}
	free = l.meter.all &^ pressed.Bits()
	l.extend(packed, free, 1, min(l.depth, bits.OnesCount64(free)))
	return free
}

// extend tries each free cell as press number n, followed only by later
// cells, and returns the best leaf.
func (l *lookahead) extend(board, free uint64, n, depth int) leaf {
	best := leaf{score: math.MinInt64}
	for ; free != 0; free &= free - 1 {
		i := bits.TrailingZeros64(free)
		after := board ^ l.meter.masks[i]
		found := leaf{goalScore - int64(n), l.meter.unwanted(after)}
		if found.on != 0 && (n == 1 || n == depth) {
			found.score = l.score(found.on)
		}
		if n == 1 {
			l.lines[i].first = found.score
		}
		if n < depth {
			if deeper := l.extend(after, free&(free-1), n+1, depth); found.on != 0 {
				found = deeper
			}
		}
		if found.score > l.lines[i].score {
			l.lines[i].leaf = found
		}
		if found.score > best.score {
			best = found
		}
	}
	return best
}

func (l *lookahead) score(on uint64) (sum int64) {
	var c counts
	l.meter.count(on, &c)
	for i := range c {
		sum += l.rounded[i] * int64(c[i])
	}
	return sum
}
