// Package chart draws lines, points and heat maps as SVG or PNG, in one style for the whole program.
package chart

import (
	"bytes"
	"fmt"
	"image/color"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/mfcheck/mfcheck/files"
)

// Style is how a series is drawn.
type Style int

// The styles.
const (
	Line Style = iota
	Dashed
	Points
	LineAndPoints
)

// Series is a list of points. One without a name has no entry in the legend.
// Points that an axis cannot show, such as NaN or 0 on a logarithmic one, are left out.
type Series struct {
	Name  string
	X, Y  []float64
	Style Style
}

// Chart is one pair of axes.
type Chart struct {
	Title, XLabel, YLabel string
	LogX, LogY            bool
	Series                []Series
	HeatMap               *HeatMap // drawn in place of series, if set
}

// Format returns "svg" or "png", by the path's extension. Call it before long work, to refuse a bad name early.
func Format(path string) (string, error) {
	format := strings.ToLower(strings.TrimPrefix(filepath.Ext(path), "."))
	if format != "svg" && format != "png" {
		return "", fmt.Errorf("%s: the name of a plot must end in .svg or .png", path)
	}
	return format, nil
}

// Save writes the chart to a .svg or .png file.
func (c Chart) Save(path string) error { return Save(path, c) }

// Save writes the charts to one .svg or .png file, one below the other.
func Save(path string, charts ...Chart) error {
	format, err := Format(path)
	if err != nil {
		return err
	}
	data, err := render(format, width, height, charts...)
	if err != nil {
		return err
	}
	return files.Write(path, data)
}

// Inline returns an svg element for a web page, small enough to be read on a
// phone. It has no room for a legend, so the series should have no names.
func (c Chart) Inline() ([]byte, error) {
	data, err := render("svg", inlineWidth, inlineHeight, c)
	return data[max(bytes.Index(data, []byte("<svg")), 0):], err
}

const (
	width, height, margin     vg.Length = 520, 290, 8
	inlineWidth, inlineHeight vg.Length = 290, 210
)

func render(format string, width, height vg.Length, charts ...Chart) ([]byte, error) {
	canvas, err := draw.NewFormattedCanvas(width, height*vg.Length(len(charts)), format)
	if err != nil {
		return nil, err
	}
	for i, c := range charts {
		if err := c.draw(draw.Tiles{Rows: len(charts), Cols: 1}.At(draw.New(canvas), 0, i)); err != nil {
			return nil, err
		}
	}
	var data bytes.Buffer
	_, err = canvas.WriteTo(&data)
	return data.Bytes(), err
}

// palette is Okabe and Ito's, which colour-blind readers can tell apart.
var palette = []color.RGBA{{0, 114, 178, 255}, {213, 94, 0, 255}, {0, 158, 115, 255}, {204, 121, 167, 255}, {230, 159, 0, 255}, {86, 180, 233, 255}, {0, 0, 0, 255}}

func (c Chart) draw(canvas draw.Canvas) error {
	p, legend, grid := plot.New(), plot.NewLegend(), plotter.NewGrid()
	p.Title.Text = c.Title
	for _, text := range []*draw.TextStyle{&p.Title.TextStyle, &p.X.Label.TextStyle, &p.Y.Label.TextStyle, &p.X.Tick.Label, &p.Y.Tick.Label, &legend.TextStyle} {
		text.Font.Variant, text.Font.Size = "Sans", text.Font.Size-1
	}
	grid.Vertical.Color, grid.Horizontal.Color = color.Gray{Y: 225}, color.Gray{Y: 225}
	p.Add(grid)
	legend.Padding = 3
	var legendWidth vg.Length
	for i, series := range c.Series {
		line, points, err := plotter.NewLinePoints(c.selectVisible(series))
		if err != nil {
			return err
		}
		line.Color, line.Width = palette[i%len(palette)], 1.4
		points.Color, points.Shape, points.Radius = line.Color, draw.CircleGlyph{}, 2.2
		if series.Style == Dashed {
			line.Dashes = []vg.Length{5, 3}
		}
		var thumbnails []plot.Thumbnailer
		if series.Style != Points {
			p.Add(line)
			thumbnails = append(thumbnails, line)
		}
		if series.Style >= Points || len(points.XYs) == 1 {
			p.Add(points)
			thumbnails = append(thumbnails, points)
		}
		if series.Name != "" && len(points.XYs) > 0 {
			legend.Add(series.Name, thumbnails...)
			legendWidth = min(width/3, max(legendWidth, legend.TextStyle.Width(series.Name)+legend.ThumbnailWidth+2*margin))
		}
	}
	canvas.SetColor(color.White)
	canvas.Fill(canvas.Path())
	if c.HeatMap != nil {
		legendWidth = colorBarWidth
		if err := c.HeatMap.addTo(p, canvas); err != nil {
			return err
		}
	}
	configureAxis(&p.X, c.LogX)
	configureAxis(&p.Y, c.LogY)
	// The library's own labels would squeeze a logarithmic axis, since it makes room for them at the arithmetic middle.
	area, label := draw.Crop(canvas, 3*margin, -margin-legendWidth, 3*margin, -margin), p.X.Label.TextStyle
	p.Draw(area)
	middle := p.DataCanvas(area)
	label.XAlign, label.YAlign = draw.XCenter, draw.YCenter
	canvas.FillText(label, vg.Point{X: middle.Center().X, Y: area.Min.Y - 1.5*margin}, c.XLabel)
	label.Rotation = math.Pi / 2
	canvas.FillText(label, vg.Point{X: area.Min.X - 1.5*margin, Y: middle.Center().Y}, c.YLabel)
	legend.Top, legend.Left = true, true
	legend.Draw(draw.Crop(canvas, width-legendWidth, 0, 0, -3*margin))
	return nil
}

func (c Chart) selectVisible(series Series) (points plotter.XYs) {
	isVisible := func(v float64, log bool) bool { return math.Abs(v) < 1e300 && (!log || v > 1e-300) }
	for i, x := range series.X {
		if isVisible(x, c.LogX) && isVisible(series.Y[i], c.LogY) {
			points = append(points, plotter.XY{X: x, Y: series.Y[i]})
		}
	}
	return points
}

// configureAxis gives an axis a range that is not empty, and short labels.
func configureAxis(axis *plot.Axis, log bool) {
	if axis.Min > axis.Max {
		axis.Min, axis.Max = 1, 1
	}
	if size := math.Abs(axis.Max); axis.Max-axis.Min <= size*1e-9 {
		if size == 0 {
			size = 2
		}
		axis.Min, axis.Max = axis.Min-size/2, axis.Max+size/2
	}
	var ticker plot.Ticker = plot.DefaultTicks{}
	if log {
		axis.Scale = plot.LogScale{}
		if axis.Max >= 10*axis.Min {
			ticker = plot.LogTicks{Prec: -1}
		}
	}
	axis.Tick.Marker = plot.TickerFunc(func(minimum, maximum float64) []plot.Tick {
		ticks := slices.DeleteFunc(ticker.Ticks(minimum, maximum), func(tick plot.Tick) bool { return tick.Value < minimum || tick.Value > maximum })
		for i, tick := range ticks {
			// A short logarithmic axis is labelled at 2 and 5 too.
			digit := strconv.FormatFloat(tick.Value, 'e', 0, 64)[0]
			if !tick.IsMinor() || log && maximum >= 10*minimum && maximum < 1000*minimum && (digit == '2' || digit == '5') {
				ticks[i].Label = strconv.FormatFloat(tick.Value, 'g', 10, 64)
			}
		}
		return ticks
	})
}
