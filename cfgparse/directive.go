package cfgparse

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/runhpc/runhpc/cfgparse/expr"
	"github.com/runhpc/runhpc/cfgparse/option"
	"github.com/runhpc/runhpc/internal/diag"
)

var directiveNames = []string{"define", "undef", "ifdef", "ifndef", "if", "elif", "else", "endif", "info", "warning", "error", "dumpmacros"}

const firstColumnHint = "the % of a directive must be in the first column"

// A conditional is an %if whose %endif has not come yet.
type conditional struct {
	at diag.Place
	// active is set in the branch that is kept, and decided once no later branch can be.
	active, decided bool
	hasElse         bool
}

func isDirective(line string) bool {
	return strings.HasPrefix(line, "%") && !strings.HasPrefix(line, "%{")
}

func (f *fileReader) skipping() bool {
	return len(f.conditionals) > 0 && !f.conditionals[len(f.conditionals)-1].active
}

func (f *fileReader) directive(line string, at diag.Place) {
	code := strings.Trim(stripComment(line[1:]), blanks)
	name := code[:nameLength(code)]
	argument := strings.TrimLeft(code[len(name):], blanks)
	switch name {
	case "if", "ifdef", "ifndef":
		if len(f.conditionals) == maxDepth {
			f.report.stop(at, "conditionals are nested deeper than the limit of %d", maxDepth)
			return
		}
		next := conditional{at: at, decided: f.skipping()}
		if !next.decided {
			f.test(&next, name, argument, at)
		}
		f.conditionals = append(f.conditionals, next)
	case "elif", "else", "endif":
		f.nextBranch(name, argument, at)
	case "elsif", "elseif":
		// Even in a skipped branch, since this is the line that was meant to end it.
		f.report.add(diag.Warnf(at, "unknown directive %%%s is ignored", name).WithHint("write %%elif"))
	default:
		if !f.skipping() {
			f.command(name, argument, at)
		}
	}
}

func (f *fileReader) nextBranch(name, argument string, at diag.Place) {
	if len(f.conditionals) == 0 {
		f.report.add(diag.Errorf(at, "%%%s has no %%if before it in this file", name))
		return
	}
	open := &f.conditionals[len(f.conditionals)-1]
	switch {
	case name == "else" && strings.HasPrefix(argument, "if"):
		f.report.add(diag.Errorf(pointAt(at, argument), "%%else takes no condition").WithHint("write %%elif"))
	case name != "elif" && argument != "":
		f.report.add(diag.Warnf(pointAt(at, argument), "the text after %%%s is ignored", name).WithHint("start a comment with #"))
	}
	switch {
	case name == "endif":
		f.conditionals = f.conditionals[:len(f.conditionals)-1]
	case open.hasElse:
		f.report.add(diag.Errorf(at, "%%%s comes after the %%else of the conditional at %s", name, open.at))
		open.active = false
	case name == "else":
		open.active, open.decided, open.hasElse = !open.decided, true, true
	case open.decided:
		open.active = false
	default:
		f.test(open, name, argument, at)
	}
}

// test enters a branch if its condition holds. After a faulty condition no branch is read.
func (f *fileReader) test(c *conditional, name, argument string, at diag.Place) {
	if f.layer.kind == LayerOverlay {
		f.macros.overlayTests = append(f.macros.overlayTests, writtenText{argument, at})
	}
	if name == "ifdef" || name == "ifndef" {
		macro, ok := f.macroName(name, argument, at)
		c.active = ok && (f.macros.find(macro) != nil) == (name == "ifdef")
		c.decided = c.active || !ok
		return
	}
	if !f.report.charge(at, calculationCost*min(len(argument), 2*expr.MaxTokens)/2, 0) {
		return
	}
	holds, err := f.macros.evaluator.Condition(argument)
	c.active, c.decided = holds && err == nil, holds || err != nil
	if errors.Is(err, expr.ErrLimit) {
		f.report.stop(at, "%v", err)
	} else if err != nil {
		at = pointAt(at, argument)
		if syntax, ok := errors.AsType[*expr.SyntaxError](err); ok {
			at.Column += len([]rune(argument[:syntax.Offset]))
		}
		f.syntaxError(diag.Errorf(at, "cannot evaluate the condition of %%%s: %v", name, err), argument)
	} else if doubt := f.macros.evaluator.Doubt; doubt != nil {
		f.advise(diag.Warnf(pointAt(at, argument), "%s", doubt.Message).WithHint("%s", doubt.Hint))
	}
}

