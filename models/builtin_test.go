package models

import (
	"bytes"
	"testing"

	"github.com/flipstack/flipstack/internal/text"
)

func TestBuiltinFilesAreAsEncodeWritesThem(t *testing.T) {
	for _, name := range Names() {
		model, err := Builtin(name)
		if err != nil {
			t.Fatal(err)
		}
		encoded, err := model.Encode()
		if err != nil {
			t.Fatal(err)
		}
		saved, _ := builtinFiles.ReadFile(name + ".json")
		if !bytes.Equal(encoded, []byte(text.Decode(saved))) {
			t.Errorf("%s.json should read:\n%s", name, encoded)
		}
	}
}

func TestBuiltinIsAFreshCopy(t *testing.T) {
	first, _ := Builtin("el-tetris")
	first.Tetris.Weights[0] = 99
	second, err := Builtin("EL_Tetris")
	if err != nil || second.Tetris.Weights[0] != -4.500159 {
		t.Errorf("got %+v, %v", second, err)
	}
}
