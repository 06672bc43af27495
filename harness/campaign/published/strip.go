package published

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/runhpc/runhpc/cfgparse/option"
)

// Stripped names what [Run.Strip] took out besides the description.
type Stripped struct {
	// Options are those of the config that belong to the publisher's machine.
	Options []string
	// Macros are those of the command line on which nothing that is left depends.
	Macros []string
}

// isDescription also takes in the fields of older tools, and misspelt ones.
func isDescription(key string) bool {
	if kind := option.Classify(key); kind == option.KindDescriptive || kind == option.KindNote {
		return true
	}
	return slices.ContainsFunc([]string{
		"notes", "hw_", "sw_", "fw_", "node_", "interconnect_", "system_", "tester", "test_sponsor", "test_date",
		"license", "prepared_by", "company_name", "machine_name",
	}, func(prefix string) bool { return strings.HasPrefix(key, prefix) })
}

// Strip takes out of the config, the overlay and the line all that tells of the publisher:
// descriptive fields, notes, comments, the macros that only they used, and local options.
// Include lines go too, so the text must have its includes in place. Every line keeps its number.
// ownOverlays are the user's, which may use the config's macros.
func (r *Run) Strip(ownOverlays string) Stripped {
	config, overlay := scan(r.Config.Text), scan(r.Config.Overlay)
	lines := slices.Concat(config, overlay)
	keepVariables(lines)
	var stripped Stripped
	var orphans []string
	for i, l := range lines {
		name, _ := option.Part(option.Canonical(l.key))
		if isLocal(name) && !slices.Contains(stripped.Options, name) {
			stripped.Options = append(stripped.Options, name)
		}
		if isLocal(name) || isDescription(l.key) || l.isInclude {
			orphans, lines[i] = append(orphans, references(l.code)...), line{}
		}
	}
	uses := macroUsesOf(slices.Concat(lines, scan(ownOverlays)), r.Line.Defines)
	uses.emptyOrphans(lines, orphans)
	r.Config.Text, r.Config.Overlay = join(lines[:len(config)]), join(lines[len(config):])

	var defines []option.Define
	for _, define := range r.Line.Defines {
		switch {
		case uses.isRead(define.Name):
			defines = append(defines, define)
		case uses.tested[define.Name]:
			defines = append(defines, option.Define{Name: define.Name})
		default:
			stripped.Macros = append(stripped.Macros, define.Name)
		}
	}
	r.setDefines(defines)
	return stripped
}

func join(lines []line) string {
	var text strings.Builder
	for _, l := range lines {
		text.WriteString(l.code + "\n")
	}
	if strings.TrimSpace(text.String()) == "" {
		return ""
	}
	return strings.TrimRight(text.String(), "\n") + "\n"
}

var variableUse = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\\?\$[\[{(]?\w+`) })

// keepVariables renames each field that a command uses, as in -N $node_compute_count, so that it describes nothing.
func keepVariables(lines []line) {
	const prefix = "published_"
	set, used := map[string]bool{}, map[string]bool{}
	for _, l := range lines {
		set[l.key] = isDescription(l.key)
	}
	for i, l := range lines {
		if set[l.key] || !strings.Contains(l.code, "$") {
			continue
		}
		lines[i].code = variableUse().ReplaceAllStringFunc(l.code, func(use string) string {
			name := strings.TrimLeft(use, "$[{(")
			if !set[name] {
				return use
			}
			used[name] = true
			return strings.TrimSuffix(use, name) + prefix + name
		})
	}
	for i, l := range lines {
		if used[l.key] {
			if lines[i].key = prefix + l.key; strings.HasPrefix(strings.TrimSpace(l.code), l.key) {
				lines[i].code = prefix + strings.TrimLeft(l.code, " \t")
			}
		}
	}
}

// macroUses tells which macros' values are read, and which are only tested for being defined.
type macroUses struct {
	reads  map[string]int
	tested map[string]bool
	// patterns stand for names that are built from other macros.
	patterns []string
}

// maxPatterns bounds the matching. Past it, every macro counts as read.
const maxPatterns = 100

func macroUsesOf(lines []line, defines []option.Define) *macroUses {
	u := &macroUses{reads: map[string]int{}, tested: map[string]bool{}}
	for _, l := range lines {
		isTest := l.directive == "ifdef" || l.directive == "ifndef" || l.directive == "undef"
		if isTest || l.directive == "if" || l.directive == "elif" {
			for word := range strings.FieldsFuncSeq(l.argument, func(r rune) bool { return !isNameRune(r) }) {
				u.tested[word] = true
			}
		}
		if !isTest || strings.Count(l.code, "%{") > 1 || !strings.HasPrefix(l.argument, "%{") {
			u.add(l.code)
		}
	}
	for _, define := range defines {
		u.add(define.Value)
	}
	return u
}

func (u *macroUses) add(text string) {
	for _, name := range references(text) {
		if u.reads[name]++; u.reads[name] == 1 && strings.Contains(name, "*") {
			u.patterns = append(u.patterns, name)
		}
	}
}

func (u *macroUses) isRead(name string) bool {
	return u.reads[name] > 0 || len(u.patterns) > maxPatterns || slices.ContainsFunc(u.patterns, func(pattern string) bool {
		matches, _ := path.Match(pattern, name)
		return matches
	})
}

// emptyOrphans takes the value out of each %define that only removed lines read, directly or through another.
func (u *macroUses) emptyOrphans(lines []line, orphans []string) {
	definitions := map[string][]int{}
	for i, l := range lines {
		if name := l.macro(); l.directive == "define" && !strings.HasPrefix(l.argument[min(len(name), len(l.argument)):], "%{") && !strings.HasPrefix(l.argument, "%{") {
			definitions[name] = append(definitions[name], i)
		}
	}
	for len(orphans) > 0 {
		name := orphans[0]
		if orphans = orphans[1:]; u.isRead(name) {
			continue
		}
		for _, i := range definitions[name] {
			for _, inner := range references(lines[i].code) {
				u.reads[inner]--
				orphans = append(orphans, inner)
			}
			lines[i].code = "%define " + name
		}
		delete(definitions, name)
	}
}
