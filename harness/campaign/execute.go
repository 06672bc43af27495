package campaign

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/runhpc/runhpc/cfgparse/option"
	"github.com/runhpc/runhpc/harness"
	"github.com/runhpc/runhpc/harness/journal"
	"github.com/runhpc/runhpc/harness/plan"
	"github.com/runhpc/runhpc/harness/result"
	"github.com/runhpc/runhpc/internal/diag"
	"github.com/runhpc/runhpc/internal/process"
	"github.com/runhpc/runhpc/internal/shell"
	"github.com/runhpc/runhpc/internal/textfile"
	"github.com/runhpc/runhpc/internal/workdir"
	"github.com/runhpc/runhpc/output/progress"
)

const timeLayout = "2006-01-02 15:04:05"

// An execution is a plan being carried out under one result number.
type execution struct {
	*Caller
	*planned
	number  int
	header  journal.Header
	resumed bool
	// ahead marks builds made for a run that starts later, and announces itself then.
	ahead   bool
	journal *journal.Journal
	display *progress.Display
	// descriptions holds each group's fields and notes, with what the machine adds.
	descriptions map[*plan.Group]result.Description
	reported     []Reported
}

// start gives a plan a result number and a journal, and carries it out.
func (c *Caller) start(ctx context.Context, p *planned, remarks []string) ([]Reported, error) {
	number, err := p.nextNumber(ctx)
	if err != nil {
		c.diagnose(p.problems)
		return nil, err
	}
	return c.newExecution(p, number, remarks).begin(ctx)
}

func (p *planned) locker() workdir.Locker { return workdir.Locker{Off: !p.plan.Locking} }

func (p *planned) nextNumber(ctx context.Context) (int, error) {
	number, err := p.locker().NextNumber(ctx, p.plan.ResultDir)
	if err != nil {
		return 0, fmt.Errorf("can't start a run in %s: %w", p.plan.OutputRoot, err)
	}
	return number, nil
}

func (c *Caller) newExecution(p *planned, number int, remarks []string) *execution {
	e := &execution{Caller: c, planned: p, number: number}
	e.header = journal.Header{
		Started: time.Now(), Dir: c.Dir, SPEC: c.Environ.Get("SPEC"), Remarks: remarks, Facts: factsOf(p), Nodes: c.nodesFor(p),
	}
	for _, arg := range p.line.Args() {
		e.header.Args = append(e.header.Args, textfile.Redact(arg))
	}
	return e
}

// begin carries out the plan from its start.
func (e *execution) begin(ctx context.Context) ([]Reported, error) {
	// The lock on the log says that the run is alive.
	unlock, err := e.locker().Wait(ctx, e.file("log"), nil)
	if err != nil {
		return nil, err
	}
	defer unlock()
	if e.plan.Action == plan.Validate {
		if e.journal, err = journal.Create(e.file("journal"), e.header); err != nil {
			return nil, err
		}
	}
	return e.execute(ctx)
}

func (e *execution) file(extension string) string {
	return workdir.RunFile(e.plan.ResultDir, e.number, extension)
}

func (e *execution) execute(ctx context.Context) ([]Reported, error) {
	if e.journal != nil {
		defer e.journal.Close()
	}
	var err error
	if e.Caller, err = e.narrowed(e.inputs); err != nil {
		return nil, err
	}
	log, err := process.Append(e.file("log"))
	if err != nil {
		return nil, err
	}
	defer log.Close()
	header := e.config.Header()
	e.display = progress.New(e.Out, e.Err, log, progress.Options{
		Columns: e.Columns, Verbosity: header.Int("verbose"), Tee: header.Bool("teeout"),
		LineWidth: header.Int("line_width"), LogLineWidth: header.Int("log_line_width"), LogTimestamps: header.Bool("log_timestamp"),
	})
	started := time.Now()
	if !e.ahead {
		e.announce(started)
	}
	if err = e.describeSystem(ctx); err == nil {
		run := harness.Run{
			Plan: e.plan, Late: plan.Late{LogNumber: e.number, LogName: log.Name()}, Executable: e.Executable,
			Journal: e.journal, Emit: e.display.Show,
			Report: func(group *plan.Group, r *result.Result) error { return e.reportGroup(ctx, group, r) },
		}
		err = run.Execute(ctx)
	}
	err = e.conclude(ctx, err)
	if !e.ahead || err != nil {
		e.say(result.Essential, "The log for this run is in %s", log.Name())
		e.say(result.Routine, "runhpc finished at %s; %.0f total seconds elapsed", time.Now().Format(timeLayout), time.Since(started).Seconds())
	}
	if logErr := e.display.Close(); logErr != nil {
		_, _ = fmt.Fprintf(e.Err, "error: the log is incomplete: %v\n", logErr)
		if err == nil {
			err = ErrFailed
		}
	}
	return e.reported, err
}

