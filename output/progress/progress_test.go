package progress

import (
	"io"
	"strings"
	"testing"

	"github.com/runhpc/runhpc/harness/result"
)

// play shows a short benchmark finishing, and one with ten times its reference time starting.
func play(options Options) (screen, log string) {
	var out, logged strings.Builder
	d := New(&out, io.Discard, &logged, options)
	short, long := result.Subject{Benchmark: "a", Tune: "base", Size: "ref"}, result.Subject{Benchmark: "b", Tune: "base", Size: "ref"}
	d.Show(result.Scheduled{Runs: []result.ScheduledRun{{Subject: short, Reference: 20}, {Subject: long, Reference: 200}, {Subject: short, Reference: 20}}})
	d.Show(result.IterationFinished{
		Subject: short, Number: 1, Iteration: result.Iteration{Status: result.Success, Seconds: 10},
		Benchmark: &result.Benchmark{Name: "a", Model: "MPI", Ranks: 4, Threads: 1, Reference: 20},
	})
	d.Show(result.IterationStarted{Subject: long, Number: 1})
	_ = d.Close()
	return out.String(), logged.String()
}

func TestTerminalShowsPositionAndTimeLeft(t *testing.T) {
	screen, _ := play(Options{Columns: 80, Verbosity: usualVerbosity})
	if want := "[2 of 3] b base #1: running 0s, about 1m50s left in all" + eraseLine; !strings.HasSuffix(screen, want) {
		t.Errorf("got %q", screen)
	}
}

func TestPipeGetsPlainLinesAndTheLogGetsSPECs(t *testing.T) {
	screen, log := play(Options{Verbosity: usualVerbosity})
	if strings.ContainsAny(screen, "\r\x1b") || !strings.Contains(screen, "  Running (#1) b ref base") {
		t.Errorf("got %q", screen)
	}
	const want = " Success a base ref ratio=2.00, runtime=10.000000, pmodel=MPI, ranks=4, threads=1, power=0.00W, temp=0.00 degC, humidity=0.00%\n"
	if !strings.Contains(log, want) {
		t.Errorf("got %q", log)
	}
}

func TestLayOutFoldsAtBlanks(t *testing.T) {
	if got := layOut("one two three\n  averyverylongword", "> ", 8); got != "> one two\n> three\n>   averyverylongword\n" {
		t.Errorf("got %q", got)
	}
}
