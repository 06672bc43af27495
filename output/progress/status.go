package progress

import (
	"fmt"
	"io"
	"time"

	"github.com/runhpc/runhpc/harness/result"
)

const eraseLine = "\r\x1b[K"

// status is the terminal's last line, which is redrawn while a benchmark runs.
type status struct {
	text  func(now time.Time) string
	timer *time.Timer
	drawn bool
}

func (d *Display) describe(e result.IterationStarted, started time.Time) func(time.Time) string {
	subject := fmt.Sprintf("  %s %s %s #%d", d.schedule.position(1), e.Benchmark, e.Tune, e.Number)
	current, later, known := d.schedule.estimate(e.Subject)
	return func(now time.Time) string {
		elapsed := now.Sub(started)
		text := subject + ": running " + brief(elapsed)
		if known {
			text += ", about " + brief(max(current-elapsed, 0)+later) + " left in all"
		}
		return text
	}
}

func brief(d time.Duration) string { return d.Round(time.Second).String() }

// setStatus shows a line until the next call, or with nil none. It wakes once a second, to leave the cores to the benchmark.
func (d *Display) setStatus(text func(time.Time) string) {
	if d.status.timer != nil {
		d.status.timer.Stop()
	}
	d.eraseStatus()
	d.status.text, d.status.timer = text, nil
	if text == nil {
		return
	}
	d.drawStatus()
	d.status.timer = time.AfterFunc(time.Second, func() {
		d.mutex.Lock()
		defer d.mutex.Unlock()
		if d.status.timer != nil {
			d.drawStatus()
			d.status.timer.Reset(time.Second)
		}
	})
}

func (d *Display) drawStatus() {
	if d.status.text == nil {
		return
	}
	text := d.status.text(time.Now())
	// A line that wraps can't be erased.
	_, _ = io.WriteString(d.out, eraseLine+text[:min(len(text), d.options.Columns-1)])
	d.status.drawn = true
}

func (d *Display) eraseStatus() {
	if d.status.drawn {
		_, _ = io.WriteString(d.out, eraseLine)
		d.status.drawn = false
	}
}
