package models

import (
	"errors"
	"strings"

	"github.com/flipstack/flipstack/internal/strictjson"
)

// rootNode checks that source is one JSON value.
func rootNode(source string) (strictjson.Node, error) {
	root, err := strictjson.Parse(source, "a model", `; a note can go under the key "about"`)
	switch {
	case root.Raw == "":
		return root, errors.New("the file is empty, and a model needs at least its weights")
	case !strings.ContainsAny(root.Raw[:1], "{/#"):
		return root, root.Errorf("this is not a model file, which is a JSON object and starts with {")
	}
	return root, err
}
