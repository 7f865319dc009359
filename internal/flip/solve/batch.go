// Package solve answers all the flip puzzles of several inputs. It reads them
// all before it solves any, so that one bad board means no answers, and keeps
// them packed meanwhile.
package solve

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"iter"

	"github.com/flipstack/flipstack/flipbfs"
	"github.com/flipstack/flipstack/internal/base/text"
)

// Limits bound a batch, so that an endless input is refused.
type Limits struct {
	Boards int
	Text   int64 // bytes of all inputs
	Memory int64 // bytes that the boards and their rules take
}

// DefaultLimits are the solve command's limits.
var DefaultLimits = Limits{Boards: 5_000_000, Text: 1 << 30, Memory: 256 << 20}

// An Input is one text of puzzles.
type Input struct {
	Path string // as the JSON gives it
	Name string // as messages give it
}

// A Batch holds puzzles, and after [Batch.Solve] their answers.
type Batch struct {
	options flipbfs.Options
	method  flipbfs.Method
	limits  Limits
	used    Limits

	inputs  []source
	groups  []*group
	byRules map[flipbfs.Rules]uint32
	notes   notes
}

// A source is an input with its boards, in order.
type source struct {
	Input
	boards []entry
}

// An entry is the next board of a group.
type entry struct{ group, line uint32 }

func New(options flipbfs.Options, method flipbfs.Method, limits Limits) *Batch {
	return &Batch{options: options, method: method, limits: limits, byRules: map[flipbfs.Rules]uint32{}}
}

// Len returns the number of boards.
func (b *Batch) Len() int { return b.used.Boards }

// Read adds the puzzles of an input. After an error the batch is of no use.
func (b *Batch) Read(ctx context.Context, input Input, r io.Reader) error {
	from := source{Input: input}
	err := flipbfs.ReadEach(meteredReader{ctx, r, b}, b.options, func(p flipbfs.Puzzle) error {
		index, err := b.add(p)
		if err != nil {
			return text.Errorf(p.Line, 0, "%w", err)
		}
		from.boards = append(from.boards, entry{index, uint32(p.Line)})
		if p.Assumed != "" {
			b.notes.add(input, p.Line, "assumed "+p.Assumed)
		}
		if p.Warning != "" {
			b.notes.add(input, p.Line, p.Warning)
		}
		return nil
	})
	b.inputs = append(b.inputs, from)
	return text.InFile(input.Name, err)
}

// add puts a puzzle into the group of its rules, and returns that group's index.
func (b *Batch) add(p flipbfs.Puzzle) (uint32, error) {
	index, known := b.byRules[p.Rules]
	if !known {
		if err := b.method.Check(p.Rules); err != nil {
			return 0, err
		}
		index = uint32(len(b.groups))
		b.groups = append(b.groups, &group{rules: p.Rules})
		b.byRules[p.Rules] = index
		b.used.Memory += groupBytes(p.Rules)
	}
	b.used.Boards++
	b.used.Memory += boardBytes(p.Rules.Size)
	switch {
	case b.used.Boards > b.limits.Boards:
		return 0, pastLimit(text.Plural(b.limits.Boards, "board"))
	case b.used.Memory > b.limits.Memory:
		return 0, pastLimit(text.Bytes(b.limits.Memory) + " of boards in memory")
	}
	b.groups[index].add(p.Board)
	return index, nil
}

func pastLimit(limit string) error {
	return fmt.Errorf("the input is past the limit of %s; solve it in parts", limit)
}

// A meteredReader stops at the limit on text, and when ctx ends.
type meteredReader struct {
	ctx   context.Context
	from  io.Reader
	batch *Batch
}

func (r meteredReader) Read(into []byte) (int, error) {
	if err := r.ctx.Err(); err != nil {
		return 0, err
	}
	n, err := r.from.Read(into)
	r.batch.used.Text += int64(n)
	if r.batch.used.Text > r.batch.limits.Text {
		return 0, pastLimit(text.Bytes(r.batch.limits.Text) + " of text")
	}
	return n, err
}

// Solve answers every board, and tells progress how many are done. It takes the
// boards of one set of rules together, so that each search runs once and only
// one solver is in memory at a time.
func (b *Batch) Solve(ctx context.Context, progress func(done int)) error {
	done := 0
	for _, g := range b.groups {
		solver, err := flipbfs.NewSolver(g.rules, b.method)
		if err != nil {
			return err
		}
		for i := range g.verdicts {
			solution, err := solver.Solve(g.board(i))
			if err := cmp.Or(err, ctx.Err()); err != nil {
				return err
			}
			g.answer(i, solution)
			done++
			progress(done)
		}
	}
	for a := range b.answers() {
		if a.Solvable && !a.Minimal {
			b.notes.add(a.input, a.line, fmt.Sprintf(
				"the solution is valid but not proven minimal: the nullity is %d, "+
					"and solutions are all compared only up to %d",
				a.Nullity, flipbfs.MaxProvenNullity))
		}
	}
	return nil
}

type answer struct {
	input Input
	line  int
	rules flipbfs.Rules
	flipbfs.Solution
}

// answers follows the order of the inputs.
func (b *Batch) answers() iter.Seq[answer] {
	return func(yield func(answer) bool) {
		next := make([]int, len(b.groups))
		for _, from := range b.inputs {
			for _, e := range from.boards {
				g := b.groups[e.group]
				if !yield(answer{from.Input, int(e.line), g.rules, g.solution(next[e.group])}) {
					return
				}
				next[e.group]++
			}
		}
	}
}
