package work

import (
	"context"
	"errors"
	"fmt"
	"slices"
)

// A grid is the games of some weight vectors, each from the same starts: seeds, or flip boards.
type grid struct {
	weights [][]float64
	starts  []uint64
}

// A cut says how the grids of one kind of job are cut into tasks.
type cut[Totals any] struct {
	gameWork  float64 // in the units of Cost
	lanes     int     // the starts that are best played together
	mostGames int     // in a task
	job       func(part grid) Job
	// totals takes from a result the same number of entries for each vector, in the order of the vectors.
	totals func(Result) []Totals
}

// play returns the totals of each weight vector, in the order of the starts.
// It passes each task's result to arrived, if set.
func (c cut[Totals]) play(ctx context.Context, runner Runner, g grid, arrived func(Result)) ([][]Totals, error) {
	type block struct{ first, count int } // of vectors
	var blocks []block
	var tasks []Task
	vectorsEach, startsEach := c.shape(g, runner.Capacity())
	for first := 0; first < len(g.weights); first += vectorsEach {
		weights := g.weights[first:min(first+vectorsEach, len(g.weights))]
		for starts := range slices.Chunk(g.starts, startsEach) {
			tasks = append(tasks, Task{c.job(grid{weights, starts})})
			blocks = append(blocks, block{first, len(weights)})
		}
	}
	results, err := RunAll(ctx, runner, tasks, arrived)
	if err != nil {
		return nil, err
	}
	byVector := make([][]Totals, len(g.weights))
	for i, block := range blocks {
		totals := c.totals(results[i])
		for j, entry := range totals {
			vector := block.first + j*block.count/len(totals)
			byVector[vector] = append(byVector[vector], entry)
		}
	}
	return byVector, nil
}

// shape says how many vectors and starts go into one task.
func (c cut[Totals]) shape(g grid, capacity Capacity) (vectors, starts int) {
	// Many starts need many tasks, but not so many that the list of tasks fills the memory.
	const mostTasksPerVector = 10_000
	share := g.games() / float64(max(capacity.Workers, 1)*tasksPerWorker)
	games := int(min(capacity.Work/c.gameWork, share, float64(c.mostGames)))
	starts = max(games/c.lanes, 1) * c.lanes
	starts = max(starts, 1+len(g.starts)/mostTasksPerVector)
	starts = min(starts, max(len(g.starts), 1), maxTaskSeeds, c.mostGames)
	vectors = min(games/starts, maxTaskVectors, maxTaskWeights/g.width())
	return max(vectors, 1), starts
}

func (g grid) games() float64 { return float64(len(g.weights)) * float64(len(g.starts)) }

// width is the number of weights in a vector, and at least 1.
func (g grid) width() int {
	if len(g.weights) == 0 {
		return 1
	}
	return max(len(g.weights[0]), 1)
}

// validate checks the limits of one task, and has checkBot check the bot with each vector.
func (g grid) validate(checkBot func(weights []float64) error) error {
	if err := errors.Join(
		within("the number of weight vectors in a task", len(g.weights), maxTaskVectors),
		within("the number of weights in a task", len(g.weights)*g.width(), maxTaskWeights),
		within("the number of seeds or boards in a task", len(g.starts), maxTaskSeeds),
	); err != nil {
		return err
	}
	for i, weights := range g.weights {
		if err := checkBot(weights); err != nil {
			return fmt.Errorf("weight vector %d of the task: %w", i+1, err)
		}
	}
	return nil
}

// sums adds up the totals of each weight vector.
func sums[Totals interface{ plus(Totals) Totals }](byVector [][]Totals, err error) ([]Totals, error) {
	summed := make([]Totals, len(byVector))
	for v, parts := range byVector {
		for _, part := range parts {
			summed[v] = summed[v].plus(part)
		}
	}
	return summed, err
}
