// Package campaign does what a command does from start to end: it finds and
// loads the inputs, plans, runs and reports. It writes only to the streams
// that its [Caller] gives it, and tells the outcome by the error it returns.
package campaign

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/user"
	"path/filepath"
	"strconv"

	"github.com/runhpc/runhpc/internal/diag"
	"github.com/runhpc/runhpc/internal/shell"
	"github.com/runhpc/runhpc/internal/textfile"
)

// A Caller is the process on whose behalf a command runs.
type Caller struct {
	In       io.Reader
	Out, Err io.Writer
	// Columns is the width of Out if it is a terminal, else 0.
	Columns int
	Environ shell.Environ
	// Dir is the current folder, and Executable is this program.
	Dir, Executable string
	// Tool is this program's name and version.
	Tool string
}

// These outcomes have been explained to the user already. Any other error stopped the command before it started.
var (
	// ErrFailed says that the command did its work, and that the answer is no.
	ErrFailed = errors.New("failed")
	// ErrRefused says that the input stopped the command before it started.
	ErrRefused = errors.New("refused")
)

// top is $SPEC, else the current folder.
func (c *Caller) top() string {
	if spec := c.Environ.Get("SPEC"); spec != "" {
		return c.absolute(spec)
	}
	return c.Dir
}

func (c *Caller) absolute(path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(c.Dir, path)
}

// relative shortens a path below the current folder, for a message.
func (c *Caller) relative(path string) string {
	if relative, err := filepath.Rel(c.Dir, path); err == nil && filepath.IsLocal(relative) {
		return relative
	}
	return path
}

func (c *Caller) user() string {
	if current, err := user.Current(); err == nil {
		return current.Username
	}
	return strconv.Itoa(os.Getuid())
}

// printf and diagnose ignore a stream that has gone away, as a command-line tool does.
func (c *Caller) printf(format string, args ...any) { _, _ = fmt.Fprintf(c.Out, format, args...) }

func (c *Caller) diagnose(problems diag.List) {
	for _, d := range problems.Unique() {
		_, _ = io.WriteString(c.Err, textfile.Redact(d.Render()))
	}
}
