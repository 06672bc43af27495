package expr

import (
	"fmt"

	"github.com/alecthomas/participle/v2/lexer"

	"github.com/runhpc/runhpc/cfgparse/internal/grammar"
)

// The grammar reads operands and operators in a row; climb then applies
// precedence. A struct for each of Perl's levels would be slower and longer.
type chain struct {
	First *term   `parser:"@@"`
	Rest  []*link `parser:"@@*"`
}

type link struct {
	Operator string `parser:"( @Infix"`
	Then     *chain `parser:"| '?' @@ ':' )"`
	Term     *term  `parser:"@@"`
}

type term struct {
	Prefixes  []string     `parser:"@Prefix*"`
	Atom      *lexer.Token `parser:"( @(Number | String | Macro | Pattern | Word)"`
	Group     *chain       `parser:"| '(' @@ ')'"`
	Function  string       `parser:"| @Function '('"`
	Arguments []*chain     `parser:"  @@ ( ',' @@ )* ')' )"`
}

var parseChain = grammar.Parser[chain](func() grammar.Symbols {
	return grammar.Symbols{
		"Number": numberToken, "String": stringToken, "Macro": macroToken, "Pattern": patternToken,
		"Word": wordToken, "Function": functionToken, "Prefix": prefixToken, "Infix": infixToken,
	}
})

// A node is an atom, or an operator or function with its operands.
type node struct {
	lexer.Token
	operands []*node
}

func parse(tokens []lexer.Token, end int) (*node, error) {
	parsed, err := parseChain(tokens)
	if err == nil {
		return parsed.tree(), nil
	}
	if culprit, ok := grammar.Culprit(err); ok {
		return nil, &SyntaxError{culprit.Pos.Offset, fmt.Sprintf("unexpected %q", culprit.Value)}
	}
	return nil, &SyntaxError{end, "the expression is incomplete"}
}

// How tightly operators bind, loosest first.
const (
	powerOr = iota + 1
	powerAnd
	powerNot
	powerChoice
	powerEither
	powerBoth
	powerEquality
	powerOrder
	powerDefined
	powerSum
	powerProduct
	powerMatch
	powerSign
	powerExponent
)

func infixPower(operator string) int {
	switch operator {
	case "or", "xor":
		return powerOr
	case "and":
		return powerAnd
	case "?":
		return powerChoice
	case "||":
		return powerEither
	case "&&":
		return powerBoth
	case "==", "!=", "<=>", "eq", "ne", "cmp":
		return powerEquality
	case "<", ">", "<=", ">=", "lt", "gt", "le", "ge":
		return powerOrder
	case "+", "-", ".":
		return powerSum
	case "*", "/", "%", "x":
		return powerProduct
	case "=~", "!~":
		return powerMatch
	case "**":
		return powerExponent
	}
	return 0
}

func prefixPower(operator string) int {
	switch operator {
	case "not":
		return powerNot
	case "defined":
		return powerDefined
	}
	return powerSign
}

func (c *chain) tree() *node { return c.climb(c.First, 0) }

// climb builds the tree that starts at t, taking from c.Rest the operators that bind tighter than floor.
func (c *chain) climb(t *term, floor int) *node {
	var left *node
	if len(t.Prefixes) > 0 {
		prefix := t.Prefixes[0]
		t.Prefixes = t.Prefixes[1:]
		left = apply(prefixToken, prefix, c.climb(t, prefixPower(prefix)))
	} else {
		left = t.tree()
	}
	for len(c.Rest) > 0 {
		next := c.Rest[0]
		operands := []*node{left}
		if next.Then != nil {
			next.Operator = "?"
		}
		power := infixPower(next.Operator)
		if power <= floor {
			break
		}
		c.Rest = c.Rest[1:]
		if next.Then != nil {
			operands = append(operands, next.Then.tree())
		}
		if power == powerExponent || power == powerChoice {
			power-- // These two group to the right.
		}
		left = apply(infixToken, next.Operator, append(operands, c.climb(next.Term, power))...)
	}
	return left
}

func (t *term) tree() *node {
	switch {
	case t.Atom != nil:
		return &node{Token: *t.Atom}
	case t.Group != nil:
		return t.Group.tree()
	}
	call := apply(functionToken, t.Function)
	for _, argument := range t.Arguments {
		call.operands = append(call.operands, argument.tree())
	}
	return call
}

func apply(kind lexer.TokenType, name string, operands ...*node) *node {
	return &node{lexer.Token{Type: kind, Value: name}, operands}
}
