package output

import (
	"math"
	"strconv"
)

// An axis maps values to places from 0 to 1, for SVG and PDF alike.
type axis struct {
	min, max float64
	log      bool
	Ticks    []tick
}

// A tick is a labelled place on an axis.
type tick struct {
	At    float64
	Label string
}

// maxTicks is as many labels as fit side by side on a phone.
const maxTicks = 7

// place gives where v lies; what is beyond an end lies at that end.
func (a axis) place(v float64) float64 {
	at := (v - a.min) / (a.max - a.min)
	if a.log {
		at = (math.Log(v) - math.Log(a.min)) / (math.Log(a.max) - math.Log(a.min))
	}
	if math.IsNaN(at) {
		return 0
	}
	return min(max(at, 0), 1)
}

// An extent gathers the least and greatest of some values.
type extent struct {
	min, max float64
	filled   bool
}

func (e *extent) include(values ...float64) {
	for _, v := range values {
		switch {
		case math.IsNaN(v) || math.IsInf(v, 0):
		case e.filled:
			e.min, e.max = min(e.min, v), max(e.max, v)
		default:
			*e = extent{v, v, true}
		}
	}
}

// roundStep gives 1, 2 or 5 times a power of ten that cuts span into few parts.
func roundStep(span float64) float64 {
	rough := span / (maxTicks - 2)
	unit := math.Pow(10, math.Floor(math.Log10(rough)))
	for _, factor := range []float64{1, 2, 5} {
		if rough <= factor*unit*1.2 {
			return factor * unit
		}
	}
	return 10 * unit
}

// linearAxis covers low to high, widened to round numbers.
func linearAxis(low, high float64) axis {
	if !(high > low) {
		high = low + max(math.Abs(low), 1)
	}
	step := roundStep(high - low)
	return exactAxis(math.Floor(low/step)*step, math.Ceil(high/step)*step, step)
}

// exactAxis runs from low to high, with a tick at each multiple of step.
func exactAxis(low, high, step float64) axis {
	a := axis{min: low, max: high}
	const slack = 1e-9
	first := math.Ceil(low/step - slack)
	for i := range 2 * maxTicks {
		v := (first + float64(i)) * step
		if !(v <= high+step*slack) {
			break
		}
		a.Ticks = append(a.Ticks, tick{a.place(v), tickLabel(v)})
	}
	return a
}

// logAxis covers the positive values low to high. Its ticks are powers of
// base, or of a power of base where those would crowd.
func logAxis(low, high, base float64, label func(float64) string) axis {
	const slack = 1e-9
	first := math.Floor(math.Log(low)/math.Log(base) + slack)
	last := max(math.Ceil(math.Log(high)/math.Log(base)-slack), first+1)
	a := axis{min: math.Pow(base, first), max: math.Pow(base, last), log: true}
	stride := math.Ceil((last - first) / (maxTicks - 1))
	for i := range maxTicks {
		if power := first + float64(i)*stride; power <= last {
			v := math.Pow(base, power)
			a.Ticks = append(a.Ticks, tick{a.place(v), label(v)})
		}
	}
	return a
}

// valueAxis is logarithmic where the values are positive and span a wide range.
func valueAxis(e extent) axis {
	const wideRange = 10
	if e.min > 0 && e.max/e.min >= wideRange {
		return logAxis(e.min, e.max, 10, tickLabel)
	}
	return linearAxis(min(e.min, 0), e.max)
}

// tickLabel writes a round number briefly, without the noise of binary fractions.
func tickLabel(v float64) string {
	suffix := ""
	switch size := math.Abs(v); {
	case size == 0:
		return "0"
	case size >= 1e12 || size < 1e-4:
		return strconv.FormatFloat(v, 'g', 4, 64)
	case size >= 1e9:
		v, suffix = v/1e9, "G"
	case size >= 1e6:
		v, suffix = v/1e6, "M"
	case size >= 1e5:
		v, suffix = v/1e3, "k"
	}
	return strconv.FormatFloat(v, 'g', 6, 64) + suffix
}

// byteLabel writes a message size in the largest binary unit that divides it.
func byteLabel(size int64) string {
	unit := "B"
	for _, larger := range []string{"KiB", "MiB", "GiB", "TiB"} {
		if size == 0 || size%1024 != 0 {
			break
		}
		size, unit = size/1024, larger
	}
	return strconv.FormatInt(size, 10) + " " + unit
}
