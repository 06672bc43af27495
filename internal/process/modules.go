package process

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/runhpc/runhpc/internal/shell"
)

// LoadModules gives the environment after loading modules, with Lmod or Environment Modules.
func LoadModules(ctx context.Context, environ shell.Environ, modules []string) (shell.Environ, error) {
	program, err := moduleProgram(environ)
	if err != nil {
		return nil, err
	}
	dir, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	const divider = "\n-- environment --\n"
	var script strings.Builder
	for _, module := range modules {
		fmt.Fprintf(&script, "code=$(%s sh load %s) && eval \"$code\" || exit\n", shell.Quote(program), shell.Quote(module))
	}
	script.WriteString("printf %s " + shell.Quote(divider) + "; exec /usr/bin/env -0")
	text, outcome, err := Output(ctx, Command{Text: script.String(), Dir: dir, Environ: environ})
	if err != nil {
		return nil, err
	}
	messages, listing, loaded := strings.Cut(text, divider)
	if !outcome.OK() || !loaded {
		return nil, fmt.Errorf("can't load %s: %s", strings.Join(modules, " "), strings.Join(strings.Fields(messages), " "))
	}
	return strings.Split(strings.TrimSuffix(listing, "\x00"), "\x00"), nil
}

func moduleProgram(environ shell.Environ) (string, error) {
	for _, candidate := range []string{environ.Get("LMOD_CMD"), environ.Get("MODULES_CMD"), "modulecmd"} {
		if path, found := environ.LookPath(candidate); found {
			return path, nil
		}
	}
	return "", errors.New("this machine has no module command: LMOD_CMD and MODULES_CMD name none, and modulecmd is not on PATH")
}
