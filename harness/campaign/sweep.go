package campaign

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/runhpc/runhpc/cfgparse/option"
	"github.com/runhpc/runhpc/harness/build"
	"github.com/runhpc/runhpc/harness/plan"
	"github.com/runhpc/runhpc/harness/result"
	"github.com/runhpc/runhpc/internal/diag"
	"github.com/runhpc/runhpc/internal/shell"
	"github.com/runhpc/runhpc/internal/textfile"
	"github.com/runhpc/runhpc/output"
)

// Sweep makes one ordinary run for each point of a line that was read with [SweepOptions], and shows how they scale.
func (c *Caller) Sweep(ctx context.Context, line option.Line) ([]Reported, error) {
	if err := refuseMisplaced(line); err != nil {
		return nil, err
	}
	g, err := gridOf(line)
	if err != nil {
		return nil, err
	}
	c, why := c.submitterOf(line), purposeOf(line)
	command := shell.Join(append([]string{"runhpc", "sweep"}, line.Args()...))
	points := make([]*point, g.size())
	for i := range points {
		name, pointLine, err := g.point(i)
		if err != nil {
			return nil, err
		}
		p, err := c.prepare(ctx, pointLine, why)
		if err != nil {
			c.warnf("The sweep was not started: point %d of %d, %s, can't run", i+1, len(points), name)
			return nil, err
		}
		points[i] = &point{Name: name, checked: p, Remarks: []string{fmt.Sprintf("The point %s of: %s", name, textfile.Redact(command))}}
	}
	if err := c.refuseErrors(append(c.checkPoints(g, points), c.checkOneJob(points)...)); err != nil {
		return nil, err
	}
	if err := separateBuilds(points); err != nil {
		return nil, err
	}
	return c.place(ctx, c.newOrder(command, points), why)
}

// checkPoints finds what keeps runs that are each sound from being one sweep.
func (c *Caller) checkPoints(g grid, points []*point) diag.List {
	var problems diag.List
	for _, pt := range points {
		if p := pt.checked; p.plan.Action != plan.Validate {
			problems.Add(diag.Errorf(diag.Place{}, "a sweep compares results, and --action %s gives none that are measured", p.plan.Action))
		}
	}
	for i, a := range g.axes {
		onlyMacros := a.macro != "" || a.option == "nodes" && !c.inJob() && points[0].checked.scheduler() == ""
		switch {
		case !onlyMacros || len(a.values) == 1 || g.matters(i, func(point int) string { return points[point].checked.config.Preprocessed() }):
		case a.macro == "":
			problems.Add(diag.Errorf(diag.Place{}, "--nodes changes nothing: this is no job, and the config reads the same with each value").
				WithHint("add --scheduler, or run the sweep inside a job"))
		default:
			problems.Add(diag.Errorf(diag.Place{}, "--vary %s changes nothing: the config reads the same with each value", a.macro).
				WithHint("use %%{%s} in the config, and put any %%define of it inside %%ifndef", a.macro))
		}
	}
	return problems
}

// checkOneJob keeps a point from bearing the name of a queue or a kind of node on which it never ran.
// What follows from the node count is the largest point's to say.
func (c *Caller) checkOneJob(points []*point) diag.List {
	request := func(pt *point) string {
		if !c.needsJob(pt.checked) {
			return ""
		}
		job, _ := jobOf(pt.checked)
		return fmt.Sprintf("%q %q %q", job.Queue, job.Account, job.Directives)
	}
	first, firstOfSize := points[0], map[int]*point{}
	for _, pt := range points {
		nodes := pt.checked.allocation.NodeCount
		like := cmp.Or(firstOfSize[nodes], pt)
		if firstOfSize[nodes] = like; pt.checked.scheduler() != first.checked.scheduler() {
			return diag.List{diag.Errorf(diag.Place{}, "the points %s and %s have different schedulers, but a sweep is one job", first.Name, pt.Name)}
		} else if request(pt) != request(like) {
			return diag.List{diag.Errorf(diag.Place{}, "the points %s and %s differ in their queue, account or directives, but a sweep is one job", like.Name, pt.Name).
				WithHint("make a run of each, and give their results to `runhpc compare`")}
		}
	}
	return nil
}

// separateBuilds gives each way of building an executable a folder of its own, where the points have several.
// The folder is named after the options, so that a later sweep finds the executable there.
func separateBuilds(points []*point) error {
	var digests build.Digests
	keys := map[*plan.Build]string{}
	firstKey, contested := map[string]string{}, map[string]bool{}
	for _, pt := range points {
		for _, b := range pt.checked.plan.Builds {
			key, err := buildKey(b, &digests)
			if err != nil {
				return err
			}
			if keys[b] = key; firstKey[b.Exe] == "" {
				firstKey[b.Exe] = key
			}
			contested[b.Exe] = contested[b.Exe] || key != firstKey[b.Exe]
		}
	}
	for _, pt := range points {
		pt.Executables = map[string]string{}
		for _, b := range pt.checked.plan.Builds {
			if contested[b.Exe] {
				pt.Executables[b.Exe] = filepath.Join(filepath.Dir(b.Exe), build.SweepPrefix+keys[b], filepath.Base(b.Exe))
			}
		}
		pt.useOwnExecutables(pt.checked)
	}
	return nil
}

// buildKey only decides where an executable is kept. The builder still decides whether it is up to date.
func buildKey(b *plan.Build, digests *build.Digests) (string, error) {
	var text strings.Builder
	fmt.Fprintf(&text, "%q %q %q %q %q %q", b.Values, b.PreEnv, b.Modules, b.Model, b.Pre, b.Post)
	if b.Project != nil {
		fmt.Fprintf(&text, " %q", b.Project.Commands)
	}
	sources, err := listSources(b, digests)
	return shortHash(text.String() + sources), err
}

func (pt *point) useOwnExecutables(p *planned) {
	for _, b := range p.plan.Builds {
		if own, moved := pt.Executables[b.Exe]; moved {
			b.Exe = own
		}
	}
}

// showScaling prints a table and writes a chart for each suite and size.
func (c *Caller) showScaling(o *order) error {
	var groups []string
	curves := map[string][]result.Named{}
	for _, pt := range o.Points {
		reported, err := pt.results()
		if err != nil {
			return err
		}
		for _, r := range reported {
			group := r.Result.Suite.Name + "." + r.Result.Size
			if !slices.Contains(groups, group) {
				groups = append(groups, group)
			}
			curves[group] = append(curves[group], result.Named{Name: pt.Name, Result: r.Result})
		}
	}
	for _, group := range groups {
		scaling, err := result.Scale(curves[group])
		if err != nil {
			// The points are sound, as when a macro chooses the workload.
			c.warnf("warning: there is no chart of %s: %v", group, err)
			continue
		}
		c.printf("\n")
		if err := output.WriteScaling(c.Out, output.CompareTable, scaling); err != nil {
			return err
		}
		name := fmt.Sprintf("sweep.%03d.html", o.Number)
		if len(groups) > 1 {
			name = fmt.Sprintf("sweep.%03d.%s.html", o.Number, group)
		}
		chart := func(w io.Writer) error { return output.WriteScaling(w, output.CompareHTML, scaling) }
		if err := c.emit(filepath.Join(filepath.Dir(o.folder), name), chart); err != nil {
			return err
		}
	}
	return nil
}
