package spectree

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/runhpc/runhpc/internal/diag"
)

// maxCommandLength bounds how deeply the shell parser can recurse.
const maxCommandLength = 32 << 10

// A call is one program's place in a shell command.
type call struct {
	// launcher holds the words before the program, with "" for those that the shell would expand.
	launcher, args []string
	redirections
}

// find picks out the one call of a program, which is known by the last part of its path.
func (c command) find(what string, isProgram func(base string) bool) (call, error) {
	if len(c.shell) > maxCommandLength {
		return call{}, diag.Errorf(c.at, "the command is longer than the limit of %d KiB", maxCommandLength>>10)
	}
	script, err := syntax.NewParser().Parse(strings.NewReader(c.shell), "")
	if err != nil {
		return call{}, diag.Errorf(c.at, "the command is not valid shell").WithHint(regenerate)
	}
	namesProgram := func(word *syntax.Word) bool {
		text, _ := literal(word)
		// A word with blanks is a script for another shell, with the arguments hidden inside.
		return !strings.ContainsAny(text, " \t") && isProgram(path.Base(text))
	}
	var callers []*syntax.Stmt
	syntax.Walk(script, func(node syntax.Node) bool {
		if stmt, ok := node.(*syntax.Stmt); ok && slices.ContainsFunc(wordsOf(stmt), namesProgram) {
			callers = append(callers, stmt)
		}
		return true
	})
	if len(callers) != 1 {
		return call{}, diag.Errorf(c.at, "the command does not plainly run %s once", what).WithHint(regenerate)
	}
	return c.call(callers[0], slices.IndexFunc(wordsOf(callers[0]), namesProgram))
}

func wordsOf(stmt *syntax.Stmt) []*syntax.Word {
	if simple, ok := stmt.Cmd.(*syntax.CallExpr); ok {
		return simple.Args
	}
	return nil
}

func (c command) call(stmt *syntax.Stmt, program int) (call, error) {
	found := call{redirections: c.redirections}
	for i, word := range wordsOf(stmt) {
		switch text, isLiteral := literal(word); {
		case i < program:
			found.launcher = append(found.launcher, text)
		case !isLiteral:
			return found, diag.Errorf(c.at, "argument %d is known only once the shell has expanded it", i-program)
		case i > program:
			found.args = append(found.args, text)
		}
	}
	// With command_add_redirect they stand here, and not before the command.
	for _, r := range stmt.Redirs {
		if !found.redirect(r) {
			return found, diag.Errorf(c.at, "a redirection is not understood").WithHint(regenerate)
		}
	}
	return found, nil
}

func (to *redirections) redirect(r *syntax.Redirect) bool {
	target, isLiteral := literal(r.Word)
	operator := r.Op.String()
	if r.N != nil {
		operator = r.N.Value + operator
	}
	switch operator {
	case "<", "0<":
		to.stdin = target
	case ">", "1>":
		to.stdout = target
	case "2>", "2>>":
		to.stderr = target
	default:
		return operator == "0<&" && target == "-"
	}
	return isLiteral
}

// literal gives the text of a word that the shell would not change but for its quotes.
func literal(word *syntax.Word) (string, bool) { return literalParts(word.Parts, `\*?[{~`) }

func literalParts(parts []syntax.WordPart, special string) (string, bool) {
	var text strings.Builder
	for _, part := range parts {
		piece, isLiteral := "", false
		switch part := part.(type) {
		case *syntax.Lit:
			piece, isLiteral = part.Value, !strings.ContainsAny(part.Value, special)
		case *syntax.SglQuoted:
			piece, isLiteral = part.Value, !part.Dollar
		case *syntax.DblQuoted:
			piece, isLiteral = literalParts(part.Parts, `\`)
		}
		if !isLiteral {
			return "", false
		}
		text.WriteString(piece)
	}
	return text.String(), true
}
