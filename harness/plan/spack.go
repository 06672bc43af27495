package plan

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/runhpc/runhpc/internal/diag"
	"github.com/runhpc/runhpc/internal/shell"
	"github.com/runhpc/runhpc/internal/textfile"
)

const (
	// spackNoMatch is how Spack says that a spec is not installed.
	spackNoMatch = "matches no installed packages"
	// messageWidth is as much of another program's message as ours quote.
	messageWidth = 400
)

func (p *planner) spackProgram(environ shell.Environ) string {
	if path := p.find(environ, "spack"); path != "" || environ.Get("SPACK_ROOT") == "" {
		return path
	}
	return p.find(environ, filepath.Join(environ.Get("SPACK_ROOT"), "bin", "spack"))
}

// unlocated leaves it to the shell to ask Spack, for a plan that is only shown.
func unlocated(b *Build, spec string) *Installed {
	return &Installed{Spack: spec, Word: fmt.Sprintf(`"$(spack location -i %s)"/bin/%s`, shell.Quote(spec), b.Spec.Exe)}
}

// fromSpack takes a program, and the environment that finds its MPI's launcher,
// from an installed package. The package may be found and yet lack the program.
func (p *planner) fromSpack(t *target, b *Build, spec string) (absence string, found bool) {
	spack := p.spackProgram(b.Environ)
	switch {
	case strings.HasPrefix(spec, "-"):
		return fmt.Sprintf("%q is no Spack spec", spec), false
	case spack == "" && p.canLookUp(t, "spack"):
		return "spack is not on PATH", false
	case !p.mayStart():
		b.Installed = unlocated(b, spec)
		return "", true
	}
	located := p.ask(shell.Join([]string{spack, "location", "-i", spec}), b.Environ)
	// Warnings may come before the prefix, or after it.
	lines := strings.Split(located.Text, "\n")
	prefix := slices.IndexFunc(lines, filepath.IsAbs)
	switch {
	case !located.OK && strings.Contains(located.Text, spackNoMatch):
		return "Spack has no installed " + spec, false
	case !located.OK || prefix < 0:
		p.spackFailed(t, b, spec, located)
		return "", true
	}
	if absence := fromPlace(b, lines[prefix]); absence != "" {
		return fmt.Sprintf("Spack's %s has no %s", spec, b.Spec.Exe), true
	}
	b.Installed.Spack = spec

	const divider = "\n-- environment --\n"
	loaded := p.ask(fmt.Sprintf(`code=$(%s) && eval "$code" && printf %%s %s && exec /usr/bin/env -0`,
		shell.Join([]string{spack, "load", "--sh", spec}), shell.Quote(divider)), b.Environ)
	_, listing, listed := strings.Cut(loaded.Text, divider)
	if !loaded.OK || !listed {
		// What a failed listing printed may be the caller's private environment.
		loaded.Text, _, _ = strings.Cut(loaded.Text, divider)
		p.spackFailed(t, b, spec, loaded)
		return "", true
	}
	b.Environ = strings.Split(strings.TrimSuffix(listing, "\x00"), "\x00")
	return "", true
}

// spackFailed reports an ambiguous spec, or a broken Spack. Neither shows that the software is absent.
func (p *planner) spackFailed(t *target, b *Build, spec string, answer Answer) {
	b.Installed = unlocated(b, spec)
	said := textfile.Printable(strings.Join(strings.Fields(answer.Text), " "), messageWidth)
	p.add(diag.Errorf(t.at(spackKey), "Spack can't supply %s: %s", spec, said).
		WithHint("set %s to a spec with one match, such as a /hash from `spack find -l`", spackKey))
}
