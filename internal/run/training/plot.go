package training

import (
	"bytes"
	"image/color"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/plotutil"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/flipstack/flipstack/agent/assess"
	"github.com/flipstack/flipstack/internal/base/setting"
	"github.com/flipstack/flipstack/internal/base/text"
)

func plotFormat(path string) string {
	return strings.ToLower(strings.TrimPrefix(filepath.Ext(path), "."))
}

// checkPlotName accepts no name at all.
func checkPlotName(path string) error {
	if format := plotFormat(path); path != "" && format != "svg" && format != "png" {
		return setting.Usagef("--plot: %s must end in .svg or .png", text.Quote(path))
	}
	return nil
}

// A line is a measure against the work spent.
type line struct {
	name            string
	mean, low, high plotter.XYs
	// bounds are the points of which only a lower bound is known.
	bounds plotter.XYs
}

func (l *line) add(spent int64, value assess.Estimate) {
	at := func(y float64) plotter.XY { return plotter.XY{X: float64(spent), Y: y} }
	if !value.LowerBound {
		l.mean = append(l.mean, at(value.Mean))
		l.low = append(l.low, at(value.Low))
		l.high = append(l.high, at(value.High))
	} else if value.Low != 0 {
		l.bounds = append(l.bounds, at(value.Low))
	}
}

// lineColors are Okabe and Ito's, which colour-blind readers can tell apart.
var lineColors = []color.NRGBA{
	{0, 114, 178, 255}, {213, 94, 0, 255}, {0, 158, 115, 255}, {204, 121, 167, 255}, {230, 159, 0, 255},
	{86, 180, 233, 255}, {0, 0, 0, 255},
}

// drawCurves gives each line a band from its low to its high values.
func drawCurves(lines []line, title, work, unit, format string) ([]byte, error) {
	const width, height, margin = 8 * vg.Inch, 4.5 * vg.Inch, vg.Inch / 6
	p := plot.New()
	p.Title.Text, p.Title.Padding = wrap(title, p.Title.TextStyle, width-2*margin), margin/2
	p.X.Label.Text = text.Plurals(work) + " of training"
	p.Legend.Top, p.Legend.Left, p.Legend.XOffs = true, true, margin
	grid := plotter.NewGrid()
	grid.Vertical.Color, grid.Horizontal.Color = color.Gray{Y: 230}, color.Gray{Y: 230}
	p.Add(grid)

	// The lines alone set the axes, since a band may reach down to 0.
	var bands, marks []plot.Plotter
	anyBound := false
	for i, l := range lines {
		ink := lineColors[i%len(lineColors)]
		dots := &plotter.Scatter{
			XYs: l.mean, GlyphStyle: draw.GlyphStyle{Color: ink, Radius: 2, Shape: draw.CircleGlyph{}},
		}
		stroke := draw.LineStyle{Color: ink, Width: 1.5, Dashes: plotutil.Dashes(i / len(lineColors))}
		path := &plotter.Line{XYs: l.mean, LineStyle: stroke}
		marks = append(marks, path, dots, &plotter.Scatter{XYs: l.bounds, GlyphStyle: boundGlyph(ink)})
		ink.A = 45
		bands = append(bands, band{l, ink})
		if l.name != "" {
			p.Legend.Add(text.Safe(l.name), path, dots)
		}
		anyBound = anyBound || len(l.bounds) > 0
	}
	if anyBound {
		p.Legend.Add("only a lower bound", &plotter.Scatter{GlyphStyle: boundGlyph(color.Black)})
	}
	p.Add(slices.Concat(bands, marks)...)
	scaleAxis(&p.X)
	scaleAxis(&p.Y)
	for _, l := range lines {
		for i := range l.low {
			p.Y.Max = max(p.Y.Max, l.high[i].Y)
			if _, log := p.Y.Scale.(plot.LogScale); !log || l.low[i].Y > l.mean[i].Y/10 {
				p.Y.Min = min(p.Y.Min, l.low[i].Y)
			}
		}
	}

	canvas, err := draw.NewFormattedCanvas(width, height, format)
	if err != nil {
		return nil, err
	}
	page := draw.New(canvas)
	page.SetColor(color.White)
	page.Fill(page.Path())
	// The library would make room for its own label above a logarithmic axis.
	label := p.Y.Label.TextStyle
	label.Rotation, label.XAlign, label.YAlign = math.Pi/2, draw.XCenter, draw.YTop
	page.FillText(label, vg.Point{X: margin, Y: height / 2}, unit)
	p.Draw(draw.Crop(page, 2.5*margin, -margin, margin, -margin))
	var file bytes.Buffer
	_, err = canvas.WriteTo(&file)
	return file.Bytes(), err
}

func boundGlyph(ink color.Color) draw.GlyphStyle {
	return draw.GlyphStyle{Color: ink, Radius: 3, Shape: draw.TriangleGlyph{}}
}

// A band fills the space between a line's low and high values, as far as the axes go.
type band struct {
	line
	ink color.Color
}

func (b band) Plot(canvas draw.Canvas, p *plot.Plot) {
	x, y := p.Transforms(&canvas)
	back := slices.Clone(b.low)
	slices.Reverse(back)
	var outline []vg.Point
	for _, point := range slices.Concat(b.high, back) {
		outline = append(outline, vg.Point{X: x(point.X), Y: y(max(point.Y, p.Y.Min))})
	}
	canvas.FillPolygon(b.ink, outline)
}

// wrap breaks a title between words so that it fits a width.
func wrap(title string, style draw.TextStyle, width vg.Length) string {
	lines := text.Wrap(text.Safe(title), func(line string) bool { return style.Width(line) <= width })
	return strings.Join(lines, "\n")
}

// scaleAxis makes an axis logarithmic if its data spans a factor of 100, and words its numbers.
func scaleAxis(axis *plot.Axis) {
	ticker := axis.Tick.Marker
	if axis.Min > 0 && axis.Max >= 100*axis.Min && !math.IsInf(axis.Min, 0) {
		axis.Scale, ticker = plot.LogScale{}, plot.LogTicks{}
	}
	axis.Tick.Marker = plot.TickerFunc(func(low, high float64) []plot.Tick {
		// The plot would leave room for labels past the ends.
		ticks := slices.DeleteFunc(ticker.Ticks(low, high), func(t plot.Tick) bool {
			return t.Value < low || t.Value > high
		})
		for i, tick := range ticks {
			if tick.Label != "" {
				ticks[i].Label = strconv.FormatFloat(tick.Value, 'g', 6, 64)
				if tick.Value >= 1000 {
					ticks[i].Label = text.Amount(tick.Value)
				}
			}
		}
		return ticks
	})
}
