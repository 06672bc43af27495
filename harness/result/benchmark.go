package result

import "github.com/runhpc/runhpc/flags"

// A Benchmark is one benchmark under one tuning.
type Benchmark struct {
	Name string
	Tune Tune
	// Language is C, CXX or F.
	Language string
	// StandsInFor names the SPEC benchmark whose settings this one took.
	StandsInFor string
	Model       string
	Ranks       int
	Threads     int
	// RanksConfirmed is set where submit or the allocation fixes the rank count.
	// The program can confirm it too: see [Iteration.RanksSeen].
	RanksConfirmed bool
	// Basepeak is set on a peak entry that repeats base.
	Basepeak   bool
	UsedSubmit bool
	// Reference is the reference time in seconds, or 0 where there is none.
	Reference float64
	// Settings are the resolved settings that shaped the build and the run, by name.
	Settings []Setting
	Build    Build
	// Iterations holds one entry with the status [CompileError] if the build failed.
	Iterations []Iteration
}

// A Build says how an executable was made.
type Build struct {
	// ExeHash is the executable's SHA-256.
	ExeHash string
	Steps   []flags.Step
	// CompilerVersion is what the main compiler said of itself.
	CompilerVersion string
	// Foreign is set for an executable that runhpc did not build.
	Foreign bool
}

// Status is SPEC's mark for how an iteration ended.
type Status string

// The statuses of an iteration.
const (
	Success         Status = "S"
	CompileError    Status = "CE"
	RunError        Status = "RE"
	ValidationError Status = "VE"
	NotRun          Status = "NR"
)

// An Iteration is one timed run. Journals store it, so its JSON keys stay.
type Iteration struct {
	Status Status `json:"status"`
	// Seconds is the wall time of the whole submit command, to a microsecond.
	Seconds float64 `json:"seconds"`
	// WaitStatus is as wait(2) gives it: the exit code times 256, or the signal.
	WaitStatus int `json:"wait_status,omitempty"`
	// Errors says why it failed, with the cause first.
	Errors []string `json:"errors,omitempty"`
	// Timer is the program's own account of its time, if it gave one.
	Timer *Timer `json:"timer,omitempty"`
	// RanksSeen is the rank count that the program reported, or 0.
	RanksSeen int      `json:"ranks_seen,omitempty"`
	Metrics   []Metric `json:"metrics,omitempty"`
}

// A Timer holds the seconds in spectimes.txt.
type Timer struct {
	Init  float64 `json:"init"`
	Core  float64 `json:"core"`
	Resid float64 `json:"resid"`
	Total float64 `json:"total"`
}

// A Metric is something that a benchmark measured: one Value, or Points by message size.
type Metric struct {
	Name           string  `json:"name"`
	Unit           string  `json:"unit"`
	HigherIsBetter bool    `json:"higher_is_better"`
	Value          float64 `json:"value,omitempty"`
	Points         []Point `json:"points,omitempty"`
}

// A Point is a metric's value at one message size, in bytes.
type Point struct {
	Size  int64   `json:"size"`
	Value float64 `json:"value"`
}
