package export

import (
	"bytes"
	"image"
	"image/color"
	"image/gif"
	"io"
	"math"
)

// A gifWriter writes a looping GIF frame by frame. The standard encoder wants every frame in memory at once,
// so each frame is encoded as a whole GIF, and written without that GIF's header and trailer.
type gifWriter struct {
	out     io.Writer
	shown   *image.Paletted // what the frames written so far add up to
	pending *image.Paletted // the frame whose time is still growing
	seconds float64
	encoded bytes.Buffer
}

const (
	// shortestFrame is in seconds. Browsers slow down frames that are shorter.
	shortestFrame = 0.02
	gifTrailer    = ";"
	loopForever   = "\x21\xff\x0bNETSCAPE2.0\x03\x01\x00\x00\x00"
)

// show adds a picture for some time. Pictures that pass too quickly to be seen are dropped.
func (f *gifWriter) show(picture *image.Paletted, seconds float64) error {
	if f.pending != nil && f.seconds >= shortestFrame && !bytes.Equal(picture.Pix, f.pending.Pix) {
		if err := f.writePending(); err != nil {
			return err
		}
	}
	f.pending = picture
	f.seconds += seconds
	return nil
}

func (f *gifWriter) close() error {
	if err := f.writePending(); err != nil {
		return err
	}
	_, err := io.WriteString(f.out, gifTrailer)
	return err
}

func (f *gifWriter) writePending() error {
	hundredths := min(math.Round(100*f.seconds), math.MaxUint16)
	f.seconds -= hundredths / 100
	frame, size := changes(f.shown, f.pending), f.pending.Rect.Size()
	f.encoded.Reset()
	err := gif.EncodeAll(&f.encoded, &gif.GIF{
		Image:    []*image.Paletted{frame},
		Delay:    []int{int(hundredths)},
		Disposal: []byte{gif.DisposalNone},
		Config:   image.Config{ColorModel: frame.Palette, Width: size.X, Height: size.Y},
	})
	if err != nil {
		return err
	}
	data := bytes.TrimSuffix(f.encoded.Bytes(), []byte(gifTrailer))
	// The header is 13 bytes and a colour table, whose size is in the eleventh byte.
	headerSize := 13 + 3*(2<<(data[10]&7))
	if f.shown == nil {
		if _, err := f.out.Write(append(data[:headerSize:headerSize], loopForever...)); err != nil {
			return err
		}
	}
	f.shown = f.pending
	_, err = f.out.Write(data[headerSize:])
	return err
}

// changes returns the smallest frame that turns a picture into the next. from is nil for the first picture.
func changes(from, to *image.Paletted) *image.Paletted {
	transparent := uint8(len(to.Palette))
	frame := image.NewPaletted(to.Rect, append(to.Palette[:transparent:transparent], color.RGBA{}))
	copy(frame.Pix, to.Pix)
	if from == nil {
		return frame
	}
	var changed image.Rectangle
	for i, ink := range from.Pix {
		if frame.Pix[i] == ink {
			frame.Pix[i] = transparent
			continue
		}
		x, y := i%to.Stride, i/to.Stride
		changed = changed.Union(image.Rect(x, y, x+1, y+1))
	}
	if changed.Empty() {
		changed = image.Rect(0, 0, 1, 1)
	}
	return frame.SubImage(changed).(*image.Paletted)
}
