package verify

import (
	"bytes"
	"encoding/binary"
	"math"
	"strconv"
)

const (
	// maxExponent is beyond the range of quadruple precision.
	maxExponent = 5000
	// fullMantissa is the least mantissa that can take no further digit.
	fullMantissa = 1e17
)

type numberKind uint8

const (
	finite numberKind = iota
	infinite
	notANumber
	// outOfRange has an exponent past maxExponent, and equals only the same text.
	outOfRange
)

// A number is a decimal as it was printed: its digits times ten to the exponent.
// Keeping it so makes differences exact, which a float64 would not.
type number struct {
	// mantissa holds the digits, unless there are too many: then long is set.
	mantissa uint64
	exponent int
	// length is that of the whole text, and digitsEnd is where its exponent starts.
	length, digitsEnd int
	negative, long    bool
	kind              numberKind
}

// scan reads the number that starts w, which follows the byte previous.
func (n *number) scan(w []byte, previous byte) bool {
	*n = number{}
	w = w[:min(len(w), lookahead)]
	if len(w) == 0 || isDigit(previous) && isDigit(w[0]) {
		return false
	}
	start := 0
	if w[0] == '-' || w[0] == '+' {
		n.negative, start = w[0] == '-', 1
	}
	i := n.scanDigits(w, start)
	whole, point := i-start, i < len(w) && w[i] == '.'
	if point {
		fraction := i + 1
		i = n.scanDigits(w, fraction)
		n.exponent = fraction - i
	}
	if whole == 0 && n.exponent == 0 {
		return (start > 0 || !isLetter(previous)) && n.scanWord(w, start)
	}
	n.digitsEnd, n.length = i, i
	if i+1 < len(w) && w[i] > ' ' {
		n.scanExponent(w, point && whole <= 1)
	}
	// Nearer than this to the window's edge, the number may have been cut.
	return n.length < lookahead-8
}

func (n *number) scanDigits(w []byte, i int) int {
	mantissa := n.mantissa
	for mantissa < 1e10 && i+8 <= len(w) {
		// Eight digits at once: test them all, then add up pairs, fours and eights.
		v := binary.LittleEndian.Uint64(w[i:]) - 0x3030303030303030
		if (v|(v+0x7676767676767676))&0x8080808080808080 != 0 {
			break
		}
		v = (v*10 + v>>8) & 0x00ff00ff00ff00ff
		v = (v*100 + v>>16) & 0x0000ffff0000ffff
		mantissa = mantissa*1e8 + (v*10000+v>>32)&0xffffffff
		i += 8
	}
	for ; i < len(w) && isDigit(w[i]); i++ {
		if mantissa < fullMantissa {
			mantissa = mantissa*10 + uint64(w[i]-'0')
		} else {
			n.long = true
		}
	}
	n.mantissa = mantissa
	return i
}

// scanExponent reads E+05, D+05 or, where bare is set, the -100 that Fortran
// prints when three digits leave no room for the letter.
func (n *number) scanExponent(w []byte, bare bool) {
	i := n.digitsEnd
	letter := w[i]|0x20 == 'e' || w[i]|0x20 == 'd'
	if letter {
		i++
	}
	negative := w[i] == '-'
	if negative || w[i] == '+' {
		i++
	}
	start, value := i, 0
	for ; i < len(w) && isDigit(w[i]); i++ {
		value = min(value*10+int(w[i]-'0'), maxExponent+1)
	}
	fortran := bare && i-start == 3 && value >= 100 && (i == len(w) || w[i] != '.')
	if i == start || !letter && !fortran {
		return
	}
	if value > maxExponent {
		n.kind = outOfRange
	}
	if negative {
		value = -value
	}
	n.exponent, n.length = n.exponent+value, i
}

// scanWord reads NaN or an infinity, as a whole word in any case.
func (n *number) scanWord(w []byte, start int) bool {
	end := start
	for end < len(w) && end-start <= len("infinity") && isLetter(w[end]) {
		end++
	}
	switch word := w[start:end]; {
	case bytes.EqualFold(word, []byte("nan")):
		n.kind = notANumber
	case bytes.EqualFold(word, []byte("inf")), bytes.EqualFold(word, []byte("infinity")):
		n.kind = infinite
	default:
		return false
	}
	n.length = end
	return true
}

// decimal respells a finite number for strconv and math/big.
func (n *number) decimal(text []byte) string {
	return string(bytes.Replace(text[:n.digitsEnd], []byte("."), nil, 1)) + "e" + strconv.Itoa(n.exponent)
}

// parseFinite reads a whole text as one finite number, in C's or Fortran's spelling.
func parseFinite(text []byte) (float64, bool) {
	var n number
	if !n.scan(text, ' ') || n.length != len(text) || n.kind != finite {
		return 0, false
	}
	value, _ := strconv.ParseFloat(n.decimal(text), 64)
	return value, !math.IsInf(value, 0)
}
