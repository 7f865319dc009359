//go:build unix

package cli

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

// A pane is a terminal on a private tmux server, in which the program runs once.
type pane struct {
	*testing.T
	folder string
}

// newPane runs a command line at 80x24, and notes the terminal's modes before and after.
func newPane(t *testing.T, commandLine string) pane {
	if _, err := exec.LookPath("tmux"); err != nil {
		t.Skip("tmux is not installed")
	}
	t.Parallel()
	folder, err := os.MkdirTemp("", "tmux") // A socket's path must be short.
	if err != nil {
		t.Fatal(err)
	}
	p := pane{t, folder}
	t.Cleanup(func() {
		exec.Command("tmux", "-S", filepath.Join(folder, "socket"), "kill-server").Run()
		os.RemoveAll(folder)
	})
	p.write("command", "echo $$ >pid\n"+commandLine)
	p.write("session", `trap : INT; unset NO_COLOR; export LC_ALL=C.UTF-8 TERM=xterm-256color
stty -g >before; sh command; code=$?; stty -g >after; printf "\rexit $code\n"; read line`)
	p.tmux("new-session", "-d", "-x", "80", "-y", "24", "-c", folder, "sh", "session")
	return p
}

func (p pane) write(name, content string) {
	if err := os.WriteFile(filepath.Join(p.folder, name), []byte(content), 0o666); err != nil {
		p.Fatal(err)
	}
}

func (p pane) output(program string, args ...string) string {
	p.Helper()
	command := exec.Command(program, args...)
	command.Dir = p.folder
	output, err := command.CombinedOutput()
	if err != nil {
		p.Fatalf("%v: %v\n%s", command, err, output)
	}
	return string(output)
}

func (p pane) tmux(args ...string) string {
	p.Helper()
	return p.output("tmux", append([]string{"-u", "-f", os.DevNull, "-S", filepath.Join(p.folder, "socket")}, args...)...)
}

func (p pane) keys(keys ...string) { p.tmux(append([]string{"send-keys"}, keys...)...) }

// await returns the match of a pattern, once the screen has one.
func (p pane) await(pattern string) []string {
	p.Helper()
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(25 * time.Millisecond) {
		screen := p.tmux("capture-pane", "-p", "-J")
		if match := regexp.MustCompile(pattern).FindStringSubmatch(screen); match != nil {
			return match
		} else if time.Now().After(deadline) {
			p.Fatalf("the screen never matched %q:\n%s", pattern, screen)
		}
	}
}

func (p pane) signal(signal syscall.Signal) {
	pid, err := strconv.Atoi(strings.TrimSpace(p.output("cat", "pid")))
	if err == nil {
		err = syscall.Kill(pid, signal)
	}
	if err != nil {
		p.Fatal(err)
	}
}

// exits checks the exit code, and that the terminal is as it was.
func (p pane) exits(code int) {
	p.Helper()
	if got := p.await(`exit (\d+)`)[1]; got != fmt.Sprint(code) {
		p.Fatalf("exit %s, want %d:\n%s", got, code, p.tmux("capture-pane", "-p"))
	}
	p.output("cmp", "before", "after")
	if modes := p.tmux("display", "-p", "#{alternate_on} #{cursor_flag} #{mouse_any_flag} #{keypad_cursor_flag}"); modes != "0 1 0 0\n" {
		p.Errorf("alternate screen, cursor, mouse and keypad are %s", modes)
	}
}

func (p pane) inspects(file string, wanted ...string) {
	p.Helper()
	report := strings.Join(strings.Fields(p.output("flipstack", "inspect", file)), " ") + " "
	for _, want := range wanted {
		if !strings.Contains(report, want+" ") {
			p.Errorf("%s lacks %q: %s", file, want, report)
		}
	}
}

