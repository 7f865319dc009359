package manual

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
)

// An interpreter is a Python process that runs testdata/interpreter.py.
type interpreter struct {
	blocks *json.Encoder
	faults *json.Decoder
}

var hasPython = sync.OnceValue(func() bool {
	return exec.Command("python3", "-c", "import gymnasium, msgpack, numpy").Run() == nil
})

func (r *reader) startPython() *interpreter {
	if !hasPython() {
		if err := r.runGoFragments(); err != nil {
			r.t.Error(err)
		}
		r.t.Skip("the rest of the page needs python3 with gymnasium, msgpack and numpy")
	}
	script := must(os.ReadFile(filepath.Join("testdata", "interpreter.py")))
	command := r.command("python3", "-c", string(script))
	command.Stderr = r.t.Output()
	input := must(command.StdinPipe())
	output := must(command.StdoutPipe())
	must(0, command.Start())
	r.t.Cleanup(func() {
		input.Close()
		command.Wait()
	})
	return &interpreter{json.NewEncoder(input), json.NewDecoder(output)}
}

func (r *reader) runPython(b block) error {
	if r.python == nil {
		r.python = r.startPython()
	}
	if err := r.python.blocks.Encode([]any{b.page, b.line, b.code}); err != nil {
		return err
	}
	var traceback string
	if err := r.python.faults.Decode(&traceback); err != nil {
		return fmt.Errorf("the interpreter ended: %w", err)
	}
	if traceback != "" {
		return errors.New(traceback)
	}
	return nil
}
