package frame

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"

	urfave "github.com/urfave/cli/v2"

	"github.com/flipstack/flipstack/internal/base/files"
	"github.com/flipstack/flipstack/internal/base/setting"
	"github.com/flipstack/flipstack/internal/base/text"
)

// JSONFlag asks for the result as JSON. See [Call.JSON].
var JSONFlag = setting.Bool("json", "print the result as one JSON value")

// Call is one use of a command: its arguments, flags and streams.
type Call struct {
	*setting.Values
	*files.Set
	// Context ends on Ctrl-C or SIGTERM. Save what can be saved and return its error.
	Context context.Context
	// Program and Command are names, for messages.
	Program, Command string
	Args             []string
	Stdin            io.Reader
	// Stdout is for results. A failed write is reported when the command ends.
	Stdout io.Writer
	Stderr io.Writer

	app    *app
	parsed *urfave.Context
}

func (a *app) newCall(command *Command, parsed *urfave.Context) (*Call, error) {
	c := &Call{
		Context: parsed.Context, Program: a.Name, Command: command.Name, Args: parsed.Args().Slice(),
		Stdin: a.stdin, Stdout: a.stdout, Stderr: a.stderr,
		app: a, parsed: parsed,
	}
	c.Values = &setting.Values{Note: func(message string) { c.Notef("%s", message) }, Source: c.parseFileOrText}
	c.Set = files.NewSet(c.Context, c.Values, c.Stdin)
	for _, flag := range command.Flags {
		if !parsed.IsSet(flag.Name()) {
			continue
		}
		if err := c.Read(flag, parsed.String(flag.Name())); err != nil {
			return nil, setting.Usagef("--%s: %w", flag.Name(), err)
		}
	}
	if !c.JSON() && slices.ContainsFunc(command.Flags, c.takesStdout) {
		c.Stdout = a.stderr
	}
	return c, nil
}

// takesStdout reports whether a flag sends a file down stdout's pipe, as
// "--out /dev/stdout" can. Text in the same pipe would damage that file.
func (c *Call) takesStdout(flag setting.Setting) bool {
	stdout, isFile := c.app.stdout.to.(*os.File)
	if !isFile || flag.Spec().Placeholder != "FILE" || !c.Has(flag) {
		return false
	}
	pipe, err := stdout.Stat()
	named, _ := os.Stat(c.Typed(flag))
	return err == nil && pipe.Mode()&fs.ModeNamedPipe != 0 && os.SameFile(pipe, named)
}

// JSON reports whether --json was given, so that stdout must hold exactly what
// [Call.PrintJSON] writes.
func (c *Call) JSON() bool { return JSONFlag.Get(c) }

// Printf writes part of the result to stdout, with control characters other
// than line ends spelled out.
func (c *Call) Printf(format string, args ...any) {
	io.WriteString(c.Stdout, text.SafeLines(fmt.Sprintf(format, args...)))
}

// Notef writes a message and a line end to stderr, as safely as [Call.Printf].
func (c *Call) Notef(format string, args ...any) {
	fmt.Fprintln(c.Stderr, text.SafeLines(fmt.Sprintf(format, args...)))
}
