package plan

import (
	"slices"
	"strconv"
	"strings"

	"github.com/runhpc/runhpc/cfgparse/option"
	"github.com/runhpc/runhpc/harness/result"
	"github.com/runhpc/runhpc/internal/diag"
	"github.com/runhpc/runhpc/internal/shell"
)

// threadVariables follow the threads setting, whatever else sets them.
var threadVariables = []string{"ACC_NUM_CORES", "OMP_NUM_THREADS"}

func (p *planner) preEnv(view reader) []result.Setting {
	if !p.header.flag("preenv") {
		return nil
	}
	var variables []result.Setting
	for _, key := range view.Keys(option.KindPreEnv) {
		value, _ := view.Get(key)
		view.checkFrozen(key, value)
		variables = append(variables, result.Setting{Name: strings.TrimPrefix(key, option.PreEnvPrefix), Value: view.text(key)})
	}
	return variables
}

type environKey struct {
	suite   *suite
	modules string
}

// environ gives the caller's environment with the modules loaded and the preENV_ values set.
func (p *planner) environ(s *suite, settings reader) shell.Environ {
	key := environKey{s, settings.text("modules")}
	if environ, known := p.environs[key]; known {
		return environ
	}
	environ := p.Host.Environ
	if modules := settings.list("modules"); len(modules) > 0 && p.Host.WithModules != nil {
		loaded, err := p.Host.WithModules(modules)
		if err != nil {
			p.add(diag.Errorf(settings.at("modules"), "%v", err).WithHint("`module avail` lists the modules of this machine"))
			// With that, the programs that the modules supply are not reported missing too.
			p.Host.WithModules = nil
		} else {
			environ = loaded
		}
	}
	// Configs and wrapper scripts count on $SPEC.
	entries := []string{"SPEC=" + p.Host.Top}
	for _, v := range s.preEnv {
		entries = append(entries, v.Name+"="+v.Value)
	}
	environ = environ.With(entries...)
	for _, name := range []string{"SPEC_NO_RUNDIR_DEL", "SPEC_HPC2021_NO_RUNDIR_DEL"} {
		if _, set := environ.Lookup(name); set {
			p.plan.FreshRunDirs = true
		}
	}
	p.environs[key] = environ
	return environ
}

// variables gives what is set for a benchmark's own processes.
func (p *planner) variables(t *target, builtin builtins) []Variable {
	threads := strconv.Itoa(t.count("threads"))
	var variables []Variable
	for _, key := range t.envKeys() {
		variables = append(variables, Variable{strings.TrimPrefix(key, option.EnvPrefix), Template(t.expand(key, builtin))})
	}
	for _, name := range threadVariables {
		variables = append(variables, Variable{name, Template(threads)})
	}
	return variables
}

// envKeys lists the ENV_ settings that are in force.
func (r reader) envKeys() []string {
	if !r.flag("env_vars") {
		return nil
	}
	return slices.DeleteFunc(r.Keys(option.KindEnv), func(key string) bool {
		return slices.Contains(threadVariables, strings.TrimPrefix(key, option.EnvPrefix))
	})
}
