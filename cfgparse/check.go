package cfgparse

import (
	"path/filepath"
	"strings"

	"github.com/runhpc/runhpc/cfgparse/option"
	"github.com/runhpc/runhpc/internal/diag"
)

// Check says what is wrong with a key's value, for a caller that needs it:
// undefined macros, pasted characters, or the wrong type. A name that
// continues with numbers is checked with all its parts. A fault in text that
// only goes into a report is a warning.
func (s Settings) Check(name string) diag.List {
	if s.config == nil {
		return nil
	}
	keys := s.config.parts[option.Canonical(name)]
	if keys == nil {
		keys = []*key{s.config.lookup(name)}
	}
	var found diag.List
	for _, k := range keys {
		if v, ok := s.get(k); ok {
			for _, d := range s.config.checkValue(k, v) {
				found.Add(redacted(d))
			}
		}
	}
	return found
}

func (c *Config) checkValue(k *key, v Value) diag.List {
	found := v.problems
	onlyReported := k.kind == option.KindDescriptive || k.kind == option.KindNote
	for _, use := range v.Undefined {
		d := c.macros.undefinedMacro(use)
		if onlyReported {
			d.Severity = diag.Warning
		}
		found.Add(d)
	}
	if onlyReported {
		return found
	}
	found.Add(checkCharacters(k, v)...)
	if len(found) == 0 && k.option != nil {
		found.Add(checkType(k, v)...)
	}
	return append(found, checkSplitPaths(k, v)...)
}

func checkCharacters(k *key, v Value) diag.List {
	text := v.Text
	for _, f := range v.Frozen {
		// A folder is called what it is called.
		if f.isPath() {
			text = strings.ReplaceAll(text, f.Text, "")
		}
	}
	odd, ok := findOddCharacter(text)
	if !ok || k.name == "output_root" && odd.r != 0 && v.At().File == LayerCommandLine {
		return nil
	}
	at := v.At()
	for _, o := range v.Origins {
		if strings.ContainsRune(o.Text, odd.r) {
			at = pointAt(o.Place, string(odd.r))
			break
		}
	}
	d := diag.Errorf(at, "%s has %s", k.name, odd).WithHint("%s", odd.remedy())
	if odd.r != 0 && (k.kind == option.KindEnv || k.kind == option.KindPreEnv) {
		d.Severity = diag.Warning
	}
	return diag.List{d}
}

func checkType(k *key, v Value) diag.List {
	switch {
	case k.name == "label" || k.name == "expid" && v.Text != "":
		return checkFolderName(k, v)
	case k.option.Type == option.Bool && v.Text == "":
		return nil
	}
	err := option.Validate(k.option, v.Text)
	if err == nil {
		return nil
	}
	d := diag.Errorf(v.At(), "%s: %v", k.name, err)
	if k.option.Type == option.Count || k.option.Type == option.Int {
		switch {
		case strings.ContainsAny(v.Text, "$`"):
			d.Hint = "write %{ENV_NAME} for an environment variable, or $[name] for another setting"
		case strings.ContainsAny(v.Text, "*/+("):
			d.Hint = "only a macro's value is computed: write %define n (2*64), then " + k.name + " = %{n}"
		case strings.Contains(v.Text, ".") && strings.Contains(v.At().Source, "%{"):
			d.Hint = "the macro's division leaves a remainder; choose numbers that divide, or round down with int(...)"
		}
	}
	return diag.List{d}
}

// checkFolderName is for a value that becomes part of a path, and so must not lead out of the output root.
func checkFolderName(k *key, v Value) diag.List {
	switch {
	case len(v.Text) > maxFolderName:
		return diag.List{diag.Errorf(v.At(), "the %s is longer than the limit of %d characters", k.name, maxFolderName)}
	case strings.Trim(v.Text, ".") != "" && !strings.ContainsFunc(v.Text, func(r rune) bool { return !isLabelRune(r) }):
		return nil
	case k.name == "label":
		return diag.List{diag.Errorf(v.At(), "%q is not a label", v.Text).WithHint("a label has letters, digits, _, - and .")}
	}
	fault := "can't name a folder"
	if !filepath.IsLocal(v.Text) {
		fault = "leads out of the output root"
	}
	return diag.List{diag.Errorf(v.At(), "expid %q %s", v.Text, fault).WithHint("use only letters, digits, _, - and .; output_root moves the output")}
}

// checkSplitPaths warns where the shell would cut $[top] or $[configpath] in two.
func checkSplitPaths(k *key, v Value) diag.List {
	if k.kind != option.KindMakeVariable && k.whole != submitKey || strings.ContainsAny(v.Text, `"'`) {
		return nil
	}
	var found diag.List
	for _, f := range v.Frozen {
		if f.isPath() && strings.ContainsAny(f.Text, blanks) {
			found.Add(diag.Warnf(f.At, "$[%s] is %q, which the shell will split at the blank", f.Key, f.Text).WithHint(`write "$[%s]" with the quotes`, f.Key))
		}
	}
	return found
}

func (f Frozen) isPath() bool { return f.Key == "top" || f.Key == "configpath" }
