package models

import (
	"embed"
	"slices"
	"strings"

	"github.com/flipstack/flipstack/internal/base/text"
)

// Each JSON file in this folder is the built-in model of its name.
//
//go:embed *.json
var builtinFiles embed.FS

// All lists the built-in models in alphabetical order.
func All() []string {
	entries, _ := builtinFiles.ReadDir(".") // The root of an embed.FS always exists.
	var names []string
	for _, entry := range entries {
		names = append(names, strings.TrimSuffix(entry.Name(), ".json"))
	}
	slices.Sort(names)
	return names
}

// Builtin returns a fresh copy of a built-in model. Letter case makes no
// difference to its name, nor does "_" for "-".
func Builtin(name string) (*Model, error) {
	name, err := text.Choose("model", name, All())
	if err != nil {
		return nil, err
	}
	data, err := builtinFiles.ReadFile(name + ".json")
	if err != nil {
		return nil, err
	}
	model, err := Parse(data, nil)
	return model, text.InFile(name, err)
}
