package verify

import (
	"bytes"
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"sync"

	"github.com/runhpc/runhpc/benchspec"
	"github.com/runhpc/runhpc/harness/result"
)

// maxRows bounds the memory that one table takes.
const maxRows = 1_000_000

// A table reads rows by message size. A row is a line whose size column is a
// whole number; other lines, such as headings and warnings, are passed over.
type table struct {
	benchspec.Table
	start, until, end *regexp.Regexp

	started, open, ended bool
	// indexes has the place of each column in a row, from 0, or -1 until its heading is seen.
	indexes []int
	points  [][]result.Point
	sizes   map[int64]bool
	// width is the number of cells in the first row, and headings that in the line of headings, if one is used.
	width, headings int
	// paused is set from the blank line that ended the table until the next row of any table.
	paused bool
	// fault is the first, worded to follow the file's name.
	fault string
}

func newTable(spec benchspec.Table, ps *patterns) *table {
	t := &table{Table: spec, start: ps.optional(spec.Start), until: ps.optional(spec.Until), end: ps.optional(spec.End)}
	for _, column := range spec.Columns {
		if column.Index < 1 && column.Heading == "" {
			ps.err = cmp.Or(ps.err, fmt.Errorf("the column %s needs an index, from 1, or a heading", column.Name))
		}
	}
	if t.start == nil {
		t.begin()
	}
	return t
}

func (t *table) failf(format string, args ...any) {
	if t.fault == "" {
		t.fault = fmt.Sprintf(format, args...)
	}
}

func (t *table) begin() {
	t.started, t.open, t.ended, t.paused, t.headings = true, true, false, false, 0
	t.sizes, t.points, t.indexes = map[int64]bool{}, make([][]result.Point, len(t.Columns)), nil
	for _, column := range t.Columns {
		t.indexes = append(t.indexes, max(column.Index, 0)-1)
	}
}

func (t *table) close() {
	switch {
	case !t.open:
	case len(t.sizes) == 0:
		t.failf("has a table with no rows")
	case t.largest() < t.LastSize:
		t.failf("has a table that is cut short: it stops at size %d, before %d", t.largest(), t.LastSize)
	}
	t.open = false
}

func (t *table) largest() (largest int64) {
	for size := range t.sizes {
		largest = max(largest, size)
	}
	return largest
}

func matches(pattern *regexp.Regexp, l line) bool { return pattern != nil && pattern.Match(l.text) }

func (t *table) see(l line) {
	switch {
	case t.fault != "":
	case matches(t.start, l):
		t.close()
		t.begin()
		t.findHeadings(cells(l.text))
	case t.started && matches(t.end, l):
		t.close()
		t.ended, t.paused = true, false
	case matches(t.until, l):
		t.close()
		t.paused = false
	case t.paused:
		t.checkForMoreRows(l)
	case !t.open:
	case len(t.sizes) > 0 && len(bytes.TrimSpace(l.text)) == 0:
		t.close()
		t.paused = true
	default:
		row := cells(l.text)
		if size, ok := t.sizeOf(row); ok {
			t.addRow(l, size, row)
		} else if len(t.sizes) == 0 {
			t.findHeadings(row)
		} else if t.resemblesRow(row) {
			t.failf("has a row whose size is not a whole number, in %s", l)
		}
	}
}

// checkForMoreRows keeps a stray blank line from dropping the rest of a table.
func (t *table) checkForMoreRows(l line) {
	row := cells(l.text)
	size, isRow := t.sizeOf(row)
	if t.paused = !isRow; isRow && size > t.largest() && t.resemblesRow(row) {
		t.failf("has a table that goes on after a blank line, in %s; if that is another table, give until", l)
	}
}

// resemblesRow reports whether a line has the shape of the rows so far, even with a size such as 4K or 1e+06.
func (t *table) resemblesRow(row [][]byte) bool {
	if len(row) != t.width || row[0][0] == '#' {
		return false
	}
	first := row[t.sizeIndex()][0]
	return first >= '0' && first <= '9' && !slices.ContainsFunc(t.indexes, func(at int) bool {
		_, isNumber := parseFinite(row[at])
		return !isNumber
	})
}

func (t *table) sizeIndex() int { return max(t.SizeColumn, 1) - 1 }

// hasCommaInNumber finds 1,024 or 1,5 in a row whose cells are otherwise set apart by blanks or bars.
func hasCommaInNumber(text []byte) bool {
	return bytes.IndexByte(text, ',') >= 0 && commaInNumber().Match(text)
}

var commaInNumber = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\d,\d.*[ \t|]\d|\d[ \t|]+[-+\d.]*\d,\d`)
})

func cells(text []byte) [][]byte {
	return bytes.FieldsFunc(text, func(r rune) bool { return r == ' ' || r == '\t' || r == ',' || r == '|' })
}

func (t *table) sizeOf(row [][]byte) (int64, bool) {
	i := t.sizeIndex()
	if i >= len(row) || row[0][0] == '#' {
		return 0, false
	}
	size, err := strconv.ParseInt(string(row[i]), 10, 64)
	return size, err == nil && size >= 0
}

func (t *table) findHeadings(row [][]byte) {
	// A lone # before the headings is not a column.
	if len(row) > 0 && string(row[0]) == "#" {
		row = row[1:]
	}
	for i, column := range t.Columns {
		if at := slices.IndexFunc(row, func(cell []byte) bool { return string(cell) == column.Heading }); at >= 0 {
			t.indexes[i], t.headings = at, len(row)
		}
	}
}

func (t *table) addRow(l line, size int64, row [][]byte) {
	if len(t.sizes) == 0 {
		t.width = len(row)
	}
	for i, at := range t.indexes {
		value, ok := 0.0, false
		if at < 0 {
			t.failf("has a table with no column headed '%s'", t.Columns[i].Heading)
		} else if at < len(row) {
			value, ok = parseFinite(row[at])
		}
		if !ok {
			t.failf("has no %s for size %d, in %s", t.Columns[i].Name, size, l)
		}
		t.points[i] = append(t.points[i], result.Point{Size: size, Value: value})
	}
	switch {
	case !l.whole || len(row) < t.width:
		t.failf("has a table that is cut short in %s", l)
	case hasCommaInNumber(l.text):
		t.failf("has a number with a comma in it, in %s", l)
	case len(row) > t.width:
		t.failf("has %d cells where the first row has %d, in %s", len(row), t.width, l)
	case t.headings > 0 && t.headings != len(row):
		t.failf("has %d headings over the %d cells of %s; find the columns by index instead", t.headings, len(row), l)
	case t.sizes[size]:
		t.failf("gives size %d twice, as when several copies of the program ran, in %s", size, l)
	case len(t.sizes) >= maxRows:
		t.failf("has a table with more than the limit of %d rows", maxRows)
	}
	t.sizes[size] = true
}

func (t *table) finish(_ Check, file string, v *Verdict) {
	t.close()
	if !t.started {
		t.failf("has no table: no line matches '%s'", t.Start)
	}
	if t.end != nil && !t.ended {
		t.failf("is cut short: no line after the table matches '%s'", t.End)
	}
	if t.fault != "" {
		v.failf("%s %s", file, t.fault)
		return
	}
	for i, column := range t.Columns {
		metric := newMetric(column.Quantity)
		metric.Points = t.points[i]
		slices.SortFunc(metric.Points, func(a, b result.Point) int { return cmp.Compare(a.Size, b.Size) })
		v.addMetric(metric, column.Quantity, column.At)
	}
}
