package rsf

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/runhpc/runhpc/flags"
	"github.com/runhpc/runhpc/harness/result"
)

// A location says where the keys of one benchmark under one tuning are.
type location struct {
	// id is such as "505_lbm_t.base".
	id string
	// iterations holds the prefix of each iteration's keys, in order.
	iterations []string
}

// locate finds the benchmarks, in the order of the file.
func locate(k keys) []location {
	var found []location
	index := map[string]int{}
	for _, key := range k.order {
		if !strings.HasSuffix(key, ".benchmark") {
			continue
		}
		parts := strings.Split(key, ".")
		ran := len(parts) == 5 && strings.HasPrefix(key, resultsPrefix)
		if !ran && (len(parts) != 4 || !strings.HasPrefix(key, entryPrefix)) {
			continue
		}
		id := parts[1] + "." + parts[2]
		if _, seen := index[id]; !seen {
			index[id] = len(found)
			found = append(found, location{id: id})
		}
		if l := &found[index[id]]; ran {
			l.iterations = append(l.iterations, strings.TrimSuffix(key, "benchmark"))
		}
	}
	for _, l := range found {
		slices.SortFunc(l.iterations, func(a, b string) int { return cmp.Or(cmp.Compare(len(a), len(b)), cmp.Compare(a, b)) })
	}
	return found
}

func (d *decoder) benchmarks() []result.Benchmark {
	var benchmarks []result.Benchmark
	for _, l := range locate(d.keys) {
		benchmarks = append(benchmarks, d.benchmark(l))
	}
	return benchmarks
}

func (d *decoder) benchmark(l location) result.Benchmark {
	own := entryPrefix + l.id + "."
	at := own
	if len(l.iterations) > 0 {
		at = l.iterations[0]
	}
	_, tune, _ := strings.Cut(l.id, ".")
	b := result.Benchmark{
		Name: d.text(at + "benchmark"), Tune: d.tune(at+"benchmark", tune), Model: d.text(at + "pmodel"),
		Ranks: d.count(at + "ranks"), Threads: d.count(at + "threads"), Reference: d.number(at + "reference"),
		Basepeak: d.flag(at + "basepeak"), UsedSubmit: d.flag(at + "submit"),
		Language: d.text(own + "language"), StandsInFor: d.text(own + "stands_in_for"),
		RanksConfirmed: d.flag(own + "ranks_confirmed"), Settings: d.settings(own + "setting"),
		Build: result.Build{
			ExeHash: d.text(at + "exehash"), Foreign: d.flag(own + "foreign"),
			Steps: d.steps("compopts." + l.id),
		},
	}
	if d.text(at+"runmode") == "rate" {
		// A CPU2017 rate counts each copy.
		b.Reference *= float64(d.count(at + "copies"))
	}
	if compiler, version, ok := strings.Cut(d.blob("compvers."+l.id), versionLabel); ok {
		b.Build.CompilerVersion = version
		b.Language = cmp.Or(b.Language, strings.TrimSuffix(strings.TrimSpace(compiler), "C"))
	}
	for _, at := range l.iterations {
		b.Iterations = append(b.Iterations, d.iteration(at))
	}
	return b
}

// maxOptionsSize bounds the compile options of all the benchmarks, which take about 1 KiB each.
const maxOptionsSize = 8 << 20

func (d *decoder) steps(key string) []flags.Step {
	dump := d.blob(key)
	if d.optionsSize += len(dump); d.optionsSize > maxOptionsSize {
		d.fail(key, "the compile options are larger than the limit of %d MiB in all", maxOptionsSize>>20)
		return nil
	}
	return flags.ParseOptions(dump)
}

func (d *decoder) iteration(at string) result.Iteration {
	it := result.Iteration{
		Status: result.Status(d.text(at + "valid")), Seconds: d.number(at + "reported_time"),
		WaitStatus: d.count(at + "rc"), Errors: d.list(at + "errors"), RanksSeen: d.count(at + "runhpc_ranks_seen"),
	}
	if d.has(at + "reported_internal_time") {
		it.Timer = &result.Timer{
			Init: d.number(at + "reported_internal_init"), Core: d.number(at + "reported_internal_core"),
			Resid: d.number(at + "reported_internal_resid"), Total: d.number(at + "reported_internal_time"),
		}
	}
	for n := 0; d.has(metricPrefix(at, n) + "higher_is_better"); n++ {
		it.Metrics = append(it.Metrics, d.metric(metricPrefix(at, n)))
	}
	return it
}

func (d *decoder) metric(at string) result.Metric {
	m := result.Metric{Name: d.text(at + "name"), Unit: d.text(at + "unit"), HigherIsBetter: d.flag(at + "higher_is_better"), Value: d.number(at + "value")}
	key := at + "points"
	for point := range strings.FieldsSeq(d.text(key)) {
		sizeText, valueText, _ := strings.Cut(point, "=")
		size, err := strconv.ParseInt(sizeText, 10, 64)
		if err != nil {
			d.fail(key, "%.40q is not SIZE=VALUE", point)
			break
		}
		m.Points = append(m.Points, result.Point{Size: size, Value: d.parseNumber(key, valueText)})
	}
	return m
}
