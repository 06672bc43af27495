package campaign

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/runhpc/runhpc/benchspec"
	"github.com/runhpc/runhpc/cfgparse"
	"github.com/runhpc/runhpc/cfgparse/option"
	"github.com/runhpc/runhpc/flags"
	"github.com/runhpc/runhpc/harness/campaign/published"
	"github.com/runhpc/runhpc/harness/plan"
	"github.com/runhpc/runhpc/harness/result"
	"github.com/runhpc/runhpc/internal/diag"
	"github.com/runhpc/runhpc/output/rsf"
)

// recoverRun finds the config, the command line and the flags files of the published run.
func (r *reproduction) recoverRun(ctx context.Context) error {
	if err := r.readPublished(); err != nil {
		return err
	}
	if dropped := r.run.DropLocalOptions(); len(dropped) > 0 {
		r.remarkOn("Left out of the published command line", dropped, ": ")
	}
	r.replayed = r.run.ReplayMacros(r.hasOwnShape())
	var err error
	if r.ownOverlays, err = r.findOverlays(r.own); err != nil {
		return err
	}
	if r.run.Result != nil {
		if err := r.selectAsResult(); err != nil {
			return err
		}
	}
	if r.original, err = r.loadLayers(r.run.Line.Merge(r.own), r.ownOverlays, anyProduct); err != nil {
		return err
	}
	if family := r.original.library.Family(); family != benchspec.SPEChpc {
		return diag.Errorf(diag.Place{File: r.file}, "it is of %s, and only runs of SPEChpc or runhpc can be reproduced", family)
	}
	r.inlineIncludes()
	r.findFlagsFiles(ctx)
	return nil
}

func (r *reproduction) hasOwnShape() bool { return r.own.Has("nodes") || r.own.Has("tasks_per_node") }

func (r *reproduction) readPublished() error {
	at := diag.Place{File: r.file}
	isReport := slices.Contains([]string{".rsf", ".pdf", ".html", ".htm", ".txt", ".csv", ".json"}, strings.ToLower(filepath.Ext(r.file)))
	loaded, err := rsf.LoadAny(r.absolute(r.file))
	identity := ""
	switch {
	case err == nil && loaded.Config.Text == "":
		return diag.Errorf(at, "it holds times, but no config").WithHint("reproduce the run's cfg, raw file, PDF or HTML, and `runhpc compare` with this")
	case err == nil:
		r.source, identity = cfgparse.Source{Name: r.file + "(config)"}, loaded.Origin.Raw
		r.run, err = published.FromResult(loaded)
		if loaded.Edited {
			r.problems.Add(diag.Warnf(at, "it does not match its checksum, so it may not say what ran").WithHint("`runhpc verify` says more"))
		}
	case isReport || isFile(r.absolute(r.file)) && !errors.Is(err, rsf.ErrNoRawFile):
		return err
	default:
		if r.source, err = r.findConfig(r.file); err != nil {
			return err
		}
		if strings.ContainsRune(r.source.Text, 0) {
			return diag.Errorf(at, "it is neither a config nor a result")
		}
		identity = r.source.Text
		r.run, err = published.FromConfig(r.source.Text)
	}
	if err != nil {
		return diag.Errorf(at, "can't read the published command line: %v", err).WithHint("mend the invocation comment in a copy of the config, and reproduce that")
	}
	r.source.Text = r.run.Config.Text
	what := "A reproduction"
	if r.Rehearse {
		what = "A rehearsal"
	}
	r.remarks = append(r.remarks, fmt.Sprintf("%s of %s (content %.6x).", what, filepath.Base(r.file), sha256.Sum256([]byte(identity))))
	return nil
}

// selectAsResult narrows the published line, which may have made several results, to the one at hand.
func (r *reproduction) selectAsResult() error {
	made := r.run.Result
	name := cmp.Or(made.Suite.StandsInFor, made.Suite.Name)
	words := []string{name}
	library, _ := r.loadLibrary(r.own)
	if suite, known := library.Suite(name); known {
		for _, member := range suite.Members {
			ran := slices.ContainsFunc(made.Benchmarks, func(b result.Benchmark) bool { return cmp.Or(b.StandsInFor, b.Name) == member.Name })
			if !ran {
				words = append(words, "^"+member.Name)
			}
		}
	}
	narrowed, err := option.Parse([]string{"--size=" + cmp.Or(made.Size, "ref")}, nil)
	narrowed.Words = words
	r.run.Line = r.run.Line.Merge(narrowed)
	return err
}

