// Package shell quotes words for /bin/sh and inspects shell text without running it.
package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Quote makes one word of any text. Plain words stay bare, so that a command
// still works inside the quotes of a submit line.
func Quote(word string) string {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=@%:,./"
	if word != "" && strings.Trim(word, plain) == "" {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

// Join quotes words into a command line.
func Join(words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = Quote(word)
	}
	return strings.Join(quoted, " ")
}

// A Script is what inspection finds in shell text.
type Script struct {
	// Calls are the simple commands, in the order written.
	Calls []Call
	// Abandoned are the calls of a last statement that ends in "&", which nothing waits for.
	Abandoned  []Call
	HasComment bool
	// IsSimple is set for one command to which more words or redirections can be added.
	IsSimple bool
}

// A Call is one simple command.
type Call struct {
	// Words are without quotes. A word that the shell must expand is "".
	Words []string
	// SetsPath is true when the call assigns PATH, for itself or for what follows.
	SetsPath bool
}

// Inspect parses text. It accepts bash's syntax, since many a /bin/sh is bash.
func Inspect(text string) (Script, error) {
	file, err := syntax.NewParser(syntax.KeepComments(true)).Parse(strings.NewReader(text), "")
	if err != nil {
		return Script{}, err
	}
	var script Script
	abandonedFrom := -1
	syntax.Walk(file, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Stmt:
			if node.Background && node == file.Stmts[len(file.Stmts)-1] {
				abandonedFrom = len(script.Calls)
			}
		case *syntax.Comment:
			script.HasComment = true
		case *syntax.DeclClause:
			script.Calls = append(script.Calls, Call{Words: []string{node.Variant.Value}, SetsPath: assignsPath(node.Args)})
		case *syntax.FuncDecl:
			script.Calls = append(script.Calls, Call{Words: []string{"function"}})
		case *syntax.CallExpr:
			call := Call{SetsPath: assignsPath(node.Assigns)}
			for _, word := range node.Args {
				call.Words = append(call.Words, literal(word.Parts))
			}
			script.Calls = append(script.Calls, call)
		}
		return true
	})
	if abandonedFrom >= 0 {
		script.Abandoned = script.Calls[abandonedFrom:]
	}
	if len(file.Stmts) == 1 && !script.HasComment {
		only := file.Stmts[0]
		_, isCall := only.Cmd.(*syntax.CallExpr)
		script.IsSimple = isCall && !only.Semicolon.IsValid() && len(only.Redirs) == 0
	}
	return script, nil
}

func assignsPath(assignments []*syntax.Assign) bool {
	for _, assignment := range assignments {
		if assignment.Name != nil && assignment.Name.Value == "PATH" {
			return true
		}
	}
	return false
}

func literal(parts []syntax.WordPart) string {
	var text strings.Builder
	for _, part := range parts {
		var piece string
		switch part := part.(type) {
		case *syntax.Lit:
			if !strings.ContainsAny(part.Value, `\*?~`) {
				piece = part.Value
			}
		case *syntax.SglQuoted:
			piece = part.Value
		case *syntax.DblQuoted:
			piece = literal(part.Parts)
		}
		if piece == "" {
			return ""
		}
		text.WriteString(piece)
	}
	return text.String()
}

// Program gives the first program that the script starts, or "" if only the shell can tell.
func (s Script) Program() string {
	if len(s.Calls) == 0 || len(s.Calls[0].Words) == 0 || s.Calls[0].SetsPath {
		return ""
	}
	return s.Calls[0].Words[0]
}
