package output

import (
	"encoding/json"
	"io"
	"strings"
	"time"

	"github.com/runhpc/runhpc/harness/result"
)

// The keys of these types are a promise to scripts: add, but never rename or remove.

type jsonReport struct {
	Suite       string            `json:"suite"`
	Size        string            `json:"size"`
	SuiteHash   string            `json:"suite_hash,omitempty"`
	StandsInFor string            `json:"stands_in_for,omitempty"`
	Label       string            `json:"label"`
	Number      int               `json:"number"`
	Reportable  bool              `json:"reportable"`
	Correct     bool              `json:"correct"`
	Estimated   bool              `json:"estimated"`
	ScoreName   byTune[string]    `json:"score_name"`
	Score       byTune[*float64]  `json:"score"`
	Partial     byTune[bool]      `json:"partial"`
	Validity    jsonValidity      `json:"validity"`
	Caveats     []string          `json:"caveats"`
	Benchmarks  []jsonBenchmark   `json:"benchmarks"`
	Skipped     []jsonSkipped     `json:"skipped"`
	Started     time.Time         `json:"started,omitzero"`
	Tool        string            `json:"tool"`
	Invocation  []string          `json:"invocation"`
	Host        string            `json:"host,omitempty"`
	Allocation  jsonAllocation    `json:"allocation,omitzero"`
	Environment map[string]string `json:"environment"`
	System      map[string]string `json:"system"`
	Detected    []string          `json:"detected"`
	Notes       []jsonNotes       `json:"notes"`
	Flags       []jsonFlags       `json:"flags"`
	Generator   string            `json:"generator"`
}

type byTune[T any] struct {
	Base T `json:"base"`
	Peak T `json:"peak"`
}

type jsonValidity struct {
	Failures    []string `json:"failures"`
	BrokenRules []string `json:"broken_rules"`
}

type jsonSkipped struct {
	Name   string `json:"name"`
	Reason string `json:"reason"`
}

type jsonAllocation struct {
	Scheduler string   `json:"scheduler"`
	JobID     string   `json:"job_id"`
	Nodes     []string `json:"nodes"`
}

type jsonNotes struct {
	Title string   `json:"title"`
	Lines []string `json:"lines"`
}

type jsonFlags struct {
	Section string   `json:"section"`
	For     string   `json:"for"`
	Flags   []string `json:"flags"`
}

type jsonBenchmark struct {
	Name            string            `json:"name"`
	Tune            result.Tune       `json:"tune"`
	Status          result.Status     `json:"status"`
	Language        string            `json:"language,omitempty"`
	StandsInFor     string            `json:"stands_in_for,omitempty"`
	Model           string            `json:"model"`
	Ranks           int               `json:"ranks"`
	Threads         int               `json:"threads"`
	Basepeak        bool              `json:"basepeak"`
	Reference       *float64          `json:"reference"`
	Seconds         *float64          `json:"seconds"`
	Ratio           *float64          `json:"ratio"`
	Iterations      []jsonIteration   `json:"iterations"`
	Metrics         []jsonMetric      `json:"metrics"`
	Settings        map[string]string `json:"settings"`
	ExeHash         string            `json:"exe_hash,omitempty"`
	CompilerVersion string            `json:"compiler_version,omitempty"`
}

type jsonIteration struct {
	result.Iteration
	Ratio    *float64 `json:"ratio"`
	Selected bool     `json:"selected"`
}

// A jsonMetric has a spread of its own, or one for each of its points.
type jsonMetric struct {
	Name           string `json:"name"`
	Unit           string `json:"unit"`
	HigherIsBetter bool   `json:"higher_is_better"`
	*jsonSpread
	Points []jsonPoint `json:"points,omitempty"`
}

type jsonPoint struct {
	Size int64 `json:"size"`
	jsonSpread
}

type jsonSpread struct {
	Median float64 `json:"median"`
	Min    float64 `json:"min"`
	Max    float64 `json:"max"`
}

func orNull(x float64, ok bool) *float64 {
	if !ok {
		return nil
	}
	return &x
}

// neverNull lets scripts loop over any list.
func neverNull[T any](list []T) []T {
	if list == nil {
		return []T{}
	}
	return list
}

func settingsByName(settings []result.Setting) map[string]string {
	values := make(map[string]string, len(settings))
	for _, s := range settings {
		values[s.Name] = s.Value
	}
	return values
}

