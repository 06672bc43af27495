package cfgparse

import (
	"slices"
	"strings"

	"github.com/runhpc/runhpc/cfgparse/expr"
	"github.com/runhpc/runhpc/cfgparse/option"
	"github.com/runhpc/runhpc/internal/diag"
)

// A MacroUse is a reference to a macro that was not defined.
type MacroUse struct {
	Name string
	// At is where the reference is written, which may be the body of another macro.
	At diag.Place
}

// A macro is one definition.
type macro struct {
	Define
	at diag.Place
	// layer is the kind of layer that defined it, or "" for a predefined macro, which is never evaluated.
	layer string
	// cancelled records an %undef, so that it also hides a predefined macro.
	cancelled bool
	// value holds for as long as no macro changes: while epoch is that of the table.
	value     expanded
	epoch     int
	expanding bool
}

// expanded is text whose macros have been replaced, but for the undefined ones.
type expanded struct {
	text      string
	undefined []MacroUse
}

// macros is the table of macros, and expands them.
type macros struct {
	input  *Input
	report *reporter
	table  map[string]*macro
	epoch  int
	// open holds the names of the files being read, outermost first.
	open []string
	// chain holds the macros being expanded, outermost first.
	chain []string
	// line is the line being read.
	line       diag.Place
	evaluator  expr.Evaluator
	calculated map[string]string

	environment map[string]string
	// outside holds the environment and host macros that were asked for; nil where there is none.
	outside map[string]*macro
	// asked holds every name that was looked up.
	asked map[string]bool
	// overlayTests holds the conditions in overlays, which are read before the config has defined anything.
	overlayTests []writtenText
	// advice is what only [Config.Lint] reports.
	advice diag.List
}

func newMacros(in *Input, report *reporter) *macros {
	m := &macros{
		input: in, report: report, epoch: 1, table: map[string]*macro{},
		calculated: map[string]string{}, outside: map[string]*macro{}, asked: map[string]bool{},
	}
	m.evaluator.Macros = m
	for _, d := range in.Defines {
		m.table[d.Name] = &macro{Define: d, at: commandLinePlace, layer: LayerCommandLine}
	}
	return m
}

// define carries out a %define or, if next is cancelled, an %undef.
func (m *macros) define(next *macro) {
	if old := m.table[next.Name]; old != nil {
		changes := !old.cancelled && (next.cancelled || old.Define != next.Define)
		switch {
		case next.layer == LayerFile && old.layer == LayerOverlay:
			return
		case next.layer == LayerOverlay && old.at == commandLinePlace:
			// The command line's value takes the overlay's place, and is as safe from the file.
			old.layer = LayerOverlay
			return
		case changes && old.layer == LayerCommandLine && (!next.cancelled || !m.asked[old.Name]):
			m.advice.Add(diag.Warnf(next.at, "this line overrides --define %s, which has no effect from here on", old.Name).
				WithHint("put the line inside %%ifndef %%{%s}, or define the macro in an --overlay", old.Name))
		case changes && !next.cancelled && (next.layer == LayerFile || old.at.File == next.at.File):
			m.report.add(diag.Warnf(next.at, "the macro %s is redefined; it was defined at %s", next.Name, old.at).
				WithHint("write %%undef %s first if that is meant", next.Name))
		}
	}
	m.table[next.Name] = next
	m.epoch++
}

// find gives the macro with a name, or nil.
func (m *macros) find(name string) *macro {
	m.asked[name] = true
	found := m.table[name]
	switch {
	case found == nil:
		return m.predefined(name)
	case found.cancelled:
		return nil
	}
	return found
}

// expand replaces the references in text, which is written on the line at.
func (m *macros) expand(text string, at diag.Place) expanded {
	if !strings.Contains(text, "%{") {
		return expanded{text: text}
	}
	var (
		out       []byte
		opens     []int // offsets in out of the references not yet closed
		undefined []MacroUse
	)
	for i := 0; i < len(text); i++ {
		out = append(out, text[i])
		switch {
		case strings.HasPrefix(text[i:], "%{"):
			if opens = append(opens, len(out)-1); len(opens) > maxDepth {
				m.report.stop(m.line, "macro references are nested deeper than the limit of %d", maxDepth)
				return expanded{}
			}
		case text[i] == '}' && len(opens) > 0:
			start := opens[len(opens)-1]
			opens = opens[:len(opens)-1]
			name := string(out[start+len("%{") : len(out)-1])
			var value expanded
			if found := m.find(name); found != nil {
				value = m.valueOf(found)
				out = append(out[:start], value.text...)
			} else if isMacroName(name) && !slices.ContainsFunc(undefined, func(u MacroUse) bool { return u.Name == name }) {
				value.undefined = []MacroUse{{name, pointAt(at, "%{"+name+"}")}}
				m.report.spend(len(at.Source))
			}
			undefined = mergeUndefined(undefined, value.undefined)
			if !m.report.charge(m.line, len(name)+len(value.text)+len(undefined)*(1+len(value.undefined)), len(out)) {
				return expanded{}
			}
		}
	}
	if len(opens) > 0 {
		m.report.add(diag.Warnf(pointAt(at, "%{"), `"%%{" is never closed, so it stays as text`).WithHint("write %%{NAME}"))
	}
	m.report.charge(m.line, len(text), len(out))
	return expanded{string(out), undefined}
}

