package draw

import (
	"image"
	"image/color"
	"strings"

	"golang.org/x/image/font/inconsolata"
	"golang.org/x/image/math/fixed"

	"github.com/flipstack/flipstack/internal/base/text"
	"github.com/flipstack/flipstack/internal/game/scene"
)

// Lengths in pixels.
const (
	margin       = 14
	letterWidth  = 8
	lineHeight   = 16
	entryHeight  = 2*lineHeight + 10
	panelLetters = 15
	panelWidth   = panelLetters * letterWidth
)

// How bright text is, in steps of the text inks.
const (
	dim    = textShades / 2
	bright = textShades
)

// A canvas has a board on the left and a panel of text on the right.
type canvas struct {
	*image.Paletted
	board image.Rectangle
	pen   image.Point // where the panel's next entry goes
}

func newCanvas(board image.Point, panelHeight int) *canvas {
	bounds := image.Rect(0, 0, board.X+panelWidth+3*margin, max(board.Y, panelHeight)+2*margin)
	// Common video encodings need even sides.
	bounds.Max = bounds.Max.Add(image.Pt(bounds.Dx()%2, bounds.Dy()%2))
	return &canvas{
		Paletted: image.NewPaletted(bounds, palette()),
		board:    image.Rectangle{Max: board}.Add(image.Pt(margin, margin)),
		pen:      image.Pt(board.X+2*margin, margin),
	}
}

func square(corner image.Point, side int) image.Rectangle {
	return image.Rect(0, 0, side, side).Add(corner)
}

func (c *canvas) fill(r image.Rectangle, with ink) {
	r = r.Intersect(c.Rect)
	for y := r.Min.Y; y < r.Max.Y; y++ {
		row := c.Pix[c.PixOffset(r.Min.X, y):][:r.Dx()]
		for x := range row {
			row[x] = with
		}
	}
}

// block draws a tile that is lit from above.
func (c *canvas) block(r image.Rectangle, block int) {
	edge := max(1, min(r.Dy()/7, 3))
	c.fill(r, inkOf(block, face))
	c.fill(image.Rect(r.Min.X, r.Min.Y, r.Max.X, r.Min.Y+edge), inkOf(block, highlight))
	c.fill(image.Rect(r.Min.X, r.Max.Y-edge, r.Max.X, r.Max.Y), inkOf(block, shadow))
}

// write draws one line of text on the backdrop, cut to the panel's width.
func (c *canvas) write(at image.Point, line string, brightness int) {
	letters := []rune(line)
	if len(letters) > panelLetters {
		letters = append(letters[:panelLetters-2], '.', '.')
	}
	face := inconsolata.Bold8x16
	for i, letter := range letters {
		r, mask, from, _, _ := face.Glyph(fixed.P(at.X+i*letterWidth, at.Y+face.Ascent), letter)
		for y := range r.Dy() {
			for x := range r.Dx() {
				cover := color.AlphaModel.Convert(mask.At(from.X+x, from.Y+y)).(color.Alpha).A
				if step := (int(cover)*brightness + 127) / 255; step > 0 {
					c.SetColorIndex(r.Min.X+x, r.Min.Y+y, firstText+ink(step-1))
				}
			}
		}
	}
}

// entry adds a fact to the panel.
func (c *canvas) entry(fact scene.Fact) {
	value := fact.Value
	if count, err := fact.Number(); err == nil && len(value) > panelLetters {
		value = text.Amount(count) // Cutting digits off would change it.
	}
	c.write(c.pen, strings.ToUpper(fact.Name), dim)
	c.write(c.pen.Add(image.Pt(0, lineHeight)), value, bright)
	c.pen.Y += entryHeight
}

// Captions are the optional words of a panel.
type Captions struct {
	Player string // at the top
	Status string // at the bottom
}

func (c *canvas) captions(words Captions) {
	if words.Player != "" {
		c.entry(scene.Fact{Name: "Player", Value: text.Safe(words.Player)})
	}
	c.write(image.Pt(c.pen.X, c.Rect.Max.Y-margin-lineHeight), words.Status, bright)
}
