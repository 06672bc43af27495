package campaign

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/runhpc/runhpc/cfgparse"
	"github.com/runhpc/runhpc/cfgparse/option"
	"github.com/runhpc/runhpc/flags"
	"github.com/runhpc/runhpc/harness/build"
	"github.com/runhpc/runhpc/harness/plan"
	"github.com/runhpc/runhpc/internal/diag"
)

// privateFile is the mode of a copy of something whose original may be closed to others.
const privateFile = 0o600

// A snapshot is the config of an order as it was when checked.
type snapshot struct {
	Config   copied   `json:"config"`
	Overlays []copied `json:"overlays,omitempty"`
	// Files holds all that were read, and so the includes.
	Files []copied `json:"files"`
	// Variables are those that the config read, as NAME=VALUE.
	Variables []string `json:"variables,omitempty"`
}

// A copied file keeps its path and name, so that includes, $[configpath] and messages are as they were.
type copied struct {
	Path string `json:"path,omitempty"`
	Name string `json:"name"`
	// Copy is in the order's folder.
	Copy string `json:"copy"`
}

// copyName tells apart files of one name, and makes a change to a copy show.
func copyName(name, text string) string {
	plain := strings.Map(func(r rune) rune {
		if strings.ContainsRune(", \t\n?", r) {
			return '_'
		}
		return r
	}, filepath.Base(name))
	return fmt.Sprintf("%s-%.50s", shortHash(text), plain)
}

func shortHash(text string) string { return fmt.Sprintf("%.4x", sha256.Sum256([]byte(text))) }

func (o *order) keep(source cfgparse.Source) (copied, error) {
	kept := copied{Path: source.Path, Name: source.Name, Copy: copyName(source.Name, source.Text)}
	if exists(o.file(kept.Copy)) {
		return kept, nil
	}
	return kept, writeWithMode(o.file(kept.Copy), []byte(source.Text), privateFile)
}

func (o *order) restore(kept copied) (cfgparse.Source, error) {
	text, err := os.ReadFile(o.file(kept.Copy))
	if err == nil && copyName(kept.Name, string(text)) != kept.Copy {
		err = fmt.Errorf("%s has changed since it was checked; start a new run", o.file(kept.Copy))
	}
	return cfgparse.Source{Path: kept.Path, Name: kept.Name, Text: string(text)}, err
}

// takeSnapshot copies what the points were planned from.
func (c *Caller) takeSnapshot(o *order) error {
	s := &o.Inputs
	var digests build.Digests
	for _, pt := range o.Points {
		err := c.snapshotPoint(o, pt)
		if err == nil {
			pt.Sources, err = sourceHashes(pt.checked.plan, &digests)
		}
		if err != nil {
			return err
		}
	}
	s.Config = s.Files[0]
	for _, name := range o.Points[0].checked.line.List("overlay") {
		overlay, err := c.findConfig(name)
		i := slices.IndexFunc(s.Files, func(f copied) bool { return f.Path == overlay.Path && f.Name == overlay.Name })
		if err != nil || i < 0 {
			return fmt.Errorf("the overlay %s was moved while it was being checked", name)
		}
		s.Overlays = append(s.Overlays, s.Files[i])
	}
	return nil
}

func (c *Caller) snapshotPoint(o *order, pt *point) error {
	s := &o.Inputs
	for _, source := range pt.checked.config.Files() {
		kept, err := o.keep(source)
		if err != nil {
			return err
		}
		if !slices.Contains(s.Files, kept) {
			s.Files = append(s.Files, kept)
		}
	}
	for _, file := range pt.checked.flagsFiles {
		kept, err := o.keep(cfgparse.Source{Name: file.Name, Text: file.Text})
		if err != nil {
			return err
		}
		pt.Flags = append(pt.Flags, kept)
	}
	for _, macro := range pt.checked.config.MacrosRead() {
		name, lasting := lastingVariable(macro.Name)
		if entry := name + "=" + c.Environ.Get(name); lasting && !slices.Contains(s.Variables, entry) {
			s.Variables = append(s.Variables, entry)
		}
	}
	return nil
}

// copyProgram keeps this very program for the order's jobs, since its path may hold another by then.
func (c *Caller) copyProgram(o *order) error {
	if exists(o.file(programFile)) {
		return nil
	}
	path := c.Executable
	if runtime.GOOS == "linux" && exists("/proc/self/exe") {
		path = "/proc/self/exe"
	}
	program, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return writeWithMode(o.file(programFile), program, 0o777)
}

// loadSnapshot is load with the order's copies in place of the originals.
func (c *Caller) loadSnapshot(o *order, pt *point, line option.Line) (*inputs, error) {
	config, err := o.restore(o.Inputs.Config)
	if err != nil {
		return nil, err
	}
	input := cfgparse.Input{Config: config, ReadFile: o.readInclude}
	for _, kept := range o.Inputs.Overlays {
		overlay, err := o.restore(kept)
		if err != nil {
			return nil, err
		}
		input.Overlays = append(input.Overlays, overlay)
	}
	var flagsPaths []string
	for _, kept := range pt.Flags {
		flagsPaths = append(flagsPaths, c.relative(o.file(kept.Copy)))
	}
	input.Overrides = []cfgparse.Override{{Key: "flagsurl", Value: cmp.Or(strings.Join(flagsPaths, ","), "noflags")}}
	return c.withEnviron(c.Environ.With(o.Inputs.Variables...)).loadSources(line, input, onlySPEChpc)
}

func (o *order) readInclude(path string) (string, error) {
	i := slices.IndexFunc(o.Inputs.Files, func(f copied) bool { return f.Path == path })
	if i < 0 {
		return "", fs.ErrNotExist
	}
	source, err := o.restore(o.Inputs.Files[i])
	return source.Text, err
}

// replan plans a point again from the snapshot, for the nodes that it is now on.
func (c *Caller) replan(ctx context.Context, o *order, pt *point) (*planned, error) {
	line, err := option.Parse(pt.Args, nil)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", o.file(orderFile), err)
	}
	in, err := c.loadSnapshot(o, pt, line)
	if err != nil {
		return nil, err
	}
	p, err := c.planHere(ctx, in, toRun)
	if err != nil {
		return nil, err
	}
	p.flagsFiles = nil
	for _, kept := range pt.Flags {
		source, err := o.restore(kept)
		if err != nil {
			return nil, err
		}
		p.flagsFiles = append(p.flagsFiles, flags.File{Name: source.Name, Text: source.Text})
	}
	if err := pt.checkSources(p); err != nil {
		return nil, err
	}
	pt.useOwnExecutables(p)
	p.excuseCompilers()
	if !sameFile(p.plan.ResultDir, pt.ResultDir) {
		p.problems.Add(diag.Errorf(diag.Place{}, "the results of %s belong in %s, but here the config sends them to %s", o, pt.ResultDir, p.plan.ResultDir))
	}
	return p, c.refuseErrors(p.problems)
}

// excuseCompilers lets a node without compilers run what was built ahead. The builder still asks for any that it needs.
func (p *planned) excuseCompilers() {
	for _, b := range p.plan.Builds {
		tools := append([]plan.Tool{b.Make}, b.Compilers...)
		if b.Project != nil {
			tools = append(tools, b.Project.Tools...)
		}
		for _, tool := range tools {
			if tool.Absent {
				p.problems = slices.DeleteFunc(p.problems, func(d diag.Diagnostic) bool { return d == tool.Missing() })
			}
		}
	}
}
