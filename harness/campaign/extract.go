package campaign

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/runhpc/runhpc/cfgparse"
	"github.com/runhpc/runhpc/cfgparse/option"
	"github.com/runhpc/runhpc/harness/campaign/published"
	"github.com/runhpc/runhpc/internal/diag"
	"github.com/runhpc/runhpc/internal/shell"
	"github.com/runhpc/runhpc/internal/textfile"
)

const starterOverlay = "overlay.cfg"

// extract writes the published files for a person to read and adapt: all of them, or none.
func (r *reproduction) extract() error {
	files := []cfgparse.Source{{Name: publishedConfig, Text: r.source.Text}}
	if overlay := r.run.Config.Overlay; overlay != "" {
		files = append(files, cfgparse.Source{Name: publishedOverlay, Text: overlay})
	}
	for _, file := range r.run.FlagsFiles {
		files = append(files, cfgparse.Source{Name: file.Name, Text: file.Text})
	}
	scripts := published.Scripts(r.publishedNotes())
	for _, script := range scripts {
		files = append(files, cfgparse.Source{Name: filepath.Join("scripts", script.Name), Text: script.Text})
	}
	files = append(files, cfgparse.Source{Name: starterOverlay, Text: r.starter()})

	inputs := []string{r.absolute(r.file)}
	for _, file := range r.original.config.Files() {
		inputs = append(inputs, file.Path)
	}
	protected := statInputs(inputs)
	var obstacles diag.List
	for i, file := range files {
		files[i].Path = filepath.Join(r.Extract, file.Name)
		if err := protected.mayWrite(files[i].Path, r.Force); err != nil {
			obstacles.Add(diag.From(err, diag.Place{}).WithHint("extract to another folder; --force replaces a plain file that is not an input"))
		}
	}
	if r.diagnose(obstacles); obstacles.HasErrors() {
		return ErrRefused
	}
	for _, file := range files {
		if err := writeInFolder(file.Path, []byte(file.Text)); err != nil {
			return err
		}
		r.printf("Wrote %s\n", file.Path)
	}
	for _, d := range r.problems {
		d.Severity = diag.Warning
		r.diagnose(diag.List{d})
	}
	if len(scripts) > 0 {
		r.printf("The scripts come from the notes, and are not executable. Read each one before you put it where submit expects it.\n")
	}
	r.printf("Edit the overlay, and then see what would run:\n    %s\n",
		shell.Join([]string{"runhpc", "reproduce", r.file, "--overlay", filepath.Join(r.Extract, starterOverlay), "--fake"}))
	return nil
}

// starter gives an overlay that changes nothing yet, with the settings that most often must change.
func (r *reproduction) starter() string {
	values, missing := map[string][]string{}, map[string]bool{}
	for _, view := range r.original.views(nil) {
		keys := view.settings.Keys(option.KindMakeVariable, option.KindUser, option.KindEnv, option.KindPreEnv)
		for _, key := range append(keys, "ranks", "threads", "pmodel", "submit", "modules") {
			value, set := view.settings.Get(key)
			if set && !slices.Contains(values[key], value.Text) {
				values[key] = append(values[key], value.Text)
			}
			for _, use := range value.Undefined {
				missing[use.Name] = true
			}
		}
	}
	var text strings.Builder
	fmt.Fprintf(&text, "# An overlay for %q. Take the # off a line, and change its value.\n", filepath.Base(r.file))
	text.WriteString("# A setting here beats every section of the published config. Put a section marker\n" +
		"# above it to change only some benchmarks, or write NAME = %undef% to cancel it.\n")
	if len(missing) > 0 {
		text.WriteString("\n# The config needs these macros. A job, or --nodes and --tasks-per-node, sets those of Slurm.\n")
	}
	for _, name := range slices.Sorted(maps.Keys(missing)) {
		text.WriteString("#%define " + name + " VALUE\n")
	}
	text.WriteString("\ndefault:\n\n# Who you are. The publisher's description is never carried over.\n#tester =\n#test_sponsor =\n#license_num =\n#system_name =\n")
	text.WriteString("\n# The published settings. A name that is repeated differs between benchmarks or tunings.\n")
	for _, key := range slices.Sorted(maps.Keys(values)) {
		for _, value := range values[key] {
			for line := range strings.Lines(published.Assignment(key, value)) {
				text.WriteString("#" + line)
			}
		}
	}
	return textfile.Redact(text.String())
}
