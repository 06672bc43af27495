package campaign

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/runhpc/runhpc/cfgparse/option"
	"github.com/runhpc/runhpc/flags"
	"github.com/runhpc/runhpc/harness/plan"
	"github.com/runhpc/runhpc/harness/result"
	"github.com/runhpc/runhpc/internal/diag"
	"github.com/runhpc/runhpc/output"
	"github.com/runhpc/runhpc/output/rsf"
)

// A reformatting is what `runhpc report` was asked to do.
type reformatting struct {
	line    option.Line
	formats []output.Format
	// amends is set where the options change what the result says, not only how it looks.
	amends bool
	// sweeping is set where the formats were asked for as "all" or "default", not one by one.
	sweeping   bool
	flagsFiles []flags.File
	inputs     inputFiles
}

// A pendingReport has no path if it goes to the terminal.
type pendingReport struct {
	format output.Format
	result *result.Result
	path   string
}

// Reformat makes reports from the results that the line names. It writes
// nothing unless all of them can be read, and every destination is free.
func (c *Caller) Reformat(ctx context.Context, line option.Line) error {
	if len(line.Words) == 0 {
		return noResultNamed()
	}
	job := &reformatting{line: line, inputs: statInputs(line.Words), amends: line.Bool("baseonly") || line.Has("basepeak") || line.Has("flagsurl")}
	if err := c.prepareReformat(ctx, job); err != nil {
		return err
	}
	var pending []pendingReport
	var problems diag.List
	for _, input := range line.Words {
		reports, found := job.reportsOf(input)
		pending, problems = append(pending, reports...), append(problems, found...)
	}
	problems.Add(job.obstacles(pending)...)
	if c.diagnose(problems); problems.HasErrors() {
		return ErrRefused
	}
	for _, report := range pending {
		if err := c.deliver(report); err != nil {
			return err
		}
	}
	return nil
}

func noResultNamed() error {
	return diag.Errorf(diag.Place{}, "no result was named").WithHint("give a raw file (.rsf), or a PDF or HTML report")
}

func (c *Caller) prepareReformat(ctx context.Context, job *reformatting) error {
	line := job.line
	if line.Bool("baseonly") && line.Has("basepeak") {
		return diag.Errorf(diag.Place{}, "--baseonly drops the peak results that --basepeak would make").WithHint("give only one of them")
	}
	list := cmp.Or(strings.Join(line.List("output_format"), ","), "default")
	formats, notCarriedOut, err := output.ParseFormats(list)
	if err != nil {
		return err
	}
	if len(notCarriedOut) > 0 {
		c.diagnose(diag.List{diag.Notef(diag.Place{}, "accepted, but not carried out: the format %s", strings.Join(notCarriedOut, ", "))})
	}
	job.sweeping = slices.ContainsFunc(formatWords(list), func(word string) bool { return word == "all" || word == "default" })
	if job.formats = formats; !job.amends && !asksForRaw(list) {
		job.formats = formats[1:]
	}
	job.flagsFiles, err = c.flagsFilesOf(ctx, line)
	return err
}

func formatWords(list string) []string {
	return option.SplitList(strings.ReplaceAll(strings.ToLower(list), ":", ","))
}

// asksForRaw is needed because a list of formats always yields the raw file, as a run must write it.
func asksForRaw(list string) bool {
	asked := false
	for _, word := range formatWords(list) {
		if name, removed := strings.CutPrefix(word, "no"); name == "raw" || name == "rsf" || name == "all" {
			asked = !removed
		}
	}
	return asked
}

// flagsFilesOf reads the files of --flagsurl. A run goes on without one that
// it can't have, but here that would strip the result of the files it has.
func (c *Caller) flagsFilesOf(ctx context.Context, line option.Line) ([]flags.File, error) {
	var names []plan.Located
	for _, name := range line.List("flagsurl") {
		names = append(names, plan.Located{Text: name})
	}
	timeout, _ := option.Lookup("http_timeout")
	seconds, _ := strconv.Atoi(cmp.Or(line.Text("http_timeout"), timeout.Default)) // Parse has checked it
	network := plan.Network{Offline: line.Bool("offline"), Proxy: line.Text("http_proxy"), Timeout: time.Duration(seconds) * time.Second}
	files, problems := c.readFlagsFiles(ctx, names, filepath.Dir(line.Words[0]), network)
	for i := range problems {
		problems[i].Severity, problems[i].Hint = diag.Error, "put it beside the result, or give its path"
	}
	if len(files) > 0 {
		_, faults := flags.Load(files)
		problems.Add(faults...)
	}
	if c.diagnose(problems); problems.HasErrors() {
		return nil, ErrRefused
	}
	return files, nil
}

func (job *reformatting) reportsOf(input string) (reports []pendingReport, problems diag.List) {
	at := diag.Place{File: input}
	r, err := rsf.Load(input)
	if err != nil {
		return nil, diag.List{diag.From(err, diag.Place{})}
	}
	if err := job.amend(r); err != nil {
		return nil, diag.List{diag.From(err, at)}
	}
	if r.Edited {
		problems.Add(diag.Warnf(at, "it was edited below the fence, so its reports say that it is not reportable").WithHint("see `runhpc verify`"))
	}
	if job.line.Has("flagsurl") {
		problems.Add(flagWarnings(r, at)...)
	}
	stem := job.stem(input)
	for _, format := range job.formats {
		report := pendingReport{format: format, result: r}
		if format.Extension != "" {
			report.path = stem + "." + format.Extension
		}
		if job.sweeping && job.inputs.include(report.path) {
			problems.Add(diag.Notef(diag.Place{File: report.path}, "not written, because it is an input").WithHint("--out DIR writes elsewhere"))
		} else if format.Applies(r) {
			reports = append(reports, report)
		}
	}
	if reports == nil {
		problems.Add(diag.Errorf(at, "no report is left to write").WithHint("choose others with -o"))
	}
	return reports, problems
}

