package flags

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func render(sections []Section) string {
	var lines []string
	for _, section := range sections {
		lines = append(lines, section.Title)
		for _, group := range section.Groups {
			lines = append(lines, strings.Trim(group.Heading+": "+strings.Join(group.Words(), " "), " "))
		}
	}
	return strings.Join(lines, "\n")
}

func builtFrom(name, dump string) Built {
	language := "C"
	if strings.Contains(dump, "C: CXX=") {
		language = "CXX"
	} else if strings.Contains(dump, "C: FC=") {
		language = "F"
	}
	return Built{Benchmark: name, Tune: "base", Language: language, Steps: ParseOptions(dump)}
}

// checkAgainstReport compares the sections with those of SPEC's own report, word for word.
func checkAgainstReport(t *testing.T, catalog *Catalog, builds []Built, report string) {
	t.Helper()
	report = report[strings.Index(report, "Base Compiler Invocation"):strings.Index(report, "SPEChpc is a trademark")]
	report = regexp.MustCompile(`(?s)\(Continued on next page\).*?\(Continued\)|-{9,}`).ReplaceAllString(report, "")
	if diff := cmp.Diff(strings.Fields(report), strings.Fields(render(Reduce(catalog, builds)))); diff != "" {
		t.Error(diff)
	}
}

func TestSectionsOfPublishedPDF(t *testing.T) {
	const dir = "results/hkust-tiny-omp-*/decoded/"
	var builds []Built
	for _, dump := range samples(t, dir+"compopts.*") {
		builds = append(builds, builtFrom(strings.Replace(strings.Split(dump.Name, ".")[1], "_", ".", 1), dump.Text))
	}
	checkAgainstReport(t, load(t, samples(t, "flags/hpc2021-intel-*")...), builds, samples(t, dir+"pdf-text.txt")[0].Text)
}

func TestSectionsOfPublishedText(t *testing.T) {
	var builds []Built
	log := samples(t, "results/niagara-*/*.log")[0].Text
	for _, found := range regexp.MustCompile(`(?s)(.*?)Up to date (\S+)`).FindAllStringSubmatch(log, -1) {
		builds = append(builds, builtFrom(found[2], found[1]))
	}
	report := samples(t, "results/niagara-*/*.txt")[0].Text
	checkAgainstReport(t, load(t, samples(t, "flags/hpc2021-gcc*")...), builds, report)
	checkAgainstReport(t, load(t), builds, report)
}

func TestShortForms(t *testing.T) {
	built := func(name, tune, optimize string) Built {
		steps := append(compile("gcc", optimize, "-std=c99"), compile("gcc", optimize, "")...)
		steps[1].Name = "LINK"
		return Built{Benchmark: name, Tune: tune, Language: "C", Steps: steps}
	}
	got := render(Reduce(load(t), []Built{
		built("a", "base", "-O2"), built("b", "base", "-O2"), built("c", "base", "-O2"), {Benchmark: "unbuilt", Tune: "base"},
		built("b", "peak", "-O2 -O3 -O2 -g -fzork"), built("a", "peak", "-O2 -O3 -O2"), {Benchmark: "c", Tune: "peak", Language: "C", Basepeak: true},
	}))
	want := `Base Compiler Invocation
C benchmarks: gcc
Base Portability Flags
a: -std=c99
b: -std=c99
c: -std=c99
Base Optimization Flags
C benchmarks: -O2
Peak Unknown Flags
b: "-fzork" (in OPTIMIZE)
Peak Compiler Invocation
C benchmarks: gcc
Peak Portability Flags
: Same as Base Portability Flags
Peak Optimization Flags
C benchmarks:
a: -O2 -O3 -O2
b: Same as a
c: basepeak = yes
Peak Other Flags
C benchmarks:
a: No flags used
b: -g
c: No flags used`
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func BenchmarkLoadAndReduce(b *testing.B) {
	for name, files := range map[string][]File{"builtin": nil, "user": samples(b, "flags/hpc2021-gcc*")} {
		for _, count := range []int{9, 900} {
			var builds []Built
			for i := range count {
				builds = append(builds, Built{fmt.Sprint(i), "base", "C", false, compile("mpicc", "-O3 -march=native -fopenmp -g", "-std=c99")})
			}
			b.Run(fmt.Sprint(name, count), func(b *testing.B) {
				for b.Loop() {
					Reduce(load(b, files...), builds)
				}
			})
		}
	}
}
