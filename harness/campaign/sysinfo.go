package campaign

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/runhpc/runhpc/cfgparse"
	"github.com/runhpc/runhpc/cfgparse/option"
	"github.com/runhpc/runhpc/harness/plan"
	"github.com/runhpc/runhpc/harness/result"
	"github.com/runhpc/runhpc/internal/diag"
	"github.com/runhpc/runhpc/internal/process"
	"github.com/runhpc/runhpc/internal/textfile"
)

const sysinfoTimeout = 5 * time.Minute

// sysinfo is what a sysinfo_program said. It is text for the reports, never config syntax.
type sysinfo struct {
	fields []result.Field
	notes  map[string][]string
}

func (e *execution) runSysinfo(ctx context.Context) (sysinfo, diag.List, error) {
	program := e.plan.Sysinfo
	if program.Text == "" || len(e.plan.Groups) == 0 {
		return sysinfo{}, nil, nil
	}
	log, err := process.Append(e.file("log"))
	if err != nil {
		return sysinfo{}, nil, err
	}
	defer log.Close()
	text, outcome, err := process.Output(ctx, process.Command{
		Text: program.Text, Dir: e.Dir, Environ: e.plan.Groups[0].Environ, Stderr: log, Timeout: sysinfoTimeout,
	})
	var problems diag.List
	if err == nil && !outcome.OK() {
		problems.Add(diag.Warnf(program.At, "sysinfo_program failed with %s", outcome).WithHint("its messages are in the log"))
	}
	return parseSysinfo(textfile.Redact(textfile.Decode([]byte(text)))), problems, err
}

// parseSysinfo drops the lines that set anything but a descriptive field or a note.
func parseSysinfo(text string) sysinfo {
	info := sysinfo{notes: map[string][]string{}}
	for line := range strings.Lines(text) {
		key, value, assigns := strings.Cut(strings.TrimRight(line, " \t\n"), "=")
		key = strings.TrimSpace(key)
		if note, isNote := option.ParseNote(key); assigns && isNote {
			info.notes[note.Section] = append(info.notes[note.Section], value)
		} else if field, known := option.Describe(key); assigns && known {
			i := slices.IndexFunc(info.fields, func(f result.Field) bool { return f.Name == field.Name })
			if i < 0 {
				i, info.fields = len(info.fields), append(info.fields, detected(field.Name))
			} else if key == field.Name {
				info.fields[i].Lines = nil
			}
			info.fields[i].Lines = append(info.fields[i].Lines, strings.TrimSpace(value))
		}
	}
	return info
}

// addTo lays sysinfo over a group's description as a last "default:" section would lie.
func (info sysinfo) addTo(group *plan.Group, header cfgparse.Settings) (result.Description, diag.List) {
	typed := group.Result.Description
	merged := result.Description{Fields: slices.Clone(typed.Fields)}
	var problems diag.List
	for _, field := range info.fields {
		at, inHeader := group.FieldPlaces[field.Name], header.Lines(field.Name)
		switch i := slices.IndexFunc(merged.Fields, func(f result.Field) bool { return f.Name == field.Name }); {
		case i < 0:
			merged.Fields = append(merged.Fields, field)
		case slices.ContainsFunc(inHeader, func(v cfgparse.Value) bool { return v.At() == at }):
			problems.Add(diag.Warnf(at, "sysinfo_program replaces %s with %q", field.Name, strings.Join(field.Lines, " ")))
			merged.Fields[i] = field
		}
	}
	for _, section := range option.NoteSections() {
		var lines []string
		if i := slices.IndexFunc(typed.Notes, func(n result.Notes) bool { return n.Section == section }); i >= 0 {
			lines = typed.Notes[i].Lines
		}
		if lines = slices.Concat(lines, info.notes[section]); len(lines) > 0 {
			merged.Notes = append(merged.Notes, result.Notes{Section: section, Lines: lines})
		}
	}
	return merged, problems
}
