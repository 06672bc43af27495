package progress

import (
	"fmt"
	"io"
	"time"

	"github.com/runhpc/runhpc/harness/result"
)

func (d *Display) showOnScreen(event result.Event, now time.Time) {
	o := d.options
	onTerminal := o.Columns > 0
	switch e := event.(type) {
	case result.Message:
		switch {
		case e.To == result.Alarm:
			d.print(d.errOut, e.Text)
		case e.To == result.Essential, e.To == result.Tee && o.Tee, o.Verbosity > usualVerbosity:
			d.print(d.out, e.Text)
		case e.To == result.Everyone, e.To == result.Routine && !onTerminal:
			d.tell(e.Text)
		}
	case result.BuildStarted:
		d.tell(buildingLines(e, now))
	case result.BuildFinished:
		if len(e.Errors) > 0 {
			d.print(d.errOut, builtLines(e))
		} else {
			d.tell(builtLines(e))
		}
	case result.IterationStarted:
		if onTerminal && o.Verbosity > 0 {
			d.setStatus(d.describe(e, now))
		} else {
			d.tell(runningLine(e, now))
		}
	case result.IterationFinished:
		d.setStatus(nil)
		d.tell(d.finishedLine(e))
		d.print(d.errOut, failureLines(e))
	case result.GroupFinished:
		d.setStatus(nil)
		if !onTerminal {
			d.tell(tallyLines(e.Result))
		}
	}
}

func (d *Display) finishedLine(e result.IterationFinished) string {
	text := fmt.Sprintf("  %s %s %s #%d: %.3f s", d.schedule.position(0), e.Subject.Benchmark, e.Tune, e.Number, e.Iteration.Seconds)
	if ratio, known := ratioOf(e); e.Iteration.Status != result.Success {
		text += ", " + string(e.Iteration.Status)
	} else if e.Unchecked {
		text += ", not validated"
	} else if known {
		text += fmt.Sprintf(", ratio %.2f", ratio)
	}
	return text
}

// tell prints what a verbosity of 0 leaves out.
func (d *Display) tell(text string) {
	if d.options.Verbosity > 0 {
		d.print(d.out, text)
	}
}

// print goes above the status line. A screen that has gone away must not end a run.
func (d *Display) print(to io.Writer, text string) {
	if text == "" {
		return
	}
	d.eraseStatus()
	_, _ = io.WriteString(to, layOut(text, "", d.options.LineWidth))
	d.drawStatus()
}
