// Package result holds what a run measured, as plain data, and decides what
// it is worth: the selected iterations, the score and the validity. Every
// report is made from a [Result] alone.
package result

import (
	"time"

	"github.com/runhpc/runhpc/flags"
)

// Tune is base or peak.
type Tune string

// The two tunings.
const (
	Base Tune = "base"
	Peak Tune = "peak"
)

// A Result is one suite, at one size, in one invocation.
type Result struct {
	Suite Suite
	Size  string
	Label string
	Tunes []Tune
	// Number is the NNN of the log.
	Number  int
	Started time.Time
	// Tool names the program that made the run, with its version.
	Tool string
	// Invocation is the command line, word by word, from the program's name.
	Invocation []string
	Options    Options

	// BrokenRules lists the run rules that the plan was known not to meet.
	BrokenRules []string
	Resumed     bool
	// Interrupted says what cut the run short, such as "SIGTERM".
	Interrupted string
	// Remarks are facts that a reader must see but that don't affect validity,
	// such as each way in which a reproduction differs from its original.
	Remarks []string

	// Benchmarks has an entry for each selected benchmark and tuning, run or not.
	Benchmarks  []Benchmark
	Skipped     []Skipped
	Description Description
	Config      Config
	FlagsFiles  []flags.File
	Host        string
	Allocation  Allocation
	// Environment holds the caller's MPI, OpenMP, module and scheduler variables that may be published.
	Environment []Setting

	// Edited is set where the raw file does not match its checksum.
	Edited bool
	// Origin is the zero value for a result that was not read from a file.
	Origin Origin
}

// An Origin is what a result keeps of the file from which it was read.
type Origin struct {
	// Raw is the raw file, so that what has not changed is written back as it was.
	Raw string
	// BySPEC is set where SPEC's own tool made the run.
	BySPEC bool
	// Verdict is set where the file holds too little to apply the run rules again.
	Verdict *Verdict
	// Printed holds the scores of a text report, whose times are too coarse to
	// give them again. It is nil for any other file.
	Printed map[Tune]Score
	// PrintedFailures holds what a text report says of each benchmark that failed, by [Benchmark.ID].
	PrintedFailures map[string]string
}

// A Verdict is the judgement that a file states of its run.
type Verdict struct {
	// Errors is empty for a valid run.
	Errors []string
	// FlagsFiles are the ones by which the flags were judged.
	FlagsFiles []flags.File
}

// A Suite identifies what was run, so that only like is compared with like.
type Suite struct {
	// Name is "tiny" or "open".
	Name string
	// Metric starts the file names: "hpc2021_tny", "open", or "open_big" for a size with its own metric.
	Metric string
	// SPEC is set for SPEC's own benchmarks, whose scores are estimates when we ran them.
	SPEC bool
	// Members lists the whole suite, selected or not.
	Members []string
	// Hash covers the members, sources, inputs and reference times.
	Hash string
	// StandsInFor names the SPEC suite whose settings our benchmarks took, if any.
	StandsInFor string
}

// Options are the settings that shape scoring and reports.
type Options struct {
	Reportable bool
	MeanAnyway bool
	Basepeak   bool
	// Table lists every iteration in the text report.
	Table bool
	// Review puts more detail on flags in the reports.
	Review bool
	// Iterations is how many each benchmark was to run.
	Iterations int
	// GraphMin and GraphMax bound the chart; GraphAuto lets it start above 0.
	GraphMin, GraphMax float64
	GraphAuto          bool
}

// A Setting is a name and its resolved value.
type Setting struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// Config is what it takes to run again.
type Config struct {
	// Text is the cfg report: the invocation comment, then the config with its
	// includes in place and without protected comments.
	Text string
	// Overlay is the overlay's text, cleaned likewise.
	Overlay string
	// Macros are the host and environment macros that the config read.
	Macros []Setting
}

// An Allocation is the scheduler's job in which the run took place.
type Allocation struct {
	Scheduler string
	JobID     string
	Nodes     []string
}

// Description holds what the tester may edit after the run.
type Description struct {
	// Fields are sorted by name.
	Fields []Field
	// Notes are in report order.
	Notes []Notes
}

// A Field describes the system, under a name such as node_compute_hw_memory.
type Field struct {
	Name  string
	Lines []string
	// Detected is set where the value came from the machine, not from the config.
	Detected bool
}

// Notes are the lines of one section: "submit", "plat" and so on, or "" for the general notes.
type Notes struct {
	Section string
	Lines   []string
}

// Skipped is a member of the suite that was left out, as when its software is missing.
type Skipped struct {
	Name, Reason string
}
