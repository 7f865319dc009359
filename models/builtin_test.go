package models

import "testing"

func TestBuiltinFilesAreWhole(t *testing.T) {
	for _, name := range All() {
		file, err := builtinFiles.ReadFile(name + ".json")
		if err != nil {
			t.Fatal(err)
		}
		checkNothingIsLost(t, file)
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
