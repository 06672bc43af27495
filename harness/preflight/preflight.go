// Package preflight tries a config's compilers and launcher on a tiny program.
// [Substitute] puts that program in a benchmark's place, so that an ordinary
// plan holds the real compilers, flags, environment and submit line; [Trials]
// picks each distinct combination once; and [Run] builds, launches and judges
// them. It writes only in the folder that it is given.
package preflight

import (
	"embed"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/runhpc/runhpc/benchspec"
	"github.com/runhpc/runhpc/harness/plan"
	"github.com/runhpc/runhpc/internal/diag"
)

//go:embed program
var program embed.FS

var suffixes = map[benchspec.Language]string{benchspec.C: ".c", benchspec.CXX: ".cpp", benchspec.Fortran: ".F90"}

func sourceDir(folder string) string { return filepath.Join(folder, "src") }

// WriteSources puts the tiny program in the folder.
func WriteSources(folder string) error {
	sources, err := fs.Sub(program, "program")
	if err != nil {
		return err
	}
	return os.CopyFS(sourceDir(folder), sources)
}

// Substitute gives a benchmark with the settings of selected, the languages of
// runs, which is itself or its stand-in, and the sources that [WriteSources] wrote.
func Substitute(selected, runs *benchspec.Benchmark, folder string) *benchspec.Benchmark {
	b := *runs
	b.Name, b.Installed = selected.Name, true
	b.Manifest = benchspec.Manifest{
		Suites: selected.Suites, Language: runs.Language, Exe: "preflight",
		Sources: []string{"preflight" + suffixes[runs.Language]}, SourceDirs: []string{sourceDir(folder)},
		Workloads: map[string]benchspec.Workload{"test": {}, "train": {}, "ref": {}},
	}
	for size := range runs.Workloads {
		b.Workloads[size] = benchspec.Workload{}
	}
	for _, source := range runs.Sources {
		unit, _ := benchspec.UnitOf(source)
		if also := "also" + suffixes[unit.Language]; unit.Language != b.Language && !slices.Contains(b.Sources, also) {
			b.Sources = append(b.Sources, also)
		}
	}
	return &b
}

// A Trial is one way of building and launching, and what came of it.
type Trial struct {
	// Job is that of the first benchmark to go this way.
	Job        *plan.Job
	Benchmarks []string
	Threads    int
	// SubmitAt and ThreadsAt are the config's lines, for diagnostics.
	SubmitAt, ThreadsAt diag.Place
	// CompileOnly keeps it from being launched.
	CompileOnly bool

	Verdict Verdict
	// Ranks are those that reported.
	Ranks    []Rank
	Problems diag.List

	compilation *compilation
	// launch is the same for trials that differ only in their builds.
	launch string
}

// A Verdict is the outcome of a trial, in a few words.
type Verdict string

// The verdicts. A trial that passes may have warnings.
const (
	Passed       Verdict = "ok"
	NotLaunched  Verdict = "compiled, not launched"
	NoCompiler   Verdict = "no compiler"
	CompileFails Verdict = "compile failed"
	LaunchFails  Verdict = "launch failed"
	Hangs        Verdict = "timed out"
	WrongRanks   Verdict = "wrong ranks"
	WrongThreads Verdict = "wrong threads"
	Misplaced    Verdict = "bad placement"
)

// Trials lists the distinct jobs of a plan of substitutes. at finds the config's line for a job's setting.
func Trials(p *plan.Plan, at func(suite string, job *plan.Job, key string) diag.Place) []*Trial {
	type identity struct{ build, launch string }
	var trials []*Trial
	known, compilations := map[identity]*Trial{}, map[string]*compilation{}
	for _, group := range p.Groups {
		for i, job := range group.Jobs {
			b, threads := withMacros(job), group.Result.Benchmarks[i].Threads
			id := identity{buildIdentity(b), launchIdentity(job, threads)}
			if compilations[id.build] == nil {
				compilations[id.build] = &compilation{build: b}
			}
			if known[id] == nil {
				suite := group.Result.Suite.Name
				known[id] = &Trial{
					Job: job, Threads: threads, SubmitAt: at(suite, job, "submit"), ThreadsAt: at(suite, job, "threads"),
					compilation: compilations[id.build], launch: id.launch,
				}
				trials = append(trials, known[id])
			}
			if t := known[id]; !slices.Contains(t.Benchmarks, job.Benchmark) {
				t.Benchmarks = append(t.Benchmarks, job.Benchmark)
			}
		}
	}
	return trials
}

// withMacros gives a job's build, told what the tiny program is to use, and without what is meant for the real sources.
func withMacros(job *plan.Job) *plan.Build {
	b := *job.Build
	var macros []string
	if usesMPI(job) {
		macros = append(macros, "-DPREFLIGHT_MPI")
	}
	if b.Spec.Builtin {
		macros = append(macros, "-DPREFLIGHT_OPEN")
	}
	if runtime.GOOS == "linux" {
		macros = append(macros, "-DPREFLIGHT_LINUX")
	}
	b.Values = maps.Clone(b.Values)
	b.Values["BENCH_FLAGS"] = strings.Join(macros, " ")
	b.Pre, b.Post, b.Fail = plan.Hook{}, plan.Hook{}, false
	return &b
}

// usesMPI is false for one process of a benchmark that may do without.
func usesMPI(job *plan.Job) bool {
	return job.Ranks > 1 || job.Spec.SPEC || strings.HasPrefix(filepath.Base(job.Build.Compilers[0].Program), "mpi")
}

func buildIdentity(b *plan.Build) string {
	parts := slices.Concat([]string{b.Model, b.Make.Command, b.MakeFlags}, b.Environ)
	for _, rule := range b.Rules {
		parts = append(parts, b.Command(rule))
	}
	return strings.Join(parts, "\n")
}

func launchIdentity(job *plan.Job, threads int) string {
	command := strings.ReplaceAll(job.Launch.Fill(plan.Late{}), filepath.Base(job.Build.Exe), "")
	return strings.Join(slices.Concat([]string{command, strconv.Itoa(job.Ranks), strconv.Itoa(threads)}, job.Environ, job.Assignments(plan.Late{})), "\n")
}
