package plan

import (
	"github.com/runhpc/runhpc/benchspec"
	"github.com/runhpc/runhpc/cfgparse"
	"github.com/runhpc/runhpc/cfgparse/option"
	"github.com/runhpc/runhpc/harness/result"
	"github.com/runhpc/runhpc/internal/diag"
)

// CheckUnselected warns of malformed values and submit lines in the sections
// that reach every benchmark. With nothing selected it can't tell what a run
// would need, so nothing is an error, and undefined macros pass.
func CheckUnselected(config *cfgparse.Config) diag.List {
	p := newPlanner(Input{Config: config})
	for _, tune := range []result.Tune{result.Base, result.Peak} {
		t := &target{
			reader: reader{config.Resolve(cfgparse.Scope{Tune: string(tune)}), p.findings}, tune: tune,
			benchmark: &benchspec.Benchmark{Name: "benchmark"},
		}
		for _, key := range t.Keys(option.KindOption, option.KindMakeVariable) {
			if value, _ := t.Get(key); len(value.Undefined) == 0 {
				t.need(key)
			}
		}
		// A name that is unknown here may be set in a benchmark's own section.
		quiet := *t
		quiet.found = &findings{seen: map[diag.Diagnostic]bool{}}
		p.wrapper(quiet.reader, "submit", p.benchmarkBuiltins(&quiet, referenceSize))
	}
	var warnings diag.List
	for _, d := range p.list {
		d.Severity = diag.Warning
		warnings.Add(d)
	}
	return warnings
}
