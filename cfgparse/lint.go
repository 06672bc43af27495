package cfgparse

import (
	"slices"
	"strconv"
	"strings"

	"github.com/runhpc/runhpc/cfgparse/option"
	"github.com/runhpc/runhpc/internal/diag"
)

// Lint warns of what is valid but unlikely to be meant, as far as that shows without selecting benchmarks.
func (c *Config) Lint() diag.List { return c.lint(false) }

// LintSibling is [Config.Lint] for a config of another SPEC product, whose own options and fields pass.
func (c *Config) LintSibling() diag.List { return c.lint(true) }

type linter struct {
	*Config
	sibling bool
	// lines holds the settings of the file and the overlays.
	lines []*statement
	// referenced holds the names that some value uses as a variable.
	referenced map[string]bool
	// said holds the subjects that have had their one warning.
	said map[string]bool
	// strangeFields are named like descriptive fields, and near none.
	strangeFields []*statement
	found         diag.List
}

func (c *Config) lint(sibling bool) diag.List {
	if c.macros.report.stopped {
		return nil
	}
	l := &linter{Config: c, sibling: sibling, referenced: map[string]bool{}, said: map[string]bool{}, found: slices.Clone(c.macros.advice)}
	for _, layer := range c.layers[:len(c.layers)-1] {
		for _, s := range layer.statements {
			if s.key != nil {
				l.lines = append(l.lines, s)
				noteReferences(s.text, "$", l.referenced)
			}
		}
	}
	for _, s := range l.lines {
		l.name(s)
		l.placement(s)
		l.field(s)
		l.value(s)
		l.hiddenPeak(s)
	}
	l.unusedLabel()
	l.unknownFields()
	l.overriddenLines()
	l.strayParts()
	l.environment()
	l.unreadDefines()
	l.misspeltOverlayMacros()
	l.earlyTests()
	for i, d := range l.found {
		l.found[i] = redacted(d)
	}
	return c.inReadingOrder(l.found)
}

// noteReferences adds each name that follows the sigil, with or without a bracket.
func noteReferences(text, sigil string, names map[string]bool) {
	for {
		var ok bool
		if _, text, ok = strings.Cut(text, sigil); !ok {
			return
		}
		text = strings.TrimLeft(text, "([{")
		names[text[:nameLength(text)]] = true
	}
}

// first reports whether a subject comes up for the first time.
func (l *linter) first(subject string) bool {
	said := l.said[subject]
	l.said[subject] = true
	return !said
}

// name warns of a name that nothing reads. One that is used as a variable is no mistake.
func (l *linter) name(s *statement) {
	if l.referenced[s.name] || !l.first(s.name) {
		return
	}
	o, known := option.Lookup(s.name)
	switch at := s.nameAt(); {
	case s.key.kind == option.KindUser:
		l.userVariable(s)
	case l.sibling:
	case strings.HasPrefix(s.name, "BENCH_") || slices.Contains([]string{"SOURCES", "EXEBASE", "BENCHLANG", "NEED_MATH"}, s.name):
		l.found.Add(diag.Warnf(at, "%s has no effect, because each benchmark sets its own", s.name).WithHint("add flags with EXTRA_OPTIMIZE, and sources with EXTRA_SOURCES"))
	case s.key.kind == option.KindFeedback && l.first("feedback-directed builds"):
		l.found.Add(diag.Warnf(at, "%s is ignored, like all PASSn_ and fdo_ settings", s.name).WithHint("SPEChpc has no feedback-directed builds"))
	case known && o.Status == option.OldName:
		l.found.Add(diag.Warnf(at, "%s is the old name of %s", s.name, o.Replacement).WithHint("%s", o.Help))
	case known && (o.Status == option.Obsolete || o.Status == option.OtherProduct):
		l.found.Add(diag.Warnf(at, "%s has no effect", s.name).WithHint("%s", o.Help))
	}
}

