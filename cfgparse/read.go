package cfgparse

import (
	"cmp"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/runhpc/runhpc/internal/diag"
	"github.com/runhpc/runhpc/internal/textfile"
)

// The kinds of layer, lowest first.
const (
	LayerFile        = "file"
	LayerOverlay     = "overlay"
	LayerCommandLine = "command line"
)

var commandLinePlace = diag.Place{File: LayerCommandLine}

// A layer is the config, one overlay, or the command line.
type layer struct {
	kind   string
	source Source
	// firstLine is the number of source.Text's first line, which is not 1 for an overlay stored after a config.
	firstLine  int
	statements []*statement
	// stored holds the lines of the copy that goes into results.
	stored   []string
	files    []Source
	sections map[address]*section
}

// A reader holds what lasts from one file to the next.
type reader struct {
	input           *Input
	report          *reporter
	macros          *macros
	lines, includes int
}

// read turns every layer into statements.
func (c *Config) read(report *reporter) {
	c.macros = newMacros(&c.input, report)
	c.layers = splitLayers(c.input.Config, LayerFile)
	for _, overlay := range c.input.Overlays {
		c.layers = append(c.layers, splitLayers(overlay, LayerOverlay)...)
	}
	r := &reader{input: &c.input, report: report, macros: c.macros}
	file, overlays := c.layers[0], c.layers[1:]
	if len(overlays) > maxIncludes {
		report.stop(diag.Place{File: file.source.Name}, "there are more overlays than the limit of %d", maxIncludes)
	}
	for _, l := range append(slices.Clone(overlays), file) {
		r.readFile(l, l.source, l.firstLine)
	}
	for _, l := range overlays {
		r.retryUndefined(l)
	}

	seen := map[string]bool{}
	for _, l := range c.layers {
		for _, source := range l.files {
			if id := source.Path + "\x00" + source.Name; !seen[id] {
				seen[id] = true
				c.files = append(c.files, source)
			}
		}
	}
	c.layers = append(c.layers, commandLineLayer(c.input.Overrides))
}

// splitLayers cuts a text at the lines with which [Config.StoredOverlay] starts each overlay.
func splitLayers(whole Source, kind string) []*layer {
	var layers []*layer
	rest, line := whole.Text, 1
	for {
		end := strings.Index(rest, "\n"+overlayHeading) + 1
		if end == 0 || len(layers) > maxIncludes {
			end = len(rest)
		}
		l := &layer{kind: kind, source: Source{whole.Path, whole.Name, rest[:end]}, firstLine: line, files: []Source{whole}}
		layers = append(layers, l)
		if end == len(rest) {
			return layers
		}
		rest, line, kind = rest[end:], line+strings.Count(l.source.Text, "\n"), LayerOverlay
	}
}

func commandLineLayer(overrides []Override) *layer {
	l := &layer{kind: LayerCommandLine}
	for _, o := range overrides {
		at := commandLinePlace
		at.Source = textfile.Redact(cmp.Or(o.Flag, "--"+o.Key) + " " + o.Value)
		l.statements = append(l.statements, &statement{at: at, name: o.Key, expanded: expanded{text: o.Value}})
	}
	return l
}

// retryUndefined lets an overlay's values use the macros of the file, which is read after it.
func (r *reader) retryUndefined(l *layer) {
	r.macros.open = []string{cmp.Or(l.source.Path, l.source.Name)}
	for _, s := range l.statements {
		if len(s.undefined) > 0 && s.written != nil {
			r.macros.line, s.undefined = s.at, nil
			var lines []string
			for _, w := range s.written {
				value := r.macros.expand(w.text, w.at)
				lines, s.undefined = append(lines, value.text), mergeUndefined(s.undefined, value.undefined)
			}
			s.setValue(lines)
		}
	}
}

// A fileReader reads one file. Conditionals and multi-line values end with it.
type fileReader struct {
	*reader
	layer        *layer
	source       Source
	conditionals []conditional
	// open is the setting whose value goes on, and valueLines its lines so far.
	open       *statement
	valueLines []string
	private    privateLines
}

func (r *reader) readFile(l *layer, source Source, firstLine int) {
	whole := diag.Place{File: source.Name}
	if r.lines += strings.Count(source.Text, "\n") + 1; r.lines > maxLines {
		r.report.stop(whole, "the config and its includes have more lines than the limit of %d", maxLines)
	}
	if !r.report.charge(whole, len(source.Text), 0) {
		return
	}
	r.macros.open, r.macros.epoch = append(r.macros.open, cmp.Or(source.Path, source.Name)), r.macros.epoch+1
	f := &fileReader{reader: r, layer: l, source: source}
	number, ended := firstLine, false
	for line := range strings.Lines(source.Text) {
		line = strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r")
		if !ended {
			ended = !f.readLine(line, number)
		} else if r.report.stopped || f.adviseOnChecksums(line, number) {
			break
		}
		number++
	}
	f.finish()
	r.macros.open, r.macros.epoch = r.macros.open[:len(r.macros.open)-1], r.macros.epoch+1
}

