package cluster

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/flipstack/flipstack/agent/assess"
	"github.com/flipstack/flipstack/agent/feature"
	"github.com/flipstack/flipstack/agent/modernbot"
	"github.com/flipstack/flipstack/internal/game"
	"github.com/flipstack/flipstack/internal/run/work"
)

// parcelFormat must rise when a task or a result changes its meaning in a way
// that the signature doesn't show.
const parcelFormat = 3

// A parcel is the input of one activity: some tasks, and how they must be played.
// Its output is the list of their results.
type parcel struct {
	playing
	// Tasks stay encoded until a worker has compared the rest with its own.
	Tasks []json.RawMessage `json:"tasks"`
	// Parts names what was taken out of the tasks, by a task's index.
	Parts map[int]partNames `json:"parts,omitempty"`

	parts []*part // each once
	first int     // the index of the first task in its batch
	size  int     // of the tasks, in bytes
	reply int     // the most bytes that their results can take
}

// Sizes of parcels, in the units of [assess.Task.Work].
const (
	workPerSecond = 8e6
	mostWork      = 2 * workPerSecond
	// tailWork is as small as parcels get so that cores end together.
	tailWork = workPerSecond / 4
	// leastWork takes about as long as sending it does.
	leastWork = workPerSecond / 50
)

// Temporal refuses a payload past 2 MB.
const mostParcelBytes, mostPayloadBytes, mostReplyBytes = 256 << 10, 1900 << 10, 1536 << 10

// partNameBytes bounds the JSON that names one part of a task.
const partNameBytes = 128

// marshalPayload encodes a task or a part.
func marshalPayload(value any) ([]byte, error) {
	encoded, err := json.Marshal(value)
	if err != nil {
		return nil, fmt.Errorf("a task can't be sent: %w", err)
	}
	if len(encoded) > mostPayloadBytes {
		return nil, fmt.Errorf("a task can't be sent: it or its model's network takes %d KiB, past the limit of %d",
			len(encoded)>>10, mostPayloadBytes>>10)
	}
	return encoded, nil
}

// pack puts consecutive tasks into parcels for so many cores. It never changes a task.
func pack(tasks []assess.Task, cores int, how playing) ([]parcel, error) {
	works, left := make([]float64, len(tasks)), 0.0
	for i, task := range tasks {
		works[i] = task.Work()
		left += works[i]
	}
	var parcels []parcel
	var share, room float64
	finder := partFinder{}
	for i, task := range tasks {
		bare, parts, err := finder.detach(task)
		if err != nil {
			return nil, err
		}
		encoded, err := marshalPayload(bare)
		if err != nil {
			return nil, err
		}
		size, reply := len(encoded)+len(parts)*partNameBytes, work.MostResultBytes(task)
		if i == 0 || works[i]/2 > room || !parcels[len(parcels)-1].holds(size, reply) {
			if len(parcels)%cores == 0 {
				share, room = shareOf(left/float64(cores)), 0
			}
			// What one parcel has too little or too much goes to the next.
			room = share + max(min(room, share/2), -share/2)
			parcels = append(parcels, parcel{playing: how, Parts: map[int]partNames{}, first: i})
		}
		last := &parcels[len(parcels)-1]
		last.add(encoded, parts)
		last.size, last.reply = last.size+size, last.reply+reply
		room, left = room-works[i], left-works[i]
	}
	return parcels, nil
}

func (p *parcel) add(task json.RawMessage, parts map[string]*part) {
	names := partNames{}
	for field, held := range parts {
		names[field] = held.digest
		if !slices.Contains(p.parts, held) {
			p.parts = append(p.parts, held)
		}
	}
	if len(names) > 0 {
		p.Parts[len(p.Tasks)] = names
	}
	p.Tasks = append(p.Tasks, task)
}

// holds reports whether there is room for a task and its result, of so many bytes.
func (p parcel) holds(size, reply int) bool {
	return p.size+size <= mostParcelBytes && p.reply+reply <= mostReplyBytes
}

// shareOf says how much each core gets next of the work that is left for it: half,
// so that the last parcels are short and a slow machine holds nobody up for long.
func shareOf(left float64) float64 {
	if left < 2*tailWork {
		return max(left, leastWork)
	}
	return min(left/2, mostWork)
}

// unpack returns the parcel's tasks, or why a worker that plays in the given way refuses them.
// Added are the features of a user's program.
func (p parcel) unpack(ctx context.Context, own playing, added game.Own, cache *partCache) ([]assess.Task, error) {
	if p.Format != own.Format || p.Signature != own.Signature {
		return nil, fmt.Errorf("it would play differently: it is %v, and the coordinator is %v; "+
			"install the same version, with the same features of your own, on both", own, p.playing)
	}
	features, modernFeatures := game.OwnOf[feature.Feature](added), game.OwnOf[modernbot.Feature](added)
	tasks := make([]assess.Task, len(p.Tasks))
	for i, encoded := range p.Tasks {
		if err := tasks[i].Decode(encoded, features, modernFeatures); err != nil {
			return nil, err
		}
		if err := cache.attach(ctx, tasks[i], p.Parts[i]); err != nil {
			return nil, err
		}
		if err := tasks[i].Validate(); err != nil {
			return nil, err
		}
	}
	return tasks, nil
}
