package verify

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/runhpc/runhpc/benchspec"
)

// maxLineLength is the most that a pattern sees at once. A longer line comes in pieces.
const maxLineLength = 1 << 20

// A line is valid only during the call that receives it.
type line struct {
	text   []byte
	number int
	// whole is set if a newline ended it.
	whole bool
}

func (l line) String() string { return fmt.Sprintf("line %d: %s", l.number, quote(l.text)) }

func quote(text []byte) string {
	text = bytes.TrimSpace(text)
	if len(text) > 2*excerptSide {
		return `"` + printable(string(text[:2*excerptSide])) + `..."`
	}
	return `"` + printable(string(text)) + `"`
}

// eachLine visits the lines of an output, and reports whether it had any.
func (c Check) eachLine(name string, visit func(line)) (bool, error) {
	file, err := c.open(name)
	if err != nil {
		return false, err
	}
	defer file.Close()
	return scanLines(file, visit)
}

func scanLines(source io.Reader, visit func(line)) (bool, error) {
	scanner := bufio.NewScanner(source)
	scanner.Buffer(nil, 2*maxLineLength)
	scanner.Split(func(data []byte, atEOF bool) (int, []byte, error) {
		if i := bytes.IndexByte(data, '\n'); i >= 0 {
			return i + 1, data[:i+1], nil
		}
		if len(data) >= maxLineLength || atEOF && len(data) > 0 {
			return len(data), data, nil
		}
		return 0, nil, nil
	})
	number, found := 1, false
	for scanner.Scan() {
		text, whole := bytes.CutSuffix(scanner.Bytes(), []byte("\n"))
		visit(line{bytes.TrimSuffix(text, []byte("\r")), number, whole})
		if found = true; whole {
			number++
		}
	}
	return found, scanner.Err()
}

// A lineCheck sees each line of a file, then adds what it found to the verdict.
type lineCheck interface {
	see(line)
	finish(c Check, file string, v *Verdict)
}

// A lineReader says which file a check reads, and makes the check.
type lineReader struct {
	file string
	// forbids is set for the one kind of check that an empty file can pass.
	forbids bool
	start   func(*patterns) lineCheck
}

// lineReaders puts forbidden lines first, since one usually explains what else is missing.
func lineReaders(checks benchspec.Checks) []lineReader {
	var readers []lineReader
	for _, p := range checks.Forbid {
		readers = append(readers, lineReader{p.File, true, func(ps *patterns) lineCheck { return &forbidden{pattern: ps.compile(p.Pattern)} }})
	}
	add := func(file string, start func(*patterns) lineCheck) {
		readers = append(readers, lineReader{file: file, start: start})
	}
	for _, p := range checks.Require {
		add(p.File, func(ps *patterns) lineCheck { return &required{pattern: ps.compile(p.Pattern)} })
	}
	if p := checks.Ranks; p != nil {
		add(p.File, func(ps *patterns) lineCheck { return &rankCount{ps.capture(p.Pattern)} })
	}
	for _, m := range checks.Metrics {
		add(m.File, func(ps *patterns) lineCheck { return &singleMetric{ps.capture(m.Pattern), m.Quantity} })
	}
	for _, t := range checks.Tables {
		add(t.File, func(ps *patterns) lineCheck { return newTable(t, ps) })
	}
	return readers
}

// readLines reads each file once, for all the checks on it.
func (c Check) readLines(v *Verdict) {
	readers := lineReaders(c.Checks)
	var ps patterns
	checks := make([]lineCheck, len(readers))
	byFile := map[string][]lineCheck{}
	// With nothing but forbidden lines to go by, a program that printed nothing would pass.
	mustHaveLines := map[string]bool{c.Stdout: len(c.Checks.Compare) == 0 && len(readers) == len(c.Checks.Forbid)}
	for i, r := range readers {
		name := cmp.Or(r.file, c.Stdout)
		checks[i] = r.start(&ps)
		byFile[name] = append(byFile[name], checks[i])
		mustHaveLines[name] = mustHaveLines[name] || !r.forbids
	}
	if ps.err != nil {
		v.failf("the benchmark's manifest is faulty: %v", ps.err)
		return
	}
	readable := map[string]bool{}
	for i, r := range readers {
		name := cmp.Or(r.file, c.Stdout)
		if _, read := readable[name]; !read {
			readable[name] = c.feed(name, byFile[name], mustHaveLines[name], v)
		}
		if readable[name] {
			checks[i].finish(c, name, v)
		}
	}
}

