package campaign

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/runhpc/runhpc/harness/campaign/published"
	"github.com/runhpc/runhpc/harness/probe"
	"github.com/runhpc/runhpc/internal/diag"
	"github.com/runhpc/runhpc/internal/process"
	"github.com/runhpc/runhpc/internal/textfile"
)

const (
	// mostInitRanks is what every workload of the open suite can take.
	mostInitRanks = 8
	surveyTimeout = 20 * time.Second
	commentWidth  = 120
)

// A machineConfig fills in the template of a config.
type machineConfig struct {
	Suite     string
	Compilers []foundCompiler
	// OpenMP is the flag that turns it on, or "".
	OpenMP string
	// Launcher is the submit line up to the rank count, or "" without MPI.
	Launcher, MPI          string
	OpenMPI, NoRemoteShell bool
	Ranks, MostRanks       int
	Fields                 []string
}

type foundCompiler struct{ Variable, Program, Version string }

// surveyMachine counts a compiler only if it runs, since a wrapper is often installed without the one behind it.
func (c *Caller) surveyMachine(ctx context.Context) (machineConfig, error) {
	m := machineConfig{Suite: "open", Ranks: min(probe.Cores(), mostInitRanks), MostRanks: mostInitRanks}
	wrappers := [][3]string{{"mpiicx", "mpiicpx", "mpiifx"}, {"mpicc", "mpicxx", "mpif90"}, {"mpicc", "mpic++", "mpifort"}}
	if c.Environ.Get("CRAYPE_VERSION") != "" {
		wrappers = [][3]string{{"cc", "CC", "ftn"}}
	}
	if launcher := c.firstOnPath("mpirun", "mpiexec", "srun"); launcher != "" {
		if m.Compilers = c.findCompilers(ctx, wrappers); len(m.Compilers) > 0 {
			c.surveyLauncher(ctx, &m, launcher)
		}
	}
	if len(m.Compilers) == 0 {
		m.Compilers = c.findCompilers(ctx, [][3]string{
			{"gcc", "g++", "gfortran"}, {"icx", "icpx", "ifx"}, {"nvc", "nvc++", "nvfortran"}, {"clang", "clang++", "flang"}, {"cc", "c++", "gfortran"},
		})
	}
	if len(m.Compilers) == 0 {
		return m, diag.Errorf(diag.Place{}, "no working C and C++ compilers are on PATH").WithHint("load their module, or install gcc and g++")
	}
	if m.Compilers[len(m.Compilers)-1].Variable != "FC" {
		m.Suite = "open_c"
	}
	m.OpenMP = c.openMPFlag(ctx, m.Compilers[0])
	for _, field := range probe.Describe(c.top()) {
		for i, line := range field.Lines {
			key := field.Name
			if len(field.Lines) > 1 {
				key += fmt.Sprintf("%03d", i+1)
			}
			m.Fields = append(m.Fields, strings.TrimSpace(published.Assignment(key, line)))
		}
	}
	return m, context.Cause(ctx)
}

func (c *Caller) firstOnPath(programs ...string) string {
	for _, program := range programs {
		if _, found := c.Environ.LookPath(program); found {
			return program
		}
	}
	return ""
}

// findCompilers gives the first family with all three languages, else the first with C and C++.
func (c *Caller) findCompilers(ctx context.Context, families [][3]string) (best []foundCompiler) {
	for _, family := range families {
		var found []foundCompiler
		for i, variable := range []string{"CC", "CXX", "FC"} {
			printed, ok := c.tryCommand(ctx, family[i]+" --version", c.Dir)
			if !ok {
				break
			}
			version, _, _ := strings.Cut(strings.TrimSpace(printed), "\n")
			found = append(found, foundCompiler{variable, family[i], textfile.Printable(version, commentWidth)})
		}
		if len(found) == len(family) {
			return found
		} else if len(found) > 1 && best == nil {
			best = found
		}
	}
	return best
}

func (c *Caller) tryCommand(ctx context.Context, text, dir string) (printed string, ok bool) {
	printed, outcome, err := process.Output(ctx, process.Command{Text: text, Dir: dir, Environ: c.Environ, Timeout: surveyTimeout})
	return printed, err == nil && outcome.OK()
}

func (c *Caller) surveyLauncher(ctx context.Context, m *machineConfig, launcher string) {
	m.MPI = textfile.Printable(probe.MPIVersion(ctx, launcher, c.Environ), commentWidth)
	if m.OpenMPI = strings.HasPrefix(m.MPI, "Open MPI"); m.OpenMPI {
		launcher += " --bind-to none --oversubscribe"
		if os.Geteuid() == 0 {
			launcher += " --allow-run-as-root"
		}
		m.NoRemoteShell = c.firstOnPath("ssh", "rsh") == ""
	}
	m.Launcher = launcher + " -n"
}

// openMPFlag builds a program with the flag, since some compilers come without the library.
func (c *Caller) openMPFlag(ctx context.Context, compiler foundCompiler) string {
	flag := "-fopenmp"
	switch words := strings.Fields(compiler.Version); {
	case slices.Contains(words, "nvc") || slices.Contains(words, "pgcc"):
		flag = "-mp"
	case slices.Contains(words, "Intel(R)") || slices.Contains(words, "(ICC)"):
		flag = "-qopenmp"
	}
	dir, err := os.MkdirTemp("", "runhpc-init")
	if err != nil {
		return ""
	}
	defer os.RemoveAll(dir)
	const program = `printf '#include <omp.h>\nint main(void) { return omp_get_thread_num(); }\n' > omp.c && `
	if _, ok := c.tryCommand(ctx, program+compiler.Program+" "+flag+" omp.c", dir); !ok {
		return ""
	}
	return flag
}
