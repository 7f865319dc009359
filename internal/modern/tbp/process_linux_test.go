package tbp

import (
	"io"
	"net"
	"os"
	"os/exec"
	"os/signal"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/flipstack/flipstack/env/modern"
)

// awaitState waits until both processes that the test's bot listed are in one of some states. X is gone.
func awaitState(t *testing.T, states string) {
	t.Helper()
	list, _ := os.ReadFile("pids")
	pids := strings.Fields(string(list))
	if len(pids) != 2 {
		t.Fatalf("the bot listed the processes %q", pids)
	}
	for _, pid := range pids {
		for deadline := time.Now().Add(20 * time.Second); ; time.Sleep(5 * time.Millisecond) {
			state := "X"
			if stat, err := os.ReadFile("/proc/" + pid + "/stat"); err == nil {
				state = strings.Fields(string(stat))[2]
			}
			if strings.Contains(states, state) {
				break
			}
			if time.Now().After(deadline) {
				t.Fatalf("process %s is in state %s, not one of %s", pid, state, states)
			}
		}
	}
}

func TestABotAndItsChildAreSuspendedAndThenKilled(t *testing.T) {
	t.Chdir(t.TempDir())
	client := open(t, commandOf(t, "testbot pid parent stubborn"))
	if _, err := playAlone(t, client, modern.DefaultRules(), 2); err != nil {
		t.Fatal(err)
	}
	awaitState(t, "T")
	client.Close()
	awaitState(t, "XZ")
}

func TestACrashIsSeenThoughAChildHoldsTheOutput(t *testing.T) {
	t.Chdir(t.TempDir())
	_, err := playAlone(t, open(t, commandOf(t, "testbot pid parent crash")), modern.DefaultRules(), 5)
	if err == nil || !strings.HasPrefix(err.Error(), "crashed: exit status 3") {
		t.Errorf("got %v", err)
	}
	awaitState(t, "XZ")
}

func TestBotsDieWithAKilledReferee(t *testing.T) {
	t.Chdir(t.TempDir())
	referee := exec.Command("referee")
	output, _ := referee.StdoutPipe()
	if err := referee.Start(); err != nil {
		t.Fatal(err)
	}
	io.Copy(io.Discard, output)
	awaitState(t, "RS")
	referee.Process.Kill()
	referee.Wait()
	awaitState(t, "XZ")
}

func TestABotDoesNotInheritAnIgnoredSIGPIPE(t *testing.T) {
	signal.Ignore(syscall.SIGPIPE)
	defer signal.Reset(syscall.SIGPIPE)
	client := open(t, commandOf(t, "cat"))
	status, _ := os.ReadFile("/proc/" + strconv.Itoa(client.link.ID()) + "/status")
	ignored, err := strconv.ParseUint(string(regexp.MustCompile(`SigIgn:\s*(\w+)`).FindSubmatch(status)[1]), 16, 64)
	if err != nil || ignored>>(syscall.SIGPIPE-1)&1 != 0 {
		t.Errorf("the ignored signals are %x, %v", ignored, err)
	}
}

// The check is on the system's own account of the bot, which load does not change.
func TestThinkTimeIsCPUTime(t *testing.T) {
	const moves, think = 20, 15 * time.Millisecond
	for _, quirks := range []string{"think", "think think", "parent"} {
		t.Chdir(t.TempDir())
		command := commandOf(t, "testbot pid "+quirks)
		command.Think = think
		client := open(t, command)
		if _, err := playAlone(t, client, modern.DefaultRules(), moves); err != nil {
			t.Fatal(err)
		}
		var ticks int
		list, _ := os.ReadFile("pids")
		for _, pid := range strings.Fields(string(list)) {
			stat, _ := os.ReadFile("/proc/" + pid + "/stat")
			for _, field := range strings.Fields(string(stat))[13:15] {
				n, _ := strconv.Atoi(field)
				ticks += n
			}
		}
		reported, _ := client.CPUTime()
		real := time.Duration(ticks)*10*time.Millisecond - client.timer.free
		if want := moves * think; (reported-want).Abs() > want/4 || (real-reported).Abs() > 60*time.Millisecond {
			t.Errorf("%s: the bot used %v, and is reported to have used %v; want %v", quirks, real, reported, want)
		}
	}
}

func TestAnIdleBotIsNotWaitedFor(t *testing.T) {
	command := commandOf(t, "testbot")
	command.Think = time.Hour
	client := open(t, command)
	if _, err := playAlone(t, client, modern.DefaultRules(), 3); err != nil || client.OutOfReach() {
		t.Fatalf("got %v; out of reach: %t", err, client.OutOfReach())
	}
}

// serveBot runs a bot outside the client's process group, for the relay that connects.
func serveBot(t *testing.T) {
	listener, err := net.Listen("unix", "socket")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { listener.Close() })
	go func() {
		near, err := listener.Accept()
		if err != nil {
			return
		}
		stream, _ := near.(*net.UnixConn).File()
		near.Close()
		defer stream.Close()
		bot := exec.CommandContext(t.Context(), "testbot", "log")
		bot.Stdin, bot.Stdout = stream, stream
		bot.Run()
	}()
}

func TestABotOutOfReachIsTimedByTheClock(t *testing.T) {
	if _, err := exec.LookPath("setsid"); err != nil {
		t.Skip("needs setsid")
	}
	const moves, think = 3, 4 * longestIdle
	for _, line := range []string{
		"setsid -w testbot log",
		"setsid testbot log",
		`sh -c 'cat | setsid -w testbot log | cat'`,
		`sh -c 'mkfifo in out; setsid -f sh -c "exec testbot log <in >out"; cat out & exec cat >in'`,
		"relay",
	} {
		t.Chdir(t.TempDir())
		if line == "relay" {
			serveBot(t)
		}
		command := commandOf(t, line)
		command.Think = think
		client := open(t, command)
		if _, err := playAlone(t, client, modern.DefaultRules(), moves); err != nil {
			t.Fatalf("%s: %v", line, err)
		}
		// A busy machine can only add to the time.
		if used, isCPU := client.CPUTime(); isCPU || !client.OutOfReach() || used < moves*think {
			t.Errorf("%s: it is charged %v (CPU time: %t), want %v by the clock", line, used, isCPU, moves*think)
		}
		log, _ := os.ReadFile("messages")
		if want := "rules\nstart\nsuggest\nstop\nstart\nsuggest\nstop\nstart\nsuggest\n"; !strings.HasPrefix(string(log), want) {
			t.Errorf("%s: it could think between its moves, having heard %q", line, log)
		}
	}
}
