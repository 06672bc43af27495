package campaign

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/runhpc/runhpc/cfgparse"
	"github.com/runhpc/runhpc/cfgparse/option"
	"github.com/runhpc/runhpc/harness/campaign/published"
	"github.com/runhpc/runhpc/harness/result"
	"github.com/runhpc/runhpc/internal/diag"
	"github.com/runhpc/runhpc/internal/shell"
)

// ReproduceOptions are those of `runhpc reproduce` that no run has.
type ReproduceOptions struct {
	Yes, Rehearse, Force bool
	// Extract is a folder to write the recovered files to, in place of a run.
	Extract, Tolerance string
}

// A reproduction is a published run on its way to becoming one of ours.
type reproduction struct {
	*Caller
	ReproduceOptions
	file string
	// source is the config with its includes in place, as it was published.
	source cfgparse.Source
	run    published.Run
	// own and ownOverlays are the user's, and beat all that was published.
	own         option.Line
	ownOverlays []cfgparse.Source
	// original is the published run as it loads here, description and all.
	original *inputs
	// asPublished is the line before it yielded to any overlay.
	asPublished option.Line
	// generated are the overlays that go between the published ones and the user's, lowest first.
	generated []cfgparse.Source
	// flagsNames is the value of flagsurl, where it is not just the recovered files or what the config says.
	flagsNames []string
	// included are the files of this machine that the published text pulls in.
	included   []string
	replayed   []result.Setting
	departures []departure
	remarks    []string
	problems   diag.List
}

// Reproduce runs again what the line's first word published. Further words replace its selection.
func (c *Caller) Reproduce(ctx context.Context, line option.Line, o ReproduceOptions) error {
	if err := o.check(line); err != nil {
		return err
	}
	tolerance, err := parseTolerance(o.Tolerance)
	if err != nil {
		return err
	}
	c = c.submitterOf(line)
	r := &reproduction{Caller: c, ReproduceOptions: o, file: line.Words[0], own: line}
	r.own.Words = line.Words[1:]
	if err := r.recoverRun(ctx); err != nil {
		return err
	}
	if o.Extract != "" {
		return r.extract()
	}
	if err := r.adopt(); err != nil {
		return err
	}
	request, err := r.review(ctx)
	if err != nil || line.Bool("fake") {
		return err
	}
	reported, err := c.Run(ctx, request)
	if ctx.Err() != nil {
		r.putOffVerdict()
		return err
	} else if err != nil && !errors.Is(err, ErrFailed) {
		return err
	}
	if verdict := r.judge(reported, tolerance); err == nil {
		return verdict
	}
	return err
}

func (o ReproduceOptions) check(line option.Line) error {
	var nowhere diag.Place
	switch {
	case len(line.Words) == 0:
		return diag.Errorf(nowhere, "reproduce needs a file").WithHint("name a published config, raw file, or PDF or HTML report")
	case line.Has("config"):
		return diag.Errorf(nowhere, "--config has no meaning here, since the config comes from %s", line.Words[0]).WithHint("--overlay FILE changes it")
	case o.Extract != "" && (o.Rehearse || line.Bool("fake")):
		return diag.Errorf(nowhere, "--extract only writes files, so it goes with neither --rehearse nor --fake")
	case o.Force && o.Extract == "":
		return diag.Errorf(nowhere, "--force has no meaning without --extract").WithHint("--yes runs without asking")
	}
	return refuseMisplaced(line)
}

// adopt makes the recovered run the user's own.
func (r *reproduction) adopt() error {
	// Loading puts the overlays' includes in place.
	alone, err := r.loadSources(r.own, cfgparse.Input{Overlays: r.ownOverlays}, onlySPEChpc)
	if err != nil {
		return err
	}
	above := alone.config.StoredOverlay()
	stripped := r.run.Strip(above)
	r.remarkOn("Left out as the publisher's: its description, notes and comments", stripped.Options, ", and the settings ")
	if len(stripped.Macros) > 0 {
		r.remarkOn("Left out, since no setting depends on them", stripped.Macros, ": the macros ")
	}
	return r.addOverlays(above)
}

