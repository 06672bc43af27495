package plan

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/runhpc/runhpc/benchspec"
	"github.com/runhpc/runhpc/harness/result"
	"github.com/runhpc/runhpc/internal/diag"
	"github.com/runhpc/runhpc/internal/ordered"
	"github.com/runhpc/runhpc/internal/shell"
	"github.com/runhpc/runhpc/internal/textfile"
)

const originHint = "set " + pathKey + ", " + spackKey + " or " + sourceKey + " in its section of the config"

// An absentee is a benchmark whose software this machine lacks.
type absentee struct {
	result.Skipped
	hint string
	// required is set unless the suite may go on without it.
	required bool
}

func (p *planner) leaveOut(t *target, reason string) {
	s := t.suite
	hint := t.benchmark.Hint
	if t.benchmark.Origin != nil {
		hint = cmp.Or(hint, originHint)
	}
	s.absent = append(s.absent, absentee{
		Skipped: result.Skipped{Name: t.benchmark.Name, Reason: reason}, hint: hint,
		required: !t.benchmark.Optional || slices.Contains(s.selection.Named, t.settingsOf),
	})
}

// settleAbsent lets a suite go on without its optional members, so long as something is left to run.
func (p *planner) settleAbsent(s *suite) {
	nothingLeft := len(s.base)+len(s.peak) == 0
	type cause struct {
		hint     string
		required bool
	}
	var causes []cause
	names, reasons := map[cause][]string{}, map[cause][]string{}
	for _, a := range s.absent {
		s.skipped = append(s.skipped, a.Skipped)
		s.identity.Members = slices.DeleteFunc(s.identity.Members, func(name string) bool { return name == a.Name })
		p.plan.Selected = slices.DeleteFunc(p.plan.Selected, func(b *benchspec.Benchmark) bool { return b.Name == a.Name })
		c := cause{a.hint, a.required || nothingLeft}
		causes, names[c], reasons[c] = append(causes, c), append(names[c], a.Name), append(reasons[c], a.Reason)
	}
	for _, c := range ordered.Unique(causes) {
		who, why := abridge(names[c]), abridgeReasons(ordered.Unique(reasons[c]))
		if c.required {
			p.lack(diag.Errorf(diag.Place{}, "can't run %s: %s", who, why).WithHint("%s", c.hint))
		} else {
			p.add(diag.Notef(diag.Place{}, "skipping %s: %s", who, why).WithHint("%s", c.hint))
		}
	}
}

func abridgeReasons(reasons []string) string {
	if len(reasons) > 2 {
		return reasons[0] + ", among other things"
	}
	return strings.Join(reasons, "; ")
}

// probe says why a benchmark's sources can't be built here, if its manifest gives a way to tell.
func (p *planner) probe(b *Build) (absence string) {
	if b.Spec.Probe == "" || !p.plan.Action.Compiles() || !p.mustBuild(b) || len(b.Rules) < 2 {
		return ""
	}
	switch compiler := b.Compilers[0]; {
	case p.plan.NoBuild:
		return "it has not been built, and nobuild is on"
	case compiler.Absent && !p.Host.Exists(b.Exe):
		return compiler.Missing().Message
	case compiler.Absent || !p.mayStart() || b.Dynamic || p.list.HasErrors():
		return ""
	}
	source := map[benchspec.Language]string{benchspec.C: "probe.c", benchspec.CXX: "probe.cpp", benchspec.Fortran: "probe.f90"}[b.Spec.Language]
	i := slices.IndexFunc(b.Rules, func(rule Rule) bool { return rule.Recipe[0].Variable == b.Compilers[0].Variable })
	if i < 0 {
		return ""
	}
	answer := p.ask(fmt.Sprintf(`dir=$(mktemp -d) || exit 0; trap 'cd /; rm -rf "$dir"' EXIT; cd "$dir" && printf '%%s\n' %s > %s && %s && %s`,
		shell.Quote(b.Spec.Probe), source,
		b.Rules[i].Recipe.command(b.Values, "probe.o", source),
		b.Rules[len(b.Rules)-1].Recipe.command(b.Values, "probe", "probe.o")), b.Environ)
	if answer.OK {
		return ""
	}
	return "a trial program doesn't build: " + textfile.Printable(complaint(answer.Text), messageWidth)
}

// complaint picks the first line that names a fault, and drops the place in our trial program.
func complaint(printed string) string {
	lines := strings.Split(strings.TrimSpace(printed), "\n")
	for _, line := range lines {
		for _, sign := range []string{"error", "Error", "cannot find", "undefined reference", "not found"} {
			if i := strings.Index(line, sign); i >= 0 && sign != "not found" {
				return line[i:]
			} else if i >= 0 {
				return line
			}
		}
	}
	return lines[0]
}
