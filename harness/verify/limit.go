package verify

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/runhpc/runhpc/benchspec"
	"github.com/runhpc/runhpc/harness/result"
)

// A Limit is what a config demands of one metric.
type Limit struct {
	Metric string
	bounds []bound
}

// A bound holds at one size or, where at is nil, for every value of the metric.
type bound struct {
	relation string
	value    float64
	at       *int64
}

var boundPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^([<>]=?)\s*(\S+)(?:\s+at\s+(\d{1,18}))?$`)
})

// ParseLimit reads bounds such as ">= 5000 at 1048576, >= 1 at 8" or "<= 2.5".
func ParseLimit(metric, text string) (Limit, error) {
	limit := Limit{Metric: metric}
	for part := range strings.SplitSeq(text, ",") {
		var b bound
		ok := false
		groups := boundPattern().FindStringSubmatch(strings.TrimSpace(part))
		if groups != nil {
			b.relation = groups[1]
			b.value, ok = parseFinite([]byte(groups[2]))
		}
		if !ok {
			return Limit{}, fmt.Errorf(`%s is not a limit on %s; write ">= NUMBER" or "<= NUMBER", then "at BYTES" for one message size`,
				quote([]byte(part)), metric)
		}
		if size, err := strconv.ParseInt(groups[3], 10, 64); err == nil {
			b.at = &size
		}
		limit.bounds = append(limit.bounds, b)
	}
	return limit, nil
}

// Measures reports whether the checks yield a metric of this name, and so can take a limit on it.
func Measures(checks benchspec.Checks, metric string) bool {
	return slices.ContainsFunc(checks.Metrics, func(m benchspec.Metric) bool { return m.Name == metric }) ||
		slices.ContainsFunc(checks.Tables, func(t benchspec.Table) bool {
			return slices.ContainsFunc(t.Columns, func(c benchspec.Column) bool { return c.Name == metric })
		})
}

func (c Check) applyLimits(v *Verdict) {
	for _, limit := range c.Limits {
		i := slices.IndexFunc(v.Metrics, func(m result.Metric) bool { return m.Name == limit.Metric })
		if i < 0 {
			v.failf("limit_%s can't be checked: this benchmark has no such metric; set the limit in the section of one that has", limit.Metric)
			continue
		}
		for _, b := range limit.bounds {
			b.apply(v.Metrics[i], "limit_"+limit.Metric, v)
		}
	}
}

func newMetric(q benchspec.Quantity) result.Metric {
	return result.Metric{Name: q.Name, Unit: q.Unit, HigherIsBetter: q.Better != "lower"}
}

// addMetric records a metric, and holds it to its manifest's thresholds.
func (v *Verdict) addMetric(metric result.Metric, q benchspec.Quantity, at *int64) {
	v.Metrics = append(v.Metrics, metric)
	if q.Min != nil {
		bound{">=", *q.Min, at}.apply(metric, "the benchmark", v)
	}
	if q.Max != nil {
		bound{"<=", *q.Max, at}.apply(metric, "the benchmark", v)
	}
}

// apply reports the first value that is out of bounds. source says who set the bound.
func (b bound) apply(metric result.Metric, source string, v *Verdict) {
	broken := func(value float64, where string) bool {
		if !b.allows(value) {
			v.failf("%s is %s%s, but %s requires %s %s", metric.Name,
				strings.TrimSpace(plain(value)+" "+metric.Unit), where, source, b.relation, plain(b.value))
		}
		return !b.allows(value)
	}
	if b.at == nil && len(metric.Points) == 0 {
		broken(metric.Value, "")
		return
	}
	checked := false
	for _, p := range metric.Points {
		if b.at == nil || *b.at == p.Size {
			if checked = true; broken(p.Value, fmt.Sprintf(" at size %d", p.Size)) {
				return
			}
		}
	}
	if !checked {
		v.failf("%s was not measured at size %d, where %s requires %s %s", metric.Name, *b.at, source, b.relation, plain(b.value))
	}
}

func (b bound) allows(value float64) bool {
	if value == b.value {
		return strings.HasSuffix(b.relation, "=")
	}
	return value > b.value == strings.HasPrefix(b.relation, ">")
}

// plain prints a value without an exponent, unless it is extreme.
func plain(value float64) string { return strconv.FormatFloat(value, 'g', 15, 64) }
