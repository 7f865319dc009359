package draw

import (
	"image"

	"github.com/flipstack/flipstack/internal/game/scene"
)

// Lengths in pixels.
const (
	cellSide    = 16
	previewSide = 10
	previewSlot = (scene.MaxSky + 1) * previewSide
)

// Image draws a scene: its board, its coming pieces and its main facts.
func Image(s *scene.Scene, captions Captions) *image.Paletted {
	s = s.Clone()
	s.Settle(scene.MaxSky)
	if s.Current != nil {
		s.Stamp(*s.Current, scene.Falling)
	}
	if s.Hold != nil {
		return drawWithHold(s, captions).Paletted
	}
	previewHeight := 0
	if s.Slots > 0 {
		previewHeight = lineHeight + (s.Slots+1)/2*previewSlot + 4 // They stand two abreast.
	}
	var c *canvas
	if s.Lights {
		c = drawLights(s, 3*entryHeight+lineHeight)
	} else {
		c = newCanvas(wellSize(s), 4*entryHeight+previewHeight+lineHeight)
		c.drawWell(s)
	}
	c.captions(captions)
	if s.Slots > 0 {
		c.drawPreview(s.Next)
		c.pen.Y += previewHeight
	}
	c.drawFacts(s)
	return c.Paletted
}

func (c *canvas) drawFacts(s *scene.Scene) {
	for _, fact := range s.Facts {
		if !fact.Minor {
			c.entry(fact)
		}
	}
}

func wellSize(s *scene.Scene) image.Point {
	rows := s.Height
	if s.Aimed {
		rows += scene.MaxSky
	}
	return image.Pt(s.Width*cellSide+1, rows*cellSide+1)
}

func (c *canvas) drawWell(s *scene.Scene) {
	c.board = c.board.Add(image.Pt(0, c.Rect.Max.Y-margin-c.board.Max.Y))
	inside := c.board
	inside.Min.Y = inside.Max.Y - s.Height*cellSide - 1
	walls := inside.Inset(-2)
	walls.Min.Y = inside.Min.Y
	c.fill(walls, rim)
	c.fill(inside, grid)
	for row := range c.board.Dy() / cellSide {
		for column := range s.Width {
			cell := square(image.Pt(c.board.Min.X+column*cellSide+1, c.board.Max.Y-(row+1)*cellSide), cellSide-1)
			switch tile := s.At(column, row); tile.Fill {
			case scene.Sky:
			case scene.Empty:
				c.fill(cell, well)
			case scene.Ghost:
				c.fill(cell, inkOf(tile.Kind, ghost))
			case scene.Flash:
				c.fill(cell, inkOf(flashBlock, face))
			default:
				c.block(cell, blockOf(tile.Kind))
			}
		}
	}
}

func drawLights(s *scene.Scene, panelHeight int) *canvas {
	side := min(max(240/max(s.Width, s.Height), 12), 48)
	gap := max(side/12, 1)
	c := newCanvas(image.Pt(s.Width*side+gap, s.Height*side+gap), panelHeight)
	c.fill(c.board.Inset(-2), rim)
	c.fill(c.board, well)
	for row := range s.Height {
		for column := range s.Width {
			light := square(c.board.Min.Add(image.Pt(column*side+gap, (s.Height-1-row)*side+gap)), side-gap)
			tile, block := s.At(column, row), offBlock
			if tile.Fill == scene.On {
				block = onBlock
			}
			if tile.Mark == scene.Pressing {
				c.fill(light.Inset(-gap/2), inkOf(flashBlock, face))
				c.fill(light.Inset(gap/2+1), well)
				light = light.Inset(gap + 1)
			}
			c.block(light, block)
		}
	}
	return c
}

func (c *canvas) drawPreview(pieces []scene.Piece) {
	c.write(c.pen, "NEXT", dim)
	for i, piece := range pieces {
		c.drawSmall(piece, c.pen.Add(image.Pt(i%2*previewSlot, lineHeight+4+i/2*previewSlot)))
	}
}

// drawSmall draws a piece that is not in play, from its top left corner.
func (c *canvas) drawSmall(piece scene.Piece, corner image.Point) {
	for _, cell := range piece.Shape {
		offset := image.Pt(cell.X, piece.Size().Y-1-cell.Y).Mul(previewSide)
		c.block(square(corner.Add(offset), previewSide-1), piece.Kind)
	}
}
