// Package strictjson reads the JSON that people write. It refuses what encoding/json
// would pass over, such as a repeated key, and gives the line and column of each fault.
package strictjson

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/flipstack/flipstack/internal/text"
)

// A Node is a valid JSON value that knows its place in the file, which
// encoding/json would lose along with repeated keys and their order. A node
// for a key that the file lacks has no raw text.
type Node struct {
	source      string // The whole file.
	Raw         string
	offset      int
	Key         string
	keyOffset   int
	Description string // How messages name the value.
}

// Parse checks that source is one JSON value. The advice follows the error for a comment.
func Parse(source, description, commentAdvice string) (Node, error) {
	raw := strings.Trim(source, text.JSONSpace)
	root := Node{source: source, Raw: raw, offset: strings.Index(source, raw), Description: description}
	return root, text.CheckJSON(source, commentAdvice)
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

// children returns the members of an object or the items of a list.
func (n Node) children() ([]Node, error) {
	decoder := json.NewDecoder(strings.NewReader(n.Raw))
	opening, err := decoder.Token()
	if err != nil {
		return nil, n.Blame(err)
	}
	var children []Node
	seen := map[string]int{}
	for decoder.More() {
		child := Node{source: n.source, Description: "each item of " + n.Description}
		if opening == json.Delim('{') {
			before := int(decoder.InputOffset())
			key, err := decoder.Token()
			if err != nil {
				return nil, n.Blame(err)
			}
			child.Key, child.keyOffset = key.(string), n.offset+before+strings.IndexByte(n.Raw[before:], '"')
			child.Description = text.Quote(child.Key)
			if first, repeated := seen[text.Fold(child.Key)]; repeated {
				line := strings.Count(n.source[:first], "\n") + 1
				return nil, child.BlameKey(fmt.Errorf("%s is repeated; it is first on line %d", child.Description, line))
			}
			seen[text.Fold(child.Key)] = child.keyOffset
		}
		var raw json.RawMessage
		if err := decoder.Decode(&raw); err != nil {
			return nil, n.Blame(err)
		}
		child.Raw, child.offset = string(raw), n.offset+int(decoder.InputOffset())-len(raw)
		children = append(children, child)
	}
	return children, nil
}

// Members returns an object's members in order; none if the object is absent.
func (n Node) Members() ([]Node, error) {
	switch {
	case !n.Present():
		return nil, nil
	case n.Raw[0] != '{':
		return nil, n.mustBe("an object in { }")
	}
	return n.children()
}

// Member returns one member of an object. It is absent if that can't be read.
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

// Number returns an infinity for one that is too large.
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

// checkNesting refuses repeated keys at any level, and too many levels.
func (n Node) checkNesting(levels int) error {
	if !slices.Contains([]byte("{["), n.Raw[0]) {
		return nil
	}
	if levels == 0 {
		return n.Errorf("the value is nested too deeply")
	}
	children, err := n.children()
	for i := 0; i < len(children) && err == nil; i++ {
		err = children[i].checkNesting(levels - 1)
	}
	return err
}
