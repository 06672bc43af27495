package output

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// A lineChart draws curves. Its places run from 0 to 1, rightwards and upwards.
type lineChart struct {
	Title, XLabel string
	X, Y          axis
	Lines         []chartLine
}

type chartLine struct {
	legendEntry
	Dots []chartDot
}

// A chartDot has the range of its iterations, from Low to High.
type chartDot struct {
	X, Y, Low, High float64
	Tip             string
}

// A curve is a line's data, before it is placed on axes.
type curve struct {
	legendEntry
	points []curvePoint
}

type curvePoint struct {
	x, y, low, high float64
	tip             string
}

// maxDots is the most points of a line that are drawn one by one.
const maxDots = 64

// Dotted reports whether the points are few enough to mark.
func (l chartLine) Dotted() bool { return len(l.Dots) <= maxDots && l.Paint != "ideal" }

// Path gives the points for an SVG polyline in a box of 100 by 100.
func (l chartLine) Path() string {
	var path strings.Builder
	for _, d := range l.Dots {
		fmt.Fprintf(&path, "%.2f,%.2f ", 100*d.X, 100*(1-d.Y))
	}
	return strings.TrimSpace(path.String())
}

// seriesPaint gives the colour of the i-th of several lines.
func seriesPaint(i int) string {
	const colours = 10
	return "series" + strconv.Itoa(i%colours)
}

func curveExtents(curves []curve) (x, y extent) {
	for _, c := range curves {
		for _, p := range c.points {
			x.include(p.x)
			y.include(p.low, p.high)
		}
	}
	return x, y
}

func (c *lineChart) draw(curves []curve) {
	for _, data := range curves {
		line := chartLine{legendEntry: data.legendEntry}
		for _, p := range data.points {
			line.Dots = append(line.Dots, chartDot{c.X.place(p.x), c.Y.place(p.y), c.Y.place(p.low), c.Y.place(p.high), p.tip})
		}
		c.Lines = append(c.Lines, line)
	}
}

// sizePoint puts size 0, which a logarithmic axis lacks, one step below 1 byte.
func sizePoint(size int64, value, low, high float64) curvePoint {
	return curvePoint{max(float64(size), 0.5), value, low, high, byteLabel(size) + ": " + threeDigits(value)}
}

// sizeChart draws a metric over message sizes, on logarithmic axes.
func sizeChart(title string, curves []curve) *lineChart {
	x, y := curveExtents(curves)
	if !x.filled {
		return nil
	}
	// A bandwidth is 0 at size 0, which must not cost the curve its logarithmic axis.
	var positive extent
	for _, c := range curves {
		for _, p := range c.points {
			if p.x >= 1 || p.low > 0 {
				positive.include(p.low, p.high)
			}
		}
	}
	chart := &lineChart{Title: title, XLabel: "Message size", Y: valueAxis(y)}
	if logarithmic := valueAxis(positive); logarithmic.log {
		chart.Y = logarithmic
		for i, c := range curves {
			if len(c.points) > 0 && c.points[0].y <= 0 {
				curves[i].points = c.points[1:]
			}
		}
		x, _ = curveExtents(curves)
	}
	chart.X = logAxis(x.min, x.max, 2, func(size float64) string { return byteLabel(int64(math.Min(size, 1<<62))) })
	chart.draw(curves)
	return chart
}
