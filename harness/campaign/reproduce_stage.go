package campaign

import (
	"crypto/sha256"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/runhpc/runhpc/cfgparse"
	"github.com/runhpc/runhpc/cfgparse/option"
)

// The names of the recovered files, under the output root and in the folder of --extract.
const (
	publishedConfig  = "published.cfg"
	publishedOverlay = "published-overlay.cfg"
	publishedOptions = "published-options.cfg"
)

// stagedFlags gives a name that is found beside the config, and that hides none of the user's.
func stagedFlags(name string) string { return "published-flags/" + name }

// addOverlays generates the rehearsal's overlay, and puts beneath it and the user's what they must beat.
func (r *reproduction) addOverlays(ownOverlays string) error {
	names := r.flagsNames
	if names == nil {
		for _, file := range r.run.FlagsFiles {
			names = append(names, stagedFlags(file.Name))
		}
	}
	if len(names) > 0 {
		flagsOption, err := option.Parse([]string{"--flagsurl=" + strings.Join(names, ",")}, nil)
		if err != nil {
			return err
		}
		r.run.Line = r.run.Line.Merge(flagsOption)
	}
	above := ownOverlays
	if r.Rehearse {
		overlay, err := r.rehearsal()
		if err != nil {
			return err
		}
		r.generated, above = []cfgparse.Source{overlay}, overlay.Text+above
	}
	r.asPublished = r.run.Line
	if demoted := r.run.YieldTo(above); demoted != "" {
		r.generated = slices.Insert(r.generated, 0, cfgparse.Source{Name: publishedOptions, Text: demoted})
	}
	return nil
}

// A stage is the files and the command line that make a reproduction a run like any other,
// which can be resumed or sent to a scheduler.
type stage struct {
	// Each Name is a path within the stage's folder.
	config           cfgparse.Source
	overlays, others []cfgparse.Source
	// line lacks the options that name these files.
	line option.Line
}

func (r *reproduction) stage() stage {
	s := stage{config: cfgparse.Source{Name: publishedConfig, Text: r.run.Config.Text}, line: r.run.Line.Merge(r.own)}
	if r.run.Config.Overlay != "" {
		s.overlays = []cfgparse.Source{{Name: publishedOverlay, Text: r.run.Config.Overlay}}
	}
	s.overlays = append(s.overlays, r.generated...)
	for _, file := range r.run.FlagsFiles {
		s.others = append(s.others, cfgparse.Source{Name: stagedFlags(file.Name), Text: file.Text})
	}
	if r.whyNoVerdict() == "" {
		s.others = append(s.others, cfgparse.Source{Name: publishedPath, Text: r.absolute(r.file)})
	}
	return s
}

func (s stage) files() []cfgparse.Source {
	return slices.Concat([]cfgparse.Source{s.config}, s.overlays, s.others)
}

// digest names the stage's folder, so that a later reproduction never changes the files of a queued or interrupted one.
func (s stage) digest() string {
	hash := sha256.New()
	for _, file := range s.files() {
		fmt.Fprintf(hash, "%s %d\n%s", file.Name, len(file.Text), file.Text)
	}
	return fmt.Sprintf("%.6x", hash.Sum(nil))
}

// write gives the command line that runs the stage from dir.
func (s stage) write(dir string) (option.Line, error) {
	for _, file := range s.files() {
		if err := writeInFolder(filepath.Join(dir, file.Name), []byte(file.Text)); err != nil {
			return option.Line{}, err
		}
	}
	args := []string{"--config=" + filepath.Join(dir, s.config.Name)}
	for _, overlay := range s.overlays {
		args = append(args, "--overlay="+filepath.Join(dir, overlay.Name))
	}
	for _, name := range s.line.List("overlay") {
		args = append(args, "--overlay="+name)
	}
	files, err := option.Parse(args, nil)
	return files.Merge(s.line.Without("overlay")), err
}

// renaming gives a caller that never speaks of the scratch folder: its diagnostics
// name the published file, and its commands name the folder that a run would use.
func (r *reproduction) renaming(scratch, home string) *Caller {
	shown := *r.Caller
	shown.Out = replacingWriter{r.Out, strings.NewReplacer(scratch, home)}
	shown.Err = replacingWriter{r.Err, strings.NewReplacer(
		filepath.Join(scratch, publishedConfig), r.source.Name,
		filepath.Join(scratch, publishedOverlay), r.file+"(overlay)",
		scratch+string(filepath.Separator), "")}
	return &shown
}

// A replacingWriter suits writers of whole messages.
type replacingWriter struct {
	out      io.Writer
	replacer *strings.Replacer
}

func (w replacingWriter) Write(text []byte) (int, error) {
	_, err := io.WriteString(w.out, visible(w.replacer.Replace(string(text))))
	return len(text), err
}