func TestTmuxReplayTakesKeysAndFollowsAResize(t *testing.T) {
	p := newPane(t, "flipstack record dt20 --seed 7 --max-pieces 500 && flipstack replay - --at 20 <game.replay")
	p.await(`(?s)seed 7.*runner-up.*landing_height.*paused.* 20 / 500`)
	p.keys("Right", "Right", "Left", "Up")
	p.await(`paused 5/s.* 21 / 500`)
	p.keys("g", "3", "0", "0", "Enter", "?")
	p.await(`go to the highest stack`)
	p.keys("x")
	p.await(`landing_height`)
	p.tmux("resize-window", "-x", "30", "-y", "8")
	p.await(`too small`)
	p.tmux("resize-window", "-x", "120", "-y", "50")
	p.await(`(?s)▀{40}.* 300 / 500`)
	p.keys("f")
	p.await(`(?s)capped.*500 / 500`)
	p.keys("q")
	p.exits(0)
}

func TestTmuxWatchSavesAndRestoresWhenInterrupted(t *testing.T) {
	for name, interrupt := range map[string]func(pane){
		"SIGTERM": func(p pane) { p.signal(syscall.SIGTERM) },
		"SIGHUP":  func(p pane) { p.signal(syscall.SIGHUP) },
		"Ctrl-C":  func(p pane) { p.keys("C-c") },
	} {
		t.Run(name, func(t *testing.T) {
			p := newPane(t, "exec flipstack watch dt20 --preview 1 --speed max --out watched.replay")
			p.await(`Lines [1-9]`)
			interrupt(p)
			p.exits(130)
			p.inspects("watched.replay", "end quit", "moves "+p.await(`([\d,]+) moves`)[1])
		})
	}
}

// One move of this search takes minutes.
func TestTmuxAHugeSearchShowsProgressAndObeysCtrlC(t *testing.T) {
	const huge = " --depth 7 --beam 10000 --preview 4"
	for name, line := range map[string]string{
		"one":          "flipstack watch evolved-wide" + huge,
		"side by side": "flipstack watch evolved-wide evolved-wide" + huge,
		"training":     "flipstack train --watch --from evolved-wide" + huge,
	} {
		t.Run(name, func(t *testing.T) {
			p := newPane(t, "exec "+line)
			p.await(`(Thinking for|training) \d+s`)
			p.keys("C-c")
			p.exits(130)
		})
	}
}

func TestTmuxWatchPrintsTheCommandForItsGame(t *testing.T) {
	p := newPane(t, "NO_COLOR=1 flipstack watch lee --rules wide --position '#######.#######' --speed 0.01")
	seed := p.await(`(?s)seed (\d+).*██████████████`)[1]
	if colored := regexp.MustCompile(`\x1b\[[\d;]*[34][0-8]`); colored.MatchString(p.tmux("capture-pane", "-p", "-e")) {
		t.Error("NO_COLOR was ignored")
	}
	p.keys("g", "4", "0", "Enter")
	score := p.await(`(?s)Score ([\d,]+).*paused.* 40 / 40`)[1]
	p.keys("q")
	p.exits(0)
	p.output("sh", "-c", p.await(`flipstack record .*`)[0])
	p.inspects("game.replay", "moves 40", "seed "+seed, "score "+score)
}

func TestTmuxPlayOffersToSave(t *testing.T) {
	for answer, file := range map[string]string{"": "game-2.replay", "mine": "mine.replay", "./here": "here.replay", "~/home": "home.replay", "n": ""} {
		t.Run(answer, func(t *testing.T) {
			p := newPane(t, "touch game.replay; HOME=$PWD flipstack play --ascii --seed 5")
			p.await(`Moves 0`)
			p.keys("a", "Left", "w", "Space", "d", "Right", "Up", "s", "Space", "h")
			p.await(`(?s)Moves 2.*the model's move`)
			p.keys("q")
			p.await(`Save the replay as game-2.replay\?`)
			p.keys("game.replay", "Enter")
			p.await(`game.replay already exists`)
			p.keys(answer, "Enter")
			if p.exits(0); file != "" {
				p.inspects(file, "moves 2", "seed 5", "end quit")
			} else if files := p.output("sh", "-c", "ls *.replay"); files != "game.replay\n" {
				t.Errorf("saved %s", files)
			}
		})
	}
}

