package result

import "time"

// An Event is one step of a run's progress. The terminal display and the log are made from events alone.
type Event interface{ isEvent() }

// Audience says who reads a [Message].
type Audience int

// The log gets every message.
const (
	Everyone Audience = iota
	// Routine is for logs and job output; a terminal leaves it out.
	Routine
	// Essential is shown even at a verbosity of 0.
	Essential
	// LogOnly is detail that the screen shows only at a high verbosity.
	LogOnly
	// Tee is build output and launch lines, which the screen shows under teeout.
	Tee
	// Alarm goes to standard error.
	Alarm
)

// A Message is one or more lines with no structure of their own.
type Message struct {
	To   Audience
	Text string
}

// A Subject is the benchmark that an event is about. Size is "" for a build.
type Subject struct {
	Benchmark string
	Tune      Tune
	Size      string
	Label     string
}

// Scheduled announces the iterations to come, so that the time left can be told.
type Scheduled struct {
	Runs []ScheduledRun
}

// A ScheduledRun is one iteration still to run.
type ScheduledRun struct {
	Subject
	Reference float64
}

// BuildStarted says that an executable is being compiled, and why.
type BuildStarted struct {
	Subject
	Folder  string
	Reasons []string
}

// BuildFinished reports on one executable. Errors is empty if it is ready.
type BuildFinished struct {
	Subject
	UpToDate bool
	Build    Build
	Errors   []string
}

// IterationStarted comes just before the timed command. Number counts from 1.
type IterationStarted struct {
	Subject
	Number int
}

// IterationFinished comes once the iteration is validated and on disk.
type IterationFinished struct {
	Subject
	Number    int
	Benchmark *Benchmark
	Iteration Iteration
	// Unchecked is set where the action leaves the output unvalidated.
	Unchecked bool
	Started   time.Time
	Folder    string
}

// GroupFinished comes when every iteration of a Result has run, or none more will.
type GroupFinished struct {
	Result *Result
}

func (Message) isEvent()           {}
func (Scheduled) isEvent()         {}
func (BuildStarted) isEvent()      {}
func (BuildFinished) isEvent()     {}
func (IterationStarted) isEvent()  {}
func (IterationFinished) isEvent() {}
func (GroupFinished) isEvent()     {}
