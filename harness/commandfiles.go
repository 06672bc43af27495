package harness

import (
	"errors"
	"fmt"
	"strings"

	"github.com/runhpc/runhpc/benchspec"
	"github.com/runhpc/runhpc/harness/launch"
	"github.com/runhpc/runhpc/harness/plan"
	"github.com/runhpc/runhpc/internal/shell"
	"github.com/runhpc/runhpc/internal/textfile"
)

// These files are a record in SPEC's form, for people and their scripts. They
// hold the variables that the config set, never the caller's environment.
const (
	launchFile  = "speccmds.cmd"
	compareFile = "compare.cmd"
	// expectedSuffix marks the copy of an embedded expected output.
	expectedSuffix = ".expected"
)

func (f *runFolder) writeCommandFiles(late plan.Late, executable string) error {
	var head strings.Builder
	for _, assignment := range exports(f.job, late) {
		name, value, _ := strings.Cut(assignment, "=")
		fmt.Fprintf(&head, "-E %s %s\n", name, shell.Quote(value))
	}
	invocation := launch.For(f.job, f.Path, late)
	input := "-i " + shell.Quote(invocation.Stdin) + " "
	if invocation.Stdin == "" {
		input = ""
		head.WriteString("-N C\n")
	}
	fmt.Fprintf(&head, "-C %s\n", f.Path)
	run := fmt.Sprintf("%s-o %s -e %s %s\n", input, shell.Quote(invocation.Stdout), shell.Quote(invocation.Stderr), invocation.Command)

	var compare strings.Builder
	for _, comparison := range f.job.Workload.Compare {
		name := comparedFile(f.job, comparison.File)
		fmt.Fprintf(&compare, "-k -o %s %s\n", shell.Quote(name+".cmp"), diffCommand(f.job, comparison, executable))
	}
	return errors.Join(
		f.Write(launchFile, textfile.Redact(head.String()+run)),
		f.Write(compareFile, textfile.Redact(head.String()+compare.String())))
}

// exports lists what the config and runhpc set for a job, as NAME=VALUE.
func exports(job *plan.Job, late plan.Late) []string {
	return preEnv(job.Build).With(job.Assignments(late)...)
}

func preEnv(b *plan.Build) shell.Environ {
	var assignments shell.Environ
	for _, v := range b.PreEnv {
		assignments = append(assignments, v.Name+"="+v.Value)
	}
	return assignments
}

// diffCommand gives the command that makes one of the job's comparisons by hand.
func diffCommand(job *plan.Job, c benchspec.Comparison, executable string) string {
	name := comparedFile(job, c.File)
	words := []string{executable, "diff", "-m", "-l", fmt.Sprint(job.DiffLines)}
	for _, number := range []struct {
		option string
		value  float64
	}{
		{"--abstol", c.Abs}, {"--reltol", c.Rel}, {"--skiptol", float64(c.Skip)},
		{"--skipabstol", float64(c.SkipAbs)}, {"--skipreltol", float64(c.SkipRel)}, {"--skipobiwan", float64(c.SkipOffByOne)},
	} {
		if number.value != 0 {
			words = append(words, number.option, fmt.Sprint(number.value))
		}
	}
	for _, flag := range []struct {
		option string
		on     bool
	}{
		{"--obiwan", c.OffByOne}, {"--floatcompare", c.FloatCompare}, {"--cw", c.CollapseWhite}, {"--ignorecase", c.IgnoreCase}, {"--binary", c.Binary},
	} {
		if flag.on {
			words = append(words, flag.option)
		}
	}
	expected := name + expectedSuffix
	if file, err := job.Spec.Expected(job.Size, name); err == nil && file.OnDisk != "" {
		expected = file.OnDisk
	}
	return shell.Join(append(words, expected, name))
}
