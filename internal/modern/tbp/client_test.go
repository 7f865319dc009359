package tbp

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net"
	"os"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/flipstack/flipstack/agent/modernbot"
	"github.com/flipstack/flipstack/agent/versus"
	"github.com/flipstack/flipstack/env/modern"
	"github.com/flipstack/flipstack/internal/testkit/tbptest"
)

// TestMain puts these programs on the path.
func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){
		"testbot": func() { tbptest.Main(os.Args[1:]) },
		"ourbot": func() {
			server := Server{Bot: testBot(), Limited: true, Warn: func(err error) { panic(err) }}
			if err := server.Serve(context.Background(), os.Stdin, os.Stdout); err != nil {
				panic(err)
			}
		},
		// relay passes its input and output through the test's socket, as docker and ssh do.
		"relay": func() {
			far, err := net.Dial("unix", "socket")
			if err != nil {
				panic(err)
			}
			go io.Copy(far, os.Stdin)
			io.Copy(os.Stdout, far)
		},
		// referee leaves a bot's child running, and says so.
		"referee": func() {
			command, _ := ParseCommand("testbot pid parent stubborn")
			client, _ := command.Open()
			state, _ := modern.New(modern.DefaultRules(), 1)
			client.Choose(context.Background(), &state)
			client.link.Resume()
			os.Stdout.Close()
			time.Sleep(time.Minute)
		},
	})
}

func testBot() modernbot.Bot {
	features, err := modernbot.Builtin().Select("attack,holes,bumpiness,row_transitions")
	if err != nil {
		panic(err)
	}
	bot := modernbot.Bot{Rules: modern.DefaultRules(), Search: modernbot.Search{Nodes: 1000, Unseen: 1}, Features: features}
	for _, name := range features.Names() {
		bot.Weights = append(bot.Weights, map[string]float64{"attack": 3, "holes": -4, "bumpiness": -0.3, "row_transitions": -0.5}[name])
	}
	return bot
}

func commandOf(t *testing.T, line string) Command {
	command, err := ParseCommand(line)
	if err != nil {
		t.Fatal(err)
	}
	command.Think, command.Timeout = time.Millisecond, time.Minute
	return command
}

func open(t *testing.T, command Command) *Client {
	client, err := command.Open()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { client.Close() })
	return client
}

// playAlone returns the game after some moves, or at the first error.
func playAlone(t *testing.T, policy modernbot.Policy, rules modern.Rules, moves int) (modern.State, error) {
	state, err := modern.New(rules, 1)
	for i := 0; i < moves && err == nil && !state.Lost(); i++ {
		var choice modern.Placement
		if choice, err = policy.Choose(t.Context(), &state); err == nil {
			_, err = state.Play(choice)
		}
	}
	return state, err
}

func TestAMisbehavingBotForfeitsAndIsRestarted(t *testing.T) {
	for quirk, test := range map[string]struct {
		cause  string
		pieces int64
	}{
		"stillborn":      {"crashed: exit status 4", 0},
		"mute":           {"hung: no info in 2s", 0},
		"refuse":         {`sent an error: "unsupported_rules"`, 0},
		"crash":          {`noise \x1b[31mout of luck`, 2},
		"hang":           {"hung: no suggestion in 2s", 2},
		"close":          {"closed its output", 2},
		"flood":          {"flooded its output", 2},
		"endless-line":   {"flooded its output: a line is longer", 2},
		"flood-messages": {"flooded its output", 2},
		"bad-json":       {`sent bad JSON: "{"type":"suggestion",\x1b[2J"`, 2},
		"prose":          {`only text such as "I would rather not"`, 2},
		"illegal":        {"suggested an illegal move: ", 2},
		"nonsense":       {"is no move", 2},
		"resign":         {"suggested no move", 2},
	} {
		t.Run(quirk, func(t *testing.T) {
			t.Parallel()
			command := commandOf(t, "testbot "+quirk)
			match := versus.Match{Rules: modern.DefaultRules(), Games: 2, Workers: 1}
			if slices.Contains([]string{"mute", "hang", "prose"}, quirk) {
				command.Timeout, match.Workers = 2*time.Second, 2
			}
			match.OnGame = func(game versus.Game, _ versus.Result) error {
				cause := game.Forfeits[0]
				if !strings.Contains(cause, test.cause) || len(cause) > 500 || strings.ContainsFunc(cause, unicode.IsControl) {
					t.Errorf("game %d: the cause is %q, want %q in short, safe text", game.Number, cause, test.cause)
				}
				return nil
			}
			result, err := match.Play(t.Context(), func() (modernbot.Policy, error) { return command.Open() }, versus.PlayerOf(testBot()))
			if test.pieces == 0 {
				if broken, ok := errors.AsType[*versus.NoMoveError](err); !ok || !strings.Contains(broken.Cause, test.cause) {
					t.Errorf("got %v, want no move because of %q", err, test.cause)
				}
				return
			}
			bad, good := result.Players[0], result.Players[1]
			if err != nil || result.Losses != 2 || bad.Forfeits != 2 || good.Forfeits != 0 || bad.Pieces != 2*test.pieces {
				t.Errorf("got %+v, %v; want two forfeits after %d pieces each", result, err, test.pieces)
			}
		})
	}
}

func TestHarmlessQuirksCostNothing(t *testing.T) {
	for _, quirk := range []string{"early", "second-best", "chatty"} {
		client := open(t, commandOf(t, "testbot "+quirk))
		if state, err := playAlone(t, client, modern.DefaultRules(), 12); err != nil || state.Tally().Moves != 12 {
			t.Errorf("%s: %d moves, %v", quirk, state.Tally().Moves, err)
		}
	}
}

