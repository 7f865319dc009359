// Package strictjson reads the JSON that people write. It refuses what encoding/json
// would pass over, such as a repeated key, and gives the line and column of each fault.
package strictjson

import (
	"errors"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/flipstack/flipstack/internal/base/text"
)

// maxDepth keeps a small file from growing huge when it is written back with indentation.
const maxDepth = 10

// Parse reads one JSON value. The description names the value in errors.
func Parse(source, description string) (Node, error) {
	decoder := jsontext.NewDecoder(strings.NewReader(source), jsontext.AllowInvalidUTF8(true))
	root := Node{source: source, Description: description}
	if err := root.read(decoder); err != nil {
		return Node{}, placeSyntaxError(source, err)
	}
	if rest := strings.TrimLeft(source[decoder.InputOffset():], " \t\r\n"); rest != "" {
		return Node{}, text.ErrorAt(source, len(source)-len(rest), "there is more after the end of the JSON")
	}
	return root, nil
}

// read fills in the node from the decoder's next value.
func (n *Node) read(decoder *jsontext.Decoder) error {
	n.offset = n.nextOffset(decoder)
	first, err := decoder.ReadToken()
	if err != nil {
		return err
	}
	if decoder.StackDepth() > maxDepth {
		return n.Errorf("the value is nested too deeply")
	}
	if kind := first.Kind(); kind == '{' || kind == '[' {
		err = n.readChildren(decoder, kind == '{')
	}
	n.Raw = n.source[n.offset:decoder.InputOffset()]
	return err
}

func (n *Node) readChildren(decoder *jsontext.Decoder, haveKeys bool) error {
	for decoder.PeekKind() != '}' && decoder.PeekKind() != ']' {
		child := Node{source: n.source, Description: "each item of " + n.Description}
		if haveKeys {
			child.keyOffset = n.nextOffset(decoder)
			key, err := decoder.ReadToken()
			if err != nil {
				return err
			}
			child.Key = key.String()
			child.Description = text.Quote(child.Key)
		}
		if err := child.read(decoder); err != nil {
			return err
		}
		n.children = append(n.children, child)
	}
	_, err := decoder.ReadToken()
	return err
}

// nextOffset returns where the decoder's next token starts.
func (n *Node) nextOffset(decoder *jsontext.Decoder) int {
	return len(n.source) - len(strings.TrimLeft(n.source[decoder.InputOffset():], " \t\r\n,:"))
}

// hints go by the character at fault, which people bring from other languages and from word processors.
var hints = map[string]string{
	"/#":     "JSON has no comments",
	",":      "JSON allows a comma only between two items",
	"'‘’“”„": "JSON needs straight double quotes",
	"−–—":    "JSON needs the plain minus sign",
	"NI":     "JSON has no NaN, Infinity or None",
	`\`:      "a backslash in text must be doubled",
}

func placeSyntaxError(source string, err error) error {
	fault, isSyntax := errors.AsType[*jsontext.SyntacticError](err)
	switch {
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		end := len(strings.TrimRight(source, " \t\r\n"))
		return text.ErrorAt(source, end, "the file ends too soon: it is cut short, or a closing } is missing")
	case !isSyntax:
		return err
	case errors.Is(err, jsontext.ErrDuplicateName):
		return text.ErrorAt(source, int(fault.ByteOffset), "%s is repeated", text.Quote(fault.JSONPointer.LastToken()))
	}
	cause := "bad JSON: " + text.Safe(fault.Err.Error())
	found, _ := utf8.DecodeRuneInString(source[fault.ByteOffset:])
	for characters, hint := range hints {
		if strings.ContainsRune(characters, found) {
			cause += "; " + hint
		}
	}
	return text.ErrorAt(source, int(fault.ByteOffset), "%s", cause)
}
