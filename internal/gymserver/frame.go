package gymserver

import (
	"encoding/binary"
	"math"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/flipstack/flipstack/env"
)

// A frame is the state of some environments: for each array its elements, flat
// and little-endian, one environment after another.
type frame map[string][]byte

// The roles of an array.
const (
	roleObservation = "observation"
	roleResult      = "result"
	roleInfo        = "info"
)

// An element is a type of number, under NumPy's name.
type element struct {
	name  string
	bytes int
}

var (
	boolean  = element{"bool", 1}
	int8s    = element{"int8", 1}
	int64s   = element{"int64", 8}
	float32s = element{"float32", 4}
	float64s = element{"float64", 8}
)

// A layout describes one environment's part of an array.
type layout struct {
	Name  string `msgpack:"name"`
	Role  string `msgpack:"role"`
	Type  string `msgpack:"type"`
	Shape []int  `msgpack:"shape"`
	// Values bounds an observation: each element is from 0 to Values-1.
	Values int `msgpack:"values,omitempty"`

	bytes int
	// parallel says that the parts are slow to write, and safe to write at once.
	parallel bool
}

func newLayout(name, role string, of element, shape ...int) layout {
	bytes := of.bytes
	for _, n := range shape {
		bytes *= n
	}
	return layout{Name: name, Role: role, Type: of.name, Shape: append([]int{}, shape...), bytes: bytes}
}

func observed(name string, of element, values int, shape ...int) layout {
	l := newLayout(name, roleObservation, of, shape...)
	l.Values = values
	return l
}

// A view is one environment, with what its last step gave.
type view[O, B any] struct {
	env env.Env[O, B]
	env.Result[O]
}

// An array is a layout and the way to fill it.
type array[O, B any] struct {
	layout
	// write fills one environment's part, which starts as zeros.
	write func(part []byte, v *view[O, B])
}

// fill makes f the frame of some environments, reusing its memory.
func fill[O, B any](f frame, arrays []array[O, B], views []view[O, B]) frame {
	for _, a := range arrays {
		size := a.bytes * len(views)
		data := slices.Grow(f[a.Name][:0], size)[:size]
		write := func(i int) {
			part := data[i*a.bytes:][:a.bytes]
			clear(part)
			a.write(part, &views[i])
		}
		if a.parallel {
			share(len(views), write)
		} else {
			for i := range views {
				write(i)
			}
		}
		f[a.Name] = data
	}
	return f
}

// share calls do for each number below n, on as many cores as pay for waking.
func share(n int, do func(int)) {
	const batch, leastEach = 8, 64
	var taken atomic.Int64
	work := func() {
		for {
			start := int(taken.Add(batch)) - batch
			if start >= n {
				return
			}
			for i := start; i < min(start+batch, n); i++ {
				do(i)
			}
		}
	}
	var helpers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), n/leastEach) - 1 {
		helpers.Go(work)
	}
	work()
	helpers.Wait()
}

func flag[O, B any](name, role string, get func(*view[O, B]) bool) array[O, B] {
	return array[O, B]{newLayout(name, role, boolean), func(part []byte, v *view[O, B]) { part[0] = oneIf(get(v)) }}
}

func counter[O, B any](name string, get func(*env.Info) int64) array[O, B] {
	return array[O, B]{newLayout(name, roleInfo, int64s), func(part []byte, v *view[O, B]) { putInt64(part, get(&v.Info)) }}
}

// commonArrays returns the arrays of every game.
func commonArrays[O, B any](actions int) []array[O, B] {
	mask := make([]bool, 0, actions)
	return []array[O, B]{
		{newLayout("reward", roleResult, float64s), func(part []byte, v *view[O, B]) {
			binary.LittleEndian.PutUint64(part, math.Float64bits(v.Reward))
		}},
		flag("terminated", roleResult, func(v *view[O, B]) bool { return v.Terminated }),
		flag("truncated", roleResult, func(v *view[O, B]) bool { return v.Truncated }),
		{newLayout("action_mask", roleInfo, int8s, actions), func(part []byte, v *view[O, B]) {
			for action, legal := range v.env.Mask(mask) {
				part[action] = oneIf(legal)
			}
		}},
		flag("illegal", roleInfo, func(v *view[O, B]) bool { return v.Info.Illegal }),
		counter[O, B]("steps", func(info *env.Info) int64 { return info.Steps }),
	}
}

func putInt64(part []byte, n int64) { binary.LittleEndian.PutUint64(part, uint64(n)) }

// putFloat32 sets element i.
func putFloat32(part []byte, i int, x float32) {
	binary.LittleEndian.PutUint32(part[4*i:], math.Float32bits(x))
}

func oneIf(b bool) byte {
	if b {
		return 1
	}
	return 0
}
