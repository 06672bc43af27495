package campaign

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/runhpc/runhpc/flags"
	"github.com/runhpc/runhpc/internal/diag"
)

// describeFlags reads the flags files, and says before the run which flags would void its result.
func (c *Caller) describeFlags(ctx context.Context, p *planned, why purpose) {
	network := p.plan.Network
	// A run that is refused anyway shouldn't wait for a server first.
	network.Offline = network.Offline || why != toRun || p.problems.HasErrors()
	besideDir := ""
	if p.source.Path != "" {
		besideDir = filepath.Dir(p.source.Path)
	}
	files, missing := c.readFlagsFiles(ctx, p.plan.FlagsURLs, besideDir, network)
	p.flagsFiles = files
	p.problems.Add(missing...)
	catalog, problems := flags.Load(files)
	p.problems.Add(problems...)
	// The missing file may well describe them. And a run that isn't reportable has nothing to void.
	if why == toPreview && (len(missing) > 0 || !p.plan.Reportable) || p.problems.HasErrors() && len(missing) > 0 {
		return
	}
	p.warnOfFlags(catalog)
	p.problems.Add(catalog.Problems()...)
}

func (p *planned) warnOfFlags(catalog *flags.Catalog) {
	type line struct {
		at    diag.Place
		class flags.Class
	}
	var lines []line
	found := map[line][]string{}
	for _, build := range p.plan.Builds {
		for _, use := range catalog.Classify(build.Steps) {
			if use.Class != flags.Unknown && use.Class != flags.Forbidden || strings.Contains(use.Text, "%{") {
				continue
			}
			at, set := build.Places[use.Variable]
			if !set && len(build.Compilers) > 0 {
				at = build.Compilers[0].At
			}
			key := line{at, use.Class}
			if found[key] == nil {
				lines = append(lines, key)
			}
			if !slices.Contains(found[key], use.Text) {
				found[key] = append(found[key], use.Text)
			}
		}
	}
	for _, l := range lines {
		d := diag.Warnf(l.at, "unknown flags, which keep the result from being reportable: %s", strings.Join(found[l], " ")).
			WithHint("describe them in a flags file, now with --flagsurl or after the run with `runhpc report --flagsurl`")
		if l.class == flags.Forbidden {
			d = diag.Warnf(l.at, "forbidden flags, which keep the result from being reportable: %s", strings.Join(found[l], " ")).
				WithHint("remove them, or add --loose to run anyway")
			if p.plan.Reportable {
				d.Severity = diag.Error
			}
		}
		p.problems.Add(d)
	}
}
