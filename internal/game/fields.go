package game

import (
	"encoding/json"
	"slices"

	"github.com/vmihailenco/msgpack/v5"
)

// Fields are the keys and values of an object, in an order that JSON and msgpack keep.
type Fields []Field

// A Field is a key and its value.
type Field struct {
	Key   string
	Value any
}

// FieldsOf takes keys and values in turn.
func FieldsOf(pairs ...any) (fields Fields) {
	for i := 0; i < len(pairs); i += 2 {
		fields = append(fields, Field{pairs[i].(string), pairs[i+1]})
	}
	return fields
}

// Set replaces the value of a key that the fields have.
func (fields Fields) Set(key string, value any) {
	fields[slices.IndexFunc(fields, func(f Field) bool { return f.Key == key })].Value = value
}

// Get returns a key's value, or nil.
func (fields Fields) Get(key string) any {
	if i := slices.IndexFunc(fields, func(f Field) bool { return f.Key == key }); i >= 0 {
		return fields[i].Value
	}
	return nil
}

// String returns the object as JSON, which is how users write it.
func (fields Fields) String() string {
	object, _ := fields.MarshalJSON() // Every value came from JSON or is made for it.
	return string(object)
}

// MarshalJSON writes an object.
func (fields Fields) MarshalJSON() ([]byte, error) {
	object := []byte{'{'}
	for i, field := range fields {
		member, err := json.Marshal(map[string]any{field.Key: field.Value})
		if err != nil {
			return nil, err
		}
		if i > 0 {
			object = append(object, ',')
		}
		object = append(object, member[1:len(member)-1]...)
	}
	return append(object, '}'), nil
}

// EncodeMsgpack writes a map.
func (fields Fields) EncodeMsgpack(encoder *msgpack.Encoder) error {
	err := encoder.EncodeMapLen(len(fields))
	for i := 0; i < len(fields) && err == nil; i++ {
		err = encoder.EncodeMulti(fields[i].Key, fields[i].Value)
	}
	return err
}