// readLine reports whether the file goes on.
func (f *fileReader) readLine(line string, number int) bool {
	at := diag.Place{File: f.source.Name, Line: number, Column: 1}
	if !f.report.charge(at, 0, len(line)) {
		return false
	}
	bare := strings.Trim(line, blanks)
	inHeredoc := f.open != nil && f.open.heredoc != ""
	hidden := f.private.covers(line, f.open != nil)
	if at.Source = textfile.Redact(line); hidden {
		at.Source = hiddenMailto
	}
	f.macros.line = at
	// An overlay's heading is dropped because Stored writes its own.
	protected := strings.HasPrefix(bare, "#>") && (!inHeredoc || f.skipping()) || strings.HasPrefix(line, overlayHeading)
	switch {
	case (bare == "__HASH__" || bare == "__MD5__") && !inHeredoc && !f.skipping():
		return false
	case protected && f.open != nil && !inHeredoc && !f.skipping():
		line = "" // Like any comment it ends the value, so it leaves a blank line behind.
	case protected:
		return true
	}
	if !hidden {
		f.layer.stored = append(f.layer.stored, line)
	}
	switch {
	case isDirective(line):
		f.directive(line, at)
	case f.skipping():
		f.adviseOnSkipped(bare, at)
	case f.open != nil:
		f.continueValue(line, at)
	case bare == "" || bare[0] == '#':
		if !hidden {
			f.layer.statements = append(f.layer.statements, &statement{remark: line})
		}
	default:
		f.statement(line, at)
	}
	return true
}

func (f *fileReader) finish() {
	if f.open != nil {
		if word := f.open.heredoc; word != "" {
			f.report.add(diag.Errorf(f.open.at, "the value that starts with <<%s never ends", word).WithHint("end it with a line that holds only %s", word))
		}
		f.closeValue()
	}
	for _, c := range f.conditionals {
		f.report.add(diag.Errorf(c.at, "this conditional has no %%endif in its file"))
	}
}

func (f *fileReader) include(name expanded, at diag.Place) {
	switch {
	case len(name.undefined) > 0:
		for _, use := range name.undefined {
			d := f.macros.undefinedMacro(use)
			d.Message = "cannot include " + name.text + ": " + d.Message
			f.report.add(d)
		}
		return
	case name.text == "":
		f.report.add(diag.Errorf(at, "include: names no file"))
		return
	case len(f.macros.open) == maxIncludeDepth:
		f.report.stop(at, "includes are nested deeper than the limit of %d", maxIncludeDepth)
		return
	case f.includes == maxIncludes:
		f.report.stop(at, "there are more includes than the limit of %d", maxIncludes)
		return
	}
	f.includes++
	at = pointAt(at, name.text)
	source, ok := f.findInclude(name.text, at)
	if !ok {
		return
	}
	if slices.ContainsFunc(f.macros.open, func(open string) bool { return absolute(open) == absolute(source.Path) }) {
		f.report.add(diag.Errorf(at, "%s includes itself", source.Name).WithHint("the chain is %s -> %s", strings.Join(f.macros.open, " -> "), source.Path))
		return
	}
	f.layer.files = append(f.layer.files, source)
	f.layer.beginInclusion(name.text)
	f.readFile(f.layer, source, 1)
	f.layer.endInclusion(absolute(source.Path))
}

// findInclude looks beside the including file, beside the config, and in the config folder of the top.
func (f *fileReader) findInclude(name string, at diag.Place) (Source, bool) {
	candidates := []Source{{Path: name, Name: name}}
	if !filepath.IsAbs(name) {
		candidates = nil
		for _, beside := range []Source{f.source, f.layer.source, f.input.Config} {
			candidates = append(candidates, Source{Path: filepath.Join(filepath.Dir(beside.Path), name), Name: filepath.Join(filepath.Dir(beside.Name), name)})
		}
		if path := filepath.Join(f.input.Top, "config", name); f.input.Top != "" {
			candidates = append(candidates, Source{Path: path, Name: path})
		}
	}
	var tried []string
	for _, source := range candidates {
		folder := filepath.Dir(absolute(source.Path))
		if slices.Contains(tried, folder) {
			continue
		}
		var err error
		if source.Text, err = f.input.ReadFile(source.Path); err == nil {
			return source, true
		} else if !errors.Is(err, fs.ErrNotExist) {
			f.report.add(diag.Errorf(at, "cannot include %s: %v", name, err))
			return Source{}, false
		}
		tried = append(tried, folder)
	}
	f.syntaxError(diag.Errorf(at, "cannot find the included file %s", name).WithHint("it is not in %s", strings.Join(tried, " or ")), name)
	return Source{}, false
}

func absolute(path string) string {
	if full, err := filepath.Abs(path); err == nil {
		return full
	}
	return path
}
