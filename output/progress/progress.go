// Package progress turns a run's events into the log, whose lines scripts
// depend on, and into what the user sees: a status line on a terminal, and
// plain lines anywhere else.
package progress

import (
	"io"
	"strings"
	"sync"
	"time"

	"github.com/runhpc/runhpc/harness/result"
	"github.com/runhpc/runhpc/internal/textfile"
)

// Options shape the screen and the log.
type Options struct {
	// Columns is the terminal's width, or 0 if the output is not a terminal.
	Columns int
	// Verbosity is SPEC's: 0 shows only failures and results, and above 5 shows all of the log.
	Verbosity int
	Tee       bool
	// LineWidth and LogLineWidth fold longer lines, unless 0.
	LineWidth, LogLineWidth int
	LogTimestamps           bool
}

const (
	usualVerbosity = 5
	timeLayout     = "2006-01-02 15:04:05"
)

// A Display shows one run. It is safe for concurrent use.
type Display struct {
	options          Options
	out, errOut, log io.Writer

	mutex    sync.Mutex
	logError error
	schedule schedule
	status   status
}

// New starts a display. Call [Display.Close] when the run is over.
func New(out, errOut, log io.Writer, options Options) *Display {
	return &Display{options: options, out: out, errOut: errOut, log: log}
}

// Show takes one event.
func (d *Display) Show(event result.Event) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	now := time.Now()
	d.writeLog(logText(event, now), now)
	d.schedule.note(event)
	d.showOnScreen(event, now)
}

// Close clears the status line, and reports the first failure to write the log.
func (d *Display) Close() error {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	d.setStatus(nil)
	return d.logError
}

func (d *Display) writeLog(text string, now time.Time) {
	if text == "" || d.logError != nil {
		return
	}
	prefix := ""
	if d.options.LogTimestamps {
		prefix = now.Format(timeLayout+".000") + ": "
	}
	_, d.logError = io.WriteString(d.log, layOut(text, prefix, d.options.LogLineWidth))
}

// layOut ends each line, folding it at the last blank that fits.
func layOut(text, prefix string, width int) string {
	var b strings.Builder
	for line := range strings.Lines(textfile.Redact(text)) {
		line = strings.TrimSuffix(line, "\n")
		for width > 0 && len(line) > width {
			cut := strings.LastIndexByte(line[:width+1], ' ')
			if cut <= 0 || strings.TrimSpace(line[:cut]) == "" {
				break
			}
			b.WriteString(prefix + line[:cut] + "\n")
			line = line[cut+1:]
		}
		b.WriteString(prefix + line + "\n")
	}
	return b.String()
}
