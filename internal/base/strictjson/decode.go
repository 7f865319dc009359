package strictjson

import (
	"encoding"
	"encoding/json"
	"math"
	"reflect"
	"strconv"
	"strings"

	"github.com/flipstack/flipstack/internal/base/text"
)

// Decode stores the value in what into points to. A struct's field keeps its value if its key is missing.
// Null stands for a missing text, slice or object, but never for a number, a flag, an array or an item of a list.
//
// A field with the tag most:"N" takes numbers from 0 to N. An array with the tag
// short:"repeat" also takes a shorter list, whose last item fills the rest.
//
// The JSON library's Unmarshal would take null for 0 and refuse 2.0 for 2, and it knows no limits.
func (n Node) Decode(into any) error { return n.decodeMember(reflect.ValueOf(into).Elem(), "") }

func (n Node) decodeMember(into reflect.Value, tag reflect.StructTag) error {
	switch into.Kind() {
	case reflect.String, reflect.Slice, reflect.Struct, reflect.Pointer:
		if n.Raw == "null" {
			return nil
		}
	}
	if n.Raw == "" {
		return nil
	}
	return n.decode(into, tag)
}

func (n Node) decode(into reflect.Value, tag reflect.StructTag) error {
	switch target := into.Addr().Interface().(type) {
	case *json.RawMessage:
		return n.decodeOpaque(target)
	case json.Unmarshaler:
		return n.Blame(target.UnmarshalJSON([]byte(n.Raw)))
	case encoding.TextUnmarshaler:
		var word string
		if err := n.decodeLeaf(n.Raw, reflect.ValueOf(&word).Elem(), "text in quotes"); err != nil {
			return err
		}
		return n.Blame(target.UnmarshalText([]byte(word)))
	case *string:
		return n.decodeLeaf(n.Raw, into, "text in quotes")
	case *bool:
		return n.decodeLeaf(n.Raw, into, "true or false")
	}
	switch into.Kind() {
	case reflect.Pointer:
		into.Set(reflect.New(into.Type().Elem()))
		return n.decode(into.Elem(), tag)
	case reflect.Struct:
		return n.decodeStruct(into)
	case reflect.Slice, reflect.Array:
		return n.decodeList(into, tag)
	}
	return n.decodeNumber(into, tag.Get("most"))
}

func (n Node) decodeLeaf(raw string, into reflect.Value, kind string) error {
	if raw == "null" || json.Unmarshal([]byte(raw), into.Addr().Interface()) != nil {
		return n.mustBe(kind)
	}
	return nil
}

func (n Node) decodeNumber(into reflect.Value, most string) error {
	kind, raw := "a number", n.Raw
	number, notNumber := n.Number()
	if !into.CanFloat() {
		kind = "a whole number"
		if notNumber == nil && math.Abs(number) < 1<<53 {
			raw = strconv.FormatFloat(number, 'f', -1, 64) // Some languages write 2 as 2.0.
		}
	}
	if limit, err := strconv.ParseFloat(most, 64); err == nil {
		kind += " from 0 to " + most
		if number < 0 || number > limit {
			return n.mustBe(kind)
		}
	}
	return n.decodeLeaf(raw, into, kind)
}

func (n Node) decodeStruct(into reflect.Value) error {
	if n.Raw[0] != '{' {
		return n.mustBe("an object in { }")
	}
	var keys []string
	for field := range into.Type().Fields() {
		key, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		keys = append(keys, key)
	}
	members, err := n.Object(keys...)
	if err != nil {
		return err
	}
	for i, key := range keys {
		if err := members[key].decodeMember(into.Field(i), into.Type().Field(i).Tag); err != nil {
			return err
		}
	}
	return nil
}

func (n Node) decodeList(into reflect.Value, tag reflect.StructTag) error {
	if n.Raw[0] != '[' {
		return n.mustBe("a list in [ ]")
	}
	items := n.children
	if into.Kind() == reflect.Slice && len(items) > 0 {
		into.Set(reflect.MakeSlice(into.Type(), len(items), len(items)))
	}
	switch count := len(items); {
	case tag.Get("short") == "repeat" && (count == 0 || count > into.Len()):
		return n.Errorf("%s has %s, but takes 1 to %d", n.Description, text.Plural(count, "number"), into.Len())
	case tag.Get("short") != "repeat" && count != into.Len():
		return n.Errorf("%s has %s, but takes %d", n.Description, text.Plural(count, "number"), into.Len())
	}
	for i := range into.Len() {
		if err := items[min(i, len(items)-1)].decode(into.Index(i), tag); err != nil {
			return err
		}
	}
	return nil
}

// decodeOpaque keeps an object as compact JSON, whatever the file's layout.
func (n Node) decodeOpaque(into *json.RawMessage) (err error) {
	if n.Raw[0] != '{' {
		return n.mustBe("an object in { }")
	}
	*into, err = json.Marshal(json.RawMessage(n.Raw))
	return n.Blame(err)
}

// Unmarshal parses source and decodes it as [Node.Decode] does. The description names the value in errors.
func Unmarshal(source, description string, into any) error {
	root, err := Parse(source, description)
	if err != nil {
		return err
	}
	return root.Decode(into)
}
