package preflight

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/runhpc/runhpc/benchspec"
	"github.com/runhpc/runhpc/harness/build"
	"github.com/runhpc/runhpc/harness/launch"
	"github.com/runhpc/runhpc/harness/plan"
	"github.com/runhpc/runhpc/harness/probe"
	"github.com/runhpc/runhpc/harness/result"
	"github.com/runhpc/runhpc/internal/diag"
	"github.com/runhpc/runhpc/internal/textfile"
	"github.com/runhpc/runhpc/internal/workdir"
)

// hintBreak starts another line of a hint, below its first word.
const hintBreak = "\n        "

// A Run carries out trials.
type Run struct {
	Options plan.Options
	// Folder takes the builds and launches. Every node must see it.
	Folder string
	// Timeout limits each launch. A shorter one of the config's holds too.
	Timeout time.Duration
	// Nodes is how many the ranks should be spread over, or 0 if that is not known.
	Nodes int
}

// A compilation is a build that trials share.
type compilation struct {
	build    *plan.Build
	verdict  Verdict
	problems diag.List
}

// Try compiles side by side, then launches one trial at a time, and fills in each one's outcome.
func (r Run) Try(ctx context.Context, trials []*Trial) error {
	var group errgroup.Group
	group.SetLimit(r.Options.BuildJobs)
	var started []*compilation
	for _, t := range trials {
		if c := t.compilation; !slices.Contains(started, c) {
			started = append(started, c)
			folder := filepath.Join(r.Folder, fmt.Sprintf("build%d", len(started)))
			group.Go(func() error { return r.compile(ctx, c, folder) })
		}
	}
	if err := group.Wait(); err != nil {
		return err
	}
	hung := map[string]bool{}
	for i, t := range trials {
		t.Verdict, t.Problems = t.compilation.verdict, slices.Clone(t.compilation.problems)
		switch {
		case t.Verdict != Passed:
		case t.CompileOnly || hung[t.launch]:
			t.Verdict = NotLaunched
		default:
			if err := r.launch(ctx, t, filepath.Join(r.Folder, fmt.Sprintf("run%d", i+1))); err != nil {
				return err
			}
			hung[t.launch] = t.Verdict == Hangs
		}
	}
	return nil
}

func (r Run) compile(ctx context.Context, c *compilation, folder string) error {
	b := c.build
	b.Folder, b.Exe = folder, filepath.Join(folder, b.Spec.Exe)
	// A plan of its own keeps one missing compiler from stopping the others.
	alone := &plan.Plan{Options: r.Options, Builds: []*plan.Build{b}}
	builder := build.Builder{Plan: alone, Locker: workdir.Locker{Off: true}, Emit: func(result.Event) {}, Digests: new(build.Digests), CPU: probe.CPU}
	executables, problems, err := builder.Run(ctx)
	executables.Close()
	c.verdict, c.problems = Passed, problems
	switch {
	case err != nil:
		return err
	case problems.HasErrors():
		c.verdict = NoCompiler
	case len(executables[b].Errors) > 0:
		c.verdict = CompileFails
		c.problems.Add(explainCompile(b, executables[b].Errors))
	}
	return nil
}

// explainCompile points at the compiler that failed, or at the flag that it names. said is the cause, then the command.
func explainCompile(b *plan.Build, said []string) diag.Diagnostic {
	language, compiler := b.Spec.Language, b.Compilers[0]
	for _, rule := range b.Rules {
		if unit, isSource := benchspec.UnitOf(rule.Inputs[0]); isSource && slices.Contains(said, "in: "+textfile.Redact(b.Command(rule))) {
			language = unit.Language
		}
	}
	if i := slices.IndexFunc(b.Compilers, func(t plan.Tool) bool { return t.Variable == plan.CompilerVariable(language) }); i >= 0 {
		compiler = b.Compilers[i]
	}
	d := diag.Errorf(compiler.At, "%s: %s = %s can't build a tiny program: %s", language.Name(), compiler.Variable, compiler.Command, said[0])
	cause, details := strings.ToLower(said[0]), said[1:]
	mentions := func(phrases ...string) bool {
		return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(cause, phrase) })
	}
	if at, found := placeOfFlag(b, said[0]); found {
		d.Place = at
	} else if mentions("mpi.h", "mpi_") || mentions("mpi") && mentions("no such file", "cannot open", "can't open", "unable to open", "error in opening") {
		details = slices.Insert(details, 0, "it finds no MPI: set "+compiler.Variable+" to the MPI's compiler wrapper, or load the MPI's module")
	} else if language == benchspec.Fortran && mentions("mpi", "module") {
		details = slices.Insert(details, 0, "`use mpi` needs an MPI that was built by this very compiler, in this version")
	}
	return d.WithHint("%s", strings.Join(details, hintBreak))
}

// placeOfFlag finds the config's line with a flag that a message quotes.
func placeOfFlag(b *plan.Build, message string) (diag.Place, bool) {
	for _, word := range strings.FieldsFunc(message, func(r rune) bool { return strings.ContainsRune(" '\"‘’`;:", r) }) {
		for _, rule := range b.Rules {
			for _, term := range rule.Recipe {
				if at, set := b.Places[term.Variable]; set && word[0] == '-' && slices.Contains(strings.Fields(b.Values[term.Variable]), word) {
					return at, true
				}
			}
		}
	}
	return diag.Place{}, false
}

func (r Run) launch(ctx context.Context, t *Trial, dir string) error {
	job := t.Job
	if err := os.Mkdir(dir, 0o777); err != nil {
		return err
	}
	// The executable moves from trial to trial, since $command looks for it in the run folder.
	if err := os.Rename(t.compilation.build.Exe, filepath.Join(dir, filepath.Base(job.Build.Exe))); err != nil {
		return err
	}
	t.compilation.build.Exe = filepath.Join(dir, filepath.Base(job.Build.Exe))
	late := plan.Late{Folder: filepath.Base(dir), LogName: filepath.Join(r.Folder, "log")}
	invocation := launch.For(job, dir, late)
	if invocation.Timeout == 0 || invocation.Timeout > r.Timeout {
		invocation.Timeout = r.Timeout
	}
	outcome, err := invocation.Run(ctx, job.Environ.With(job.Assignments(late)...))
	if err != nil {
		return err
	}
	// Output that is missing counts as no ranks.
	printed, _ := textfile.Read(filepath.Join(dir, job.Workload.Stdout))
	t.Ranks = parseRanks(printed)
	command := "in: " + textfile.Redact(invocation.Command)
	switch said := invocation.Explain(outcome, job.Workload.Stderr); {
	case outcome.TimedOut:
		t.fail(Hangs, t.SubmitAt, "the launch %s", said[0]).Hint =
			"ranks that can't reach each other hang, and so does a launcher that waits for nodes; if it is only slow, raise --timeout" + hintBreak + command
	case !outcome.OK():
		// The last line is for SPEC's log.
		t.fail(LaunchFails, t.SubmitAt, "the launch failed with %s", said[0]).Hint = strings.Join(append(said[1:len(said)-1], command), hintBreak)
	default:
		t.judge(r.Nodes)
	}
	return nil
}
