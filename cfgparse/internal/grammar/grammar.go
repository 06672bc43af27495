// Package grammar runs participle grammars over tokens that the caller has
// already cut. The config language needs that: what a character means depends
// on what came before it, which a table of patterns cannot say.
package grammar

import (
	"errors"
	"io"
	"sync"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"
)

// Symbols names the kinds of token that a grammar's tags refer to.
type Symbols map[string]lexer.TokenType

// Symbols implements [lexer.Definition].
func (s Symbols) Symbols() map[string]lexer.TokenType { return s }

// Lex implements [lexer.Definition]. It is never called: parsers are given tokens.
func (Symbols) Lex(string, io.Reader) (lexer.Lexer, error) { return nil, errors.ErrUnsupported }

// Parser returns a function that parses tokens as a T. The grammar is built on first use.
func Parser[T any](symbols func() Symbols) func([]lexer.Token) (*T, error) {
	parser := sync.OnceValue(func() *participle.Parser[T] {
		return participle.MustBuild[T](participle.Lexer(symbols()), participle.UseLookahead(0))
	})
	return func(tokens []lexer.Token) (*T, error) {
		source, err := lexer.Upgrade(&queue{tokens})
		if err != nil {
			return nil, err
		}
		return parser().ParseFromLexer(source)
	}
}

// Culprit gives the token at which a parse failed, or false if the input ended too early.
func Culprit(err error) (lexer.Token, bool) {
	if unexpected, ok := errors.AsType[*participle.UnexpectedTokenError](err); ok && !unexpected.Unexpected.EOF() {
		return unexpected.Unexpected, true
	}
	return lexer.Token{}, false
}

type queue struct{ rest []lexer.Token }

func (q *queue) Next() (lexer.Token, error) {
	if len(q.rest) == 0 {
		return lexer.Token{Type: lexer.EOF}, nil
	}
	next := q.rest[0]
	q.rest = q.rest[1:]
	return next, nil
}
