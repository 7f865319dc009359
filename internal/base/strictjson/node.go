package strictjson

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/flipstack/flipstack/internal/base/text"
)

// A Node is a JSON value that knows its place in the file. The node of a key that the file lacks has no raw text.
type Node struct {
	source      string // The whole file.
	Raw         string
	offset      int
	Key         string
	keyOffset   int
	Description string // How messages name the value.
	children    []Node // The members of an object, or the items of a list.
}

// Present is false for a missing key and for null.
func (n Node) Present() bool { return n.Raw != "" && n.Raw != "null" }

// Errorf returns an error placed at the value.
func (n Node) Errorf(format string, args ...any) error {
	return text.ErrorAt(n.source, n.offset, format, args...)
}

// Blame places err, which may be nil, at the value. An error that has a place
// within the value's own text keeps that place, counted from the start of the file.
func (n Node) Blame(err error) error {
	if err == nil {
		return nil
	}
	inner, placed := err.(*text.Error)
	if !placed || inner.Line == 0 || strings.HasPrefix(n.Raw, `"`) {
		return n.Errorf("%w", err)
	}
	outer := n.Errorf("%w", inner.Cause).(*text.Error)
	if inner.Line > 1 {
		outer.Column = 1
	}
	outer.Line += inner.Line - 1
	outer.Column += inner.Column - 1
	return outer
}

// BlameKey places err at the value's key.
func (n Node) BlameKey(err error) error { return text.ErrorAt(n.source, n.keyOffset, "%w", err) }

func (n Node) mustBe(kind string) error {
	found := n.Raw
	switch found[0] {
	case '{':
		found = "an object"
	case '[':
		found = "a list"
	case '"':
		s, _ := n.Text()
		found = "the text " + text.Quote(s)
	default:
		found = strings.Trim(text.Quote(found), `"`)
	}
	return n.Errorf("%s must be %s, not %s", n.Description, kind, found)
}

// Members returns an object's members in order; none if the object is absent.
func (n Node) Members() ([]Node, error) {
	switch {
	case !n.Present():
		return nil, nil
	case n.Raw[0] != '{':
		return nil, n.mustBe("an object in { }")
	}
	return n.children, nil
}

// Items returns the items of a list, and none for any other value.
func (n Node) Items() []Node {
	if !strings.HasPrefix(n.Raw, "[") {
		return nil
	}
	return n.children
}

// Member returns one member of an object. The member is absent if the value is no object.
func (n Node) Member(key string) Node {
	members, _ := n.Members()
	if i := slices.IndexFunc(members, func(m Node) bool { return text.Fold(m.Key) == key }); i >= 0 {
		return members[i]
	}
	return Node{}
}

// Object returns an object's members by key, and refuses any other key.
func (n Node) Object(keys ...string) (map[string]Node, error) {
	members, err := n.Members()
	if err != nil {
		return nil, err
	}
	byKey := map[string]Node{}
	for _, member := range members {
		key, err := text.Choose("key", member.Key, keys)
		if err != nil {
			return nil, member.BlameKey(err)
		}
		if _, repeated := byKey[key]; repeated {
			return nil, member.BlameKey(fmt.Errorf("%s is repeated", member.Description))
		}
		byKey[key] = member
	}
	return byKey, nil
}

// Text returns a string, or "" if the value is absent.
func (n Node) Text() (s string, err error) {
	if n.Present() && json.Unmarshal([]byte(n.Raw), &s) != nil {
		return "", n.mustBe("text in quotes")
	}
	return s, nil
}

// Number returns an infinity for a number that is too large.
func (n Node) Number() (float64, error) {
	number, err := strconv.ParseFloat(n.Raw, 64)
	if errors.Is(err, strconv.ErrSyntax) {
		return 0, n.mustBe("a number")
	}
	return number, nil
}

// Whole accepts 2.0 for 2, as some languages write it.
func (n Node) Whole() (int, error) {
	number, err := n.Number()
	if err != nil || number != math.Trunc(number) {
		return 0, n.mustBe("a whole number")
	}
	if math.Abs(number) > math.MaxInt32 {
		return 0, n.Errorf("%s is far past its limit", n.Description)
	}
	return int(number), nil
}
