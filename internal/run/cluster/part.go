package cluster

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/flipstack/flipstack/agent/assess"
	"github.com/flipstack/flipstack/internal/run/work"
)

// A part is something large that tasks point to, such as a bot's network. Tasks name it by the digest of its JSON.
// The server holds one copy, and each worker fetches that copy once.
type part struct {
	digest string
	json   []byte
}

// leastPartBytes is the size from which a value is worth a request of its own.
const leastPartBytes = 4 << 10

func digestOf(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }

// partNames maps each field of a task that holds a part, such as "Job.Bot.Network", to the part's digest.
type partNames map[string]string

// A partFinder encodes each value that tasks point to only once. It holds nil for a small value.
type partFinder map[any]*part

// detach returns a copy of a task without its parts, and the parts by field.
// Any pointer in the task's job may be a part.
func (f partFinder) detach(task assess.Task) (assess.Task, map[string]*part, error) {
	job := reflect.ValueOf(task.Job).Elem()
	copied := reflect.New(job.Type())
	copied.Elem().Set(job)
	parts := map[string]*part{}
	err := f.detachFrom(copied.Elem(), "Job", parts)
	return assess.Task{Job: copied.Interface().(work.Job)}, parts, err
}

func (f partFinder) detachFrom(value reflect.Value, path string, parts map[string]*part) error {
	switch {
	case !value.CanSet():
	case value.Kind() == reflect.Struct:
		for field, inner := range value.Fields() {
			if field.Tag.Get("json") == "-" {
				continue
			}
			if err := f.detachFrom(inner, path+"."+field.Name, parts); err != nil {
				return err
			}
		}
	case value.Kind() == reflect.Pointer && !value.IsNil():
		found, err := f.partAt(value.Interface())
		if found != nil {
			parts[path] = found
			value.SetZero()
		}
		return err
	}
	return nil
}

func (f partFinder) partAt(pointer any) (*part, error) {
	if found, known := f[pointer]; known {
		return found, nil
	}
	encoded, err := marshalPayload(pointer)
	if err != nil {
		return nil, err
	}
	f[pointer] = nil
	if len(encoded) >= leastPartBytes {
		f[pointer] = &part{digestOf(encoded), encoded}
	}
	return f[pointer], nil
}

// A partCache holds the parts that a worker used last, decoded. Tasks share them, and never change them.
type partCache struct {
	fetch func(ctx context.Context, digest string) ([]byte, error)

	mutex  sync.Mutex // held during a fetch, so that the cores don't each make one
	recent []cachedPart
}

type cachedPart struct {
	digest string
	value  reflect.Value
}

// mostCachedParts bounds the memory of a worker that serves many runs.
const mostCachedParts = 64

// A fetchError is a failure to get a part from the server. Another attempt may succeed.
type fetchError struct{ error }

// attach puts its parts back into a task.
func (c *partCache) attach(ctx context.Context, task assess.Task, names partNames) error {
	for path, digest := range names {
		field := reflect.ValueOf(task.Job).Elem()
		for _, name := range strings.Split(path, ".")[1:] {
			if field.Kind() != reflect.Struct {
				return fmt.Errorf("the task has no field %q", path)
			}
			field = field.FieldByName(name)
		}
		if !field.CanSet() {
			return fmt.Errorf("the task has no field %q", path)
		}
		value, err := c.get(ctx, digest, field.Type())
		if err != nil {
			return err
		}
		field.Set(value)
	}
	return nil
}

func (c *partCache) get(ctx context.Context, digest string, as reflect.Type) (reflect.Value, error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	at := slices.IndexFunc(c.recent, func(p cachedPart) bool { return p.digest == digest && p.value.Type() == as })
	if at >= 0 {
		found := c.recent[at]
		c.recent = append(slices.Delete(c.recent, at, at+1), found)
		return found.value, nil
	}
	data, err := c.fetch(ctx, digest)
	if err != nil {
		return reflect.Value{}, fetchError{err}
	}
	if digestOf(data) != digest {
		return reflect.Value{}, fmt.Errorf("workflow %q holds other data than its name says", partID(digest))
	}
	decoded := reflect.New(as)
	if err := json.Unmarshal(data, decoded.Interface()); err != nil {
		return reflect.Value{}, err
	}
	if len(c.recent) == mostCachedParts {
		c.recent = slices.Delete(c.recent, 0, 1)
	}
	c.recent = append(c.recent, cachedPart{digest, decoded.Elem()})
	return decoded.Elem(), nil
}
