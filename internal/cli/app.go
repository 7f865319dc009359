// Package cli is the flipstack command line. Each command has one file, which
// turns flags into a library call and its result into output; the other files
// hold what all commands share.
package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"
	"time"

	urfave "github.com/urfave/cli/v2"

	"github.com/flipstack/flipstack/agent/assess"
	"github.com/flipstack/flipstack/internal/base/setting"
	"github.com/flipstack/flipstack/internal/base/text"
	"github.com/flipstack/flipstack/internal/game"
	"github.com/flipstack/flipstack/internal/simd"
)

// Command is one subcommand.
type Command struct {
	Name string
	// Args names the arguments, and so fixes how many there may be: "MODEL",
	// "[MODEL]", "MODEL MODEL", "MODEL..." or "[FILE...]". It is empty for none.
	Args     string
	Summary  string   // One line, for the list of commands.
	About    string   // Paragraphs for the command's help.
	Examples []string // Command lines without the program's name, each with an optional " # comment".
	Flags    []setting.Setting
	Run      func(*Call) error
}

// Extension is what another program adds to the command line.
type Extension struct {
	Program  string // The name in help and messages; "flipstack" if empty.
	Commands []Command
	// Own holds a user's features and named bots. The program then goes by its file's name.
	Own game.Own
	// RunnerFlags are added to train and eval. Suggested commands repeat them, except for the Secrets.
	RunnerFlags, Secrets []setting.Setting
	// Runner returns the runner that those flags ask for, or nil for the local
	// one. It can close the runner with [Call.Defer].
	Runner func(*Call) (assess.Runner, error)
}

// app is one run of the program.
type app struct {
	Extension
	commands []Command
	stdin    io.Reader
	stdout   *resultWriter
	stderr   io.Writer
}

func newApp(extension Extension, stdin io.Reader, stdout, stderr io.Writer) *app {
	a := &app{Extension: extension, stdin: stdin, stdout: &resultWriter{to: stdout}, stderr: stderr}
	if a.Own != nil {
		a.Program = executableName()
	} else if a.Program == "" {
		a.Program = "flipstack"
	}
	distributed := func(command Command) Command {
		command.Flags = slices.Concat(command.Flags, setting.Group("Other machines", a.RunnerFlags...))
		return command
	}
	a.commands = slices.Concat([]Command{
		distributed(trainCommand()), distributed(evalCommand()), compareCommand(), matchCommand(), suggestCommand(),
		recordCommand(), replayCommand(), watchCommand(), playCommand(), inspectCommand(), exportCommand(),
		solveCommand(), modelsCommand(), featuresCommand(), benchCommand(), serveCommand(), tbpCommand(),
	}, a.Commands, []Command{completionCommand(), helpCommand()})
	return a
}

// Main runs the command line args, which exclude the program's name, and
// returns the exit code.
func Main(args []string, extension Extension) int {
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGQUIT}
	if !signal.Ignored(syscall.SIGHUP) { // Under nohup it must stay ignored.
		signals = append(signals, syscall.SIGHUP)
	}
	ctx, stop := signal.NotifyContext(context.Background(), signals...)
	defer stop()
	// A later signal ends the program at once. The delay is for tools such as
	// timeout, which send theirs twice.
	context.AfterFunc(ctx, func() { time.AfterFunc(time.Second, stop) })
	// One move of the deepest searches takes minutes.
	defer context.AfterFunc(ctx, func() {
		time.AfterFunc(5*time.Second, func() { fmt.Fprintln(os.Stderr, "\nStill stopping; another Ctrl-C quits at once.") })
	})()
	// A reader that leaves early must not kill work that has a file to save.
	signal.Ignore(syscall.SIGPIPE)
	return newApp(extension, os.Stdin, os.Stdout, os.Stderr).run(ctx, args)
}

func (a *app) run(ctx context.Context, args []string) (code int) {
	var command *Command
	var err error
	defer func() {
		if fault := recover(); fault != nil {
			err = fmt.Errorf("internal error: %v (this is a bug in version %s; please report it with the command line)", fault, Version())
		}
		code = a.finish(ctx, command, err)
	}()
	if err = a.checkOwn(); err != nil {
		return
	}
	if len(args) > 0 && args[0] == completeWord {
		a.complete(args[1:])
		return
	}
	if command, args, err = a.arrange(args); err == nil {
		err = a.dispatcher().RunContext(ctx, append([]string{a.Program}, args...))
	}
	return
}

func (a *app) command(name string) *Command {
	if i := slices.IndexFunc(a.commands, func(c Command) bool { return c.Name == name }); i >= 0 {
		return &a.commands[i]
	}
	return nil
}

func (a *app) commandNames() (names []string) {
	for _, command := range a.commands {
		names = append(names, command.Name)
	}
	return names
}

// dispatcher describes the commands to urfave/cli. Its own help command is
// off, since it would take a file named "h" for a request, and so is its exit
// handler, which would skip deferred calls.
func (a *app) dispatcher() *urfave.App {
	dispatcher := &urfave.App{
		Name:                  a.Program,
		Version:               Version(),
		HideHelp:              true,
		Writer:                a.stdout,
		ErrWriter:             a.stderr,
		CustomAppHelpTemplate: programHelp,
		ExitErrHandler:        func(*urfave.Context, error) {},
	}
	for i := range a.commands {
		command := &a.commands[i]
		described := &urfave.Command{
			Name:               command.Name,
			Usage:              command.Summary,
			ArgsUsage:          command.Args,
			Description:        a.description(command),
			HideHelp:           true,
			CustomHelpTemplate: commandHelp,
			OnUsageError:       func(_ *urfave.Context, err error, _ bool) error { return setting.Usage(err) },
			Action: func(parsed *urfave.Context) error {
				call, err := a.newCall(command, parsed)
				if err != nil {
					return err
				}
				defer call.Close()
				noteUnknownKernel(call)
				return command.Run(call)
			},
		}
		// The settings parse their own values, since urfave's number flags read 010 as 8 and accept NaN.
		for _, flag := range command.Flags {
			described.Flags = append(described.Flags, &urfave.StringFlag{Name: flag.Name()})
		}
		dispatcher.Commands = append(dispatcher.Commands, described)
	}
	return dispatcher
}

// noteUnknownKernel keeps a mistyped FLIPSTACK_KERNEL from passing for a test of another kernel.
func noteUnknownKernel(c *Call) {
	if name := os.Getenv("FLIPSTACK_KERNEL"); strings.TrimSpace(name) != "" {
		if _, err := text.Choose("kernel", name, simd.Names); err != nil {
			c.Notef("Ignoring FLIPSTACK_KERNEL: %v.", err)
		}
	}
}
