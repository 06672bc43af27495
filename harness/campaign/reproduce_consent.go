package campaign

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/term"

	"github.com/runhpc/runhpc/cfgparse/option"
	"github.com/runhpc/runhpc/harness"
	"github.com/runhpc/runhpc/harness/plan"
	"github.com/runhpc/runhpc/internal/diag"
	"github.com/runhpc/runhpc/internal/textfile"
)

// seekConsent shows all that the published file would have this machine do, and waits for a yes.
func (r *reproduction) seekConsent(ctx context.Context, shown *Caller, p *planned) error {
	commands := commandsOf(p, r.Executable) + r.takenFromHere(p)
	if r.Yes {
		shown.diagnose(r.problems)
		shown.printf("%s\n", commands)
		return context.Cause(ctx)
	}
	// The commands go where the question does, even if standard output is a file.
	_, _ = fmt.Fprintln(r.Err, visible(commands))
	shown.diagnose(p.problems)
	if file, isFile := r.In.(*os.File); !isFile || !term.IsTerminal(int(file.Fd())) {
		return diag.Errorf(diag.Place{}, "nothing was run, since there is no terminal on which to ask").WithHint("read the commands above, and add --yes to run them")
	}
	_, _ = io.WriteString(r.Err, "Run these commands, as you? [y/N] ")
	answer := make(chan string, 1)
	go func() {
		text, _ := bufio.NewReader(r.In).ReadString('\n')
		answer <- strings.ToLower(strings.TrimSpace(text))
	}()
	select {
	case <-ctx.Done():
		_, _ = io.WriteString(r.Err, "\nNothing was run.\n")
		return context.Cause(ctx)
	case text := <-answer:
		if text == "y" || text == "yes" {
			return nil
		}
	}
	_, _ = io.WriteString(r.Err, "Nothing was run.\n")
	return ErrRefused
}

// commandsOf is what --fake prints, with each variable once, and then what a run does besides.
func commandsOf(p *planned, executable string) string {
	var text strings.Builder
	text.WriteString("# These commands would run. A variable is shown again only where it changes.\n")
	exported := map[string]string{}
	for line := range strings.Lines(harness.Fake(p.plan, executable)) {
		name, _, _ := strings.Cut(line, "=")
		if !strings.HasPrefix(line, "export ") || exported[name] != line {
			text.WriteString(line)
		}
		exported[name] = line
	}
	if besides := sideEffects(p); len(besides) > 0 {
		text.WriteString("\n# Besides\n" + textfile.Redact(strings.Join(besides, "\n")) + "\n")
	}
	return text.String()
}

// takenFromHere names the files and variables of this machine that the published file would copy into our result.
func (r *reproduction) takenFromHere(p *planned) string {
	var text strings.Builder
	for _, path := range r.included {
		text.WriteString("copied into the result, as an include: " + path + "\n")
	}
	for _, macro := range p.config.MacrosRead() {
		if name, isVariable := strings.CutPrefix(macro.Name, option.EnvPrefix); isVariable {
			text.WriteString("copied into the result, from your environment: $" + name + "\n")
		}
	}
	return text.String()
}

// sideEffects lists what a config can start or fetch that is on no compile or launch line.
func sideEffects(p *planned) []string {
	var found []string
	add := func(what, text string) {
		if line := what + ": " + text; text != "" && !slices.Contains(found, line) {
			found = append(found, line)
		}
	}
	add("sysinfo_program", p.plan.Sysinfo.Text)
	for _, url := range p.plan.FlagsURLs {
		if !p.plan.Network.Offline && (strings.HasPrefix(url.Text, "http:") || strings.HasPrefix(url.Text, "https:")) {
			add("fetched, unless it is here", url.Text)
		}
	}
	for _, b := range p.plan.Builds {
		add("make", strings.TrimSpace(b.Make.Command+" "+b.MakeFlags))
		for _, compiler := range b.Compilers {
			add("the compiler's version", compiler.Command+" "+compiler.VersionOption.Text)
		}
		for _, v := range b.Variables {
			if steersMake(b, v.Name, v.Value) {
				add("in the Makefile", v.Name+" = "+v.Value)
			}
		}
	}
	return found
}

// steersMake picks the variables through which make can start something that its commands don't show.
func steersMake(b *plan.Build, name, value string) bool {
	return b.Dynamic && value != "" || strings.Contains(value, "$(") || strings.Contains(value, "${") ||
		name == "RMRF" && value != "rm -rf" || name == "SHELL" || strings.HasPrefix(name, "MAKE") || strings.HasPrefix(name, "GNUMAKE")
}

// visible spells out the control characters with which a file could hide a command from its reader.
func visible(text string) string {
	var out strings.Builder
	for _, r := range text {
		if r != '\n' && r != '\t' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)) {
			fmt.Fprintf(&out, "<%U>", r)
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}
