package terminal

import (
	"flag"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gdamore/tcell/v2"
	"github.com/rivo/uniseg"

	"github.com/flipstack/flipstack/env/tetris"
	"github.com/flipstack/flipstack/internal/game/scene"
	"github.com/flipstack/flipstack/internal/ui/draw"
	"github.com/flipstack/flipstack/models"
)

var update = flag.Bool("update", false, "rewrite the screens in testdata")

func TestWholeScreens(t *testing.T) {
	for name, c := range map[string]struct {
		model *models.Model
		keys  string
		ascii bool
	}{
		"standard":   {tetrisModel("dt20", rulesOf(tetris.Standard, 10, 20, 1)), "g123\r", false},
		"wide-ascii": {tetrisModel("lee", rulesOf(tetris.Wide, 15, 20, 1)), "g24\r", true},
		"tall":       {tetrisModel("bcts", rulesOf(tetris.Standard, 16, 28, 0)), "g30\r", false},
		"flip":       {flipModel(5, 5), "..", false},
	} {
		s := replaying(t, record(t, botGame(c.model, 7, 200)), 0, Options{Title: name, Seed: new(uint64(7)), Model: c.model, ASCII: c.ascii})
		s.typeKeys(c.keys)
		path := filepath.Join("testdata", name+".txt")
		if *update {
			check(t, os.WriteFile(path, []byte(s.text()), 0o666))
		}
		if want := strings.ReplaceAll(string(must(os.ReadFile(path))), "\r", ""); s.text() != want {
			t.Errorf("%s is now\n%s", path, s.text())
		}
	}
}

func TestEveryTetrisBoardFits80x24WithItsPanel(t *testing.T) {
	for _, name := range []tetris.RuleSet{tetris.Standard, tetris.Wide} {
		for width := 4; width <= tetris.MaxWidth; width++ {
			for height := 4; height <= tetris.MaxHeight; height++ {
				rules := rulesOf(name, width, height, 0)
				if rules.Validate() != nil {
					continue
				}
				v := view{boardView: &boardView{board: startWith(rules, "", tetris.O).Picture().Scene(new(scene.Paint))}, timeline: &timeline{}}
				l := arrange(&v, 80, 24, newTheme(256, false))
				if !l.fits() || l.panel.Dx() < whyPanelWidth || l.panel.Dy() < 21 || height <= 20 && l.grid.scale < 2 {
					t.Errorf("%v: %+v", rules, l)
				}
			}
		}
	}
}

// In any window, the parts are inside it and apart, or it says what it needs.
func TestAnyWindowIsUsableOrSaysSo(t *testing.T) {
	for _, model := range []*models.Model{
		tetrisModel("lee", rulesOf(tetris.Standard, 4, 4, 6)), tetrisModel("lee", rulesOf(tetris.Wide, 16, 28, 2)),
		flipModel(1, 1), flipModel(8, 8), flipModel(64, 1), flipModel(1, 64),
	} {
		for i, colors := range []int{0, 8, 256} {
			s := replaying(t, record(t, botGame(model, 1, 3)), colors, Options{Model: model, ASCII: i == 1})
			for _, size := range []image.Point{{0, 0}, {1, 1}, {25, 60}, {90, 7}, {36, 12}, {47, 19}, {80, 24}, {110, 39}, {150, 61}} {
				s.resize(size.X, size.Y)
				if s.typeKeys("??"); !s.layout.fits() {
					if size.X >= 25 {
						s.shows("Window too small.", fmt.Sprintf("%dx%d.", s.layout.least.X, s.layout.least.Y))
					}
					size = s.layout.least
					s.resize(size.X, size.Y)
				}
				l, window := s.layout, image.Rectangle{Max: size}
				board := image.Rectangle{l.grid.origin, l.grid.origin.Add(l.grid.size())}
				if !l.fits() || !board.Union(l.panel).Union(l.timeline).Union(l.footer).In(window) || board.Overlaps(l.panel) || board.Overlaps(l.timeline) {
					t.Fatalf("%v: %+v", size, l)
				}
				s.shows("q quit")
			}
		}
	}
}

func TestTilesHaveTheirPiecesColours(t *testing.T) {
	game := botGame(tetrisModel("lee", rulesOf(tetris.Wide, 15, 20, 0)), 2, 5)
	for _, height := range []int{24, 14} { // whole characters, and half blocks
		s := replaying(t, record(t, game), 256, Options{})
		s.resize(80, height)
		s.typeKeys("e")
		f, g := s.mode.(*viewer).games.frame(), s.layout.grid
		for column := range 15 {
			_, style, _ := s.fake.Get(g.origin.X+column*g.scale, g.origin.Y+g.size().Y-1)
			want := wellColor
			if f.position.Tetris().Board().Filled(column, 0) {
				want = shade(draw.PieceColor(f.paint.Kind(column, 0)), 90)
			}
			if _, got, _ := style.Decompose(); got != want {
				t.Errorf("%d rows: column %d is %v, want %v", height, column, got, want)
			}
		}
	}
}

func TestPlainTerminalsGetNeitherColourNorOtherCharacters(t *testing.T) {
	for _, model := range []*models.Model{tetrisModel("dt20", rulesOf(tetris.Standard, 10, 28, 3)), flipModel(4, 4)} {
		s := replaying(t, record(t, botGame(model, 1, 9)), 0, Options{Model: model, ASCII: true, Title: "é\x1b[2J" + strings.Repeat("模型", 50)})
		for _, keys := range []string{"", ".", "?", "?g1", "\re"} {
			s.typeKeys(keys)
			cells, _, _ := s.fake.GetContents()
			for _, cell := range cells {
				if fg, bg, _ := cell.Style.Decompose(); fg != tcell.ColorDefault || bg != tcell.ColorDefault || cell.Runes[0] < ' ' || cell.Runes[0] > '~' {
					t.Fatalf("%q in %v on %v:\n%s", cell.Runes, fg, bg, s.text())
				}
			}
		}
	}
}

func TestWideBlockCharactersGiveWayToASCII(t *testing.T) {
	game := botGame(tetrisModel("dt20", rulesOf(tetris.Standard, 10, 20, 1)), 1, 0)
	want := watching(t, game, 256, Options{ASCII: true}).text()
	defer func(width int) { uniseg.EastAsianAmbiguousWidth = width }(uniseg.EastAsianAmbiguousWidth)
	uniseg.EastAsianAmbiguousWidth = 2
	if got := watching(t, game, 256, Options{}).text(); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}
