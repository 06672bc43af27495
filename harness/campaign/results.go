package campaign

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/runhpc/runhpc/harness/plan"
	"github.com/runhpc/runhpc/harness/probe"
	"github.com/runhpc/runhpc/harness/result"
	"github.com/runhpc/runhpc/internal/textfile"
	"github.com/runhpc/runhpc/output"
)

// report completes a group's result with what this invocation knows, and writes each format.
func (e *execution) report(ctx context.Context, group *plan.Group, r *result.Result) error {
	e.complete(ctx, group, r)
	e.say(result.Routine, "Producing Raw Reports\n label: %s\n  workload: %s\n   benchset: %s\n   metric: %s",
		r.Label, r.Size, r.Suite.Name, strings.ReplaceAll(r.MetricName(r.Tunes[0]), " ", ""))
	var files, forScreen bytes.Buffer
	var err error
	for _, format := range e.formats {
		if !format.Applies(r) || format.Name == "screen" {
			continue
		}
		if format.Extension == "" {
			err = format.Write(&forScreen, r)
		} else if err = e.writeReport(format, r); err == nil {
			fmt.Fprintf(&files, "    format: %s -> %s\n", format.LogLabel, e.reportPath(format, r))
		}
		if err != nil {
			break
		}
	}
	// The numbers are shown even if a file could not be written.
	var summary bytes.Buffer
	if screenErr := output.WriteScreen(&summary, r); err == nil {
		err = screenErr
	}
	e.say(result.Essential, "\n%s\n%s%s", &summary, &forScreen, &files)
	return err
}

func (e *execution) reportPath(format output.Format, r *result.Result) string {
	return filepath.Join(e.plan.ResultDir, r.BaseName()+"."+format.Extension)
}

func (e *execution) writeReport(format output.Format, r *result.Result) error {
	path := e.reportPath(format, r)
	var text bytes.Buffer
	if err := format.Write(&text, r); err != nil {
		return fmt.Errorf("can't make %s: %w", path, err)
	}
	isRaw := format.Name == e.formats[0].Name
	if isRaw && e.resumed {
		if err := keepOld(path); err != nil {
			return err
		}
	}
	if err := writeAtomically(path, text.Bytes()); err != nil {
		return err
	}
	if isRaw {
		e.reported = append(e.reported, Reported{Result: r, Path: path})
	}
	return nil
}

// keepOld saves a raw file that is about to be replaced, since the user may have edited it.
func keepOld(path string) error {
	text, err := os.ReadFile(path)
	if os.IsNotExist(err) {
		return nil
	} else if err != nil {
		return err
	}
	n := 0
	for exists(path + ".old." + strconv.Itoa(n)) {
		n++
	}
	return writeAtomically(path+".old."+strconv.Itoa(n), text)
}

func (e *execution) complete(ctx context.Context, group *plan.Group, r *result.Result) {
	r.Number, r.Started, r.Tool, r.Resumed = e.number, e.header.Started, e.Tool, e.resumed
	r.Invocation = append([]string{"runhpc"}, e.header.Args...)
	r.Remarks = append(r.Remarks, e.header.Remarks...)
	r.Host, _ = os.Hostname()
	job := probe.Allocation(e.Environ.Get)
	r.Allocation = result.Allocation{Scheduler: job.Scheduler, JobID: job.ID, Nodes: job.Nodes}
	r.Environment = redacted(probe.Publishable(e.Environ))
	r.FlagsFiles = e.flagsFiles
	r.Description = e.withSoftware(ctx, group, r)

	r.Config = result.Config{Text: e.storedConfig(), Overlay: e.config.StoredOverlay()}
	for _, macro := range e.config.MacrosRead() {
		r.Config.Macros = append(r.Config.Macros, result.Setting{Name: macro.Name, Value: textfile.Redact(macro.Value)})
	}
}

// storedConfig opens with the command line, as SPEC's does.
func (e *execution) storedConfig() string {
	// The cfg report holds the overlays itself.
	line := e.line.Without("overlay")
	if len(line.Words) == 0 {
		// A runlist may depend on the machine.
		line.Words = e.selectionWords
	}
	root := "# output_root was not used for this run"
	if e.config.Header().Text("output_root") != "" {
		root = fmt.Sprintf("# output_root used was %q", e.plan.OutputRoot)
	}
	lines := []string{"# Invocation command line:", "# " + commandLine(line), root}
	if e.line.Has("comment") {
		lines = append(lines, "# Comment: "+e.line.Text("comment"))
	}
	var text strings.Builder
	for _, l := range lines {
		text.WriteString(strings.NewReplacer("\n", " ", "\r", " ").Replace(textfile.Redact(l)) + "\n")
	}
	return text.String() + strings.Repeat("#", 76) + "\n" + e.config.Stored()
}

func redacted(settings []result.Setting) []result.Setting {
	for i := range settings {
		settings[i].Value = textfile.Redact(settings[i].Value)
	}
	return settings
}
