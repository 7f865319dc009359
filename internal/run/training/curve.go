package training

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/flipstack/flipstack/agent/assess"
	"github.com/flipstack/flipstack/agent/evolve"
	"github.com/flipstack/flipstack/internal/base/text"
	"github.com/flipstack/flipstack/models"
)

// A Point is a measurement of a run's model along the way.
type Point struct {
	// Mark is the round amount of work that Generation passed. Runs share their marks, so they can be compared.
	Mark       int64           `json:"mark"`
	Generation int             `json:"generation"`
	Spent      int64           `json:"spent"`
	Value      assess.Estimate `json:"value"`
	// Unit is empty if it is the unit of the held-out result.
	Unit string `json:"unit,omitempty"`
}

// Known reports whether the point says anything. The first few of a costly search don't.
func (p Point) Known() bool { return p.Value != assess.Estimate{LowerBound: true} }

// Figure words the point's value without its interval.
func (p Point) Figure() string {
	if p.Value.LowerBound {
		return p.Value.String()
	}
	return text.Amount(p.Value.Rounded().Mean)
}

// A Stage is a run after one of its generations.
type Stage struct {
	evolve.Generation
	// Model is the best guess so far.
	Model *models.Model
	// Curve holds the measurements so far, in Unit.
	Curve []Point
	Unit  string
}

// Each measurement costs 5% of the pieces so far. Their spacing at least doubles, so together they cost about 10%.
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

// curve returns the points that say anything, and their unit. A checkpoint
// of an earlier release may hold points in another unit, which are left out.
func (t *training) curve() (points []Point, unit string) {
	course := t.trainer.Course()
	for _, point := range t.plan.Curve {
		if point.Known() && point.Unit == course.CurveUnit {
			points = append(points, point)
		}
	}
	return points, cmp.Or(course.CurveUnit, course.Unit)
}

// status words a generation and the latest measurement, for the progress line.
func (t *training) status(generation evolve.Generation) string {
	status := fmt.Sprintf("generation %d", generation.Number)
	if points, unit := t.curve(); len(points) > 0 {
		status += fmt.Sprintf(", %s %s", points[len(points)-1].Figure(), unit)
	}
	return status
}

// measure adds a point to the curve, and saves a snapshot, if the run's last generation has passed a mark.
func (t *training) measure(ctx context.Context, last evolve.Generation) error {
	point, curve := Point{Mark: lastMark(last.Spent), Generation: last.Number, Spent: last.Spent}, t.plan.Curve
	point.Unit = t.trainer.Course().CurveUnit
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
