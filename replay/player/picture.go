package player

import (
	"github.com/flipstack/flipstack/env/tetris"
	"github.com/flipstack/flipstack/flipbfs"
	"github.com/flipstack/flipstack/replay"
)

// A fill is what a tile holds.
type fill uint8

const (
	sky fill = iota // outside the board
	empty
	ghost // where the piece will land
	locked
	falling
	flash
	fatal
	off
	on
	wall
)

// A mark is drawn over a tile's fill.
type mark uint8

const (
	unmarked    mark = iota
	pressedMark      // the cell of flip that was pressed last
	pressMark        // the one that is pressed next
	rivalMark
	hintMark
)

type tile struct {
	fill    fill
	kind    int // of the piece, or -1
	mark    mark
	focused bool
}

// skyRows is the most that a piece reaches above the board.
const skyRows = 4

// A picture is a board as tiles.
type picture struct {
	flip          bool
	width, height int
	// aimed is true if pieces start above the board.
	aimed    bool
	flashing bool
	// tiles holds the rows from the floor up, then those of the sky.
	tiles []tile
	// piece is kept out of the tiles, since where it is drawn depends on how
	// much of the sky the window shows. It is never drawn below lowestRow.
	piece     *tetris.Placement
	lowestRow int
}

func newPicture(f *frame) picture {
	if f.position.IsFlip() {
		size := f.position.Flip.Rules.Size
		p := picture{flip: true, width: size.Width, height: size.Height, tiles: make([]tile, size.Cells())}
		p.light(f.position.Flip.Board)
		if f.pressed != 0 {
			p.tile(f.last).mark = pressedMark
		}
		return p
	}
	rules, board := f.position.Tetris.Rules(), f.position.Tetris.Board()
	p := picture{width: rules.Size.Width, height: rules.Size.Height, aimed: rules.Name == tetris.Standard}
	p.tiles = make([]tile, p.width*(p.height+skyRows))
	for i := range p.width * p.height {
		p.tiles[i].fill = empty
		if column, row := i%p.width, i/p.width; board.Filled(column, row) {
			p.tiles[i] = tile{fill: locked, kind: f.colors.Kind(column, row)}
		}
	}
	return p
}

func (p *picture) at(column, row int) *tile { return &p.tiles[row*p.width+column] }

func (p *picture) tile(c flipbfs.Cell) *tile { return p.at(c.Column, p.height-1-c.Row) }

// cover calls change for each tile under a placement.
func (p *picture) cover(at tetris.Placement, change func(*tile)) {
	for row := range at.Shape.Height() {
		for column := range at.Shape.Width() {
			if at.Shape.Filled(column, row) {
				change(p.at(at.Column+column, at.Row+row))
			}
		}
	}
}

func (p *picture) stamp(at tetris.Placement, f fill) {
	p.cover(at, func(t *tile) { t.fill, t.kind = f, at.Shape.Piece().Kind() })
}

func (p *picture) mark(move replay.Move, m mark) {
	if p.flip {
		p.tile(move.Cell).mark = m
	} else {
		p.cover(move.Placement, func(t *tile) { t.mark = m })
	}
}

// drop shows a piece on its way to where it lands.
func (p *picture) drop(piece, landing tetris.Placement) {
	p.stamp(landing, ghost)
	if landing.Row+landing.Shape.Height() > p.height {
		p.stamp(landing, fatal)
	}
	p.piece, p.lowestRow = &piece, landing.Row
}

// settle puts the piece among the tiles, low enough to be seen under so many rows of sky.
func (p *picture) settle(sky int) {
	if p.piece == nil {
		return
	}
	at := *p.piece
	at.Row = max(p.lowestRow, min(at.Row, p.height+sky-at.Shape.Height()))
	p.cover(at, func(t *tile) {
		if t.fill != fatal {
			t.fill, t.kind = falling, at.Shape.Piece().Kind()
		}
	})
	p.piece = nil
}

// The shares of a move's time.
const (
	steerShare = 0.4  // turning and sliding
	fallShare  = 0.3  // falling
	pressShare = 0.55 // before a pressed cell's cross flips
)

// showFall shows a move part of the way through: the piece turns, slides,
// falls and rests, and its full rows flash.
func (p *picture) showFall(state *tetris.State, move tetris.Placement, progress float64) {
	if rest := progress - steerShare - fallShare; rest >= 0 {
		if _, lines := state.Board().After(move); lines > 0 {
			p.flash(move, rest/(1-steerShare-fallShare))
		} else {
			p.drop(move, move)
		}
		return
	}
	steering, descent := path(state, move)
	at := move
	if progress < steerShare {
		at = steering[int(progress/steerShare*float64(len(steering)))]
	} else if len(descent) > 0 {
		at = descent[min(len(descent)-1, int((progress-steerShare)/fallShare*float64(len(descent))))]
	}
	p.drop(at, move)
	// On its way, the piece may pass over other columns than those it lands in.
	below, _ := state.Press(at, tetris.Drop)
	p.lowestRow = below.Row
}

// path returns the places that a piece takes from its spawn to a move: those
// before it first falls, and the rest.
func path(state *tetris.State, move tetris.Placement) (steering, descent []tetris.Placement) {
	at := state.Spawn()
	steering = append(steering, at)
	keys, _ := state.Route(move)
	for _, key := range keys {
		to, _ := state.Press(at, key)
		switch {
		case key == tetris.Drop || key == tetris.Down:
			for at.Row > to.Row {
				at.Row--
				descent = append(descent, at)
			}
		case len(descent) > 0:
			descent = append(descent, to)
		default:
			steering = append(steering, to)
		}
		at = to
	}
	return steering, descent
}

// flash locks a piece, and lights the rows that it fills, then wipes them from the middle out.
func (p *picture) flash(move tetris.Placement, progress float64) {
	p.flashing = true
	p.stamp(move, locked)
	for row := move.Row; row < move.Row+move.Shape.Height(); row++ {
		full := true
		for column := range p.width {
			full = full && p.at(column, row).fill == locked
		}
		for column := 0; full && column < p.width; column++ {
			p.at(column, row).fill = flash
			if fromMiddle := max(2*column+1-p.width, p.width-2*column-1); float64(fromMiddle) < (2*progress-1)*float64(p.width) {
				p.at(column, row).fill = empty
			}
		}
	}
}

// showLoss shows the piece that has no room.
func (p *picture) showLoss(state *tetris.State) {
	at := state.Spawn()
	if p.aimed {
		at, _ = state.Press(at, tetris.Drop)
		if !state.Board().Fatal(at) {
			at = state.Spawn()
		}
	}
	p.stamp(at, fatal)
}

func (p *picture) light(board flipbfs.Board) {
	for i := range p.tiles {
		p.tiles[i].fill = off
	}
	for cell := range board.Cells() {
		p.tile(cell).fill = on
	}
}

// showPress points at a cell, and then flips its cross.
func (p *picture) showPress(game *replay.Flip, cell flipbfs.Cell, progress float64) {
	p.tile(cell).mark = pressMark
	if progress >= pressShare {
		p.light(game.Rules.Press(game.Board, cell))
	}
}
