package models

import (
	"encoding/json"
	"errors"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/flipstack/flipstack/internal/text"
)

const jsonSpace = " \t\n"

// rootNode checks that source is one JSON value.
func rootNode(source string) (node, error) {
	raw := strings.Trim(source, jsonSpace)
	root := node{source: source, raw: raw, offset: strings.Index(source, raw), description: "a model"}
	if raw == "" {
		return root, errors.New("the file is empty, and a model needs at least its weights")
	}
	if raw[0] != '{' && raw[0] != '/' && raw[0] != '#' {
		return root, root.errorf("this is not a model file, which is a JSON object and starts with {")
	}
	err := json.Unmarshal([]byte(source), new(json.RawMessage))
	fault, ok := errors.AsType[*json.SyntaxError](err)
	if !ok {
		return root, err
	}
	if strings.Contains(fault.Error(), "unexpected end") {
		return root, text.ErrorAt(source, root.offset+len(raw), "the file ends too soon: it is cut short, or a closing } is missing")
	}
	offset := int(fault.Offset) - 1
	return root, text.ErrorAt(source, offset, "%s", explainSyntax(source[:offset], source[offset:], fault.Error()))
}

var (
	notFinite    = regexp.MustCompile(`(?i)^(nan|inf)`)
	decimalComma = regexp.MustCompile(`\d,\d$`)
)

// explainSyntax names the slip that stopped the JSON parser between before and
// rest. Its own message tells what it was expecting.
func explainSyntax(before, rest, message string) string {
	found, size := utf8.DecodeRuneInString(rest)
	previous := strings.TrimRight(before, jsonSpace)
	quoted := text.Quote(string(found))
	switch {
	case strings.Contains(message, "in string escape"):
		return `a backslash in text must be doubled: \\`
	case strings.Contains(message, "in string"):
		return "the text lacks its closing quote, or holds a control character"
	case found == '/' || found == '#':
		return `JSON has no comments; a note can go under the key "about"`
	case strings.Contains(message, "after top-level"):
		return "there is more after the model's closing }"
	case (found == '}' || found == ']') && strings.HasSuffix(previous, ","):
		return "JSON allows no comma before " + string(found)
	case strings.ContainsRune("'‘’“”„", found):
		return "JSON needs straight double quotes, not " + string(found)
	case strings.ContainsRune("−–—", found):
		return "JSON needs the plain minus sign -, not " + string(found)
	case found == '\u00A0':
		return "JSON needs a plain space, not a no-break space"
	case notFinite.MatchString(rest), strings.HasSuffix(before, "n") && notFinite.MatchString("n"+rest):
		return "a number must be finite, not NaN or infinity"
	case decimalComma.MatchString(before[max(len(before)-2, 0):] + rest[:size]):
		return "a number needs a decimal point, not a comma"
	case strings.Contains(message, "numeric literal"), found == '.' || found == '+', '0' <= found && found <= '9' && strings.HasSuffix(before, "0"):
		return "a number must be written like 2, 0.5, -0.5 or 1e-3"
	case strings.Contains(message, "object key string"):
		return "expected a key in double quotes, but found " + quoted
	case strings.Contains(message, "after object key:value"), strings.Contains(message, "after array element"):
		return "expected a comma or a closing bracket, but found " + quoted
	case strings.Contains(message, "after object key"):
		return "expected a colon after the key, but found " + quoted
	}
	return "expected a value, such as a number or text in double quotes, but found " + quoted
}
