package verify

import (
	"bytes"
	"math"
	"math/big"
	"strconv"
)

// slack covers the rounding of a gap and a tolerance to binary, so that 2.0
// and 2.1 are within 0.1 of each other.
const slack = 1 + 1e-12

// A gap is how far an actual number is from the expected one.
type gap struct {
	// abs is |actual-expected|, and rel is that over |expected|. Both are 0 only for equal numbers.
	abs, rel float64
	// offByOne is set for one unit in the last digit of the more precise number.
	offByOne bool
}

func within(distance, tolerance float64) bool { return distance <= tolerance*slack }

// measure gives the gap between two numbers, with their texts. It reports
// false where no tolerance could bridge it.
func measure(e, a *number, eText, aText []byte) (gap, bool) {
	if e.kind != finite || a.kind != finite {
		same := e.kind == notANumber || e.kind == infinite && e.negative == a.negative || bytes.Equal(eText, aText)
		return gap{}, same && e.kind == a.kind
	}
	const safeExponent = 280
	if !e.long && !a.long && max(e.exponent, a.exponent, -e.exponent, -a.exponent) < safeExponent {
		if g, ok := integerGap(e, a); ok {
			return g, true
		}
		// Subtracting floats is accurate enough when few digits cancel.
		x, y := e.float(), a.float()
		if d := math.Abs(x - y); d > math.Abs(x)/100 {
			return gap{abs: d, rel: d / math.Abs(x)}, true
		}
	}
	return rationalGap(e, a, eText, aText), true
}

func (n *number) float() float64 {
	value := float64(n.mantissa) * math.Pow10(n.exponent)
	if n.negative {
		return -value
	}
	return value
}

// integerGap subtracts the mantissas, if they still fit once their exponents are the same.
func integerGap(e, a *number) (gap, bool) {
	exponent := min(e.exponent, a.exponent)
	x, xFits := e.scaled(exponent)
	y, yFits := a.scaled(exponent)
	if !xFits || !yFits || x == y {
		return gap{}, xFits && yFits
	}
	d := float64(max(x-y, y-x))
	return gap{d * math.Pow10(exponent), d / math.Abs(float64(x)), d == 1}, true
}

func (n *number) scaled(exponent int) (int64, bool) {
	value := int64(n.mantissa)
	for shift := n.exponent - exponent; shift > 0 && value != 0; shift-- {
		if value >= fullMantissa {
			return 0, false
		}
		value *= 10
	}
	if n.negative {
		return -value, true
	}
	return value, true
}

func rationalGap(e, a *number, eText, aText []byte) gap {
	x, _ := new(big.Rat).SetString(e.decimal(eText))
	d, _ := new(big.Rat).SetString(a.decimal(aText))
	if d.Abs(d.Sub(d, x)).Sign() == 0 {
		return gap{}
	}
	unit, _ := new(big.Rat).SetString("1e" + strconv.Itoa(min(e.exponent, a.exponent)))
	g := gap{abs: positive(d), rel: math.Inf(1), offByOne: d.Cmp(unit) == 0}
	if x.Sign() != 0 {
		g.rel = positive(d.Quo(d, x.Abs(x)))
	}
	return g
}

// positive converts a distance without letting it underflow to 0.
func positive(r *big.Rat) float64 {
	value, _ := r.Float64()
	return max(value, math.SmallestNonzeroFloat64)
}

// sufficient gives the least tolerance of three digits that covers a distance.
func sufficient(distance float64) string {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(distance, 'e', 2, 64), 64)
	if !within(distance, rounded) {
		rounded += math.Pow10(int(math.Floor(math.Log10(distance))) - 2)
	}
	return strconv.FormatFloat(rounded, 'g', 3, 64)
}
