package harness

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/runhpc/runhpc/harness/launch"
	"github.com/runhpc/runhpc/harness/plan"
	"github.com/runhpc/runhpc/internal/shell"
	"github.com/runhpc/runhpc/internal/textfile"
)

// firstFolder is the number that a run would take in an empty output root.
const firstFolder = ".0000"

// Fake gives every command of a plan as shell text, ready to paste, and runs none.
func Fake(p *plan.Plan, executable string) string {
	s := &script{plan: p, executable: executable}
	s.late = plan.Late{LogNumber: 1, LogName: filepath.Join(p.ResultDir, "hpc2021.001.log")}
	if (p.Action.Compiles() || p.Action == plan.BuildSetup) && !p.NoBuild {
		for _, b := range p.Builds {
			s.build(b)
		}
	}
	if p.Action.Runs() || p.Action == plan.RunSetup {
		for _, group := range p.Groups {
			s.group(group)
		}
	}
	return textfile.Redact(s.String())
}

type script struct {
	strings.Builder
	plan       *plan.Plan
	executable string
	late       plan.Late
}

func (s *script) line(format string, args ...any) { fmt.Fprintf(s, format+"\n", args...) }

func (s *script) enter(dir string, modules, assignments []string) {
	s.line("cd %s", shell.Quote(dir))
	if len(modules) > 0 {
		s.line("module load %s", shell.Join(modules))
	}
	for _, assignment := range assignments {
		name, value, _ := strings.Cut(assignment, "=")
		s.line("export %s=%s", name, shell.Quote(value))
	}
}

func (s *script) hook(hook plan.Hook, late plan.Late) {
	if hook.Command != "" {
		s.line("# %s\n%s", hook.Name, hook.Command.Fill(late))
	}
}

func (s *script) build(b *plan.Build) {
	late := s.late
	late.Folder = b.Stem + firstFolder
	if b.Installed != nil {
		s.line("\n# %s %s is not built: it runs %s", b.Benchmark, b.Tune, b.Installed.Word)
		return
	}
	s.line("\n# Build %s %s %s", b.Benchmark, b.Tune, b.Label)
	s.enter(filepath.Join(b.Folder, late.Folder), b.Modules, preEnv(b))
	if b.Project != nil {
		s.line("# %s holds a copy of %s", plan.ProjectSources, shell.Quote(b.Project.Source))
	}
	s.hook(b.Pre, late)
	for _, command := range b.Commands() {
		s.line("%s", command)
	}
	s.hook(b.Post, late)
}

func (s *script) group(group *plan.Group) {
	s.hook(group.PostSetup, s.late)
	s.hook(group.MonitorPre, s.late)
	for i, job := range group.Jobs {
		record := group.Result.Benchmarks[i]
		s.line("\n# Run %s %s %s %s: pmodel=%s, ranks=%d, threads=%d, iterations=%d",
			job.Benchmark, job.Size, job.Tune, job.Label, record.Model, record.Ranks, record.Threads, s.plan.Iterations)
		if job.Skip {
			s.line("# basepeak: the base run stands for it")
		} else {
			s.job(job)
		}
	}
	s.hook(group.MonitorPost, s.late)
}

func (s *script) job(job *plan.Job) {
	late := s.late
	late.Folder = job.Stem + firstFolder
	dir := filepath.Join(job.Folder, late.Folder)
	s.enter(dir, job.Build.Modules, exports(job, late))
	if installed := job.Build.Installed; installed != nil && installed.Spack != "" {
		s.line(`eval "$(spack load --sh %s)"`, shell.Quote(installed.Spack))
	}
	s.hook(job.PostSetup, late)
	s.hook(job.MonitorPre, late)
	invocation := launch.For(job, dir, late)
	if job.Wrapper.Command != "" {
		late.Command = invocation.Inner(s.executable)
		s.line("# monitor_specrun_wrapper runs the next command as: %s", strings.ReplaceAll(job.Wrapper.Command.Fill(late), "\n", "; "))
	}
	s.line("%s", invocation.Shell())
	s.hook(job.MonitorPost, late)
	if s.plan.Action == plan.Validate {
		for _, comparison := range job.Workload.Compare {
			s.line("%s", diffCommand(job, comparison, s.executable))
		}
	}
}
