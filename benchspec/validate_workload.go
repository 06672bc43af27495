package benchspec

import (
	"math"
	"path"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/runhpc/runhpc/internal/diag"
)

func (v *validator) workload(size string) {
	at, w := key{"workload", size}, v.Workloads[size]
	if !isName(size, "-") {
		v.fail(at, "a workload can't be called %q", size).Hint = "use letters, digits, _ and -"
	}
	for i, arg := range w.Args {
		v.placeholders(at.with("args", strconv.Itoa(i)), arg)
	}
	v.localFile(at.with("stdin"), w.Stdin)
	v.localFile(at.with("stdout"), w.Stdout)
	v.localFile(at.with("stderr"), w.Stderr)
	if stdin := path.Clean(w.Stdin); w.Stdin != "" && (stdin == path.Clean(w.Stdout) || stdin == path.Clean(w.Stderr)) {
		v.fail(at.with("stdin"), "%s is both read and written", w.Stdin)
	}
	v.fileMap(at.with("input_files"), w.InputFiles)
	v.notNegative(at.with("reftime"), w.RefTime)
	v.notNegative(at.with("min_ranks"), float64(w.MinRanks))
	v.notNegative(at.with("max_ranks"), float64(w.MaxRanks))
	v.notNegative(at.with("ranks_multiple"), float64(w.RanksMultiple))
	if w.MaxRanks > 0 && w.MinRanks > w.MaxRanks {
		v.fail(at.with("min_ranks"), "min_ranks is above max_ranks")
	}
	// What only forbids would pass a program that prints nothing.
	if len(w.Compare)+len(w.Require)+len(w.Metrics)+len(w.Tables) == 0 {
		v.fail(at, "the workload %s has no check, so any answer would pass", size).Hint =
			"add a [[workload." + size + ".compare]] or a [[workload." + size + ".require]]"
	}
	v.checks(at, w)
}

// placeholders catches {rank} and {thread}, which would reach the program as they are.
func (v *validator) placeholders(at key, arg string) {
	for _, piece := range strings.Split(arg, "{")[1:] {
		name, _, closed := strings.Cut(piece, "}")
		if nearest := diag.Nearest(name, []string{"ranks", "threads"}); closed && nearest != "" && nearest != name {
			v.fail(at, "unknown placeholder {%s}", name).Hint = "did you mean {" + nearest + "}?"
		}
	}
}

func (v *validator) notNegative(at key, x float64) {
	if !(x >= 0) || math.IsInf(x, 0) {
		v.fail(at, "%s must be a number of 0 or more, not %v", at.name(), x)
	}
}

func (v *validator) checks(at key, w Workload) {
	element := func(list string, i int) key { return at.with(list, strconv.Itoa(i)) }
	for i, c := range w.Compare {
		v.comparison(element("compare", i), c, w.Stdout)
	}
	for i, line := range w.Require {
		v.linePattern(element("require", i), line, 0)
	}
	for i, line := range w.Forbid {
		v.linePattern(element("forbid", i), line, 0)
	}
	if w.Ranks != nil {
		v.linePattern(at.with("ranks"), *w.Ranks, 1)
	}
	named := map[string]bool{}
	for i, metric := range w.Metrics {
		v.linePattern(element("metric", i), metric.LinePattern, 1)
		v.quantity(element("metric", i), metric.Quantity, named)
	}
	for i, table := range w.Tables {
		v.table(element("table", i), table, named)
	}
}

func (v *validator) comparison(at key, c Comparison, stdout string) {
	if c.File == "" && stdout == "" {
		v.fail(at, "the comparison names no file").Hint = `add file = "NAME", or give the workload a stdout`
	}
	v.localFile(at.with("file"), c.File)
	v.notNegative(at.with("abstol"), c.Abs)
	v.notNegative(at.with("reltol"), c.Rel)
	v.notNegative(at.with("skiptol"), float64(c.Skip))
	v.notNegative(at.with("skipabstol"), float64(c.SkipAbs))
	v.notNegative(at.with("skipreltol"), float64(c.SkipRel))
	v.notNegative(at.with("skipobiwan"), float64(c.SkipOffByOne))
}

func (v *validator) linePattern(at key, line LinePattern, groups int) {
	v.localFile(at.with("file"), line.File)
	v.pattern(at.with("pattern"), line.Pattern, groups)
}

// patterns holds each compiled pattern, since workloads and manifests share most of theirs.
var patterns sync.Map

func compilePattern(pattern string) (*regexp.Regexp, error) {
	compile, known := patterns.Load(pattern)
	if !known {
		compile, _ = patterns.LoadOrStore(pattern, sync.OnceValues(func() (*regexp.Regexp, error) { return regexp.Compile(pattern) }))
	}
	return compile.(func() (*regexp.Regexp, error))()
}

func (v *validator) pattern(at key, pattern string, groups int) {
	switch compiled, err := compilePattern(pattern); {
	case pattern == "":
		v.fail(at, "the check has no %s", at.name())
	case err != nil:
		v.fail(at, "%v", err)
	case compiled.NumSubexp() < groups:
		v.fail(at, "the pattern captures nothing").Hint = "put ( ) around the number"
	}
}

func (v *validator) table(at key, t Table, named map[string]bool) {
	v.localFile(at.with("file"), t.File)
	v.pattern(at.with("start"), t.Start, 0)
	if t.End != "" {
		v.pattern(at.with("end"), t.End, 0)
	}
	if t.Until != "" {
		v.pattern(at.with("until"), t.Until, 0)
	}
	v.notNegative(at.with("size_column"), float64(t.SizeColumn))
	v.notNegative(at.with("last_size"), float64(t.LastSize))
	if t.End == "" && t.LastSize == 0 {
		v.fail(at, "the table has no end or last_size, so one that is cut short would pass").Hint =
			"add end = 'PATTERN' for a line that follows it, or last_size = BYTES"
	}
	if len(t.Columns) == 0 {
		v.fail(at, "the table has no column")
	}
	for i, column := range t.Columns {
		at := at.with("column", strconv.Itoa(i))
		v.quantity(at, column.Quantity, named)
		if column.At != nil && column.Min == nil && column.Max == nil {
			v.fail(at.with("at"), "at has no min or max to apply")
		}
		if column.Index < 0 || column.Index == 0 && column.Heading == "" {
			v.fail(at.with("index"), "a column needs a heading, or an index that counts from 1")
		}
	}
}

func (v *validator) quantity(at key, q Quantity, named map[string]bool) {
	switch {
	case !isName(q.Name, ""):
		v.fail(at.with("name"), "a metric needs a name of letters, digits and _, not %q", q.Name)
	case named[q.Name]:
		v.fail(at.with("name"), "the workload has two metrics called %s", q.Name)
	}
	named[q.Name] = true
	if q.Better == "" {
		v.fail(at, "the metric %s does not say which way is better", q.Name).Hint = `add better = "higher" or better = "lower"`
	} else if q.Better != "higher" && q.Better != "lower" {
		v.fail(at.with("better"), `better must be "higher" or "lower", not %q`, q.Better)
	}
	least, most := math.Inf(-1), math.Inf(1)
	if q.Min != nil {
		least = *q.Min
	}
	if q.Max != nil {
		most = *q.Max
	}
	if !(least <= most) {
		v.fail(at.with("min"), "no value of %s lies between its min and its max", q.Name)
	}
}
