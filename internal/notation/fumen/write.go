package fumen

import (
	"bufio"
	"errors"
	"image"
	"io"
	"slices"
)

// A Writer writes a fumen a page at a time.
type Writer struct {
	out *bufio.Writer
	// left is the field that the last page left.
	left  Field
	pages int
	// waiting has the actions of pages that changed no cell. Up to 64 share one mark that says so.
	waiting []int
}

// NewWriter starts a fumen.
func NewWriter(out io.Writer) *Writer {
	w := &Writer{out: bufio.NewWriter(out)}
	w.out.WriteString("v115@")
	return w
}

// Page adds a field, on which the piece of a letter locks in some cells.
func (w *Writer) Page(field Field, letter byte, covered []image.Point) error {
	p, ok := pieceOn(int(numberOf(letter)), covered)
	if !ok {
		return errors.New("the cells are not those of a tetromino in the field")
	}
	w.page(field, p)
	return nil
}

// Close adds a last page, which has no piece, and ends the line.
func (w *Writer) Close(field Field) error {
	w.page(field, piece{})
	w.writeWaiting()
	w.out.WriteByte('\n')
	return w.out.Flush()
}

// pieceOn returns the first of north, east, south and west that covers some cells.
func pieceOn(kind int, wanted []image.Point) (piece, bool) {
	unwanted := func(c image.Point) bool { return !slices.Contains(wanted, c) }
	for _, rotation := range []int{2, 1, 0, 3} {
		for _, anchor := range wanted {
			p := piece{kind, rotation, index(anchor.X, anchor.Y)}
			covered, ok := p.covers()
			if ok && len(covered) == len(wanted) && !slices.ContainsFunc(covered, unwanted) {
				return p, true
			}
		}
	}
	return piece{}, false
}

func (w *Writer) page(field Field, p piece) {
	flags := 0
	w.pages++
	if w.pages == 1 {
		flags = guidelineColorFlag
	}
	action := p.kind + 8*(p.rotation+4*(p.cell+cells*flags))
	if field != w.left {
		w.writeWaiting()
		w.writeDifferences(&field)
		w.number(action, 3)
	} else {
		w.waiting = append(w.waiting, action)
	}
	if len(w.waiting) == len(digits) {
		w.writeWaiting()
	}
	w.left = field
	w.left.lock(p, flags)
}

func (w *Writer) writeDifferences(field *Field) {
	difference := func(i int) int { return noDifference + int(field[i]) - int(w.left[i]) }
	for start, end := 0, 0; start < cells; start = end {
		for end < cells && difference(end) == difference(start) {
			end++
		}
		w.number(difference(start)*cells+end-start-1, 2)
	}
}

func (w *Writer) writeWaiting() {
	if len(w.waiting) == 0 {
		return
	}
	w.number(unchanged, 2)
	w.number(len(w.waiting)-1, 1)
	for _, action := range w.waiting {
		w.number(action, 3)
	}
	w.waiting = w.waiting[:0]
}

func (w *Writer) number(value, length int) {
	for range length {
		w.out.WriteByte(digits[value%64])
		value /= 64
	}
}
