package tbp

import (
	"bufio"
	"bytes"
	"encoding/json"
	"io"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/flipstack/flipstack/env/modern"
)

// converse returns a word for each reply after info, and the warnings. A suggestion is its first move's piece, or "-".
func converse(t *testing.T, input string) (replies, warnings string) {
	var output bytes.Buffer
	var mutex sync.Mutex
	server := Server{Bot: testBot(), Warn: func(err error) {
		mutex.Lock()
		defer mutex.Unlock()
		warnings += err.Error() + "\n"
	}}
	if err := server.Serve(t.Context(), strings.NewReader(input), &output); err != nil {
		t.Fatal(err)
	}
	var words []string
	for line := range bytes.Lines(output.Bytes()) {
		var reply struct {
			Type  string
			Moves []move
		}
		if err := json.Unmarshal(line, &reply); err != nil {
			t.Fatalf("the bot wrote %q: %v", line, err)
		}
		switch {
		case reply.Type != "suggestion":
			words = append(words, reply.Type)
		case reply.Moves == nil:
			t.Fatalf("%q has no list of moves", line)
		case len(reply.Moves) == 0:
			words = append(words, "-")
		default:
			words = append(words, reply.Moves[0].Location.Piece.String())
		}
	}
	if words[0] != "info" {
		t.Fatalf("the first message is %s", words[0])
	}
	return strings.Join(words[1:], " "), warnings
}

const (
	suggest = `{"type":"suggest"}` + "\n"
	stop    = `{"type":"stop"}` + "\n"
	playT   = `{"type":"play","move":{"location":{"type":"T","orientation":"north","x":1,"y":0},"spin":"none"}}` + "\n"
)

func begin(fields string) string { return `{"type":"start",` + fields + "}\n" }
func deal(piece string) string   { return `{"type":"new_piece","piece":"` + piece + `"}` + "\n" }

var onlyT = begin(`"hold":null,"queue":["T"],"combo":0,"back_to_back":false,"board":[]`)

var conversations = []struct{ name, input, replies, warning string }{
	{"nothing", "", "", ""},
	{"unfamiliar rules", `{"type":"rules","randomizer":{"odd":1}}`, "ready", ""},
	{"rules of a later release", `{"type":"rules","flipstack_rules":{"odd":1}}` + "\n" + onlyT + suggest, "ready T", "keeps its own"},
	{"a bad chain", begin(`"queue":["T"],"chain":-1`) + suggest, "-", "chain -1"},
	{"one piece and no board", onlyT + suggest + suggest, "T T", ""},
	{"outside a game", suggest + onlyT + stop + suggest + stop, "- -", ""},
	{"play outside a game", playT + deal("I") + suggest, "-", "line 2: new_piece: no game has started"},
	{"start without stop", onlyT + begin(`"queue":["O"]`) + suggest, "O", ""},
	{"an empty queue", begin(`"queue":[]`) + suggest + deal("S") + suggest, "- S", ""},
	{"new_piece after play", onlyT + playT + suggest + deal("L") + suggest, "- L", ""},
	{"new_piece before play", onlyT + deal("L") + playT + suggest, "L", ""},
	{"the first hold", begin(`"queue":["Z","T"]`) + playT + deal("Z") + deal("Z") + suggest, "Z", ""},
	{"a long queue", begin(`"queue":["J"]`) + strings.Repeat(deal("J"), 100) + suggest, "J", ""},
	{"another randomizer", begin(`"queue":["T"],"randomizer":{"type":"general_bag","bag_state":7}`) + suggest, "T", ""},
	{"unknown and blank", onlyT + "\n \r\n" + `{"type":"hello","queue":1}` + "\n" + suggest, "T", ""},
	{"a mark and CRLF", "\ufeff" + strings.ReplaceAll(onlyT+suggest, "\n", "\r\n"), "T", ""},
	{"bad JSON", onlyT + "{oops\n" + suggest, "T", "line 2 is no message"},
	{"a long line", onlyT + strings.Repeat("x", 3<<20) + "\n" + suggest + "?", "T", "line 4 is no message"},
	{"a piece that is not there", begin(`"queue":["O"]`) + playT + suggest + onlyT + suggest, "- T", "neither the current piece"},
	{"a move into cells", begin(`"queue":["T","I"],"board":[["G"]]`) + playT + suggest, "-", "does not fit"},
	{"a bad piece", begin(`"queue":["Q"]`) + suggest, "-", `line 1: start: unknown piece "Q"`},
	{"a bad combo", begin(`"queue":["T"],"combo":-1`) + suggest, "-", "combo -1"},
	{"a wide board", begin(`"queue":["T"],"board":[[`+strings.Repeat("null,", 10)+`"G"]]`) + suggest, "-", "outside the board"},
	{"a lost game", begin(`"queue":["T"],"board":[`+strings.Repeat(`[null,null,null,null,"G"],`, 39)+`[]]`) + suggest, "-", ""},
	{"quit", onlyT + `{"type":"quit"}` + "\n" + suggest, "", ""},
}

