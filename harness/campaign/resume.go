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

// Resume finishes an interrupted run. The line's word is its number, and its options say where its output root is.
func (c *Caller) Resume(ctx context.Context, line option.Line) ([]Reported, error) {
	resultDir, err := c.resultDir(ctx, line)
	if err != nil {
		return nil, err
	}
	number, err := runToResume(resultDir, line.Words)
	if err != nil {
		return nil, err
	}
	return c.resume(ctx, resultDir, number)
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
	names, _ := fs.Glob(os.DirFS(resultDir), "hpc2021.*.journal")
	var numbers []int
	for _, name := range names {
		if number, err := strconv.Atoi(strings.Split(name, ".")[1]); err == nil {
			numbers = append(numbers, number)
		}
	}
	slices.Sort(numbers)
	for _, number := range slices.Backward(numbers) {
		if progress, err := journal.Read(workdir.RunFile(resultDir, number, "journal")); err != nil || !progress.Complete {
			return number, nil
		}
	}
	return 0, diag.Errorf(diag.Place{}, "no run in %s is unfinished", resultDir).WithHint("give the --output_root or the --config of the run")
}

func (c *Caller) resume(ctx context.Context, resultDir string, number int) ([]Reported, error) {
	path := workdir.RunFile(resultDir, number, "journal")
	before, err := journal.Read(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("there is no run %03d to resume in %s", number, resultDir)
	} else if err != nil {
		return nil, err
	}
	line, err := option.Parse(before.Args, nil)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	original, err := c.as(before.Header)
	if err != nil {
		return nil, err
	}
	p, err := original.prepare(ctx, line, toRun)
	if err != nil {
		return nil, err
	}
	if changes := changedFacts(before.Facts, factsOf(p)); len(changes) > 0 {
		return nil, diag.Errorf(diag.Place{}, "can't resume run %03d: %s", number, strings.Join(changes, "; ")).WithHint("put it back as it was, or start a new run")
	}
	if !sameFile(p.plan.ResultDir, resultDir) {
		return nil, fmt.Errorf("can't resume run %03d: it was started in %s, and its files have moved", number, p.plan.ResultDir)
	}

	e := &execution{Caller: original, planned: p, number: number, header: before.Header, resumed: true}
	unlock, err := workdir.Locker{Off: !p.plan.Locking}.Try(e.file("log"))
	if err != nil {
		return nil, err
	} else if unlock == nil {
		return nil, fmt.Errorf("run %03d is still going on", number)
	}
	defer unlock()
	if e.journal, err = journal.Open(path); err != nil {
		return nil, err
	}
	if e.journal.Complete {
		return nil, errors.Join(fmt.Errorf("run %03d is complete, so there is nothing to resume", number), e.journal.Close())
	}
	return e.execute(ctx)
}

// as gives the caller as it stood when a run began: in that folder, and with that $SPEC.
func (c *Caller) as(header journal.Header) (*Caller, error) {
	original := *c
	original.Dir, original.Environ = header.Dir, c.Environ.Without("SPEC").With("PWD="+header.Dir)
	if header.SPEC != "" {
		original.Environ = original.Environ.With("SPEC=" + header.SPEC)
	}
	return &original, os.Chdir(header.Dir)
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
		// A new job has another number, other nodes and its own scratch folder.
		name, fromEnvironment := strings.CutPrefix(macro.Name, "ENV_")
		perJob := strings.HasPrefix(name, "SLURM") || strings.HasPrefix(name, "PBS_") || name == "TMPDIR" || name == "HOSTNAME"
		if fromEnvironment && !perJob {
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
