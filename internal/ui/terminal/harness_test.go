package terminal

import (
	"bytes"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/gdamore/tcell/v2"

	"github.com/flipstack/flipstack/agent"
	"github.com/flipstack/flipstack/env/tetris"
	"github.com/flipstack/flipstack/flipbfs"
	"github.com/flipstack/flipstack/internal/base/setting"
	"github.com/flipstack/flipstack/models"
	"github.com/flipstack/flipstack/replay"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// A fakeScreen is tcell's simulation with a chosen number of colours.
type fakeScreen struct {
	tcell.SimulationScreen
	colors, beeps int
	// finis gets a value each time the terminal is restored.
	finis chan struct{}
}

func (s *fakeScreen) Colors() int { return s.colors }
func (s *fakeScreen) Beep() error { s.beeps++; return nil }
func (s *fakeScreen) Fini()       { s.SimulationScreen.Fini(); s.finis <- struct{}{} }

func newFakeScreen(t testing.TB, colors int) *fakeScreen {
	s := &fakeScreen{SimulationScreen: tcell.NewSimulationScreen("UTF-8"), colors: colors, finis: make(chan struct{}, 2)}
	check(t, s.Init())
	s.SetSize(80, 24)
	return s
}

// A session drives a window as the loop would, on a clock of its own.
type session struct {
	testing.TB
	*window
	fake *fakeScreen
	now  time.Time
}

func newSession(t testing.TB, s mode, colors int, options Options) *session {
	fake := newFakeScreen(t, colors)
	w := newWindow(fake, s, options)
	check(t, s.begin(t.Context()))
	w.draw()
	return &session{t, w, fake, time.Unix(0, 0)}
}

func (s *session) send(event tcell.Event) {
	s.Helper()
	check(s, s.handle(event))
	s.draw()
}

func (s *session) typeKeys(runes string) {
	s.Helper()
	for _, r := range runes {
		s.send(tcell.NewEventKey(tcell.KeyRune, r, 0))
	}
}

func (s *session) key(key tcell.Key) { s.send(tcell.NewEventKey(key, 0, 0)) }

func (s *session) clickAt(x, y int) {
	s.send(tcell.NewEventMouse(x, y, tcell.ButtonPrimary, 0))
	s.send(tcell.NewEventMouse(x, y, tcell.ButtonNone, 0))
}

func (s *session) resize(width, height int) {
	s.fake.SetSize(width, height)
	s.send(tcell.NewEventResize(width, height))
}

func (s *session) wait(d time.Duration) {
	s.Helper()
	for ; d > 0 && s.pace() != still; d -= frameTime {
		s.now = s.now.Add(frameTime)
		check(s, s.mode.advance(frameTime))
	}
	s.now = s.now.Add(max(d, 0))
	s.draw()
}

func (s *session) text() string {
	cells, width, height := s.fake.GetContents()
	var all strings.Builder
	for y := range height {
		var row []rune
		for _, cell := range cells[y*width : (y+1)*width] {
			row = append(row, cell.Runes...)
		}
		all.WriteString(strings.TrimRight(string(row), " ") + "\n")
	}
	return all.String()
}

// shows checks for text on the screen, where any run of spaces counts as one.
func (s *session) shows(wanted ...string) {
	s.Helper()
	for _, want := range wanted {
		if !strings.Contains(strings.Join(strings.Fields(s.text()), " ")+" ", want+" ") {
			s.Fatalf("the screen lacks %q:\n%s", want, s.text())
		}
	}
}

func (s *session) lacks(unwanted string) {
	s.Helper()
	if strings.Contains(s.text(), unwanted) {
		s.Fatalf("the screen has %q:\n%s", unwanted, s.text())
	}
}

// tiles reads an ASCII board off the screen: a character for each tile, and rows joined by "/".
func (s *session) tiles() string {
	g := s.layout.grid
	var rows []string
	for row := g.sky; row < g.rows; row++ {
		var line string
		for column := range g.columns {
			at := g.middle(column, row)
			glyph, _, _ := s.fake.Get(at.X+1, at.Y)
			line += glyph
		}
		rows = append(rows, line)
	}
	return strings.ReplaceAll(strings.Join(rows, "/"), " ", ".")
}

func rulesOf(name tetris.RuleSet, width, height, preview int) tetris.Rules {
	rules := tetris.DefaultRules(name)
	rules.Size, rules.Preview = tetris.Size{Width: width, Height: height}, preview
	return rules
}

func tetrisModel(name string, rules tetris.Rules) *models.Model {
	model := must(models.Builtin(name))
	model.Tetris.Rules, model.Tetris.Search = rules, agent.DefaultSearch(rules.Preview)
	return model
}

func flipModel(width, height int) *models.Model {
	model := must(models.Builtin("optimal"))
	model.Flip.Rules.Size, model.Flip.Rules.Goal = flipbfs.Size{Width: width, Height: height}, flipbfs.Off
	return model
}

// botGame is a model's game from a seed.
func botGame(model *models.Model, seed uint64, maxMoves int64) replay.Game {
	game := replay.NewGame(must(model.Bot.Rules().Start(setting.WithSeed(seed))), must(model.Bot.Player()))
	game.MaxMoves = maxMoves
	return *game
}

func record(t testing.TB, game replay.Game) *replay.Reader {
	var file bytes.Buffer
	game.Position = game.Position.Clone()
	check(t, game.Record(t.Context(), must(replay.NewWriter(&file, replay.Header{Start: game.Position})), nil))
	return open(t, file.Bytes())
}

func open(t testing.TB, file []byte) *replay.Reader {
	r := must(replay.Open(bytes.NewReader(file)))
	check(t, r.Verify(t.Context(), nil))
	return r
}

func replaying(t testing.TB, r *replay.Reader, colors int, options Options) *session {
	return newSession(t, must(newViewer(options, must(newRecordedGame(r)))), colors, options)
}

func watching(t testing.TB, game replay.Game, colors int, options Options) *session {
	return newSession(t, must(newViewer(options, newLiveGame(game, &recorder{}))), colors, options)
}

// fingerprint is all of a position that a replay keeps.
func fingerprint(p replay.Position) string {
	if p.Flip() != nil {
		return fmt.Sprint(*p.Flip(), p.Tally())
	}
	return fmt.Sprint(p.Tetris().Board(), p.Tally(), p.Tetris().Piece(), p.Tetris().Preview(), p.Tetris().Lost())
}
