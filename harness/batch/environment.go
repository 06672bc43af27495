package batch

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/renameio/v2"

	"github.com/runhpc/runhpc/internal/shell"
)

// environmentFile takes the submitter's environment to a PBS job, since a server may show
// every user what qsub -V hands it. Only its owner can read it, and only until the job starts.
const environmentFile = "environment"

func (c Client) leaveEnvironment() error {
	if c.Job.Scheduler != PBS {
		return nil
	}
	return renameio.WriteFile(filepath.Join(c.Folder, environmentFile), []byte(strings.Join(c.Environ, "\x00")), 0o600, renameio.WithTempDir(c.Folder))
}

// TakeEnvironment gives, inside the job, the submitter's variables that the scheduler has not passed on.
func (c Client) TakeEnvironment() (shell.Environ, error) {
	if c.Job.Scheduler != PBS {
		return nil, nil
	}
	text, err := os.ReadFile(filepath.Join(c.Folder, environmentFile))
	if err != nil {
		return nil, fmt.Errorf("can't read the environment that the job was submitted with: %w", err)
	}
	return slices.DeleteFunc(strings.Split(string(text), "\x00"), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		_, setByJob := c.Environ.Lookup(name)
		return name == "" || setByJob && describesJob(name)
	}), c.DropEnvironment()
}

// describesJob picks the variables in which PBS and its hooks say where a job runs and what it may use.
func describesJob(name string) bool {
	return strings.HasPrefix(name, "PBS_") || strings.HasPrefix(name, "SLURM") || strings.HasSuffix(name, "_VISIBLE_DEVICES") ||
		slices.Contains([]string{"TMPDIR", "HOME", "HOST", "HOSTNAME", "PWD", "NCPUS", "OMP_NUM_THREADS", "ENVIRONMENT"}, name)
}

// DropEnvironment removes what was left for a job that will not start.
func (c Client) DropEnvironment() error { return c.remove(environmentFile) }

func (c Client) remove(name string) error {
	if err := os.Remove(filepath.Join(c.Folder, name)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