func writeJSON(w io.Writer, r *result.Result) error {
	v := newView(r)
	base, peak := r.Score(result.Base), r.Score(result.Peak)
	report := jsonReport{
		Suite: r.Suite.Name, Size: r.Size, SuiteHash: r.Suite.Hash, StandsInFor: r.Suite.StandsInFor, Label: r.Label, Number: r.Number,
		Reportable: v.Validity.Reportable(), Correct: v.Validity.Correct(), Estimated: v.Estimated,
		ScoreName: byTune[string]{r.MetricName(result.Base), r.MetricName(result.Peak)},
		Score:     byTune[*float64]{orNull(base.Value, base.OK), orNull(peak.Value, peak.OK)},
		Partial:   byTune[bool]{base.Partial, peak.Partial},
		Validity:  jsonValidity{neverNull(v.Validity.Failures), neverNull(v.Validity.BrokenRules)},
		Caveats:   neverNull(v.Caveats), Benchmarks: jsonBenchmarks(v), Skipped: []jsonSkipped{},
		Started: r.Started, Tool: r.Tool, Invocation: neverNull(r.Invocation), Host: r.Host,
		Environment: settingsByName(r.Environment), Generator: "runhpc",
	}
	if a := r.Allocation; a.Scheduler != "" || a.JobID != "" || len(a.Nodes) > 0 {
		report.Allocation = jsonAllocation{a.Scheduler, a.JobID, neverNull(a.Nodes)}
	}
	for _, s := range r.Skipped {
		report.Skipped = append(report.Skipped, jsonSkipped(s))
	}
	report.disclose(v)
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(report)
}

func (report *jsonReport) disclose(v *view) {
	report.System, report.Detected, report.Notes, report.Flags = map[string]string{}, []string{}, []jsonNotes{}, []jsonFlags{}
	for _, field := range v.Result.Description.Fields {
		// prepared_by only tags the raw file.
		if field.Name == "prepared_by" {
			continue
		}
		if report.System[field.Name] = strings.Join(field.Lines, "\n"); field.Detected {
			report.Detected = append(report.Detected, field.Name)
		}
	}
	for _, section := range v.Notes {
		report.Notes = append(report.Notes, jsonNotes(section))
	}
	for _, section := range v.Flags {
		for _, group := range section.Groups {
			if words := group.Words(); len(words) > 0 {
				report.Flags = append(report.Flags, jsonFlags{section.Title, group.Heading, words})
			}
		}
	}
}

func jsonBenchmarks(v *view) []jsonBenchmark {
	metrics := map[*result.Benchmark][]jsonMetric{}
	for _, m := range v.Metrics {
		metrics[m.Benchmark] = append(metrics[m.Benchmark], newJSONMetric(m))
	}
	benchmarks := []jsonBenchmark{}
	for _, b := range v.entries() {
		entry := jsonBenchmark{
			Name: b.Name, Tune: b.Tune, Status: b.Status(), Language: b.Language, StandsInFor: b.StandsInFor,
			Model: b.Model, Ranks: b.Ranks, Threads: b.Threads, Basepeak: b.Basepeak, Reference: orNull(b.Reference, b.Reference > 0),
			Iterations: []jsonIteration{}, Metrics: neverNull(metrics[b]), Settings: settingsByName(b.Settings),
			ExeHash: b.Build.ExeHash, CompilerVersion: b.Build.CompilerVersion,
		}
		selected, ok := b.Selected()
		for i, it := range b.Iterations {
			entry.Iterations = append(entry.Iterations, jsonIteration{it, orNull(b.Ratio(i)), ok && i == selected})
		}
		if ok {
			entry.Seconds, entry.Ratio = &b.Iterations[selected].Seconds, entry.Iterations[selected].Ratio
		}
		benchmarks = append(benchmarks, entry)
	}
	return benchmarks
}

func newJSONMetric(m metricSummary) jsonMetric {
	metric := jsonMetric{Name: m.Name, Unit: m.Unit, HigherIsBetter: m.HigherIsBetter}
	for _, p := range m.Points {
		if spread := (jsonSpread{p.Median, p.Min, p.Max}); m.BySize {
			metric.Points = append(metric.Points, jsonPoint{p.Size, spread})
		} else {
			metric.jsonSpread = &spread
		}
	}
	return metric
}