// flagWarnings says why new flags files have not mended a result.
func flagWarnings(r *result.Result, at diag.Place) (problems diag.List) {
	for _, rule := range r.BrokenFlagRules() {
		problems.Add(diag.Warnf(at, "it is not reportable with these flags files: %s", rule))
	}
	return append(r.Catalog().Problems(), problems...)
}

// applyLook sets the options of the line that only change how reports look.
func applyLook(line option.Line, o *result.Options) error {
	for name, value := range map[string]*bool{"review": &o.Review, "table": &o.Table, "graph_auto": &o.GraphAuto} {
		if line.Has(name) {
			*value = line.Bool(name)
		}
	}
	for name, value := range map[string]*float64{"graph_min": &o.GraphMin, "graph_max": &o.GraphMax} {
		if line.Has(name) {
			*value, _ = strconv.ParseFloat(line.Text(name), 64) // Parse has checked it
		}
	}
	if (line.Has("graph_min") || line.Has("graph_max")) && o.GraphMax > 0 && o.GraphMin >= o.GraphMax {
		return fmt.Errorf("graph_min (%g) must be less than graph_max (%g)", o.GraphMin, o.GraphMax)
	}
	return nil
}

func (job *reformatting) amend(r *result.Result) error {
	line := job.line
	if err := applyLook(line, &r.Options); err != nil {
		return err
	}
	if line.Has("flagsurl") {
		r.FlagsFiles = job.flagsFiles
	}
	switch names := line.List("basepeak"); {
	case line.Bool("baseonly") && !r.HasTune(result.Base):
		return errors.New("--baseonly would leave nothing: the result has no base run")
	case line.Bool("baseonly"):
		r.BaseOnly()
	case slices.Contains(names, "all"):
		return r.ApplyBasepeak(nil)
	case line.Has("basepeak"):
		return r.ApplyBasepeak(names)
	}
	return nil
}

// stem gives the path of an input's reports, less the extension. An amended
// result that stays beside its original needs a name of its own.
func (job *reformatting) stem(input string) string {
	name := filepath.Base(input)
	if extension := filepath.Ext(name); slices.Contains([]string{".rsf", ".pdf", ".html", ".htm"}, strings.ToLower(extension)) {
		name = strings.TrimSuffix(name, extension)
	}
	dir := cmp.Or(job.line.Text("out"), filepath.Dir(input))
	if job.amends && sameFile(dir, filepath.Dir(input)) {
		name += ".new"
	}
	return filepath.Join(dir, name)
}

func (job *reformatting) obstacles(pending []pendingReport) (problems diag.List) {
	taken := map[string]bool{}
	for _, report := range pending {
		if report.path == "" {
			continue
		}
		if taken[report.path] {
			problems.Add(diag.Errorf(diag.Place{File: report.path}, "two inputs would both write it").WithHint("report them one at a time"))
		} else if err := job.inputs.mayWrite(report.path, job.line.Bool("force")); err != nil {
			problems.Add(diag.From(err, diag.Place{}))
		}
		taken[report.path] = true
	}
	return problems
}

func (c *Caller) deliver(report pendingReport) error {
	if report.path == "" {
		return report.format.Write(c.Out, report.result)
	}
	var text bytes.Buffer
	if err := report.format.Write(&text, report.result); err != nil {
		return fmt.Errorf("can't make %s: %w", report.path, err)
	}
	if err := writeInFolder(report.path, text.Bytes()); err != nil {
		return err
	}
	c.printf("    format: %s -> %s\n", report.format.LogLabel, report.path)
	return nil
}

// writeInFolder makes the file's folder if need be.
func writeInFolder(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return writeAtomically(path, data)
}

// inputFiles knows a command's inputs under any name or link. It is keyed by
// size, so that a thousand inputs need not each be tried.
type inputFiles map[int64][]os.FileInfo

func statInputs(paths []string) inputFiles {
	inputs := inputFiles{}
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil {
			inputs[info.Size()] = append(inputs[info.Size()], info)
		}
	}
	return inputs
}

func (inputs inputFiles) include(path string) bool {
	info, err := os.Stat(path)
	return err == nil && slices.ContainsFunc(inputs[info.Size()], func(input os.FileInfo) bool { return os.SameFile(input, info) })
}

// mayWrite says why a command must not write to path.
func (inputs inputFiles) mayWrite(path string, force bool) error {
	at := diag.Place{File: path}
	switch info, err := os.Lstat(path); {
	case os.IsNotExist(err):
		return nil
	case err != nil:
		return err
	case inputs.include(path):
		return diag.Errorf(at, "it is an input, which is never replaced").WithHint("write elsewhere, with --out")
	case !info.Mode().IsRegular():
		return diag.Errorf(at, "it is there already, and is not a plain file").WithHint("write elsewhere, with --out")
	case !force:
		return diag.Errorf(at, "it is there already").WithHint("--force replaces it, and --out writes elsewhere")
	}
	return nil
}
