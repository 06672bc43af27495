package result

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// An Area is a kind of difference between two runs.
type Area string

// The areas, in the order in which they are listed.
const (
	SettingsArea    Area = "settings"
	FlagsArea       Area = "flags"
	CompilersArea   Area = "compilers"
	HardwareArea    Area = "hardware"
	SoftwareArea    Area = "software"
	EnvironmentArea Area = "environment"
	ConfigArea      Area = "config"
)

// A Difference is something that was not the same in two runs. A side is ""
// where it was not set.
type Difference struct {
	Area Area   `json:"area"`
	Name string `json:"name"`
	// Benchmarks lists those to which it applies, unless that is all of them.
	Benchmarks []string `json:"benchmarks,omitempty"`
	A          string   `json:"a"`
	B          string   `json:"b"`
	Words      []Span   `json:"words"`
}

func differences(a, b *Result) []Difference {
	pairs := slices.DeleteFunc(pairBenchmarks(a, b), func(p benchmarkPair) bool { return p.a == nil || p.b == nil })
	found := slices.Concat(
		differing(SettingsArea, knownToBoth(a.runFacts(), b.runFacts())),
		byBenchmark(SettingsArea, pairs, settingFacts),
		byBenchmark(FlagsArea, pairs, flagFacts),
		byBenchmark(CompilersArea, pairs, compilerFacts),
		systemDifferences(a.Description, b.Description))
	// SPEC's files and text reports record no environment, which is not an empty one.
	if a.Origin.Verdict == nil && b.Origin.Verdict == nil {
		found = append(found, differing(EnvironmentArea, byName(a.Environment, b.Environment))...)
		found = append(found, differing(ConfigArea, byName(a.Config.Macros, b.Config.Macros))...)
	}
	if a.Config.Text != "" && b.Config.Text != "" {
		found = append(found, textDifferences("config", a.Config.Text, b.Config.Text)...)
		found = append(found, textDifferences("overlay", a.Config.Overlay, b.Config.Overlay)...)
	}
	for i := range found {
		found[i].Words = diffWords(found[i].A, found[i].B)
	}
	return append([]Difference{}, found...)
}

type settingPairs = []matched[string, Setting]

func byName(a, b []Setting) settingPairs {
	return match(a, b, func(s Setting) string { return s.Name })
}

// knownToBoth is for facts of which an empty value means "not recorded".
func knownToBoth(a, b []Setting) settingPairs {
	return slices.DeleteFunc(byName(a, b), func(m matched[string, Setting]) bool { return m.a.Value == "" || m.b.Value == "" })
}

func differing(area Area, pairs settingPairs) []Difference {
	var found []Difference
	for _, m := range pairs {
		if a, b := squeezeSpace(m.a.Value), squeezeSpace(m.b.Value); a != b {
			found = append(found, Difference{Area: area, Name: m.key, A: a, B: b})
		}
	}
	return found
}

// byBenchmark lists each difference once, with the benchmarks that share it.
func byBenchmark(area Area, pairs []benchmarkPair, facts func(a, b *Benchmark) settingPairs) []Difference {
	var found []Difference
	index := map[[3]string]int{}
	oneTune := len(pairs) > 0 && pairs[0].tune == pairs[len(pairs)-1].tune
	for _, pair := range pairs {
		id := pair.a.ID()
		if oneTune {
			id = pair.name
		}
		for _, d := range differing(area, facts(pair.a, pair.b)) {
			key := [3]string{d.Name, d.A, d.B}
			if _, known := index[key]; !known {
				index[key] = len(found)
				found = append(found, d)
			}
			found[index[key]].Benchmarks = append(found[index[key]].Benchmarks, id)
		}
	}
	for i := range found {
		if len(found[i].Benchmarks) == len(pairs) {
			found[i].Benchmarks = nil
		}
	}
	return found
}

func (r *Result) runFacts() []Setting {
	iterations := positive(r.Options.Iterations)
	if r.Origin.Printed != nil {
		iterations = "" // a text report need not list them all
	}
	return []Setting{{"tool", r.Tool}, {"iterations", iterations}, {"label", r.Label}}
}

func positive(n int) string {
	if n <= 0 {
		return ""
	}
	return strconv.Itoa(n)
}

func settingFacts(a, b *Benchmark) settingPairs {
	layout := func(b *Benchmark) []Setting {
		return []Setting{{"pmodel", b.Model}, {"ranks", positive(b.Ranks)}, {"threads", positive(b.Threads)}}
	}
	pairs := knownToBoth(layout(a), layout(b))
	if len(a.Settings) == 0 || len(b.Settings) == 0 {
		return pairs
	}
	listed := map[string]bool{"iterations": true, "label": true}
	for _, m := range slices.Concat(pairs, flagFacts(a, b)) {
		listed[m.key] = true
	}
	return append(pairs, slices.DeleteFunc(byName(a.Settings, b.Settings), func(m matched[string, Setting]) bool { return listed[m.key] })...)
}

func flagFacts(a, b *Benchmark) settingPairs {
	if len(a.Build.Steps) == 0 || len(b.Build.Steps) == 0 {
		return nil
	}
	variables := func(b *Benchmark) (found []Setting) {
		for _, step := range b.Build.Steps {
			for _, v := range step.Variables {
				found = append(found, Setting{v.Name, v.Value})
			}
		}
		return found
	}
	return byName(variables(a), variables(b))
}

// compilerFacts compares the line that names the version; the rest is
// copyright notices and install paths.
func compilerFacts(a, b *Benchmark) settingPairs {
	version := func(b *Benchmark) []Setting {
		for line := range strings.Lines(b.Build.CompilerVersion) {
			if strings.ContainsAny(line, "0123456789") {
				return []Setting{{"version", line}}
			}
		}
		return []Setting{{"version", b.Build.CompilerVersion}}
	}
	return knownToBoth(version(a), version(b))
}

func systemDifferences(a, b Description) []Difference {
	if len(a.Fields) == 0 || len(b.Fields) == 0 {
		return nil
	}
	found := differing(HardwareArea, byName(a.systemFacts(), b.systemFacts()))
	for i, d := range found {
		if strings.Contains(d.Name, "sw_") {
			found[i].Area = SoftwareArea
		}
	}
	slices.SortStableFunc(found, func(x, y Difference) int { return cmp.Compare(x.Area, y.Area) })
	return found
}

// systemFacts names nodes and interconnects by position, since their ids are
// each tester's own choice.
func (d Description) systemFacts() []Setting {
	var facts []Setting
	add := func(name string, field Field) {
		if value := squeezeSpace(strings.Join(field.Lines, " ")); value != "--" {
			facts = append(facts, Setting{name, value})
		}
	}
	for _, field := range d.Fields {
		if strings.HasPrefix(field.Name, "system_") || strings.HasPrefix(field.Name, "hw_") || strings.HasPrefix(field.Name, "sw_") {
			add(field.Name, field)
		}
	}
	addParts := func(kind string, parts []Part) {
		for i, part := range parts {
			prefix := kind
			if i > 0 {
				prefix = fmt.Sprintf("%s %d", kind, i+1)
			}
			for _, field := range part.Fields {
				if field.Name != "order" {
					add(prefix+" "+field.Name, field)
				}
			}
		}
	}
	addParts("node", d.Nodes())
	addParts("interconnect", d.Interconnects())
	return facts
}

func textDifferences(name, a, b string) []Difference {
	var found []Difference
	for _, change := range changedLines(a, b) {
		found = append(found, Difference{Area: ConfigArea, Name: name, A: strings.TrimSpace(change[0]), B: strings.TrimSpace(change[1])})
	}
	return found
}
