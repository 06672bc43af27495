package published

import (
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/shell"

	"github.com/runhpc/runhpc/cfgparse/option"
	"github.com/runhpc/runhpc/harness/result"
)

// ParseInvocation reads the command line in the comment that opens a published config.
func ParseInvocation(invocation string) (option.Line, error) {
	// With each variable standing for itself and no command substitution, this only splits and unquotes.
	words, err := shell.Fields(invocation, func(name string) string {
		if name == "IFS" || strings.HasPrefix(name, "HOME") {
			return ""
		}
		return "$" + name
	})
	if err != nil || len(words) == 0 {
		words = strings.Fields(invocation)
	}
	// SPEC's tool ends the line with its own summary, in which colons join lists.
	for i := 1; i < len(words); i++ {
		if words[i-1] == "--tune" || words[i-1] == "--size" {
			words[i] = strings.ReplaceAll(words[i], ":", ",")
		}
	}
	return option.Parse(words[min(1, len(words)):], nil)
}

// isLocal picks out the options that say where, when and for whom a run took place, rather than what ran.
func isLocal(name string) bool {
	return strings.HasPrefix(name, "mail") && isOption(name) || slices.Contains([]string{
		"action", "nobuild", "rebuild", "output_root", "expid", "http_proxy", "version_url", "check_version",
		"scheduler", "walltime", "queue", "account", "scheduler_directive",
	}, name)
}

func isOption(name string) bool {
	_, known := option.Lookup(name)
	return known
}

// DropLocalOptions takes out of the line what belongs to the publisher's machine, and names it.
func (r *Run) DropLocalOptions() (dropped []string) {
	var names []string
	for _, name := range r.Line.Names() {
		o, isSetting := option.Lookup(name)
		shapesRun := slices.Contains([]string{"define", "undef", "standins", "review", "graph_auto", "graph_min", "graph_max"}, name)
		if shapesRun || isSetting && o.Status == option.Works && !isLocal(name) {
			continue
		}
		names = append(names, name)
		// To say that these are dropped would only puzzle: they are recovered, or ask for nothing.
		value := r.Line.Text(name)
		if !slices.Contains([]string{"config", "overlay", "runmode"}, name) && value != "false" && (name != "action" || value != "run" && value != "validate") {
			dropped = append(dropped, "--"+name)
		}
	}
	r.Line = r.Line.Without(names...)
	return dropped
}

// DefineArgs spells macros as options.
func DefineArgs(defines []option.Define) []string {
	var args []string
	for _, define := range defines {
		text := "--define=" + define.Name
		if define.HasValue {
			text += "=" + define.Value
		}
		args = append(args, text)
	}
	return args
}

func (r *Run) setDefines(defines []option.Define) {
	// Each name has been through Parse or isMacroName.
	line, _ := option.Parse(DefineArgs(defines), nil)
	r.Line = r.Line.Without("define", "undef").Merge(line)
}

// ReplayMacros defines the recorded macros that hold a count, such as host_cores, so that
// the config gives the published ranks and threads wherever it runs. It returns them. Macros
// that describe software or name paths are left to this machine, and so are those of the
// allocation if ownShape says that the user has chosen one.
func (r *Run) ReplayMacros(ownShape bool) (replayed []result.Setting) {
	chosen := func(name string) bool {
		return ownShape && (strings.HasPrefix(name, "alloc_") || strings.HasPrefix(name, "ENV_SLURM_") || strings.HasPrefix(name, "ENV_PBS_"))
	}
	defines := slices.DeleteFunc(slices.Clone(r.Line.Defines), func(d option.Define) bool { return chosen(d.Name) })
	for _, macro := range r.Config.Macros {
		if isCount(macro) && !chosen(macro.Name) {
			replayed, defines = append(replayed, macro), append(defines, option.Define{Name: macro.Name, Value: macro.Value, HasValue: true})
		}
	}
	r.setDefines(defines)
	return replayed
}

func isCount(macro result.Setting) bool {
	_, err := strconv.ParseUint(macro.Value, 10, 32)
	name := macro.Name
	return err == nil && isMacroName(name) && !strings.HasPrefix(name, "host_has_") && name != "host_root" && name != "hostname" && !strings.HasSuffix(name, "ID")
}

// YieldTo lets overlays beat the publisher's command line, which by itself beats any overlay.
// It drops each --define that they define, and returns as an overlay to go beneath them each option that they set.
func (r *Run) YieldTo(overlays string) (demoted string) {
	keys, macros := map[string]bool{}, map[string]bool{}
	for _, l := range scan(overlays) {
		name, _ := option.Part(option.Canonical(l.key))
		keys[name] = true
		if l.directive == "define" || l.directive == "undef" {
			macros[l.macro()] = true
		}
	}
	r.setDefines(slices.DeleteFunc(slices.Clone(r.Line.Defines), func(d option.Define) bool { return macros[d.Name] }))
	for _, setting := range r.Line.Settings {
		if keys[setting.Key] {
			demoted += Assignment(setting.Key, setting.Value)
			r.Line = r.Line.Without(setting.Key)
		}
	}
	return demoted
}

// Assignment gives the line of a config that sets a key.
func Assignment(key, value string) string {
	return strings.TrimSpace(key+" = "+strings.NewReplacer("#", `\#`, "\n", "\\\n").Replace(value)) + "\n"
}
