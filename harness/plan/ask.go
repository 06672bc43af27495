package plan

import (
	"strings"

	"github.com/runhpc/runhpc/internal/shell"
)

// An Answer is what a shell command printed, on either stream, and whether it succeeded.
type Answer struct {
	Text string
	OK   bool
}

// mayStart reports whether this plan is for a run, which alone may start programs.
func (p *planner) mayStart() bool { return p.Ask != nil && p.Host.WithModules != nil }

// ask runs a command once for each environment.
func (p *planner) ask(command string, environ shell.Environ) Answer {
	key := [2]string{command, strings.Join(environ, "\x00")}
	answer, known := p.answers[key]
	if !known {
		answer = p.Ask(command, environ)
		p.answers[key] = answer
	}
	return answer
}
