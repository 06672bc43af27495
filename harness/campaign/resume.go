package campaign

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/runhpc/runhpc/cfgparse/option"
	"github.com/runhpc/runhpc/harness/journal"
	"github.com/runhpc/runhpc/harness/result"
	"github.com/runhpc/runhpc/internal/diag"
	"github.com/runhpc/runhpc/internal/textfile"
	"github.com/runhpc/runhpc/internal/workdir"
)

// Resume finishes an interrupted run or sweep. The line's word is its number. Its
// options say where its output root is, and how a new job is to differ from the last.
func (c *Caller) Resume(ctx context.Context, line option.Line) ([]Reported, error) {
	resultDir, err := c.resultDir(ctx, line.Without(JobOptions...))
	if err != nil {
		return nil, err
	}
	number, err := runToResume(resultDir, line.Words)
	if err != nil {
		return nil, err
	}
	reported, err := c.resume(ctx, resultDir, number, line)
	c.suggestVerdict(reported)
	return reported, err
}

// resultDir finds the folder that a run with this line would report to.
func (c *Caller) resultDir(ctx context.Context, line option.Line) (string, error) {
	line.Words = nil
	in, err := c.load(line, onlySPEChpc)
	if err != nil {
		return "", err
	}
	in.selections = nil
	return c.makePlan(ctx, in, toPreview).plan.ResultDir, nil
}

// runToResume gives the number that the words name, else that of the latest unfinished run.
func runToResume(resultDir string, words []string) (int, error) {
	if len(words) > 0 {
		number, err := strconv.Atoi(words[0])
		if err != nil || len(words) > 1 {
			return 0, fmt.Errorf("resume takes the number of one run, such as 007, not %q", strings.Join(words, " "))
		}
		return number, nil
	}
	names, _ := fs.Glob(os.DirFS(resultDir), "hpc2021.*.*")
	var numbers []int
	for _, name := range names {
		parts := strings.Split(name, ".")
		if number, err := strconv.Atoi(parts[1]); err == nil && len(parts) == 3 && (parts[2] == "journal" || parts[2] == orderExtension) {
			numbers = append(numbers, number)
		}
	}
	slices.Sort(numbers)
	for _, number := range slices.Backward(numbers) {
		if isUnfinished(resultDir, number) {
			return number, nil
		}
	}
	return 0, diag.Errorf(diag.Place{}, "no run in %s is unfinished", resultDir).WithHint("give the --output_root or the --config of the run")
}

// isUnfinished counts a run whose record can't be read, so that the fault is shown.
func isUnfinished(resultDir string, number int) bool {
	if folder := workdir.RunFile(resultDir, number, orderExtension); exists(folder) {
		o, err := readOrder(folder)
		return err != nil || !o.complete()
	}
	progress, err := journal.Read(workdir.RunFile(resultDir, number, "journal"))
	return err != nil || !progress.Complete
}

func (c *Caller) resume(ctx context.Context, resultDir string, number int, changes option.Line) ([]Reported, error) {
	if folder := workdir.RunFile(resultDir, number, orderExtension); exists(folder) {
		return c.resumeOrder(ctx, folder, changes)
	}
	path := workdir.RunFile(resultDir, number, "journal")
	before, err := journal.Read(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("there is no run %03d to resume in %s", number, resultDir)
	} else if err != nil {
		return nil, err
	}
	if before.Order != "" {
		return c.resumeOrder(ctx, before.Order, changes)
	}
	if err := refuseJobOptions(changes, fmt.Sprintf("runhpc did not submit run %03d", number)); err != nil {
		return nil, err
	}
	if before.Nodes > 0 && !c.inJob() {
		return nil, diag.Errorf(diag.Place{}, "run %03d was started inside a job, and this is not one", number).
			WithHint("resume it in a job of %s", diag.Counted(before.Nodes, "node"))
	}
	line, err := option.Parse(before.Args, nil)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	original, err := c.as(before.Dir, before.SPEC)
	if err != nil {
		return nil, err
	}
	p, err := original.prepare(ctx, line, toRun)
	if err != nil {
		return nil, err
	}
	if !sameFile(p.plan.ResultDir, resultDir) {
		return nil, fmt.Errorf("can't resume run %03d: it was started in %s, and its files have moved", number, p.plan.ResultDir)
	}
	return original.goOn(ctx, p, number, before.Header)
}

