// Package expr evaluates the side-effect-free subset of Perl that configs use
// in %if lines and in the values of macros. It runs nothing, and bounds the
// size, depth and time of what it evaluates.
package expr

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/alecthomas/participle/v2/lexer"
)

// Limits, all far above real use.
const (
	MaxTokens      = 5000                   // operands and operators in one expression
	MaxDepth       = 100                    // nested parentheses
	MaxString      = 1 << 20                // bytes of text that one expression may build
	MaxPattern     = 4096                   // bytes in a pattern
	MaxPatternTime = 500 * time.Millisecond // for all the matches of one Evaluator
)

// ErrLimit is wrapped by every error that reports a passed limit.
var ErrLimit = errors.New("limit")

// Macros supplies what %{name} stands for.
type Macros interface {
	// Operand gives the value of a reference, such as "%{a}" or "%{a_%{b}}".
	Operand(reference string) Value
	// Paste expands the references inside a quoted string or a pattern.
	Paste(text string) string
}

// An Evaluator evaluates the expressions of one config.
type Evaluator struct {
	Macros      Macros
	patternTime time.Duration
	built       int // bytes of text made by the current expression
	// Doubt says why the last condition, though valid, can't mean what it seems to. It is nil otherwise.
	Doubt *Doubt
}

// A Doubt is a likely mistake, with its remedy.
type Doubt struct{ Message, Hint string }

func (e *Evaluator) doubtWord(n *node) {
	if n.Type == wordToken {
		e.Doubt = &Doubt{n.Value + " is read as text here, not as a macro", "write %{" + n.Value + "} for the macro"}
	}
}

// A SyntaxError says where an expression stops making sense.
type SyntaxError struct {
	Offset  int
	Message string
}

func (e *SyntaxError) Error() string { return e.Message }

// Condition evaluates the expression of an %if or %elif.
func (e *Evaluator) Condition(text string) (bool, error) {
	e.Doubt = nil
	tokens, err := scan(text)
	if err != nil {
		return false, err
	}
	value, err := e.evaluate(tokens, len(text))
	if i := slices.IndexFunc(tokens, func(t lexer.Token) bool { return t.Type == wordToken }); i >= 0 && !strings.Contains(text, "%{") {
		e.doubtWord(&node{Token: tokens[i]})
	}
	return value.truth(), err
}

// Compute gives the value of a macro whose body, with its own macros expanded,
// is text: the contents of a quoted string, the result of a calculation, or
// else the text itself. The only errors are passed limits.
func (e *Evaluator) Compute(text string) (string, error) {
	tokens, err := scan(text)
	switch {
	case err == nil && len(tokens) == 1 && tokens[0].Type == stringToken:
		return unquote(tokens[0].Value), nil
	case !isCalculation(tokens):
		return text, nil
	}
	var value Value
	if err == nil {
		// The macros have been expanded once already, so a "%{" that is left is text.
		macros := e.Macros
		e.Macros = nil
		value, err = e.evaluate(tokens, len(text))
		e.Macros = macros
	}
	switch {
	case err == nil:
		return value.text, nil
	case errors.Is(err, ErrLimit):
		return text, err
	}
	return text, nil
}

func isCalculation(tokens []lexer.Token) bool {
	return slices.ContainsFunc(tokens, func(t lexer.Token) bool { return t.Type == infixToken || t.Type == punctuationToken }) &&
		!slices.ContainsFunc(tokens, func(t lexer.Token) bool { return t.Type == wordToken || t.Type == macroToken })
}

func (e *Evaluator) evaluate(tokens []lexer.Token, end int) (Value, error) {
	tree, err := parse(tokens, end)
	if err != nil {
		return Value{}, err
	}
	e.built = 0
	return e.eval(tree)
}

// unquote takes the quotes off a string. A backslash escapes only the quote and
// itself, so that \$ survives for the shell.
func unquote(quoted string) string {
	quote, body := quoted[:1], quoted[1:len(quoted)-1]
	if !strings.Contains(body, `\`) {
		return body
	}
	return strings.NewReplacer(`\\`, `\`, `\`+quote, quote).Replace(body)
}

func limitError(what string, limit any) error {
	return fmt.Errorf("%s, past the %w of %v", what, ErrLimit, limit)
}