// mergeUndefined keeps the first use of each name.
func mergeUndefined(uses, more []MacroUse) []MacroUse {
	for _, use := range more {
		if len(uses) < maxErrors && !slices.ContainsFunc(uses, func(u MacroUse) bool { return u.Name == use.Name }) {
			uses = append(uses, use)
		}
	}
	return uses
}

// valueOf expands a macro's body, and computes it if it is an expression.
func (m *macros) valueOf(def *macro) expanded {
	switch {
	case def.layer == "" || !def.HasValue:
		return expanded{text: def.Value}
	case def.epoch == m.epoch:
		return def.value
	case def.expanding:
		cycle := append(slices.Clone(m.chain[slices.Index(m.chain, def.Name):]), def.Name)
		m.report.add(diag.Errorf(def.at, "the macro %s refers to itself: %s", def.Name, strings.Join(cycle, " -> ")).
			WithHint("a macro's body is expanded when it is used, so it cannot extend an earlier value; use a new name"))
		return expanded{}
	case len(m.chain) >= maxDepth:
		m.report.stop(m.line, "macros refer to one another deeper than the limit of %d", maxDepth)
		return expanded{}
	}
	def.expanding, m.chain = true, append(m.chain, def.Name)
	value := m.expand(def.Value, def.at)
	def.expanding, m.chain = false, m.chain[:len(m.chain)-1]

	body := value.text
	value.text = m.calculate(body)
	if body == def.Value && value.text != body && isDashedNumber(body) {
		m.advice.Add(diag.Warnf(def.at, "the macro %s is %s, because %s is read as a subtraction", def.Name, value.text, body).
			WithHint(`write "%s" with the quotes to keep the text, or (%s) to mean the subtraction`, body, body))
	}
	def.value, def.epoch = value, m.epoch
	return value
}

// calculationCost is the price of parsing one byte of an expression, which is far slower than copying it.
const calculationCost = 96

func (m *macros) calculate(body string) string {
	result, known := m.calculated[body]
	if !known && m.report.charge(m.line, len(body)+calculationCost*min(len(body), 2*expr.MaxTokens), 0) {
		var err error
		if result, err = m.evaluator.Compute(body); err != nil {
			m.report.stop(m.line, "%v", err)
		}
		m.calculated[body] = result
	}
	return result
}

// isDashedNumber matches what is more likely a date or a range of CPUs than a subtraction.
func isDashedNumber(text string) bool {
	return strings.Contains(text, "-") && strings.Trim(text, "0123456789.-") == ""
}

// nameIn gives the name that a directive refers to, with or without braces.
func (m *macros) nameIn(reference string) string {
	if inner, braced := strings.CutPrefix(reference, "%{"); braced && strings.HasSuffix(inner, "}") {
		reference = inner[:len(inner)-1]
	}
	return m.Paste(reference)
}

// Operand implements [expr.Macros].
func (m *macros) Operand(reference string) expr.Value {
	switch found := m.find(m.nameIn(reference)); {
	case found == nil:
		return expr.Value{}
	case !found.HasValue:
		return expr.Flag()
	default:
		text := m.valueOf(found).text
		if !m.report.charge(m.line, len(text), 0) {
			return expr.Value{}
		}
		return expr.Text(text)
	}
}

// Paste implements [expr.Macros].
func (m *macros) Paste(text string) string { return m.expand(text, m.line).text }

func isMacroName(name string) bool {
	return name != "" && !strings.ContainsFunc(name, func(r rune) bool { return r != '-' && !isNameRune(r) })
}

// undefinedMacro words the complaint about a macro that something needs.
func (m *macros) undefinedMacro(use MacroUse) diag.Diagnostic {
	if variable, ok := strings.CutPrefix(use.Name, option.EnvPrefix); ok {
		hint := "export " + variable + " before starting runhpc"
		if strings.HasPrefix(variable, "SLURM_") {
			hint = "Slurm sets it inside a job: submit one with --scheduler slurm, or stand in for one with --nodes and --tasks-per-node"
		}
		return diag.Errorf(use.At, "the environment variable %s is not set", variable).WithHint("%s", hint)
	}
	d := diag.Errorf(use.At, "the macro %%{%s} is not defined", use.Name)
	if later := m.table[use.Name]; later != nil && !later.cancelled {
		return d.WithHint("its %%define at %s comes too late; move that up", later.at)
	}
	hint := "pass --define " + use.Name + "=VALUE, or %define it in the config"
	if isOption(use.Name) {
		hint += "; the setting of that name is $[" + use.Name + "]"
	}
	if guess := diag.DidYouMean(use.Name, m.names()); guess != "" {
		hint = guess + " Otherwise, " + hint
	}
	return d.WithHint("%s", hint)
}

// names lists the macros that a config or the command line has defined.
func (m *macros) names() []string {
	var names []string
	for name, def := range m.table {
		if !def.cancelled {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}
