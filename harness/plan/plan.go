// Package plan turns settings, benchmarks and facts about the host into a
// [Plan]: every command of a run, with what is wrong with it and the run rules
// that it breaks. It starts no program and writes nothing, so check, --fake,
// a run and a batch job all work from the same Plan.
package plan

import (
	"time"

	"github.com/runhpc/runhpc/benchspec"
	"github.com/runhpc/runhpc/harness/result"
	"github.com/runhpc/runhpc/internal/diag"
	"github.com/runhpc/runhpc/internal/shell"
)

// A Plan is one invocation's work: all the builds, then each group in turn.
type Plan struct {
	Options
	Builds []*Build
	Groups []*Group
	// Selected lists every selected benchmark once, for the cleaning actions.
	Selected []*benchspec.Benchmark
}

// A Group is one suite at one size. It gives one Result.
type Group struct {
	// Result is filled in but for what only running can tell.
	Result result.Result
	// Jobs parallels Result.Benchmarks: base first, each tuning in number order.
	Jobs []*Job
	// Members is the whole suite, selected or not.
	Members []*benchspec.Benchmark
	// Environ is for the hooks of the whole group.
	Environ                            shell.Environ
	MonitorPre, MonitorPost, PostSetup Hook
	// FieldPlaces says where the config sets each descriptive field.
	FieldPlaces map[string]diag.Place
}

// Name identifies the group within its plan, as in "open/ref".
func (g *Group) Name() string { return g.Result.Suite.Name + "/" + g.Result.Size }

// A Job is all the iterations of one benchmark, under one tuning and size.
type Job struct {
	result.Subject
	Spec     *benchspec.Benchmark
	Workload benchspec.Workload
	Build    *Build
	// Base is the job whose numbers a basepeak job reports, if base is run too.
	Base *Job
	// Skip is set where Base's run stands for this one.
	Skip bool

	// Folder is where run folders go, and Stem is their name without its number.
	Folder, Stem string
	Ranks        int
	// Launch is the timed command.
	Launch Template
	// Launcher is the program that submit hands the benchmark to, if that can be told.
	Launcher string
	// Redirected is set where Launch attaches the workload's files itself.
	Redirected bool
	// NoInput is what standard input is without a file: close, null, zero or file.
	NoInput string
	// Environ has the modules and preENV_ values in it. Variables go on top.
	Environ   shell.Environ
	Variables []Variable

	Timeout, Delay time.Duration
	DiffLines      int
	Limits         []Limit
	DeleteWork     bool
	// Fail forces a run error.
	Fail bool

	PostSetup, MonitorPre, MonitorPost Hook
	// Wrapper runs a whole iteration, untimed, as its $command.
	Wrapper Hook
}

// A Variable is set for a benchmark's processes.
type Variable struct {
	Name  string
	Value Template
}

// A Hook is an untimed command of the config. The zero Hook does nothing.
type Hook struct {
	Name    string
	Command Template
}

// A Limit is a config's bound on a metric, as written.
type Limit struct {
	Metric, Text string
	At           diag.Place
}

// Host is what planning may ask about the machine.
type Host struct {
	Top string
	// User owns the folders, and Executable is this program.
	User, Executable string
	Cores, PID       int
	Environ          shell.Environ
	// WithModules gives Environ after loading modules. It is nil where no program may be started.
	WithModules func(modules []string) (shell.Environ, error)
	Exists      func(path string) bool
	// Tasks is the size of the scheduler's allocation, or 0.
	Tasks int
}
