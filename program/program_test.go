package program_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"
)

const module = "github.com/flipstack/flipstack"

// A user works in a module outside the repository.
type user struct {
	*testing.T
	folder string
}

func (u user) check(err error) {
	u.Helper()
	if err != nil {
		u.Fatal(err)
	}
}

func (u user) try(name string, args ...string) (string, error) {
	command := exec.Command(name, args...)
	command.Dir = u.folder
	command.Env = append(os.Environ(), "GOWORK="+filepath.Join(u.folder, "go.work"))
	out, err := command.CombinedOutput()
	return string(out), err
}

// expect runs a command line, which must succeed or fail as told, and print each of some texts.
func (u user) expect(succeeds bool, line string, wants ...string) {
	u.Helper()
	words := strings.Fields(line)
	out, err := u.try(words[0], words[1:]...)
	if (err == nil) != succeeds {
		u.Fatalf("%s: %v\n%s", line, err, out)
	}
	for _, want := range wants {
		if !strings.Contains(out, want) {
			u.Errorf("%s prints no %q:\n%s", line, want, out)
		}
	}
}

// newUser builds the program in testdata/mine, and the plain one beside it.
func newUser(t *testing.T) user {
	u := user{t, t.TempDir()}
	root, err := filepath.Abs("..")
	u.check(err)
	u.check(os.CopyFS(u.folder, os.DirFS("testdata/mine")))
	u.expect(true, "go mod init example.com/mine")
	if out, err := u.try("go", "work", "init", ".", root); err != nil {
		t.Fatal(err, out)
	}
	u.expect(true, "go build -pgo=off -o . . "+module)
	return u
}

func TestAProgramOfOnesOwn(t *testing.T) {
	u := newUser(t)
	u.expect(true, "./mine features", "the edges' heights")
	u.expect(true, "./mine models", "mybot", "dt20")
	u.expect(true, "./mine train --features full,mine --preview 0 --size 10x8 --generations 2 --out m.json", "37 features")
	u.expect(true, "./mine train --out m.json --resume --generations 3", "Resuming after generation 2")
	u.expect(true, "./mine models m.json", "mine train --size 10x8")
	u.expect(true, "./mine eval mybot m.json --size 10x8 --games 50 --max-pieces 2000", "a policy of your own", "as many lines as mybot")
	u.expect(true, "./mine eval mybot --method splitting --budget 20k --record-loss loss.replay", "by splitting")
	u.expect(true, "./mine suggest mybot --piece T --next I", "Best: ", "mybot has no weights")
	u.expect(true, "./mine suggest m.json --piece T --json", `"mine"`)
	u.expect(true, "./mine record m.json --max-pieces 50 --out m.replay")
	u.expect(false, "./mine eval mybto", `did you mean "mybot"`)
	u.expect(false, "./mine record mybot --depth 2", "no search to set")
	u.expect(false, "./mine train --from mybot", "no weights")

	u.expect(true, "./flipstack inspect loss.replay", "mybot", "lost")
	u.expect(true, "./flipstack inspect m.replay")
	u.expect(false, "./flipstack eval m.json", `m.json`, `needs 1 feature that this program lacks: "mine"`)

	t.Run("modern", func(t *testing.T) {
		u := user{t, u.folder}
		u.expect(true, "./mine train --rules modern --features holes,left --train-nodes 50 --nodes 100 --population 8 --generations 1 --out modern.json")
		u.expect(true, "./mine train --out modern.json --resume --generations 2", "Resuming after generation 1")
		u.expect(true, "./mine eval low modern.json --garbage 1 --games 4", "a policy of your own", "times that of low")
		u.expect(true, "./mine eval low --garbage 1 --games 4 --record-loss low.replay")
		u.expect(true, "./mine suggest low --piece T --hold I", "Keys: ", "low has no weights")
		u.expect(true, "./mine record modern.json --against low --max-pieces 30 --out versus.replay")
		u.expect(true, "./mine match low modern.json --nodes 50 --games 2 --max-pieces 30", "50 nodes", "a policy of your own")
		u.expect(true, "./flipstack inspect low.replay", "lost")
		u.expect(true, "./flipstack inspect versus.replay", "player 2  low")
		u.expect(false, "./flipstack eval modern.json", `this program lacks: "left"`)
	})
	t.Run("watch", func(t *testing.T) {
		if _, err := exec.LookPath("tmux"); err != nil || runtime.GOOS == "windows" {
			t.Skip("needs tmux")
		}
		for _, bot := range []string{"mybot", "m.json"} {
			user{t, u.folder}.watch(bot)
		}
	})
	t.Run("a name that is taken", func(t *testing.T) {
		u := user{t, u.folder}
		source, err := os.ReadFile("testdata/mine/main.go")
		u.check(err)
		u.check(os.WriteFile(filepath.Join(u.folder, "main.go"), []byte(strings.Replace(string(source), `"mine"`, `"peaks"`, 1)), 0o644))
		u.expect(false, "go run . models", `"peaks" has the name of a built-in feature`)
	})
}

// watch shows a bot on a real terminal until its game ends, and checks what was saved.
func (u user) watch(bot string) {
	tmux := func(args ...string) string {
		out, _ := u.try("tmux", append([]string{"-L", fmt.Sprint("flipstack-", os.Getpid(), bot), "-f", os.DevNull}, args...)...)
		return out
	}
	await := func(want string) {
		for deadline := time.Now().Add(time.Minute); !strings.Contains(tmux("capture-pane", "-p"), want); time.Sleep(50 * time.Millisecond) {
			if time.Now().After(deadline) {
				u.Fatalf("watching %s never shows %q:\n%s", bot, want, tmux("capture-pane", "-p"))
			}
		}
	}
	tmux("new-session", "-d", "-x", "120", "-y", "40", "./mine watch "+bot+" --size 10x6 --seed 1 --speed max --out watched.replay --force; echo status $?; cat")
	defer tmux("kill-server")
	await("Game over")
	tmux("send-keys", "q")
	await("status 0")
	u.expect(true, "./mine inspect watched.replay", bot, "lost")
}
