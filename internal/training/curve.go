package training

import (
	"context"
	"errors"

	"github.com/flipstack/flipstack/agent/assess"
	"github.com/flipstack/flipstack/agent/evolve"
	"github.com/flipstack/flipstack/models"
)

// A Point is a measurement of a run's model on the real task.
type Point struct {
	// Mark is the round amount of work that Generation passed. Runs share their marks, so they can be compared.
	Mark       int64           `json:"mark"`
	Generation int             `json:"generation"`
	Spent      int64           `json:"spent"`
	Value      assess.Estimate `json:"value"`
}

// Known reports whether the point says anything. The first few of a costly search don't.
func (p Point) Known() bool { return p.Value != assess.Estimate{LowerBound: true} }

// A Stage is a run after one of its generations.
type Stage struct {
	evolve.Generation
	// Model is the best guess so far.
	Model *models.Model
	// Curve holds the measurements so far, in Unit. It must not be changed.
	Curve []Point
	Unit  string
}

// The marks up to any one sum to under twice that one, so measuring for a twentieth at each adds about a tenth.
const firstMark = 2000

// lastMark returns the highest of 2,000, 5,000, 10,000, 20,000 and so on that is at most spent, or 0.
func lastMark(spent int64) int64 {
	unit := int64(1)
	for spent/unit >= 10 {
		unit *= 10
	}
	if spent < firstMark {
		return 0
	}
	return unit * []int64{0, 1, 2, 2, 2, 5, 5, 5, 5, 5}[spent/unit]
}

// measure adds a point to the curve, and saves a snapshot, if the run's last generation has passed a mark.
func (t *training) measure(ctx context.Context, last evolve.Generation) error {
	point, curve := Point{Mark: lastMark(last.Spent), Generation: last.Number, Spent: last.Spent}, t.plan.Curve
	if point.Mark == 0 || len(curve) > 0 && curve[len(curve)-1].Mark >= point.Mark {
		return nil
	}
	var err error
	if point.Value, err = t.run.Measure(ctx); errors.Is(err, errors.ErrUnsupported) {
		point.Value, err = assess.Estimate{LowerBound: true}, nil // Nothing is known.
	}
	if err == nil {
		err = t.saveSnapshot(last)
	}
	if err == nil {
		t.plan.Curve = append(curve, point)
	}
	return err
}
