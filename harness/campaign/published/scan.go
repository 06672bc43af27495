package published

import (
	"strings"

	"github.com/runhpc/runhpc/cfgparse/option"
)

// A line is one line of a config as written, in whatever branch of a conditional.
// The config's own reader can't serve here, since it passes over the branches not taken.
type line struct {
	// code is the line without its comment.
	code string
	// key is the setting that the line starts or goes on with.
	key string
	// directive is the word after %, and argument is the rest.
	directive, argument string
	isInclude           bool
}

// scan gives a line for each line of the text, up to SPEC's checksums.
func scan(text string) []line {
	var lines []line
	var open, heredoc string
	for raw := range strings.Lines(text) {
		raw = strings.TrimRight(raw, "\r\n")
		l := line{code: withoutComment(raw), key: open}
		bare := strings.TrimSpace(l.code)
		switch {
		case strings.HasPrefix(raw, layerHeading):
			open, heredoc = "", ""
			lines = append(lines, line{code: layerHeading + plainName(raw[len(layerHeading):], "overlay")})
			continue
		case strings.HasPrefix(raw, "%") && !strings.HasPrefix(raw, "%{"):
			l.key = ""
			l.directive, l.argument = cutWord(bare[1:])
			lines = append(lines, l)
			continue
		case heredoc != "":
			if l.code = raw; strings.TrimSpace(raw) == heredoc {
				heredoc = ""
			}
		case bare == "__HASH__" || bare == "__MD5__":
			return lines
		case open == "":
			l.isInclude = strings.HasPrefix(bare, "include:")
			l.key, heredoc = settingOf(bare)
		}
		if strings.HasPrefix(l.key, "notes") {
			l.code = raw
		}
		if open = ""; heredoc != "" || strings.HasSuffix(l.code, `\`) {
			open = l.key
		}
		lines = append(lines, l)
	}
	return lines
}

func withoutComment(text string) string {
	for i := range len(text) {
		if text[i] == '#' && (i == 0 || text[i-1] != '\\') {
			if strings.TrimSpace(text[:i]) == "" {
				return ""
			}
			return text[:i]
		}
	}
	return text
}

// cutWord splits off the first name.
func cutWord(text string) (word, rest string) {
	text = strings.TrimSpace(text)
	rest = strings.TrimLeftFunc(text, isNameRune)
	return text[:len(text)-len(rest)], strings.TrimSpace(rest)
}

// settingOf gives the key that a line sets, if it does, and the word that ends its heredoc.
func settingOf(code string) (key, heredoc string) {
	name, value, assigns := strings.Cut(code, "=")
	isMarker := strings.HasSuffix(code, ":") && !strings.HasPrefix(code, "notes") && !strings.ContainsAny(strings.ReplaceAll(code, ", ", ","), " \t/")
	if !assigns || isMarker && !isDescription(name) && option.Classify(name) == option.KindUser {
		return "", ""
	}
	if word, found := strings.CutPrefix(strings.TrimSpace(value), "<<"); found && isMacroName(strings.ReplaceAll(strings.TrimSpace(word), ".", "_")) {
		heredoc = strings.TrimSpace(word)
	}
	return strings.TrimRight(name, "+ \t"), heredoc
}

// macro gives the name that a %define, %undef, %ifdef or %ifndef is about.
func (l line) macro() string {
	name, _ := cutWord(strings.TrimPrefix(l.argument, "%{"))
	return name
}

func isMacroName(name string) bool {
	return name != "" && strings.TrimLeftFunc(name, isNameRune) == ""
}

// references lists the macros that text uses. A name that is built from another macro has * in that place.
func references(text string) []string {
	var found []string
	var open [][]byte
	for i := 0; i < len(text); i++ {
		last := len(open) - 1
		switch {
		case strings.HasPrefix(text[i:], "%{"):
			open, i = append(open, nil), i+1
		case last < 0:
		case text[i] == '}':
			if found, open = append(found, string(open[last])), open[:last]; last > 0 {
				open[last-1] = append(open[last-1], '*')
			}
		default:
			open[last] = append(open[last], text[i])
		}
	}
	return found
}