func (l *linter) userVariable(s *statement) {
	name, at := s.name, s.nameAt()
	if instead := insteadOfFlags(name); instead != "" {
		l.found.Add(diag.Warnf(at, "%s is on no compile line, so it has no effect", name).WithHint("write %s", instead))
		return
	}
	if isRuntimeVariable(name) {
		hint := "write " + option.PreEnvPrefix + name + ", or " + option.EnvPrefix + name + " with env_vars = 1"
		if name == "OMP_NUM_THREADS" {
			hint = "write threads = N"
		}
		l.found.Add(diag.Warnf(at, "%s is only a variable of the config: it does not reach the benchmarks' environment", name).WithHint("%s", hint))
		return
	}
	// The search for a near name is slow, and a file with this many strange names has been warned enough.
	if len(l.found) > maxErrors || len(l.said) > 10*maxErrors {
		return
	}
	stem := strings.TrimRight(name, "0123456789")
	if field, ok := option.Describe(stem); ok && !l.sibling {
		l.found.Add(diag.Warnf(at, "%s cannot be continued, so %s reaches no report", field.Name, name).WithHint("write one line, %s = ...", field.Name))
		return
	}
	nearest := option.Nearest(name)
	if len(nearest) == len(name) && !strings.EqualFold(nearest[:1], name[:1]) && name[0] != nearest[1] {
		nearest = "" // ARFLAGS is not LDFLAGS mistyped, nor hw_other sw_other.
	}
	kind := option.Classify(nearest)
	switch {
	case l.sibling && (kind == option.KindDescriptive || kind == option.KindMakeVariable && !strings.EqualFold(name, nearest)):
	case nearest != "":
		l.found.Add(diag.Warnf(at, "%s is not a known name and nothing uses it, so it has no effect", name).WithHint("did you mean %q?", nearest))
	case !l.sibling && (strings.HasPrefix(name, "node_") || strings.HasPrefix(name, "interconnect_")):
		l.strangeFields = append(l.strangeFields, s)
	}
}

// insteadOfFlags gives SPEC's names for a variable that other build systems read, or "".
func insteadOfFlags(name string) string {
	switch name {
	case "CFLAGS", "CXXFLAGS", "FFLAGS":
		return strings.TrimSuffix(name, "FLAGS") + "OPTIMIZE or EXTRA_" + name
	case "FCFLAGS", "F90FLAGS":
		return insteadOfFlags("FFLAGS")
	case "CPPFLAGS":
		return "PORTABILITY or EXTRA_OPTIMIZE"
	}
	return ""
}

// isRuntimeVariable matches the environment variables of the loader, OpenMP and MPI.
func isRuntimeVariable(name string) bool {
	prefixes := []string{"OMP_NUM_THREADS", "OMP_PROC_BIND", "OMP_PLACES", "OMP_STACKSIZE", "OMP_SCHEDULE", "OMP_WAIT_POLICY",
		"KMP_", "GOMP_", "OMPI_MCA_", "I_MPI_", "UCX_", "NCCL_", "CUDA_VISIBLE_DEVICES", "LD_LIBRARY_PATH", "LD_PRELOAD"}
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}

// unknownFields gives one warning for them all, since they come by the dozen from the config of an older product.
func (l *linter) unknownFields() {
	if len(l.strangeFields) == 0 {
		return
	}
	first := l.strangeFields[0]
	d := diag.Warnf(first.nameAt(), "%s is not a known descriptive field, so it reaches no report", first.name).
		WithHint("fields are named like node_TAG_hw_model and interconnect_TAG_hw_vendor; put anything else in a note")
	if more := len(l.strangeFields) - 1; more > 0 {
		d.Message += "; the same goes for " + strconv.Itoa(more) + " more, up to " + l.strangeFields[more].at.String()
	}
	l.found.Add(d)
}

func (l *linter) placement(s *statement) {
	ours := s.key.option != nil && s.key.option.Ours && s.key.option.Scope == option.Header && !l.referenced[s.name] && !l.sibling
	switch {
	case s.ignored == headerOnly, ours && len(s.assignments) > 0 && s.assignments[0].section.address != headerAddress:
		l.found.Add(diag.Warnf(s.nameAt(), "%s is ignored in this section, because it applies to the whole run", s.name).
			WithHint(`move it to the top of the file, or under "default:"`))
	case s.key.name == "basepeak" && len(s.assignments) > 0 && !l.sibling && !slices.ContainsFunc(s.assignments, func(a *assignment) bool { return a.section.tune != "base" }):
		l.found.Add(diag.Warnf(s.nameAt(), "basepeak is ignored in a section for base").WithHint("move it to the section for peak"))
	case s.ignored == wholeRunOnly:
		l.found.Add(diag.Warnf(s.nameAt(), "%s is ignored in a benchmark's section and in peak", s.name).
			WithHint(`move it under "default:" or a suite, or write %s with env_vars = 1`, strings.TrimPrefix(s.name, "pre")))
	}
}
