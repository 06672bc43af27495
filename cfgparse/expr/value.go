package expr

import (
	"errors"
	"math"
	"strconv"
	"strings"
	"unicode"
)

// A Value is a Perl scalar. The zero Value is an undefined macro: false, 0 and empty.
type Value struct {
	text    string
	number  float64
	numeric bool // number is exact, where text may be rounded
	defined bool
}

// Text makes the value of a macro that has one.
func Text(text string) Value { return Value{text: text, defined: true} }

// Flag makes the value of a macro that was defined without one: true, 1 and empty.
func Flag() Value { return Value{number: 1, numeric: true, defined: true} }

func number(n float64) (Value, error) {
	if math.IsNaN(n) || math.IsInf(n, 0) {
		return Value{}, errors.New("the result is not a finite number")
	}
	if n == 0 {
		n = 0 // Perl prints no "-0".
	}
	return Value{text: strconv.FormatFloat(n, 'g', 15, 64), number: n, numeric: true, defined: true}, nil
}

func boolean(b bool) Value {
	if b {
		return Text("1")
	}
	return Text("")
}

func (v Value) truth() bool {
	if v.numeric {
		return v.number != 0
	}
	return v.text != "" && v.text != "0"
}

func (v Value) isWord() bool { return v.text != "" && unicode.IsLetter(rune(v.text[0])) }

// float gives the number that the value starts with, or 0.
func (v Value) float() float64 {
	if v.numeric {
		return v.number
	}
	text, sign := strings.TrimLeft(v.text, " \t\n"), 0
	if text != "" && (text[0] == '-' || text[0] == '+') {
		sign = 1
	}
	n, _ := strconv.ParseFloat(text[:sign+numberLength(text[sign:])], 64)
	return n
}

// whole truncates the value, within a range in which sums of offsets cannot overflow.
func (v Value) whole() int { return int(max(-1<<30, min(v.float(), 1<<30))) }
