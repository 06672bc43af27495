package output

import (
	"html/template"
	"io"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/microcosm-cc/bluemonday"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/runhpc/runhpc/flags"
	"github.com/runhpc/runhpc/harness/result"
)

// writeFlagsReport describes each flag that was used, with the prose of the flags files.
func writeFlagsReport(w io.Writer, r *result.Result) error {
	return renderHTML(w, "flags.html", newFlagsPage(r), "")
}

// A flagsPage adds what the flags files say to a page.
type flagsPage struct {
	*page
	// Glossary describes each distinct flag once, and Implied those that they turn on.
	Glossary, Implied []*flagEntry
	Headers, Prose    []flagsProse
	entries           map[flagKey]*flagEntry
}

type flagKey struct {
	text, name, source string
	class              flags.Class
}

type flagEntry struct {
	flags.Use
	Anchor    string
	Meaning   template.HTML
	Variables []string
	Includes  []*flagEntry
}

type flagsProse struct {
	Title string
	Body  template.HTML
}

func newFlagsPage(r *result.Result) *flagsPage {
	p := &flagsPage{page: newPage(r), entries: map[flagKey]*flagEntry{}}
	for _, section := range p.Flags {
		for _, group := range section.Groups {
			for _, use := range group.Uses {
				entry := p.enter(use, &p.Glossary)
				if !slices.Contains(entry.Variables, use.Variable) {
					entry.Variables = append(entry.Variables, use.Variable)
				}
				entry.Misplaced = entry.Misplaced || use.Misplaced
			}
		}
	}
	for _, entry := range p.Glossary {
		for _, implied := range entry.Implied {
			entry.Includes = append(entry.Includes, p.enter(implied, &p.Implied))
		}
	}
	for _, document := range r.Catalog().Documents() {
		if strings.TrimSpace(document.Header) != "" {
			p.Headers = append(p.Headers, flagsProse{document.Title, sanitized(document.Header)})
		}
		for _, prose := range document.Sections {
			p.Prose = append(p.Prose, flagsProse{prose.Title, sanitized(prose.HTML)})
		}
	}
	return p
}

func keyOfFlag(use flags.Use) flagKey { return flagKey{use.Text, use.Name, use.Source, use.Class} }

// enter finds a flag's entry, adding it to list if it is new.
func (p *flagsPage) enter(use flags.Use, list *[]*flagEntry) *flagEntry {
	key := keyOfFlag(use)
	if p.entries[key] == nil {
		p.entries[key] = &flagEntry{Use: use, Anchor: "flag-" + strconv.Itoa(len(p.entries)+1), Meaning: sanitized(use.Description)}
		*list = append(*list, p.entries[key])
	}
	return p.entries[key]
}

// Anchor gives the id of a flag's description.
func (p *flagsPage) Anchor(use flags.Use) string { return p.entries[keyOfFlag(use)].Anchor }

// prosePolicy keeps text markup and links. It allows no image, style, id or
// form, so a flags file can neither load anything nor restyle the report.
var prosePolicy = sync.OnceValue(func() *bluemonday.Policy {
	policy := bluemonday.NewPolicy()
	policy.AllowElements(strings.Fields(`p br b i u em strong tt code kbd samp var pre sub sup small blockquote div span
		h1 h2 h3 h4 h5 h6 ul ol li dl dt dd table caption thead tbody tr th td`)...)
	policy.AllowAttrs("colspan", "rowspan").Matching(bluemonday.Integer).OnElements("td", "th")
	policy.AllowAttrs("href").OnElements("a")
	policy.AllowURLSchemes("http", "https", "mailto")
	policy.RequireNoReferrerOnLinks(true)
	return policy
})

// sanitized makes a flags file's HTML safe. It first closes what the file left
// open, which bluemonday does not do, so that the rest of the page stays out of it.
func sanitized(markup string) template.HTML {
	nodes, err := html.ParseFragment(strings.NewReader(markup), &html.Node{Type: html.ElementNode, Data: "div", DataAtom: atom.Div})
	var balanced strings.Builder
	for i := 0; err == nil && i < len(nodes); i++ {
		err = html.Render(&balanced, nodes[i])
	}
	if err != nil {
		return template.HTML(template.HTMLEscapeString(markup))
	}
	return template.HTML(prosePolicy().Sanitize(balanced.String()))
}