func TestTmuxFlipTakesTheMouseAndSurvivesAKill(t *testing.T) {
	p := newPane(t, "exec flipstack play --game flip --size 5x5 --seed 2 --out flip.replay")
	p.await(`Presses 0`)
	p.keys("-l", "\x1b[<0;20;12M\x1b[<0;20;12m")
	p.await(`(?s)Presses 1.*row 3, column 3`)
	p.signal(syscall.SIGKILL)
	p.await(`exit 137`)
	p.inspects("flip.replay", "moves 1", "end unfinished")
}

func TestTmuxModernPlayAgainstABot(t *testing.T) {
	p := newPane(t, "flipstack play --against modern-basic --strength 2 --pps 20 --seed 3 --out versus.replay")
	p.await(`(?s)Hold.*Next.*Hold.*Next.*Paused.*You.*modern-basic`)
	p.keys("p", "c", "x", "z", "Left", "v", "Space")
	p.await(`\+\d+`) // the garbage meter
	for !strings.Contains(p.tmux("capture-pane", "-p"), "Press q") {
		p.keys("v", "Space")
	}
	p.await(`(?s)Game over.*Won|Won.*Game over`)
	p.keys("q")
	p.await(`You lost against modern-basic`)
	p.exits(0)
	p.inspects("versus.replay", "a person lost:", "modern-basic won:")
}

func TestTmuxTetrioShowsTheSpawnAndTakesAHalfTurn(t *testing.T) {
	p := newPane(t, "flipstack play --rules tetrio --against modern-basic --ascii --seed 2 --out game.replay")
	p.await(`(?s)@@.*@@.*Paused`)
	p.keys("p", "e", "Space")
	p.await(`##`)
	p.keys("q")
	p.exits(0)
	p.output("flipstack", "export", "game.replay", "--out", "game.json")
	if moves := p.output("cat", "game.json"); !strings.Contains(moves, `"orientation":"south"`) {
		t.Errorf("no piece was turned over: %s", moves)
	}
}

func TestTmuxNobodyWinsAgainstABotThatNeverMoves(t *testing.T) {
	p := newPane(t, "flipstack play --against 'tbp:testbot stillborn'")
	p.exits(1)
	p.await("the opponent made no move")
}

func TestTmuxEscapePauses(t *testing.T) {
	p := newPane(t, "flipstack play --rules modern --out game.replay")
	p.await(`Hold`)
	p.keys("Escape")
	p.await(`Paused`)
	p.keys("q")
	p.exits(0)
}

func TestTmuxWatchesSideBySide(t *testing.T) {
	for models, last := range map[string]string{
		"dt20 evolved-preview random":   `(?m)^random: \d+ moves`,
		"modern-basic --against random": `modern-basic won against random`,
	} {
		t.Run(models, func(t *testing.T) {
			p := newPane(t, "flipstack watch --seed 1 --speed 100 "+models)
			p.await(`(?s)Game.*random`)
			p.keys("q")
			p.await(last)
			p.exits(0)
		})
	}
}

func TestTmuxAnUnusableTerminalHarmsNoFile(t *testing.T) {
	for commandLine, reason := range map[string]string{
		"TERM=dumb flipstack watch lee --out old --force":  `TERM is "dumb"`,
		"TERM=nonesuch flipstack play --out old --force":   `TERM is "nonesuch"`,
		"flipstack watch lee --out old --force >/dev/null": `standard output is not a terminal`,
	} {
		t.Run(reason, func(t *testing.T) {
			p := newPane(t, "echo kept >old; "+commandLine)
			p.exits(1)
			if p.await(reason); p.output("cat", "old") != "kept\n" {
				t.Error("the old file was replaced")
			}
		})
	}
}

