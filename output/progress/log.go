package progress

import (
	"fmt"
	"strings"
	"time"

	"github.com/runhpc/runhpc/flags"
	"github.com/runhpc/runhpc/harness/result"
)

// logText words an event as SPEC's log does.
func logText(event result.Event, now time.Time) string {
	switch e := event.(type) {
	case result.Message:
		return defused(e.Text)
	case result.BuildStarted:
		return defused(buildingLines(e, now))
	case result.BuildFinished:
		return defused(flags.FormatOptions(e.Build.Steps) + "\n" + e.Build.CompilerVersion + "\n" + builtLines(e))
	case result.IterationStarted:
		return runningLine(e, now)
	case result.IterationFinished:
		return defused(failureLines(e)) + timeLines(e) + verdictLine(e)
	case result.GroupFinished:
		return tallyLines(e.Result)
	}
	return ""
}

// defused keeps other text from matching the scripts that count each "ratio=" of a log as an iteration.
func defused(text string) string { return strings.ReplaceAll(text, "ratio=", "ratio =") }

func buildingLines(e result.BuildStarted, now time.Time) string {
	text := fmt.Sprintf("  Building %s %s %s: (%s) [%s]\n", e.Benchmark, e.Tune, e.Label, e.Folder, now.Format(timeLayout))
	const mostReasons = 8
	for i, reason := range e.Reasons {
		if i == mostReasons {
			return text + fmt.Sprintf("    and %d more changes\n", len(e.Reasons)-i)
		}
		text += "    because " + reason + "\n"
	}
	return text
}

func builtLines(e result.BuildFinished) string {
	switch {
	case e.Build.Foreign:
		return fmt.Sprintf("  Using %s %s %s, which runhpc did not build\n", e.Benchmark, e.Tune, e.Label)
	case e.UpToDate:
		return fmt.Sprintf("  Up to date %s %s %s\n", e.Benchmark, e.Tune, e.Label)
	case len(e.Errors) > 0:
		return errorLines(e.Subject, result.CompileError, e.Errors) + fmt.Sprintf("*** Error building %s %s\n", e.Benchmark, e.Tune)
	}
	return ""
}

func runningLine(e result.IterationStarted, now time.Time) string {
	return fmt.Sprintf("  Running (#%d) %s %s %s %s [%s]\n", e.Number, e.Benchmark, e.Size, e.Tune, e.Label, now.Format(timeLayout))
}

var failureNames = map[result.Status]string{
	result.CompileError: "compile error", result.RunError: "run error", result.ValidationError: "wrong answer",
}

// errorLines leads with the cause.
func errorLines(s result.Subject, status result.Status, errors []string) string {
	return fmt.Sprintf("%s (%s): %s (%s): %s\n", s.Benchmark, s.Tune, failureNames[status], status, strings.Join(errors, "\n    "))
}

func failureLines(e result.IterationFinished) string {
	if e.Iteration.Status == result.Success {
		return ""
	}
	return errorLines(e.Subject, e.Iteration.Status, e.Iteration.Errors) + fmt.Sprintf("    iteration %d is kept in %s\n", e.Number, e.Folder)
}

func timeLines(e result.IterationFinished) string {
	var b strings.Builder
	seconds := e.Iteration.Seconds
	if timer := e.Iteration.Timer; timer != nil {
		fmt.Fprintf(&b, "Time Details\nOverall Time: %s\n\tLaunch Overhead Time: %s\n\t    Application Time: %s\n"+
			"\t\tApplication Init Time:  %s\n\t\tApplication Core Time:  %s\n\t\tApplication Resid Time: %s\n",
			exactClock(seconds), exactClock(seconds-timer.Total), exactClock(timer.Total),
			exactClock(timer.Init), exactClock(timer.Core), exactClock(timer.Resid))
	}
	elapsed := time.Duration(seconds * float64(time.Second)).Round(time.Microsecond)
	stop := e.Started.Add(elapsed)
	fmt.Fprintf(&b, "Benchmark Times:\n  Run Start:    %s (%d)\n  Run Stop:     %s (%d)\n  Run Elapsed:  %s (%d)\n  Run Reported: %s (%d %d %.6f)\n",
		e.Started.Format(timeLayout), e.Started.Unix(), stop.Format(timeLayout), stop.Unix(),
		clock(elapsed.Round(time.Second)), elapsed.Round(time.Second)/time.Second,
		clock(elapsed), elapsed/time.Second, elapsed%time.Second, seconds)
	return b.String()
}

func clock(d time.Duration) string {
	return fmt.Sprintf("%02d:%02d:%02d", d/time.Hour, d/time.Minute%60, d/time.Second%60)
}

func exactClock(seconds float64) string {
	d := time.Duration(max(seconds, 0) * float64(time.Second)).Round(time.Microsecond)
	return fmt.Sprintf("%s.%06d", clock(d), d%time.Second/time.Microsecond)
}

func ratioOf(e result.IterationFinished) (float64, bool) {
	alone := result.Benchmark{Reference: e.Benchmark.Reference, Iterations: []result.Iteration{e.Iteration}}
	return alone.Ratio(0)
}

func verdictLine(e result.IterationFinished) string {
	b, iteration := e.Benchmark, e.Iteration
	word, code := "Success", ""
	if iteration.Status != result.Success {
		word, code = "Error", ", errorcode="+string(iteration.Status)
	} else if e.Unchecked {
		return fmt.Sprintf(" Ran %s %s %s without validation, runtime=%.6f\n", e.Subject.Benchmark, e.Tune, e.Size, iteration.Seconds)
	}
	ratio, _ := ratioOf(e)
	return fmt.Sprintf(" %s %s %s %s ratio=%.2f, runtime=%.6f, pmodel=%s, ranks=%d, threads=%d, power=0.00W, temp=0.00 degC, humidity=0.00%%%s\n",
		word, b.Name, e.Tune, e.Size, ratio, iteration.Seconds, b.Model, b.Ranks, b.Threads, code)
}

// tallyLines gives "Success: 2x805.lbm_l ..." and "Error: 1x...".
func tallyLines(r *result.Result) string {
	var names []string
	good, bad := map[string]int{}, map[string]int{}
	for _, b := range r.Benchmarks {
		if _, listed := good[b.Name]; !listed {
			names, good[b.Name] = append(names, b.Name), 0
		}
		for _, iteration := range b.Iterations {
			if iteration.Status != result.Success {
				bad[b.Name]++
			} else if !b.Basepeak || !r.Options.Basepeak || !r.HasTune(result.Base) {
				good[b.Name]++
			}
		}
	}
	return tallyLine("Success:", names, good) + tallyLine("Error:", names, bad)
}

func tallyLine(heading string, names []string, counts map[string]int) string {
	var b strings.Builder
	for _, name := range names {
		if counts[name] > 0 {
			fmt.Fprintf(&b, " %dx%s", counts[name], name)
		}
	}
	if b.Len() == 0 {
		return ""
	}
	return heading + b.String() + "\n"
}
