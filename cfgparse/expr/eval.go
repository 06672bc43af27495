package expr

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/dlclark/regexp2/v2"
)

var errDivision = errors.New("division by zero")

func (e *Evaluator) eval(n *node) (Value, error) {
	switch n.Type {
	case numberToken:
		return number(Text(n.Value).float())
	case stringToken:
		return Text(e.paste(unquote(n.Value))), nil
	case macroToken:
		return e.Macros.Operand(n.Value), nil
	case wordToken:
		return Text(n.Value), nil
	case infixToken:
		return e.infix(n)
	case patternToken:
		return Value{}, errors.New("a pattern must stand alone after =~ or !~")
	}
	arguments := make([]Value, len(n.operands))
	for i, operand := range n.operands {
		if n.Value == "defined" {
			e.doubtWord(operand)
		}
		var err error
		if arguments[i], err = e.eval(operand); err != nil {
			return Value{}, err
		}
	}
	return call(n.Value, arguments)
}

func (e *Evaluator) paste(text string) string {
	if e.Macros == nil {
		return text
	}
	return e.Macros.Paste(text)
}

func (e *Evaluator) infix(n *node) (Value, error) {
	left, err := e.eval(n.operands[0])
	if err != nil {
		return Value{}, err
	}
	switch n.Value {
	case "?":
		if left.truth() {
			return e.eval(n.operands[1])
		}
		return e.eval(n.operands[2])
	case "&&", "and", "||", "or":
		if left.truth() == (n.Value == "||" || n.Value == "or") {
			return left, nil
		}
		return e.eval(n.operands[1])
	case "=~", "!~":
		matched, err := e.match(left.text, n.operands[1])
		return boolean(matched == (n.Value == "=~")), err
	}
	right, err := e.eval(n.operands[1])
	if err != nil {
		return Value{}, err
	}
	switch power := infixPower(n.Value); {
	case n.Value == "xor":
		return boolean(left.truth() != right.truth()), nil
	case n.Value == ".":
		return e.repeat(left.text+right.text, 1)
	case n.Value == "x":
		return e.repeat(left.text, max(right.whole(), 0))
	case power == powerEquality || power == powerOrder:
		if !isWordByte(n.Value[0]) && left.float() == 0 && right.float() == 0 && (left.isWord() || right.isWord()) && e.Macros != nil {
			e.Doubt = &Doubt{fmt.Sprintf("%s compares numbers, and both %.40q and %.40q count as 0", n.Value, left.text, right.text), "compare text with eq or ne"}
		}
		return compare(n.Value, left, right)
	}
	return arithmetic(n.Value, left.float(), right.float())
}

func (e *Evaluator) repeat(text string, count int) (Value, error) {
	if e.built += len(text) * count; e.built > MaxString {
		return Value{}, limitError("the expression builds too much text", fmt.Sprintf("%d MiB", MaxString>>20))
	}
	return Text(strings.Repeat(text, count)), nil
}

func compare(operator string, left, right Value) (Value, error) {
	order := cmp.Compare(left.float(), right.float())
	if isWordByte(operator[0]) {
		order = strings.Compare(left.text, right.text)
	}
	switch operator {
	case "==", "eq":
		return boolean(order == 0), nil
	case "!=", "ne":
		return boolean(order != 0), nil
	case "<", "lt":
		return boolean(order < 0), nil
	case ">", "gt":
		return boolean(order > 0), nil
	case "<=", "le":
		return boolean(order <= 0), nil
	case ">=", "ge":
		return boolean(order >= 0), nil
	}
	return number(float64(order))
}

func arithmetic(operator string, a, b float64) (Value, error) {
	switch operator {
	case "+":
		return number(a + b)
	case "-":
		return number(a - b)
	case "*":
		return number(a * b)
	case "**":
		return number(math.Pow(a, b))
	case "/":
		if b == 0 {
			return Value{}, errDivision
		}
		return number(a / b)
	}
	// Perl's % works on integers, and its result has the sign of the right side.
	if a, b = math.Trunc(a), math.Trunc(b); b == 0 {
		return Value{}, errDivision
	}
	remainder := math.Mod(a, b)
	if remainder != 0 && remainder < 0 != (b < 0) {
		remainder += b
	}
	return number(remainder)
}

func (e *Evaluator) match(subject string, operand *node) (bool, error) {
	pattern, err := e.pattern(operand)
	if err != nil {
		return false, err
	}
	if len(pattern) > MaxPattern {
		return false, limitError("the pattern is too long", fmt.Sprintf("%d bytes", MaxPattern))
	}
	start := time.Now()
	defer func() { e.patternTime += time.Since(start) }()
	compiled, err := regexp2.Compile(pattern)
	if err != nil {
		return false, fmt.Errorf("the pattern is not valid: %w", err)
	}
	if compiled.MatchTimeout = MaxPatternTime - e.patternTime; compiled.MatchTimeout > 0 {
		if matched, err := compiled.MatchString(subject); err == nil {
			return matched, nil
		}
	}
	return false, limitError("matching patterns takes too long", MaxPatternTime)
}

// pattern gives the regular expression that the right side of a match stands for.
func (e *Evaluator) pattern(operand *node) (string, error) {
	if operand.Type != patternToken {
		value, err := e.eval(operand)
		return posixClasses(value.text), err
	}
	literal := strings.TrimPrefix(operand.Value, "m")
	end := strings.LastIndexAny(literal, "/})|!")
	body, flags := posixClasses(e.paste(literal[1:end])), literal[end+1:]
	switch {
	case strings.Trim(flags, "imsx") != "":
		return "", fmt.Errorf("unknown pattern flag in %q: use i, m, s or x", flags)
	case flags != "":
		return "(?" + flags + ")" + body, nil
	}
	return body, nil
}

// posixClasses spells out [:digit:] and its kin, which regexp2 would misread in silence.
func posixClasses(pattern string) string {
	if !strings.Contains(pattern, "[:") {
		return pattern
	}
	return strings.NewReplacer("[:alpha:]", "a-zA-Z", "[:digit:]", "0-9", "[:alnum:]", "a-zA-Z0-9", "[:upper:]", "A-Z",
		"[:lower:]", "a-z", "[:space:]", `\s`, "[:blank:]", ` \t`, "[:xdigit:]", "0-9a-fA-F", "[:word:]", `\w`,
		"[:punct:]", "!-/:-@\\[-`{-~").Replace(pattern)
}