// macroName reads the one name that a directive takes.
func (f *fileReader) macroName(directive, argument string, at diag.Place) (string, bool) {
	name := f.macros.nameIn(argument)
	// A name built from an undefined macro is well formed, and names nothing.
	if isMacroName(strings.NewReplacer("%{", "", "}", "").Replace(name)) {
		return name, true
	}
	d := diag.Errorf(pointAt(at, argument), "%%%s takes the name of one macro", directive).
		WithHint("a name has letters, digits, _ and -")
	if directive != "undef" {
		d = d.WithHint("write %%%s %%{NAME}; to combine tests, write %%if defined(%%{A}) && defined(%%{B})", directive)
	}
	f.syntaxError(d, argument)
	return "", false
}

func (f *fileReader) command(name, argument string, at diag.Place) {
	switch name {
	case "define":
		f.define(argument, at)
	case "undef":
		if target, ok := f.macroName(name, argument, at); ok {
			f.macros.define(&macro{Define: Define{Name: target}, at: at, layer: f.layer.kind, cancelled: true})
		}
	case "info":
		f.report.add(diag.Notef(withoutSource(at), "INFO: %s", f.macros.Paste(argument)))
	case "warning":
		f.report.add(diag.Warnf(withoutSource(at), "WARNING: %s", f.macros.Paste(argument)))
	case "error":
		f.report.add(diag.Errorf(withoutSource(at), "ERROR: %s", f.macros.Paste(argument)))
	case "dumpmacros":
		f.dumpMacros(argument == "all", withoutSource(at))
	case "include":
		f.report.add(diag.Warnf(at, "unknown directive %%include is ignored").WithHint(`write "include: FILE"`))
	default:
		f.syntaxError(diag.Warnf(at, "unknown directive %%%s is ignored", name).WithHint("%s", diag.DidYouMean(name, directiveNames)), at.Source)
	}
}

func (f *fileReader) define(argument string, at diag.Place) {
	name, body := argument, ""
	if i := strings.IndexAny(argument, blanks); i >= 0 {
		name, body = argument[:i], strings.TrimLeft(argument[i:], blanks)
	}
	expandedName := f.macros.Paste(name)
	if !isMacroName(expandedName) {
		f.syntaxError(diag.Errorf(pointAt(at, name), "%q is not a name for a macro", expandedName).
			WithHint("write %%define NAME VALUE; a name has letters, digits, _ and -"), name)
		return
	}
	switch {
	case strings.HasPrefix(body, "= "):
		f.report.add(diag.Warnf(pointAt(at, body), `the "=" becomes part of the macro's value`).WithHint("write %%define NAME VALUE"))
	case strings.HasSuffix(body, `\`):
		f.report.add(diag.Warnf(pointAt(at, body), "a directive cannot be continued, so the backslash becomes part of the macro's value"))
	}
	f.macros.define(&macro{Define: Define{expandedName, body, body != ""}, at: at, layer: f.layer.kind})
}

func (f *fileReader) dumpMacros(all bool, at diag.Place) {
	values := map[string]string{}
	if all {
		for name, value := range f.macros.environ() {
			values[option.EnvPrefix+name] = value
		}
	}
	for _, name := range predefinedNames {
		if found := f.macros.predefined(name); found != nil {
			values[name] = found.Value
		}
	}
	for name, def := range f.macros.table {
		if values[name] = def.Value; def.cancelled {
			delete(values, name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		const diagnosticCost = 1024
		if f.report.charge(at, diagnosticCost+len(values[name]), 0) {
			f.report.add(diag.Notef(at, "DBG: %s: '%s'", name, values[name]))
		}
	}
}

// withoutSource suits a message that the line itself spells out.
func withoutSource(at diag.Place) diag.Place {
	at.Source = ""
	return at
}
