package bench

import (
	"bufio"
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/flipstack/flipstack/models"
)

const emulator = "qemu-aarch64"

// goForARM64 runs the go command as a cross-compiler, and returns its output.
func goForARM64(t *testing.T, args ...string) string {
	t.Helper()
	if _, err := exec.LookPath(emulator); err != nil {
		t.Skipf("%s is not on PATH (Debian has it in qemu-user), so the arm64 code is not run", emulator)
	}
	// This tells the cache of test results about files that only the cross-compiler reads.
	for _, file := range []string{"../../tetris/kernel/vector_arm64.s", "../../network/risk/vector_arm64.s", "../../network/rows/vector_arm64.s"} {
		if _, err := os.Stat(file); err != nil {
			t.Fatal(err)
		}
	}
	command := exec.CommandContext(t.Context(), "go", args...)
	command.Env = append(os.Environ(), "GOOS=linux", "GOARCH=arm64", "CGO_ENABLED=0", "FLIPSTACK_KERNEL=")
	output, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("go %s: %v\n%s", strings.Join(args, " "), err, output)
	}
	return string(output)
}

func TestEmulatedKernelTests(t *testing.T) {
	goForARM64(t, "test", "-exec", emulator, "../../tetris/kernel", "../../simd", "../../network/risk", "../../network/rows", "../../tetris/hazard")
}

func TestEmulatedSignatures(t *testing.T) {
	const test = "TestSignatures/neon"
	if output := goForARM64(t, "test", "-exec", emulator, "-v", "-run", "^"+test, "."); !strings.Contains(output, "PASS: "+test) {
		t.Errorf("%s did not run:\n%s", test, output)
	}
}

// Emulated time says nothing, so this counts instructions.
func TestEmulatedInstructions(t *testing.T) {
	program := filepath.Join(t.TempDir(), "play")
	goForARM64(t, "build", "-o", program, "./testdata/play")
	model, err := models.Builtin("evolved-greedy") // It weighs the full set of features.
	if err != nil {
		t.Fatal(err)
	}
	var weights []string
	for i, name := range model.Tetris.Features.Names() {
		weights = append(weights, fmt.Sprint(name, "=", model.Tetris.Weights[i]))
	}
	const games, moves = 4, 16
	play := append([]string{program, fmt.Sprint("-games=", games), fmt.Sprint("-moves=", moves)}, weights...)
	neon, portable := instructions(t, "neon", play)/(games*moves), instructions(t, "portable", play)/(games*moves)
	t.Logf("instructions a piece: %d with neon, %d with portable", neon, portable)
	if neon <= 0 || 4*neon > portable {
		t.Error("neon should take at most a quarter of portable's")
	}
}

// instructions counts what a program's thread executes between two calls of main.mark. The
// emulator's log lists each block of instructions as it is translated, and names it
// whenever it is entered.
func instructions(t *testing.T, kernel string, commandLine []string) (executed int) {
	t.Helper()
	command := exec.CommandContext(t.Context(), emulator, append([]string{"-d", "in_asm,exec,nochain"}, commandLine...)...)
	command.Env = append(os.Environ(), "FLIPSTACK_KERNEL="+kernel, "GOMAXPROCS=1", "GOGC=off", "GODEBUG=asyncpreemptoff=1")
	var used bytes.Buffer
	command.Stdout = &used
	log, err := command.StderrPipe()
	if err == nil {
		err = command.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	sizes, block, counted, unlisted := map[string]int{}, "", "", 0
	for lines := bufio.NewScanner(log); lines.Scan(); {
		switch line := lines.Text(); {
		case strings.HasPrefix(line, "IN:"):
			block = ""
		case strings.HasPrefix(line, "0x"):
			// 0x0007b2f0:  f94003e0  ldr x0, [sp]
			if block == "" {
				block = strings.TrimLeft(line[:strings.IndexByte(line, ':')], "0x")
				sizes[block] = 0
			}
			sizes[block]++
		case strings.HasPrefix(line, "Trace "):
			// Trace 0: 0x7f2c58000100 [00000000/000000000007b2f0/00000001/00000000] name
			thread, _, _ := strings.Cut(line, ":")
			switch marks := strings.HasSuffix(line, " main.mark"); {
			case marks && counted == "":
				counted = thread
			case marks:
				counted = ""
			case thread == counted:
				size, listed := sizes[strings.TrimLeft(strings.Split(line, "/")[1], "0")]
				if executed += size; !listed {
					unlisted++
				}
			}
		}
	}
	if err := command.Wait(); err != nil || used.String() != kernel || unlisted > 0 {
		t.Fatalf("asked for the %s kernel and got %q, with %d blocks that the log did not list: %v", kernel, &used, unlisted, err)
	}
	return executed
}