func TestABotIsRestartedOnlyByGarbage(t *testing.T) {
	t.Chdir(t.TempDir())
	client := open(t, commandOf(t, "testbot log"))
	state, _ := modern.New(modern.DefaultRules(), 1)
	want := "rules start suggest "
	for i := range 8 {
		choice, err := client.Choose(t.Context(), &state)
		if err != nil {
			t.Fatal(err)
		}
		if i == 4 {
			state.Receive(2)
		}
		switch result, _ := state.Play(choice); {
		case i == 7:
			want += "stop quit "
		case len(result.Holes) > 0:
			want += "stop start suggest "
		default:
			want += "play " + strings.Repeat("new_piece ", len(result.Dealt)) + "suggest "
		}
	}
	client.link.send(t.Context(), appendMessage(appendMessage(nil, "stop", nil), "quit", nil))
	<-client.link.Ended
	log, _ := os.ReadFile("messages")
	if got := strings.ReplaceAll(string(log), "\n", " "); got != want || !strings.Contains(got, "new_piece new_piece") {
		t.Errorf("the bot heard\n%s\nwant, with a first hold,\n%s", got, want)
	}
}

// Each side of the protocol keeps its own copy of the game, and any drift would change a move.
func TestOurBotPlaysTheSameThroughTheProtocol(t *testing.T) {
	for _, name := range modern.RuleSets() {
		rules, _ := modern.NamedRules(name)
		checkPlaysTheSame(t, rules)
	}
}

// The served bot starts under the default rules, and has to learn the others.
func checkPlaysTheSame(t *testing.T, rules modern.Rules) {
	rules.Garbage.Rate = 0.2
	bot := testBot()
	bot.Search.Blind = true
	direct, _ := bot.Policy()
	want, _ := playAlone(t, direct, rules, 150)
	got, err := playAlone(t, open(t, commandOf(t, "ourbot")), rules, 150)
	if err != nil || got != want || got.Tally().Garbage == 0 || got.Tally().Attack == 0 {
		t.Errorf("%v: got %+v, %v; want %+v", rules, got.Tally(), err, want.Tally())
	}
}

func TestABotIsNotOfferedAHoldThatIsUsedUp(t *testing.T) {
	client := open(t, commandOf(t, "ourbot"))
	for seed := range uint64(10) {
		state, _ := modern.New(modern.DefaultRules(), seed)
		state.Swap()
		if choice, err := client.Choose(t.Context(), &state); err != nil || choice.Piece != state.Piece() {
			t.Errorf("seed %d: got %v, %v", seed, choice, err)
		}
	}
}

func TestAnEndedContextIsNoFault(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	state, _ := modern.New(modern.DefaultRules(), 1)
	if _, err := open(t, commandOf(t, "testbot mute")).Choose(ctx, &state); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
}

func TestABotThatReadsNothingCannotBlockTheReferee(t *testing.T) {
	command := commandOf(t, "testbot mute")
	command.Timeout = 50 * time.Millisecond
	if err := open(t, command).link.send(t.Context(), make([]byte, 4<<20)); err == nil || !strings.Contains(err.Error(), "read no input") {
		t.Errorf("got %v", err)
	}
}

func TestParseCommand(t *testing.T) {
	command, err := ParseCommand(`tbp: ./my\ bot --name 'a b' "$HOME" *;`)
	if want := []string{"./my bot", "--name", "a b", "$HOME", "*;"}; err != nil || !slices.Equal(command.words, want) {
		t.Errorf("got %q, %v; want %q", command.words, err, want)
	}
	for _, bad := range []string{"tbp:", "tbp:  ", "tbp:bot 'open"} {
		if _, err := ParseCommand(bad); err == nil {
			t.Errorf("%q is accepted", bad)
		}
	}
}

func tetrioAt(t *testing.T, rows string, at modern.Position) modern.State {
	rules, _ := modern.NamedRules(modern.Tetrio)
	at.Board, _ = modern.ParseBoard(rows)
	state, err := modern.Scripted(rules, at, modern.Tally{})
	if err != nil {
		t.Fatal(err)
	}
	return state
}

func TestASpinThatABotDoesNotKnowIsJudgedByItsCells(t *testing.T) {
	state := tetrioAt(t, "####..####/###..#####", modern.Position{Queue: []modern.Piece{modern.S}})
	plain := json.RawMessage(`{"location":{"type":"S","orientation":"north","x":4,"y":0},"spin":"none"}`)
	choice, err := firstLegal(&state, []json.RawMessage{plain})
	if err != nil || choice.Spin != modern.NoSpin {
		t.Fatalf("the bot's own move is %v, %v", choice, err)
	}
	if result, err := state.Play(judged(&state, choice)); err != nil || result.Spin != modern.Mini || result.Lines != 2 {
		t.Errorf("it plays as %+v, %v", result, err)
	}
}

func TestTheChainAndTheGarbageLastThroughStartAndPlay(t *testing.T) {
	at := modern.Position{Queue: []modern.Piece{modern.I}, Chain: 6, GarbageRows: 5}
	state := tetrioAt(t, strings.Repeat("#########./", 5)+"#########.", at)
	tetris := modern.Placement{Piece: modern.I, Orientation: modern.East, X: 9, Y: 2}
	var bot session
	for _, line := range [][]byte{
		appendMessage(nil, "rules", rules{sevenBag, ownRules{new(state.Rules())}}),
		appendMessage(nil, "start", startOf(state.Position(), state.Rules().Attack)),
		appendMessage(nil, "play", play{moveOf(tetris)}),
	} {
		m, _ := parseMessage(line)
		if _, err := bot.handle(t.Context(), m); err != nil {
			t.Fatal(err)
		}
	}
	if bot.at.Chain != 7 || bot.at.GarbageRows != 1 {
		t.Errorf("the bot is at %+v", bot.at)
	}
}
