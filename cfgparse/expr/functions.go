package expr

import (
	"fmt"
	"math"
	"strings"
)

// call applies a function or a prefix operator. The grammar gives it one argument at least.
func call(name string, arguments []Value) (Value, error) {
	if name == "substr" || name == "index" || name == "rindex" {
		switch {
		case len(arguments) != 2 && len(arguments) != 3:
			return Value{}, fmt.Errorf("%s takes two or three arguments", name)
		case name == "substr":
			return substr(arguments[0].text, arguments[1:])
		}
		return number(float64(index(name == "rindex", arguments[0].text, arguments[1].text, arguments[2:])))
	}
	value, err := unary(name, arguments[0])
	if err == nil && len(arguments) > 1 {
		return Value{}, fmt.Errorf("%s takes one argument", name)
	}
	return value, err
}

func unary(name string, v Value) (Value, error) {
	switch name {
	case "!", "not":
		return boolean(!v.truth()), nil
	case "+":
		return v, nil
	case "-":
		return number(-v.float())
	case "defined":
		return boolean(v.defined), nil
	case "int":
		return number(math.Trunc(v.float()))
	case "abs":
		return number(math.Abs(v.float()))
	case "sqrt":
		return number(math.Sqrt(v.float()))
	case "length":
		return number(float64(len(v.text)))
	}
	return Value{}, fmt.Errorf("unknown function %q: there are defined, int, abs, sqrt, length, substr, index and rindex", name)
}

// substr takes an offset and perhaps a length; a negative one counts from the end.
func substr(text string, bounds []Value) (Value, error) {
	start, end := bounds[0].whole(), len(text)
	if start < 0 {
		start += len(text)
	}
	if start > len(text) {
		return Value{}, nil
	}
	if len(bounds) > 1 {
		if length := bounds[1].whole(); length < 0 {
			end += length
		} else {
			end = min(end, start+length)
		}
	}
	start = max(start, 0)
	return Text(text[start:max(start, end)]), nil
}

func index(backwards bool, text, part string, from []Value) int {
	start := 0
	if backwards {
		start = len(text)
	}
	if len(from) > 0 {
		start = max(0, min(from[0].whole(), len(text)))
	}
	if backwards {
		return strings.LastIndex(text[:min(start+len(part), len(text))], part)
	}
	if found := strings.Index(text[start:], part); found >= 0 {
		return start + found
	}
	return -1
}