func TestTmuxWatchingATrainingRunChangesNothing(t *testing.T) {
	const train = "flipstack train --preview 0 --features dt --size 10x10 --workers 1"
	p := newPane(t, train+" --generations 1000000 --watch --out watched.json")
	p.await(`(?s)Training.*Lines.*training \d+%, generation \d+.* lines a game.*█.*row_transitions +[-+]\d`)
	p.keys("q")
	generations := p.await(`Saved watched.json after ([\d,]+) generation`)[1]
	p.exits(130)

	// Both runs end one generation later, so that both choose their weights in the same way.
	next, _ := strconv.Atoi(strings.ReplaceAll(generations, ",", ""))
	limit := []string{"--generations", strconv.Itoa(next + 1)}
	p.output("flipstack", append([]string{"train", "--out", "watched.json", "--resume"}, limit...)...)
	p.output("flipstack", slices.Concat(strings.Fields(train)[1:], limit, []string{"--out", "plain.json"})...)
	weights := func(model string) string {
		_, table, _ := strings.Cut(p.output("flipstack", "models", model), "Weights:")
		table, _, _ = strings.Cut(table, "To repeat")
		return table
	}
	if watched, plain := weights("watched.json"), weights("plain.json"); watched != plain || watched == "" {
		t.Errorf("watched:%s\nplain:%s", watched, plain)
	}
}

func TestTmuxPractiseFromAReplayAndComeBack(t *testing.T) {
	sample, _ := filepath.Abs("../../replay/testdata/match.ttrm")
	p := newPane(t, "flipstack replay '"+sample+"' --round 2 --player 2 --at 10")
	place := p.await(`paused.* (\d+ / 65)`)[1]
	p.keys("t")
	p.await(`(?s)Practice from move 11.*Moves +0.*PPS`)
	p.keys("Space", "Left", "Space", "u", "r", "Right", "Space", "Left", "Space")
	p.await(`Moves +2`)
	p.keys("q")
	p.await(`paused.* ` + place)
	p.keys("q")
	p.await(`Save the 2 replays as game.replay`)
	p.keys("mine", "Enter")
	p.exits(0)
	p.inspects("mine.replay", "moves 1")
	p.inspects("mine-2.replay", "moves 2")
}

func TestTmuxARematchOverwritesNoReplay(t *testing.T) {
	p := newPane(t, "echo kept >v-2.replay; flipstack play --against modern-basic --strength 1 --seed 3 --out v.replay")
	p.await(`Paused`)
	p.keys("p", "Space", "n", "n", "p", "Space", "r", "q")
	p.exits(0)
	p.inspects("v.replay", "seed 3", "a person: 1 move,")
	p.inspects("v-3.replay", "a person: 1 move,")
	if p.output("sh", "-c", "cat v-2.replay; ls *.replay | wc -l | tr -d ' '") != "kept\n3\n" {
		t.Error("a replay was overwritten, or an empty game was kept")
	}
}

func TestTmuxReviewMarksMistakesAndLeadsToPractice(t *testing.T) {
	sample, err := filepath.Abs("../../replay/testdata/match.ttrm")
	if err != nil {
		t.Fatal(err)
	}
	p := newPane(t, "flipstack replay '"+sample+"' --round 2 --review --nodes 300")
	p.await(`(?s)paused.*[?!].* 0 / 65.*n mistake`)
	p.keys("n")
	first := p.await(`(?s)<>.* (\d+) / 65\s+Move \d+ (costs|loses)`)[1]
	p.keys("l", "l")
	p.await(`Better 2/\d: [IOTSZJL]  `)
	p.keys("n", "n", "b", "b")
	p.await(` ` + first + ` / 65\s+Move `)
	p.keys("b")
	p.await(`no further mistake`)
	p.keys("x", "t")
	p.await(`Practice from move`)
	p.keys("q")
	p.await(`/ 65\s+Move `)
	p.keys("q")
	p.exits(0)
}
