package plan

import (
	"context"
	"strings"
	"time"

	"github.com/runhpc/runhpc/internal/process"
	"github.com/runhpc/runhpc/internal/shell"
)

// An Answer is what a shell command printed, on either stream, and whether it succeeded.
type Answer struct {
	Text string
	OK   bool
}

// askTimeout leaves room for Spack on a slow shared file system.
const askTimeout = 5 * time.Minute

// Asker gives a value for [Input.Ask] whose commands end with ctx.
func Asker(ctx context.Context) func(string, shell.Environ) Answer {
	return func(command string, environ shell.Environ) Answer {
		text, outcome, err := process.Output(ctx, process.Command{Text: command, Dir: ".", Environ: environ, Timeout: askTimeout})
		if err != nil {
			return Answer{Text: err.Error()}
		}
		return Answer{Text: text, OK: outcome.OK()}
	}
}

// mayStart reports whether this plan is for a run, which alone may start programs.
func (p *planner) mayStart() bool { return p.Host.WithModules != nil }

// ask runs a command once for each environment.
func (p *planner) ask(command string, environ shell.Environ) Answer {
	key := [2]string{command, strings.Join(environ, "\x00")}
	answer, known := p.answers[key]
	if !known {
		if p.Ask == nil {
			p.Ask = Asker(context.Background())
		}
		answer = p.Ask(command, environ)
		p.answers[key] = answer
	}
	return answer
}
