package terminal

import (
	"image/color"
	"strings"

	"github.com/gdamore/tcell/v2"

	"github.com/flipstack/flipstack/internal/game/scene"
	"github.com/flipstack/flipstack/internal/ui/draw"
)

// A theme is the styles and characters that a terminal can show. Without rich
// colour, every kind of tile has characters of its own.
type theme struct {
	// rich is true if the terminal has 256 colours or more, and block characters.
	rich, ascii bool
	colors      int

	plain, faint, strong, accent, good, bad tcell.Style
	// toASCII rewrites the few other characters that text has.
	toASCII *strings.Replacer
}

// The greys and accents are among the 256 colours, so they look alike everywhere.
const (
	backdropColor = tcell.Color234
	wellColor     = tcell.Color232
	dotColor      = tcell.Color237
	wallColor     = tcell.Color60
	offColor      = tcell.Color238
	markedColor   = tcell.Color240
	onColor       = tcell.Color221
	brightColor   = tcell.Color231
	fatalColor    = tcell.Color160
)

func newTheme(colors int, ascii bool) *theme {
	t := &theme{rich: colors >= 256 && !ascii, ascii: ascii, colors: colors}
	t.faint, t.strong = t.plain.Dim(true), t.plain.Bold(true)
	t.accent, t.good, t.bad = t.strong, t.plain, t.plain
	switch {
	case t.rich:
		t.plain = t.plain.Background(backdropColor).Foreground(tcell.Color252)
		t.faint, t.strong = t.plain.Foreground(tcell.Color245), t.plain.Foreground(brightColor).Bold(true)
		t.accent = t.plain.Foreground(tcell.Color81)
		t.good, t.bad = t.plain.Foreground(tcell.Color114), t.plain.Foreground(tcell.Color210)
	case colors >= 8:
		t.accent = t.strong.Foreground(tcell.ColorTeal)
		t.good, t.bad = t.plain.Foreground(tcell.ColorGreen), t.plain.Foreground(tcell.ColorMaroon)
	}
	t.toASCII = strings.NewReplacer("←→↑↓", "arrows", "←→", "left/right", "↑↓", "up/down", "↑", "up", "↓", "down",
		"─", "-", "━", "=", "●", "O", "▲", "^", "▶", ">", "■", "#", "‖", "|", "│", "|", "…", "~",
		"╭", "+", "╮", "+", "╰", "+", "╯", "+", "█", "_")
	return t
}

// printable returns text as the terminal can show it.
func (t *theme) printable(text string) string {
	if !t.ascii {
		return text
	}
	return strings.Map(func(r rune) rune {
		if r > '~' {
			return '?'
		}
		return r
	}, t.toASCII.Replace(text))
}

// basicColors are the pieces' colours, by kind, on a terminal with eight colours.
var basicColors = [...]tcell.Color{
	tcell.ColorTeal, tcell.ColorOlive, tcell.ColorPurple, tcell.ColorMaroon, tcell.ColorGreen, tcell.ColorNavy,
	tcell.ColorDefault, tcell.ColorPurple, tcell.ColorTeal, tcell.ColorGreen, tcell.ColorOlive,
}

// color returns a tile's colour.
func (t *theme) color(of scene.Tile) tcell.Color {
	switch piece := of.Fill == scene.Ghost || of.Fill == scene.Locked || of.Fill == scene.Falling; {
	case t.rich && of.Fill == scene.Empty && of.Mark != scene.Unmarked:
		return markedColor
	case t.rich && of.Fill == scene.Ghost:
		return shade(draw.PieceColor(of.Kind), 38)
	case t.rich && of.Fill == scene.Locked:
		return shade(draw.PieceColor(of.Kind), 90)
	case t.colors >= 256 && piece:
		return tcell.FromImageColor(draw.PieceColor(of.Kind))
	case t.rich:
		return [...]tcell.Color{
			scene.Sky: backdropColor, scene.Empty: wellColor, scene.Flash: brightColor,
			scene.Fatal: fatalColor, scene.Off: offColor, scene.On: onColor,
		}[of.Fill]
	case t.colors < 8:
	case piece && of.Kind >= 0:
		return basicColors[of.Kind]
	case of.Fill == scene.Fatal:
		return tcell.ColorMaroon
	case of.Fill == scene.On:
		return tcell.ColorOlive
	}
	return tcell.ColorDefault
}

// pattern returns the two characters that fill a tile.
func (t *theme) pattern(f scene.Fill) string {
	switch {
	case f == scene.Sky:
		return "  "
	case t.ascii:
		return [...]string{
			scene.Empty: " .", scene.Ghost: "::", scene.Locked: "##", scene.Falling: "@@",
			scene.Flash: "==", scene.Fatal: "XX", scene.Off: "..", scene.On: "##",
		}[f]
	case f == scene.Empty:
		return " ·"
	case t.rich && f != scene.Ghost && f != scene.Fatal:
		return "██"
	}
	return [...]string{
		scene.Ghost: "░░", scene.Locked: "██", scene.Falling: "▓▓",
		scene.Flash: "══", scene.Fatal: "XX", scene.Off: "░░", scene.On: "██",
	}[f]
}

// shade darkens a colour to a percentage of its brightness.
func shade(c color.RGBA, percent int32) tcell.Color {
	return tcell.NewRGBColor(int32(c.R)*percent/100, int32(c.G)*percent/100, int32(c.B)*percent/100)
}
