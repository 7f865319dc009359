package manual

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/interp"
	"mvdan.cc/sh/v3/syntax"
)

// smallLimits are added to a command's flags. The first set that the command
// does not refuse is used, since only the modern rules take --nodes.
var smallLimits = map[string][]string{
	"train":  {"--budget 3k --nodes 50 --train-nodes 50", "--budget 10k"},
	"eval":   {"--budget 2k --nodes 50", "--budget 200k"},
	"record": {"--max-pieces 300 --nodes 50", "--max-pieces 300"},
	"match":  {"--games 2 --max-pieces 20"},
	"review": {"--nodes 500"},
	"bench":  {"--time 1ms"},
}

// notRun gives the reason for each program that an example may name, but that no example runs.
var notRun = map[string]string{
	"git":        "it needs the network",
	"micromamba": "it installs programs",
	"pip":        "it installs packages; the server's tests install ours",
	"temporal":   "the cluster's tests start a server, on a free port",
}

// ordinaryPrograms are run as they are.
var ordinaryPrograms = []string{"cat", "chmod", "cp", "grep", "head", "ls", "mkdir", "tail"}

const usageExitCode = 2

// amount is a count or a time. The program does not read a value that a small limit overrides, so the test must.
var amount = regexp.MustCompile(`^\d[\d_,.]*(e\d+|[kMG]|ms|s|m|h)?$`)

func (r *reader) runShell(code string) error {
	script, err := syntax.NewParser().Parse(strings.NewReader(code), "")
	if err != nil {
		return err
	}
	// The shell gets a home of its own, for examples that write to ~/.bashrc.
	variables := append(environment(), "HOME="+r.folder, "USERPROFILE="+r.folder)
	shell := must(interp.New(
		interp.Dir(r.folder),
		interp.Env(expand.ListEnviron(variables...)),
		interp.Params("-e", "-u", "-o", "pipefail"),
		interp.StdIO(nil, io.Discard, r.t.Output()),
		interp.ExecHandlers(func(interp.ExecHandlerFunc) interp.ExecHandlerFunc { return r.execute }),
	))
	return shell.Run(r.ctx, script)
}

// execute runs one command of a script. Any failure ends the script, even before && or in a pipe.
func (r *reader) execute(ctx context.Context, words []string) (err error) {
	shell := interp.HandlerCtx(ctx)
	switch program := words[0]; {
	case notRun[program] != "":
		r.t.Logf("%s is not run: %s", program, notRun[program])
	case program == "flipstack-cluster": // It would wait for a server, so its flags are only read.
		_, err = r.output(filepath.Join(programs, program), append(words[1:], "--help")...)
	case program == "flipstack":
		err = r.runShrunk(shell, filepath.Join(programs, program), words[1:])
	case program == "./mine":
		err = r.runShrunk(shell, filepath.Join(r.folder, program), words[1:])
	case program == "go" && len(words) > 2:
		err = r.runGoTool(shell, words[1], words[2:])
	case slices.Contains(ordinaryPrograms, program):
		err = r.runProgram(shell, program, words[1:])
	default:
		err = errors.New("shell_test.go has no rule for this command")
	}
	if err != nil {
		return fmt.Errorf("%s: %w", strings.Join(words, " "), err)
	}
	return nil
}

// runGoTool works in the reader's own module if there is one, and otherwise in the checkout.
func (r *reader) runGoTool(shell interp.HandlerContext, verb string, args []string) error {
	target := args[0]
	switch {
	case verb == "mod" || verb == "get" || strings.Contains(target, "@"):
		r.t.Logf("go %s %s is not run: it needs the network", verb, target)
		return nil
	case verb == "run" && target == "." && r.hasModule():
		return r.runShrunk(shell, filepath.Join(r.folder, "mine"), args[1:])
	case verb == "run" && target == ".":
		return r.runShrunk(shell, filepath.Join(programs, "flipstack"), args[1:])
	case r.hasModule() && verb == "build":
		_, err := r.output("go", append([]string{verb}, args...)...)
		return err
	case verb == "install" || verb == "test" || verb == "build": // CI does these, so the packages only have to exist.
		packages := slices.DeleteFunc(args, func(arg string) bool { return !strings.HasPrefix(arg, ".") })
		_, err := r.output("go", append([]string{"-C", checkout, "list"}, packages...)...)
		return err
	}
	_, err := r.output("go", append([]string{"-C", checkout, verb}, args...)...)
	return err
}

func (r *reader) runShrunk(shell interp.HandlerContext, program string, args []string) error {
	if len(args) == 0 || smallLimits[args[0]] == nil {
		return r.runProgram(shell, program, args)
	}
	for _, limits := range smallLimits[args[0]] {
		limits := strings.Fields(limits)
		for i, flag := range args[:len(args)-1] {
			if strings.HasPrefix(flag, "--") && slices.Contains(limits, flag) && !amount.MatchString(args[i+1]) {
				return fmt.Errorf("%s is no amount for %s", args[i+1], flag)
			}
		}
		err := r.runProgram(shell, program, slices.Concat(args, limits))
		if exit, ok := errors.AsType[*exec.ExitError](err); !ok || exit.ExitCode() != usageExitCode {
			return err
		}
	}
	return r.runProgram(shell, program, args)
}
