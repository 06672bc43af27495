package flags

import (
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/dlclark/regexp2/v2"

	"github.com/runhpc/runhpc/internal/diag"
)

const (
	// maxPatternTime is how long one pattern may take over one match.
	maxPatternTime = 100 * time.Millisecond
	// A match that takes over slowMatch counts against maxSlowTime, after which no pattern is tried.
	slowMatch   = time.Millisecond
	maxSlowTime = 500 * time.Millisecond
	// maxPatternLength is in bytes.
	maxPatternLength = 16 << 10
	endOfWord        = `(?=\s|$)`
)

// A rule is one flag element of a user's file.
type rule struct {
	at                   diag.Place
	name                 string
	class                Class
	compilers            []string
	description, example string
	hidden               bool
	implies              []implication
	includeText          []string

	pattern string
	// prefix starts every match, so most patterns need never be compiled.
	prefix   string
	compiled *regexp2.Regexp
	disabled bool
}

// An implication names a flag that another turns on, and the text to show for it.
type implication struct{ name, text string }

// defaultPattern derives the pattern of a flag that gives only its name.
func defaultPattern(name string) string {
	lead := `[-/]`
	if rest, ok := strings.CutPrefix(name, "F-"); ok {
		lead, name = `-`, rest
	} else if rest, ok := strings.CutPrefix(name, "f-"); ok {
		lead, name = `(?i)[-/]`, rest
	}
	pattern := lead + regexp.QuoteMeta(strings.Replace(name, ":", "=", 1))
	if !strings.Contains(name, ":") {
		pattern += `(?:\([^\)]+\))?(?:=\S*)?`
	}
	if name != "" && isAlphanumeric(name[len(name)-1]) {
		// The end of a word counts too, since a list or a value may end in punctuation.
		return pattern + `(?:\b|` + endOfWord + `)`
	}
	return pattern + endOfWord
}

// literalPrefix gives text with which every match must start; "" is always right.
func literalPrefix(pattern string) string {
	withoutEnds := strings.NewReplacer(`(?:\b|`+endOfWord+`)`, "", endOfWord, "").Replace(pattern)
	if strings.Contains(withoutEnds, "|") {
		return ""
	}
	n := 0
	for n < len(pattern) && (isAlphanumeric(pattern[n]) || strings.IndexByte("-_=,", pattern[n]) >= 0) {
		n++
	}
	if n > 0 && n < len(pattern) && (strings.IndexByte("?*{", pattern[n]) >= 0 || strings.HasPrefix(pattern[n:], "(?#")) {
		n--
	}
	return pattern[:n]
}

func isAlphanumeric(b byte) bool {
	return '0' <= b && b <= '9' || 'a' <= b|0x20 && b|0x20 <= 'z'
}

func (r *rule) appliesTo(compilers []string) bool {
	return len(r.compilers) == 0 || slices.ContainsFunc(compilers, func(name string) bool {
		return slices.Contains(r.compilers, name)
	})
}

// match gives the non-empty match of r at the start of the text, then its captures.
func (c *Catalog) match(r *rule, text *cursor) []string {
	if r.disabled || c.slowTime > maxSlowTime || !strings.HasPrefix(text.rest, r.prefix) || !c.compile(r) {
		return nil
	}
	found := c.timedMatch(r, text.runes)
	if found == nil || found.String() == "" || !strings.HasPrefix(text.rest, found.String()) {
		return nil
	}
	var captures []string
	for _, group := range found.Groups() {
		captures = append(captures, group.String())
	}
	return captures
}

// timedMatch tries a slow match twice, so that a stall of a busy machine can't make a flag unknown.
func (c *Catalog) timedMatch(r *rule, text []rune) (found *regexp2.Match) {
	var spent time.Duration
	var err error
	for range 2 {
		start := time.Now()
		found, err = r.compiled.FindRunesMatch(text)
		took := time.Since(start)
		if err == nil && took < slowMatch {
			return found
		}
		spent += took
	}
	if err != nil {
		c.disable(r, "its pattern took longer than the limit of "+maxPatternTime.String())
	}
	if c.slowTime += spent; c.slowTime > maxSlowTime {
		c.problems.Add(diag.Warnf(r.at, "no more flags are matched: slow patterns, such as that of %s, took longer than the limit of %s", r.name, maxSlowTime))
	}
	return found
}

func (c *Catalog) compile(r *rule) bool {
	if r.compiled != nil {
		return true
	}
	if len(r.pattern) > maxPatternLength {
		c.disable(r, "its pattern is longer than the limit of 16 KiB")
		return false
	}
	compiled, err := regexp2.Compile(`\A(?:`+r.pattern+`)`, regexp2.OptionMaintainCaptureOrder())
	if err != nil {
		c.disable(r, err.Error())
		return false
	}
	compiled.MatchTimeout = maxPatternTime
	r.compiled = compiled
	return true
}

func (c *Catalog) disable(r *rule, why string) {
	r.disabled = true
	c.problems.Add(diag.Warnf(r.at, "flag %s is ignored: %s", r.name, why))
}

// expand fills in $1 to $9, passing each capture through escape.
func expand(template string, captures []string, escape func(string) string) string {
	if !strings.ContainsAny(template, `$\`) {
		return template
	}
	var out strings.Builder
	for i := 0; i < len(template); i++ {
		next := byte(0)
		if i+1 < len(template) {
			next = template[i+1]
		}
		switch {
		case template[i] == '\\' && (next == '$' || next == '\\'):
			out.WriteByte(next)
			i++
		case template[i] == '$' && '1' <= next && next <= '9':
			if n := int(next - '0'); n < len(captures) && out.Len() <= maxValueLength {
				out.WriteString(escape(captures[n]))
			}
			i++
		default:
			out.WriteByte(template[i])
		}
	}
	return out.String()
}

func verbatim(text string) string { return text }