func TestServeSurvivesAnyOrder(t *testing.T) {
	for _, c := range conversations {
		replies, warnings := converse(t, c.input)
		if replies != c.replies || !strings.Contains(warnings, c.warning) || c.warning == "" && warnings != "" {
			t.Errorf("%s: replies %q and warnings %q, want %q and %q", c.name, replies, warnings, c.replies, c.warning)
		}
	}
}

func TestServeThinksUntilItIsAsked(t *testing.T) {
	in, toBot := io.Pipe()
	fromBot, out := io.Pipe()
	defer toBot.Close()
	go Server{Bot: testBot()}.Serve(t.Context(), in, out)
	replies := bufio.NewScanner(fromBot)
	replies.Scan()
	// No new piece follows the move, and the bot must not wait for one for ever.
	game := begin(`"queue":["T","I","O","L","J","S"]`) + playT
	for pause := 10 * time.Millisecond; pause < time.Minute; pause *= 2 {
		io.WriteString(toBot, game)
		time.Sleep(pause)
		io.WriteString(toBot, suggest)
		replies.Scan()
		var reply suggestion
		if err := json.Unmarshal(replies.Bytes(), &reply); err != nil {
			t.Fatal(err)
		}
		if reply.MoveInfo.Nodes > 50_000 {
			return
		}
	}
	t.Error("more time brings no more search")
}

// FuzzServe checks that whatever a frontend sends, each request gets exactly one well-formed reply.
func FuzzServe(f *testing.F) {
	for _, c := range conversations {
		if len(c.input) < 2000 {
			f.Add(c.input)
		}
	}
	f.Fuzz(func(t *testing.T, input string) {
		requests := 0
		for line := range strings.Lines(input) {
			var m struct{ Type string }
			if json.Unmarshal([]byte(strings.TrimSpace(strings.TrimPrefix(line, "\ufeff"))), &m) != nil {
				continue
			}
			if m.Type == "quit" {
				break
			}
			if m.Type == "rules" || m.Type == "suggest" {
				requests++
			}
		}
		if replies, _ := converse(t, input); len(strings.Fields(replies)) != requests {
			t.Errorf("%d requests got the replies %q", requests, replies)
		}
	})
}

// FuzzSuggestion checks that whatever a bot suggests, the move taken is legal.
func FuzzSuggestion(f *testing.F) {
	state, _ := modern.New(modern.DefaultRules(), 1)
	legal, _ := json.Marshal(moveOf(state.Placements(nil)[0]))
	f.Add(legal)
	f.Add([]byte(`{"location":{"type":"I","orientation":"west","x":-9223372036854775808,"y":64},"spin":"full"}`))
	f.Fuzz(func(t *testing.T, suggested []byte) {
		choice, err := firstLegal(&state, []json.RawMessage{suggested})
		if err != nil {
			return
		}
		for _, p := range state.Placements(nil) {
			if p == choice.Canonical() {
				return
			}
		}
		t.Errorf("%v was taken", choice)
	})
}