// goOn runs what a run's journal lacks.
func (c *Caller) goOn(ctx context.Context, p *planned, number int, header journal.Header) ([]Reported, error) {
	if changes := changedFacts(header.Facts, factsOf(p)); len(changes) > 0 {
		return nil, diag.Errorf(diag.Place{}, "can't resume run %03d: %s", number, strings.Join(changes, "; ")).WithHint("put it back as it was, or start a new run")
	}
	if nodes := c.nodesFor(p); header.Nodes > 0 && nodes != header.Nodes {
		return nil, fmt.Errorf("can't resume run %03d: it had %s, and this job has %d", number, diag.Counted(header.Nodes, "node"), nodes)
	}
	e := &execution{Caller: c, planned: p, number: number, header: header, resumed: true}
	unlock, err := p.locker().Try(e.file("log"))
	if err != nil {
		return nil, err
	} else if unlock == nil {
		return nil, fmt.Errorf("run %03d is still going on", number)
	}
	defer unlock()
	if e.journal, err = journal.Open(e.file("journal")); err != nil {
		return nil, err
	}
	if e.journal.Complete {
		return nil, errors.Join(fmt.Errorf("run %03d is complete, so there is nothing to resume", number), e.journal.Close())
	}
	return e.execute(ctx)
}

// as gives the caller as it stood when a run began: in that folder, and with that $SPEC.
func (c *Caller) as(dir, spec string) (*Caller, error) {
	original := c.withEnviron(c.Environ.Without("SPEC").With("PWD=" + dir))
	if original.Dir = dir; spec != "" {
		original.Environ = original.Environ.With("SPEC=" + spec)
	}
	return original, os.Chdir(dir)
}

func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

// factsOf lists what must be the same for a run to go on. Journals hold them, so their names and forms stay.
func factsOf(p *planned) []result.Setting {
	var facts []result.Setting
	add := func(name, value string) { facts = append(facts, result.Setting{Name: name, Value: value}) }
	for i, file := range p.config.Files() {
		add(fmt.Sprintf("%s%d, %s,", filePrefix, i+1, filepath.Base(file.Name)), fmt.Sprintf("%x", sha256.Sum256([]byte(file.Text))))
	}
	for _, macro := range p.config.MacrosRead() {
		if name, lasting := lastingVariable(macro.Name); lasting {
			add("$"+name, textfile.Redact(macro.Value))
		}
	}
	for _, group := range p.plan.Groups {
		for _, b := range group.Result.Benchmarks {
			add(b.ID()+" of "+group.Name(), fmt.Sprintf("%s, %d ranks, %d threads, %d iterations", b.Model, b.Ranks, b.Threads, p.plan.Iterations))
		}
	}
	return facts
}

// lastingVariable gives the variable behind an ENV_ macro, unless it changes from job to job:
// a new one has another number, other nodes and its own scratch folder.
func lastingVariable(macro string) (name string, lasting bool) {
	name, fromEnvironment := strings.CutPrefix(macro, option.EnvPrefix)
	perJob := strings.HasPrefix(name, "SLURM") || strings.HasPrefix(name, "PBS_") || name == "TMPDIR" || name == "HOSTNAME"
	return name, fromEnvironment && !perJob
}

const filePrefix = "config file "

func changedFacts(before, now []result.Setting) []string {
	values := map[string][2]string{}
	var names []string
	for side, facts := range [][]result.Setting{before, now} {
		for _, fact := range facts {
			pair, listed := values[fact.Name]
			if pair[side] = fact.Value; !listed {
				names = append(names, fact.Name)
			}
			values[fact.Name] = pair
		}
	}
	const mostShown = 3
	var changes []string
	for _, name := range names {
		switch pair := values[name]; {
		case pair[0] == pair[1] || len(changes) == mostShown:
		case strings.HasPrefix(name, filePrefix):
			changes = append(changes, name+" has changed")
		default:
			changes = append(changes, fmt.Sprintf("%s has changed from %q to %q", name, pair[0], pair[1]))
		}
	}
	return changes
}