// loadLayers loads the recovered config as it stands now, under its own overlay and then others.
func (r *reproduction) loadLayers(line option.Line, others []cfgparse.Source, accepted products) (*inputs, error) {
	source := r.source
	source.Text = r.run.Config.Text
	if r.run.Config.Overlay != "" {
		others = append([]cfgparse.Source{{Name: r.file + "(overlay)", Text: r.run.Config.Overlay}}, others...)
	}
	return r.loadSources(line, cfgparse.Input{Config: source, Overlays: others}, accepted)
}

// inlineIncludes makes the config one text. An include that is missing stops only a real run.
func (r *reproduction) inlineIncludes() {
	isInclude := func(line string) bool { return strings.HasPrefix(strings.TrimSpace(line), "include:") }
	if !slices.ContainsFunc(strings.Split(r.source.Text, "\n"), isInclude) {
		return
	}
	for _, d := range r.original.problems {
		if isInclude(d.Source) && !slices.ContainsFunc(r.ownOverlays, func(o cfgparse.Source) bool { return o.Name == d.File }) {
			if r.Rehearse || r.own.Bool("fake") {
				d.Severity, d.Message = diag.Warning, d.Message+", so it is left out"
				r.remarks = append(r.remarks, "Left out, since it can't be read: "+strings.Join(strings.Fields(d.Source), " "))
			}
			r.problems.Add(d)
		}
	}
	for _, file := range r.original.config.Files()[1:] {
		if file.Path != "" && !slices.Contains(r.ownOverlays, file) {
			r.included = append(r.included, file.Path)
		}
	}
	if stored := r.original.config.Stored(); stored != r.source.Text {
		r.source.Text, r.source.Name, r.run.Config.Text = stored, r.file+"(config)", stored
	}
}

// findFlagsFiles looks on this machine for the flags files of a config, or of a result that embeds none.
// Those that only the publisher's command line names, and that can't be had, give way to the config's.
func (r *reproduction) findFlagsFiles(ctx context.Context) {
	onLine := r.run.Line.List("flagsurl")
	r.run.Line = r.run.Line.Without("flagsurl")
	if len(r.run.FlagsFiles) > 0 {
		return
	}
	names := slices.DeleteFunc(slices.Clone(onLine), func(name string) bool {
		_, found := r.localFlagsFile(ctx, name)
		return !found && name != "noflags" && !strings.HasPrefix(name, "http://") && !strings.HasPrefix(name, "https://")
	})
	for _, name := range onLine {
		if !slices.Contains(names, name) {
			r.remarks = append(r.remarks, "Left out, since it is not here: --flagsurl "+filepath.Base(name))
		}
	}
	fromLine := len(names) > 0
	if in, err := r.loadLayers(r.run.Line, nil, onlySPEChpc); err == nil && !fromLine {
		for _, value := range in.config.Header().Lines("flagsurl") {
			names = append(names, option.SplitList(value.Text)...)
		}
	}
	for i, name := range names {
		if file, found := r.localFlagsFile(ctx, name); found {
			names[i] = stagedFlags(r.run.AddFlagsFile(file))
		}
	}
	if fromLine || len(r.run.FlagsFiles) > 0 {
		r.flagsNames = names
	}
}

func (r *reproduction) localFlagsFile(ctx context.Context, name string) (flags.File, bool) {
	text, err := r.readFlagsFile(ctx, name, filepath.Dir(cmp.Or(r.source.Path, r.absolute(r.file))), plan.Network{Offline: true})
	// The name is the publisher's to choose, and what it names here would go into our result.
	return flags.File{Name: name, Text: text}, err == nil && strings.Contains(text, "<flagsdescription")
}

// publishedNodes is the size of the publisher's machine, or 0.
func (r *reproduction) publishedNodes() int {
	if r.run.Result != nil {
		return r.run.Result.Description.Totals().Nodes
	}
	var description result.Description
	for _, field := range r.original.views(nil)[0].settings.Fields() {
		description.Fields = append(description.Fields, result.Field{Name: field.Name, Lines: field.Lines})
	}
	return description.Totals().Nodes
}

func (r *reproduction) publishedNotes() []result.Notes {
	if r.run.Result != nil {
		return r.run.Result.Description.Notes
	}
	var notes []result.Notes
	for _, section := range r.original.views(nil)[0].settings.Notes() {
		notes = append(notes, result.Notes(section))
	}
	return notes
}
