package env

import (
	"errors"
	"fmt"

	"github.com/vmihailenco/msgpack/v5"

	"github.com/flipstack/flipstack/internal/base/pack"
)

const snapshotFormat = 1

// A rawValue is msgpack that is decoded later, once its type is known.
type rawValue = msgpack.RawMessage

// An envelope is the outside of every snapshot.
type envelope[T any] struct {
	Format int    `json:"format"`
	Kind   string `json:"kind"`
	State  T      `json:"state"`
}

func seal(kind string, state any) []byte {
	data, err := pack.Marshal(envelope[any]{snapshotFormat, kind, state})
	if err != nil {
		panic("env: a state has a field that msgpack cannot hold: " + err.Error())
	}
	return data
}

func unseal(snapshot []byte, kind string, state any) error {
	var outside envelope[rawValue]
	switch err := pack.Unmarshal(snapshot, &outside); {
	case err != nil || outside.Format < 1:
		return errors.New("this is not a snapshot, or not a whole one")
	case outside.Format > snapshotFormat:
		return fmt.Errorf("the snapshot has format %d, and this release reads %d", outside.Format, snapshotFormat)
	case outside.Kind != kind:
		return fmt.Errorf("the snapshot is of %.40q, not of %q", outside.Kind, kind)
	}
	return decodePart(outside.State, state)
}

func decodePart(part rawValue, into any) error {
	if err := pack.UnmarshalStrict(part, into); err != nil {
		return damaged(err)
	}
	return nil
}

func damaged(cause error) error { return fmt.Errorf("the snapshot is damaged: %w", cause) }