// reportGroup writes a group's reports, and tells the journal where its raw file is.
func (e *execution) reportGroup(ctx context.Context, group *plan.Group, r *result.Result) error {
	r.Remarks = slices.Concat(r.Remarks, modulesLoaded(group))
	before := len(e.reported)
	err := e.report(ctx, group, r)
	if e.journal != nil && len(e.reported) > before {
		err = errors.Join(err, e.journal.AddRawFile(group.Name(), e.reported[before].Path))
	}
	return err
}

// modulesLoaded names the versions that the config's modules stood for, and all that they brought along.
func modulesLoaded(group *plan.Group) []string {
	var remarks []string
	for _, job := range group.Jobs {
		remark := "Modules loaded: " + strings.ReplaceAll(job.Environ.Get("LOADEDMODULES"), ":", " ")
		if len(job.Build.Modules) > 0 && !slices.Contains(remarks, remark) {
			remarks = append(remarks, remark)
		}
	}
	return remarks
}

func (e *execution) say(to result.Audience, format string, args ...any) {
	e.display.Show(result.Message{To: to, Text: fmt.Sprintf(format, args...)})
}

// tell shows diagnostics, and logs them.
func (e *execution) tell(problems diag.List) {
	for _, problem := range problems.Unique() {
		if strings.HasPrefix(problem.Message, "DBG: "+option.EnvPrefix) {
			// %dumpmacros all lists the whole environment, which no file may hold.
			e.diagnose(diag.List{problem})
		} else {
			e.say(result.Alarm, "%s", problem.Render())
		}
	}
}

// announce opens the log with SPEC's lines, and shows the warnings.
func (e *execution) announce(now time.Time) {
	o := e.plan.Options
	host, _ := os.Hostname()
	e.say(result.Everyone, "%s", e.heading(e.planned, ""))
	e.say(result.LogOnly, "%s started at %s on %q\nrunhpc is: %s\nrunhpc: %s", e.Tool, now.Format(timeLayout), host, e.Executable, commandLine(e.line))
	if e.line.Has("comment") {
		e.say(result.LogOnly, "Comment: %s", e.line.Text("comment"))
	}
	for i, file := range e.config.Files() {
		kind := "included config"
		if i == 0 {
			kind = "config"
		}
		e.say(result.LogOnly, "Reading %s file '%s'", kind, cmp.Or(file.Path, file.Name))
	}
	for _, file := range e.flagsFiles {
		e.say(result.LogOnly, "Retrieving flags file (%s)...", file.Name)
	}
	var names, tunes, formats []string
	for _, benchmark := range e.plan.Selected {
		names = append(names, benchmark.Name)
	}
	for _, tune := range o.Tunes {
		tunes = append(tunes, string(tune))
	}
	for _, format := range e.formats {
		formats = append(formats, format.Name)
	}
	e.say(result.LogOnly, "Verbosity = %d\nAction    = %s\nTune      = %s\nLabel     = %s\nSize      = %s\nbenchmarks= %s\noutputs   = %s\nusername  = %s",
		e.config.Header().Int("verbose"), o.Action, strings.Join(tunes, ","), o.Label, strings.Join(o.Sizes, ","),
		strings.Join(names, ","), strings.Join(formats, ","), o.User)
	e.tell(e.problems)
	if e.resumed {
		e.say(result.Everyone, "Resuming run %03d, which has %d finished iterations", e.number, len(e.journal.Iterations))
	}
	e.say(result.Everyone, "Benchmarks selected: %s", strings.Join(names, ", "))
}

// conclude explains how the run ended, and gives the error for its caller.
func (e *execution) conclude(ctx context.Context, err error) error {
	refusal, refused := errors.AsType[harness.Refusal](err)
	switch {
	case err == nil:
		return nil
	case errors.Is(err, harness.ErrFailed):
		return ErrFailed
	case refused:
		e.tell(refusal.Problems)
		// There is nothing to resume, and this run must not hide an earlier one that there is.
		if e.journal != nil && !e.resumed {
			_ = os.Remove(e.file("journal"))
		}
		return ErrRefused
	case ctx.Err() != nil:
		e.say(result.Alarm, "runhpc was stopped by %v", err)
		err = context.Cause(ctx)
	default:
		e.say(result.Alarm, "error: %v", err)
		err = ErrFailed
	}
	if e.journal != nil && e.header.Order == "" {
		e.say(result.Alarm, "To finish this run: %s", resumeCommand(e.number, &e.plan.Options))
	}
	return err
}

func resumeCommand(number int, o *plan.Options) string {
	words := []string{"runhpc", "resume", fmt.Sprintf("%03d", number), "--output_root", o.OutputRoot}
	if o.Expid != "" {
		words = append(words, "--expid", o.Expid)
	}
	return shell.Join(words)
}
