package probe

import (
	"cmp"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

const versionTimeout = 3 * time.Second

// lookPath finds a program on the machine's PATH, or gives "".
func (m *machine) lookPath(program string) string {
	candidates := []string{program}
	if !strings.Contains(program, "/") {
		candidates = filepath.SplitList(m.getenv("PATH"))
		for i, dir := range candidates {
			candidates[i] = cmp.Or(dir, ".") + "/" + program
		}
	}
	for _, candidate := range candidates {
		if path, err := exec.LookPath(candidate); err == nil {
			return path
		}
	}
	return ""
}

// mpi tells whose mpirun is on PATH. The name that it resolves to is the best
// sign, since a system's bin folder can hold the programs of several.
func (m *machine) mpi() string {
	path := m.lookPath("mpirun")
	if path == "" {
		return "none"
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		path = resolved
	}
	beside := func(names ...string) bool {
		return slices.ContainsFunc(names, func(name string) bool {
			_, err := os.Stat(filepath.Join(filepath.Dir(path), name))
			return err == nil
		})
	}
	named := func(words ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(filepath.Base(path), word) })
	}
	switch {
	case named("orterun", "prte", "openmpi"):
		return "openmpi"
	case beside("impi_info", "hydra_bstrap_proxy"):
		return "intelmpi"
	case named("hydra", "mpich"):
		return "mpich"
	case beside("ompi_info"):
		return "openmpi"
	case beside("mpichversion", "mpiexec.hydra"):
		return "mpich"
	}
	return "unknown"
}

// MPIVersion runs "launcher --version" in environ, and gives the MPI library's
// name and version. It gives "" if that fails, or if the launcher is a scheduler's.
func MPIVersion(ctx context.Context, launcher string, environ []string) string {
	// These would name the scheduler, and may wait for its controller.
	if slices.Contains([]string{"srun", "aprun", "jsrun", "flux"}, filepath.Base(launcher)) {
		return ""
	}
	if environ == nil {
		environ = os.Environ()
	}
	path := newMachine("/", func(name string) string { return variables(environ)[name] }).lookPath(launcher)
	if path == "" {
		return ""
	}
	ctx, cancel := context.WithTimeout(ctx, versionTimeout)
	defer cancel()
	command := exec.CommandContext(ctx, path, "--version")
	command.Env, command.WaitDelay = environ, 100*time.Millisecond
	output, err := command.CombinedOutput()
	if err != nil {
		return ""
	}
	return libraryVersion(string(output))
}

func libraryVersion(output string) string {
	if strings.Contains(output, "HYDRA build details") {
		return strings.TrimSpace("MPICH " + property(output, "Version", ":"))
	}
	for line := range strings.Lines(output) {
		for _, mark := range []string{"(Open MPI)", "(OpenRTE)"} {
			if _, version, ok := strings.Cut(line, mark); ok {
				return "Open MPI " + strings.TrimSpace(version)
			}
		}
		if (strings.Contains(line, "MPI") || strings.Contains(line, "version")) && strings.ContainsAny(line, "0123456789") {
			return strings.TrimSpace(line)
		}
	}
	return ""
}
