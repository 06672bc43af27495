package process

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/runhpc/runhpc/internal/shell"
	"github.com/runhpc/runhpc/internal/textfile"
)

// moduleSetups set up the module command where no login shell has, as under cron or a CI runner.
var moduleSetups = []string{
	"/etc/profile.d/lmod.sh", "/etc/profile.d/z00_lmod.sh", "/etc/profile.d/modules.sh",
	"/usr/share/lmod/lmod/init/profile", "/usr/share/modules/init/sh", "/usr/share/Modules/init/sh",
}

// listEnviron prints the environment between two marks, apart from any messages.
const (
	environMark = "\n-- environment --\n"
	listEnviron = "printf %s '" + environMark + "'; /usr/bin/env -0; printf %s '" + environMark + "'\n"
)

// LoadModules gives the environment after loading modules in order, with Lmod or Environment Modules.
func LoadModules(ctx context.Context, environ shell.Environ, modules []string) (shell.Environ, error) {
	if i := slices.IndexFunc(modules, func(name string) bool { return strings.HasPrefix(name, "-") }); i >= 0 {
		return nil, fmt.Errorf("%s is not the name of a module", modules[i])
	}
	setup, err := moduleSetup(environ)
	if err != nil {
		return nil, err
	}
	script := listEnviron + setup + "\n"
	for _, module := range modules {
		// The failure is in the code that is printed, in the command's status, or in both.
		script += fmt.Sprintf(`code=$("${LMOD_CMD:-${MODULES_CMD:-modulecmd}}" sh load %s) && eval "$code" || exit`+"\n", shell.Quote(module))
	}
	dir, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	text, outcome, err := Output(ctx, Command{Text: script + listEnviron, Dir: dir, Environ: environ})
	if err != nil {
		return nil, err
	}
	// A marked listing, the messages, and another marked listing.
	parts := append(strings.Split(text, environMark), "", "")
	messages := parts[2]
	// Modules 3 tells of a failure only in words.
	if !outcome.OK() || len(parts) != 7 || strings.Contains(messages, ":ERROR:") {
		const width = 500
		return nil, fmt.Errorf("can't load %s: %s", strings.Join(modules, " "), textfile.Printable(strings.Join(strings.Fields(messages), " "), width))
	}
	return withChanges(environ, parts[1], parts[3]), nil
}

// moduleSetup gives the shell text that makes the module command ready.
func moduleSetup(environ shell.Environ) (string, error) {
	if environ.Get("LMOD_CMD") != "" || environ.Get("MODULES_CMD") != "" {
		return "", nil
	}
	_, onPath := environ.LookPath("modulecmd")
	if onPath && environ.Get("MODULEPATH") != "" {
		return "", nil
	}
	for _, path := range append([]string{environ.Get("MODULESHOME") + "/init/sh"}, moduleSetups...) {
		if _, err := os.Stat(path); err == nil {
			return ". " + shell.Quote(path), nil
		}
	}
	if onPath {
		return "", nil
	}
	return "", errors.New("this machine has no module command: LMOD_CMD, MODULES_CMD and MODULESHOME name none, and modulecmd is not on PATH")
}

// withChanges applies the difference between two listings. The later listing alone
// would lack what /bin/sh drops, such as a name with a hyphen.
func withChanges(environ shell.Environ, before, after string) shell.Environ {
	entries := func(listing string) shell.Environ {
		return strings.FieldsFunc(listing, func(r rune) bool { return r == 0 })
	}
	old, now := entries(before), entries(after)
	var removed []string
	for _, entry := range old {
		name, _, _ := strings.Cut(entry, "=")
		if _, kept := now.Lookup(name); !kept {
			removed = append(removed, name)
		}
	}
	changed := slices.DeleteFunc(now, func(entry string) bool { return slices.Contains(old, entry) })
	return environ.Without(removed...).With(changed...)
}