func (r *reproduction) remarkOn(text string, names []string, before string) {
	if len(names) > 0 {
		text += before + strings.Join(names, ", ")
	}
	r.remarks = append(r.remarks, text+".")
}

// review lists all that is missing, or shows the commands and asks. It writes to the output root only after a yes.
func (r *reproduction) review(ctx context.Context) (Request, error) {
	scratch, err := os.MkdirTemp("", "runhpc-reproduce-")
	if err != nil {
		return Request{}, err
	}
	defer os.RemoveAll(scratch)
	staged := r.stage()
	line, err := staged.write(scratch)
	if err != nil {
		return Request{}, err
	}
	in, err := r.load(line, onlySPEChpc)
	if err != nil {
		return Request{}, err
	}
	p := r.planUnasked(ctx, in)
	home := filepath.Join(p.plan.OutputRoot, "reproduce", staged.digest())
	shown := r.renaming(scratch, home)
	p.problems.Add(r.problems...)
	if err := r.recordDifferences(p); err != nil {
		return Request{}, err
	}
	r.introduce()
	if p.problems.HasErrors() {
		shown.diagnose(append(p.problems, r.remedies(p)...))
		return Request{}, ErrRefused
	}
	if line.Bool("fake") {
		shown.diagnose(r.problems)
		_, err := shown.Run(ctx, Request{Line: line, Remarks: r.remarks})
		return Request{}, err
	}
	if err := r.seekConsent(ctx, shown, p); err != nil {
		return Request{}, err
	}
	line, err = staged.write(home)
	return Request{Line: line, Remarks: r.remarks}, err
}

// planUnasked plans without starting a program or fetching a file.
func (r *reproduction) planUnasked(ctx context.Context, in *inputs) *planned {
	if len(in.selections) == 0 && !in.problems.HasErrors() {
		in.problems.Add(diag.Errorf(diag.Place{File: r.file}, "it does not say which benchmarks ran").
			WithHint("name them after the file, as in `runhpc reproduce %s tiny`", shell.Quote(r.file)))
	}
	why := toDiagnose
	if in.line.Bool("fake") {
		why = toPreview
	}
	p := r.makePlan(ctx, in, why)
	r.checkJob(p, why)
	if why == toDiagnose && p.plan.Action.Runs() {
		r.checkSurroundings(in)
	}
	return p
}

// introduce says what is reproduced, and how this run departs from it.
func (r *reproduction) introduce() {
	var text strings.Builder
	for _, remark := range r.remarks {
		text.WriteString(remark + "\n")
	}
	if r.Rehearse {
		text.WriteString(r.replacements())
	}
	// Under --fake, standard output stays a script.
	for line := range strings.Lines(visible(text.String())) {
		r.printf("# %s", line)
	}
	r.printf("\n")
}

// remedies are what the published file knows about the problems of a plan.
func (r *reproduction) remedies(p *planned) (notes diag.List) {
	at := diag.Place{File: r.file}
	mentioned := func(text string) bool {
		return slices.ContainsFunc(p.problems, func(d diag.Diagnostic) bool { return strings.Contains(d.Message, text) })
	}
	if nodes := r.publishedNodes(); mentioned("SLURM_JOB_NUM_NODES") && nodes > 0 {
		notes.Add(diag.Notef(at, "the published run had %d nodes", nodes).WithHint("run inside such a job, or add --nodes %d with --scheduler or --fake", nodes))
	}
	for _, script := range published.Scripts(r.publishedNotes()) {
		if mentioned(script.Name) {
			notes.Add(diag.Notef(at, "its notes hold the script %s", script.Name).WithHint("--extract DIR writes it out, for you to review"))
		}
	}
	if !r.Rehearse {
		notes.Add(diag.Notef(diag.Place{}, "nothing was run").
			WithHint("--extract DIR writes an overlay to start from; --rehearse tries the config here, with open benchmarks and local compilers"))
	}
	return notes
}