func (c Check) feed(name string, checks []lineCheck, mustHaveLines bool, v *Verdict) bool {
	found, err := c.eachLine(name, func(l line) {
		for _, check := range checks {
			check.see(l)
		}
	})
	if err == nil && !found && mustHaveLines {
		err = fmt.Errorf("'%s' is empty", name)
	}
	// A comparison of the same file may have said it already.
	if err != nil && !strings.Contains(strings.Join(v.Errors, "\n"), err.Error()) {
		v.failf("%v", err)
	}
	return err == nil
}

// compiled keeps patterns from one iteration to the next.
var compiled sync.Map

// patterns compiles a manifest's patterns, and keeps the first fault.
type patterns struct{ err error }

func (ps *patterns) compile(expr string) *regexp.Regexp {
	if known, ok := compiled.Load(expr); ok {
		return known.(*regexp.Regexp)
	}
	pattern, err := regexp.Compile(expr)
	if err != nil {
		ps.err = cmp.Or(ps.err, err)
		return nil
	}
	compiled.Store(expr, pattern)
	return pattern
}

func (ps *patterns) optional(expr string) *regexp.Regexp {
	if expr == "" {
		return nil
	}
	return ps.compile(expr)
}

func (ps *patterns) capture(expr string) capture {
	pattern := ps.compile(expr)
	if pattern != nil && pattern.NumSubexp() == 0 {
		ps.err = cmp.Or(ps.err, errors.New("the pattern '"+expr+"' needs parentheses around the number"))
	}
	return capture{pattern: pattern}
}

type required struct {
	pattern *regexp.Regexp
	found   bool
}

func (r *required) see(l line) { r.found = r.found || r.pattern.Match(l.text) }

func (r *required) finish(_ Check, file string, v *Verdict) {
	if !r.found {
		v.failf("%s has no line that matches the required '%s'", file, r.pattern)
	}
}

type forbidden struct {
	pattern *regexp.Regexp
	first   string
}

func (f *forbidden) see(l line) {
	if f.first == "" && f.pattern.Match(l.text) {
		f.first = l.String()
	}
}

func (f *forbidden) finish(_ Check, file string, v *Verdict) {
	if f.first != "" {
		v.failf("%s, %s matches the forbidden '%s'", file, f.first, f.pattern)
	}
}

// A capture keeps the first group of the last line that matches.
type capture struct {
	pattern *regexp.Regexp
	text    []byte
	line    int
}

func (c *capture) see(l line) {
	if groups := c.pattern.FindSubmatch(l.text); groups != nil {
		c.text, c.line = append(c.text[:0], bytes.TrimSpace(groups[1])...), l.number
	}
}

// fail says why what was wanted could not be read.
func (c *capture) fail(file, wanted string, v *Verdict) {
	if c.line == 0 {
		v.failf("%s does not give %s: no line matches '%s'", file, wanted, c.pattern)
	} else {
		v.failf("%s, line %d: %s is not a usable number for %s", file, c.line, quote(c.text), wanted)
	}
}

type rankCount struct{ capture }

func (r *rankCount) finish(c Check, file string, v *Verdict) {
	if n, err := strconv.Atoi(string(r.text)); err == nil && n > 0 {
		c.sawRanks(n, v)
	} else {
		r.fail(file, "the rank count", v)
	}
}

type singleMetric struct {
	capture
	quantity benchspec.Quantity
}

func (s *singleMetric) finish(_ Check, file string, v *Verdict) {
	metric, ok := newMetric(s.quantity), false
	if metric.Value, ok = parseFinite(s.text); ok {
		v.addMetric(metric, s.quantity, nil)
	} else {
		s.fail(file, metric.Name, v)
	}
}
