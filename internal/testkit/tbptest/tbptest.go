// Package tbptest has small outside bots for tests, most of which misbehave. They
// share no code with package tbp, so they also check its messages.
package tbptest

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/flipstack/flipstack/env/modern"
)

// Main is a bot that plays the lowest placement. Each argument is a quirk. Some
// show at launch, and the rest at a game's third move.
func Main(quirks []string) {
	for _, quirk := range quirks {
		launch(quirk)
	}
	fmt.Println(`{"type":"info","name":"test\u001b[2J bot","version":"1","author":"","features":[]}`)
	var b bot
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		var m message
		check(json.Unmarshal(lines.Bytes(), &m))
		if slices.Contains(quirks, "log") {
			appendTo("messages", m.Type)
		}
		switch m.Type {
		case "rules":
			if slices.Contains(quirks, "refuse") {
				fmt.Println(`{"type":"error","reason":"unsupported_rules"}`)
			}
			fmt.Println(`{"type":"ready"}`)
		case "start":
			b.start(m)
		case "play":
			at := m.Move.Location
			_, err := b.state.Play(modern.Placement{Piece: at.Type, Orientation: at.Orientation, X: at.X, Y: at.Y, Spin: m.Move.Spin})
			check(err)
		case "new_piece":
			check(b.state.Feed(m.Piece))
		case "suggest":
			b.suggest(quirks)
		case "quit":
			if !slices.Contains(quirks, "stubborn") {
				return
			}
		}
	}
	if slices.Contains(quirks, "stubborn") {
		time.Sleep(time.Minute)
	}
}

func launch(quirk string) {
	self, err := os.Executable()
	check(err)
	switch quirk {
	case "stillborn":
		os.Exit(4)
	case "mute":
		time.Sleep(time.Minute)
	case "pid":
		appendTo("pids", fmt.Sprint(os.Getpid()))
	case "think":
		go spin()
	case "spin":
		spin()
	case "parent":
		// The child holds our output open, and never reads its input.
		child := exec.Command(self, "spin")
		child.Args[0] = os.Args[0]
		child.Stdout, child.Stderr = os.Stdout, os.Stderr
		check(child.Start())
		appendTo("pids", fmt.Sprint(child.Process.Pid))
	}
}

// spin is bounded, so that a failed test leaves nothing running for long.
func spin() {
	for start := time.Now(); time.Since(start) < time.Minute; {
	}
	os.Exit(0)
}

type message struct {
	Type        string
	Hold, Piece modern.Piece
	Queue       []modern.Piece
	Board       [][]*string
	Randomizer  any
	Move        struct {
		Location struct {
			Type        modern.Piece
			Orientation modern.Orientation
			X, Y        int
		}
		Spin modern.Spin
	}
}

type bot struct {
	state modern.State
	asked int
}

func (b *bot) start(m message) {
	if len(m.Board) != modern.Height || m.Randomizer == nil && len(m.Queue) > 2 {
		panic("start lacks rows, or a dealt game lacks its randomizer")
	}
	at := modern.Position{Hold: m.Hold, Queue: m.Queue}
	for y, row := range m.Board {
		for x, cell := range row {
			if cell != nil {
				at.Board.Fill(x, y)
			}
		}
	}
	if at.Board == (modern.Board{}) {
		b.asked = 0
	}
	var err error
	b.state, err = modern.Scripted(modern.DefaultRules(), at, modern.Tally{})
	check(err)
}

const floating = `{"location":{"type":"T","orientation":"north","x":4,"y":30},"spin":"none"}`

func (b *bot) suggest(quirks []string) {
	p := slices.MinFunc(b.state.Placements(nil), func(p, q modern.Placement) int { return cmp.Compare(p.Y, q.Y) })
	if p.Piece == modern.O {
		p.Orientation, p.X, p.Y = modern.South, p.X+1, p.Y+1 // The same cells in another pose.
	}
	moves := fmt.Sprintf(`{"location":{"type":"%v","orientation":"%v","x":%d,"y":%d},"spin":"%v"}`, p.Piece, p.Orientation, p.X, p.Y, p.Spin)
	b.asked++
	for _, quirk := range quirks {
		if b.asked == 3 || b.asked > 3 && quirk == "resign" {
			moves = misbehave(quirk, moves)
		}
	}
	fmt.Printf(`{"type":"suggestion","moves":[%s]}`+"\r\n", moves)
}

func misbehave(quirk, moves string) string {
	switch quirk {
	case "crash":
		fmt.Fprint(os.Stderr, strings.Repeat("noise\n", 100_000), "\x1b[31mout of luck\n")
		os.Exit(3)
	case "hang":
		time.Sleep(time.Minute)
	case "close":
		os.Stdout.Close()
		time.Sleep(time.Minute)
	case "flood":
		repeat(strings.Repeat("thinking\n", 1000))
	case "endless-line":
		repeat(strings.Repeat("x", 10_000))
	case "flood-messages":
		repeat(strings.Repeat(`{"type":"ready"}`+"\n", 1000))
	case "bad-json":
		fmt.Println(`{"type":"suggestion",` + "\x1b[2J")
	case "prose":
		fmt.Println("I would rather not")
		time.Sleep(time.Minute)
	case "illegal":
		return floating
	case "nonsense":
		return `{"location":{"type":"Q"}}`
	case "resign", "early":
		return ""
	case "second-best":
		return `7,` + floating + "," + moves
	case "chatty":
		fmt.Println("\ndebug: thinking\n" + `{"type":"weather","moves":3}`)
	}
	return moves
}

func repeat(output string) {
	for {
		_, err := os.Stdout.WriteString(output)
		check(err)
	}
}

// appendTo adds a line to a file in the working folder.
func appendTo(name, line string) {
	file, err := os.OpenFile(name, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	check(err)
	defer file.Close()
	fmt.Fprintln(file, line)
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}
