package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/flipstack/flipstack/internal/testkit/tbptest"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){
		"flipstack": func() { os.Exit(Main(os.Args[1:], Extension{})) },
		"testbot":   func() { tbptest.Main(os.Args[1:]) },
	})
}

// TestScript runs testdata/script. Beside testscript's own commands there are:
//
//	exits CODE PROGRAM ARG...   run a program, which must exit with CODE
//	json FILE PATH PATTERN      FILE (or stdout) is one JSON value, whose part at PATH matches
//
// $SAMPLES is the folder of sample replays.
func TestScript(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:  "testdata/script",
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": scriptExits, "json": scriptJSON},
		Setup: func(env *testscript.Env) error {
			samples, err := filepath.Abs("../../replay/testdata")
			env.Setenv("SAMPLES", samples)
			return err
		},
	})
}

func scriptExits(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 {
		ts.Fatalf("usage: exits CODE PROGRAM ARG...")
	}
	code := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		code = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d, want %s", code, args[0])
	}
	if stderr := ts.ReadFile("stderr"); strings.Contains(stderr, "goroutine ") || strings.Contains(stderr, "internal error") {
		ts.Fatalf("the program crashed")
	}
}

// scriptJSON follows a path such as results.0.lines.mean, in which "#" is a
// list's length. The pattern must match all of a string, or of any other
// value's compact JSON. Negated, it passes if the part is missing or differs.
func scriptJSON(ts *testscript.TestScript, negated bool, args []string) {
	if len(args) != 3 {
		ts.Fatalf("usage: json FILE PATH PATTERN")
	}
	data := ts.ReadFile(args[0])
	if !json.Valid([]byte(data)) {
		ts.Fatalf("%s is not exactly one JSON value", args[0])
	}
	decoder := json.NewDecoder(strings.NewReader(data))
	decoder.UseNumber()
	var value any
	ts.Check(decoder.Decode(&value))
	got, found := jsonPart(value, strings.Split(args[1], "."))
	matches, err := regexp.MatchString("^(?:"+args[2]+")$", got)
	ts.Check(err)
	if (found && matches) == negated {
		ts.Fatalf("%s is %q (found: %t)", args[1], got, found)
	}
}

func jsonPart(value any, path []string) (string, bool) {
	for _, key := range path {
		found := false
		switch parent := value.(type) {
		case map[string]any:
			value, found = parent[key]
		case []any:
			if key == "#" {
				return fmt.Sprint(len(parent)), true
			}
			if i, err := strconv.Atoi(key); err == nil && i >= 0 && i < len(parent) {
				value, found = parent[i], true
			}
		}
		if !found {
			return "", false
		}
	}
	if s, ok := value.(string); ok {
		return s, true
	}
	compact, err := json.Marshal(value)
	return string(compact), err == nil
}
