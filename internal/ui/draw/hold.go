package draw

import (
	"image"
	"strings"

	"github.com/flipstack/flipstack/internal/game/scene"
)

// Lengths in pixels.
const (
	meterWidth = 6
	queueWidth = 4 * previewSide
	queueStep  = 3 * previewSide
)

// drawWithHold draws the usual layout of modern Tetris: the held piece
// and the garbage meter to the left of the well, and the queue down its right.
func drawWithHold(s *scene.Scene, captions Captions) *canvas {
	size := wellSize(s)
	c := newCanvas(size.Add(image.Pt(queueWidth+margin, 0)), 0)
	c.pen = image.Pt(margin, margin)
	c.board = image.Rectangle{Max: size}.Add(image.Pt(panelWidth+2*margin, margin))
	c.drawWell(s)

	if s.Incoming != nil {
		right, floor := c.board.Min.X-4, c.board.Max.Y
		top := floor - min(*s.Incoming, s.Height)*cellSide
		c.fill(image.Rect(right-meterWidth, top, right, floor), inkOf(meterBlock, face))
	}
	queue := image.Pt(c.board.Max.X+margin, c.board.Max.Y-s.Height*cellSide)
	c.write(queue, "NEXT", dim)
	for i, piece := range s.Next {
		if corner := queue.Add(image.Pt(0, lineHeight+4+i*queueStep)); corner.Y+2*previewSide <= c.board.Max.Y {
			c.drawSmall(piece, corner)
		}
	}

	c.captions(captions)
	c.pen.Y = queue.Y
	c.write(c.pen, "HOLD", dim)
	c.drawSmall(s.Hold.Piece, c.pen.Add(image.Pt(0, lineHeight+4)))
	c.pen.Y += lineHeight + 4 + queueStep
	c.drawFacts(s)
	for line := range strings.SplitSeq(s.News, ", ") {
		if len(line) > panelLetters {
			space := strings.LastIndexByte(line[:panelLetters+1], ' ')
			c.news(line[:max(space, 0)])
			line = line[space+1:]
		}
		c.news(line)
	}
	return c
}

func (c *canvas) news(line string) {
	c.write(c.pen, line, bright)
	c.pen.Y += lineHeight
}

// SideBySide joins some of this package's images, from left to right.
func SideBySide(images ...*image.Paletted) *image.Paletted {
	if len(images) == 1 {
		return images[0]
	}
	var size image.Point
	for _, part := range images {
		size = image.Pt(size.X+part.Rect.Dx(), max(size.Y, part.Rect.Dy()))
	}
	joined, left := image.NewPaletted(image.Rectangle{Max: size}, palette()), 0
	for _, part := range images {
		for y := range part.Rect.Dy() {
			copy(joined.Pix[joined.PixOffset(left, y):], part.Pix[y*part.Stride:][:part.Rect.Dx()])
		}
		left += part.Rect.Dx()
	}
	return joined
}
