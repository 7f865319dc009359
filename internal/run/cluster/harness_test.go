package cluster

import (
	"bytes"
	"context"
	"fmt"
	"math/rand/v2"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"go.temporal.io/sdk/contrib/envconfig"

	"github.com/flipstack/flipstack/internal/cli"
)

// asProgram makes the test binary flipstack-cluster, so that tests can signal and kill it.
const asProgram = "FLIPSTACK_TEST_AS_PROGRAM"

// patience only ends a test that has already failed.
const patience = 3 * time.Minute

func TestMain(m *testing.M) {
	if os.Getenv(asProgram) != "" {
		os.Exit(cli.Main(os.Args[1:], Extension()))
	}
	os.Exit(m.Run())
}

func eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for start := time.Now(); !holds(); time.Sleep(50 * time.Millisecond) {
		if time.Since(start) > patience {
			t.Fatalf("never saw %s", what)
		}
	}
}

// A transcript is output that can be read while it is written.
type transcript struct {
	mutex sync.Mutex
	text  bytes.Buffer
}

func (w *transcript) Write(data []byte) (int, error) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	return w.text.Write(data)
}

func (w *transcript) String() string {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	return w.text.String()
}

func (w *transcript) notef(format string, args ...any) { fmt.Fprintf(w, format+"\n", args...) }

// A process is a program that ends with the test at the latest.
type process struct {
	*exec.Cmd
	t              testing.TB
	stdout, stderr transcript
	exited         chan struct{}
}

// spawn starts a program that sees none of the user's own Temporal settings.
func spawn(t testing.TB, dir string, env []string, name string, args ...string) *process {
	t.Helper()
	p := &process{Cmd: exec.Command(name, args...), t: t, exited: make(chan struct{})}
	p.Dir, p.Stdout, p.Stderr, p.SysProcAttr = dir, &p.stdout, &p.stderr, diesWithParent()
	p.Env = slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "TEMPORAL_") })
	p.Env = slices.Concat(p.Env, []string{"HOME=" + dir, "XDG_CONFIG_HOME=" + dir, "AppData=" + dir}, env)
	if err := p.Start(); err != nil {
		t.Fatal(err)
	}
	go func() {
		p.Wait()
		close(p.exited)
	}()
	t.Cleanup(func() {
		p.kill()
		if t.Failed() {
			said := p.stderr.String()
			t.Logf("%v said:\n%s", args, said[max(len(said)-2000, 0):])
		}
	})
	return p
}

// launch starts flipstack-cluster in dir.
func launch(t testing.TB, dir, commandLine string, env ...string) *process {
	t.Helper()
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	return spawn(t, dir, append(env, asProgram+"=1"), self, strings.Fields(commandLine)...)
}

func (p *process) kill() {
	p.Process.Kill()
	<-p.exited
}

func (p *process) hasExited() bool {
	select {
	case <-p.exited:
		return true
	default:
		return false
	}
}

func (p *process) says(words string) {
	p.t.Helper()
	eventually(p.t, fmt.Sprintf("%q", words), func() bool { return p.hasExited() || strings.Contains(p.stderr.String(), words) })
	if !strings.Contains(p.stderr.String(), words) {
		p.t.Fatalf("%v ended without saying %q", p.Args[1:], words)
	}
}

// exits waits for the exit code, and returns the standard output.
func (p *process) exits(code int) string {
	p.t.Helper()
	select {
	case <-p.exited:
	case <-time.After(patience):
		p.t.Fatalf("%v never ended", p.Args[1:])
	}
	if got := p.ProcessState.ExitCode(); got != code {
		p.t.Fatalf("%v: exit %d, want %d", p.Args[1:], got, code)
	}
	return p.stdout.String()
}

func listen(t testing.TB) net.Listener {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { listener.Close() })
	return listener
}

// freeAddress avoids the ports that the system hands out, one of which could be
// taken while a server restarts.
func freeAddress(t testing.TB) (address string) {
	eventually(t, "a free port", func() bool {
		address = fmt.Sprint("127.0.0.1:", 20000+rand.N(10000))
		listener, err := net.Listen("tcp", address)
		return err == nil && listener.Close() == nil
	})
	return address
}

// A devServer is a real Temporal server.
type devServer struct {
	*process
	address, dir string
}

// startServer starts one that keeps its state in a file, if one is named.
func startServer(t testing.TB, database string) *devServer {
	if _, err := exec.LookPath("temporal"); err != nil {
		t.Skip("needs the temporal command on PATH: conda-forge's temporalio-cli")
	}
	s := &devServer{address: freeAddress(t), dir: t.TempDir()}
	s.start(t, database)
	return s
}

func (s *devServer) start(t testing.TB, database string) {
	_, port, _ := net.SplitHostPort(s.address)
	args := []string{"server", "start-dev", "--headless", "--ip", "127.0.0.1", "--port", port}
	if database != "" {
		args = append(args, "--db-filename", filepath.Join(s.dir, database))
	}
	// The server picks several more ports, any of which another program may take first.
	for attempts := 3; ; attempts-- {
		s.process = spawn(t, s.dir, []string{"TEMPORAL_VERSION_CHECK_DISABLED=1"}, "temporal", args...)
		eventually(t, "the server start", func() bool { return s.hasExited() || s.answers() })
		if !s.hasExited() {
			return
		}
		if attempts == 1 {
			t.Fatal("the server would not start")
		}
	}
}

func (s *devServer) settings(queue string) settings {
	return settings{envconfig.ClientConfigProfile{Address: s.address, Namespace: "default"}, queue}
}

func (s *devServer) answers() bool {
	connection, err := dial(context.Background(), s.settings(defaultQueue))
	if err != nil {
		return false
	}
	defer connection.client.Close()
	_, err = connection.census(context.Background())
	return err == nil
}

// A queue is a task queue of one test's own.
type queue struct {
	*server
	t     testing.TB
	flags string
}

func (s *devServer) queue(t testing.TB) *queue {
	name := strings.ReplaceAll(t.Name(), "/", "-")
	connection, err := dial(t.Context(), s.settings(name))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(connection.client.Close)
	return &queue{connection, t, fmt.Sprintf(" --temporal %s --task-queue %s", s.address, name)}
}

// worker starts a one-core worker.
func (q *queue) worker(env ...string) *process {
	p := launch(q.t, q.t.TempDir(), "worker --workers 1"+q.flags, env...)
	p.says("is serving")
	return p
}

// coordinator starts train or eval on the queue.
func (q *queue) coordinator(dir, commandLine string) *process {
	return launch(q.t, dir, commandLine+q.flags+" --wait "+patience.String())
}

func (q *queue) runner(notes *transcript) *runner {
	r, err := newRunner(q.t.Context(), q.server, patience, notes.notef)
	if err != nil {
		q.t.Fatal(err)
	}
	q.t.Cleanup(r.close)
	return r
}

func (q *queue) lists(cores int) {
	eventually(q.t, "the workers listed", func() bool {
		now, _ := q.census(q.t.Context())
		return now.cores >= cores
	})
}
