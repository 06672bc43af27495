package flags

import (
	"encoding/xml"
	"errors"
	"fmt"
	"html"
	"io"
	"slices"
	"strings"

	"github.com/runhpc/runhpc/internal/diag"
	"github.com/runhpc/runhpc/internal/textfile"
)

// Limits on flags files, far above real use.
const (
	// maxSize is the most bytes of all the files together.
	maxSize = 2 << 20
	// maxSplit is the most files that [Split] gives. The last holds whatever is left.
	maxSplit    = 100
	maxDepth    = 100
	maxElements = 100_000
)

const rootElement = "flagsdescription"

// Split undoes the concatenation of flags files in a raw file. Joining the
// texts gives rawflags again. Each file takes the name that it suggests for itself.
func Split(rawflags string) []File {
	var files []File
	for strings.TrimSpace(rawflags) != "" {
		end := len(rawflags)
		if closed := strings.Index(rawflags, "</"+rootElement); closed >= 0 && len(files)+1 < maxSplit {
			if next := strings.Index(rawflags[closed:], "<?xml "); next >= 0 {
				end = closed + next
			}
		}
		name := fmt.Sprintf("flags-%d", len(files)+1)
		if _, rest, ok := strings.Cut(rawflags[:end], "<filename>"); ok {
			if suggested, _, ok := strings.Cut(rest, "</filename>"); ok && baseName(suggested) != "" {
				name = baseName(suggested)
			}
		}
		files = append(files, File{Name: name + ".xml", Text: rawflags[:end]})
		rawflags = rawflags[end:]
	}
	return files
}

// baseName makes a suggested file name safe to use as one.
func baseName(suggested string) string {
	name := strings.TrimSuffix(strings.TrimSuffix(strings.TrimSpace(suggested), ".xml"), ".html")
	return strings.Map(func(r rune) rune {
		if r < 0x80 && isAlphanumeric(byte(r)) || r == '.' || r == '-' {
			return r
		}
		return '_'
	}, name)
}

// An element is a node of a flags file. One without a name is text.
type element struct {
	name, text string
	line       int
	attributes []xml.Attr
	children   []*element
}

func (e *element) attribute(name string) string {
	for _, a := range e.attributes {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}

// content gives what the element holds, with any markup that was written
// outside CDATA put back, and without the children that are named.
func (e *element) content(without ...string) string {
	var out strings.Builder
	for _, child := range e.children {
		if !slices.Contains(without, child.name) {
			child.write(&out)
		}
	}
	return strings.TrimSpace(out.String())
}

func (e *element) write(out *strings.Builder) {
	if e.name == "" {
		out.WriteString(e.text)
		return
	}
	out.WriteString("<" + e.name)
	for _, a := range e.attributes {
		out.WriteString(" " + a.Name.Local + `="` + html.EscapeString(a.Value) + `"`)
	}
	out.WriteString(">")
	for _, child := range e.children {
		child.write(out)
	}
	if !slices.Contains(xml.HTMLAutoClose, e.name) {
		out.WriteString("</" + e.name + ">")
	}
}

// parseXML returns a nameless element that holds the documents of a text, as
// far as they could be read, and the line at which reading stopped.
func parseXML(text string) (top *element, line int, err error) {
	decoder := xml.NewDecoder(strings.NewReader(textfile.Decode([]byte(text))))
	decoder.Strict, decoder.Entity, decoder.AutoClose = false, xml.HTMLEntity, xml.HTMLAutoClose
	// The text is UTF-8 by now, whatever it declares.
	decoder.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil }
	top = &element{}
	open := []*element{top}
	for count := 0; ; {
		line, _ = decoder.InputPos()
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return top, line, nil
		}
		if syntax, ok := errors.AsType[*xml.SyntaxError](err); ok {
			return top, syntax.Line, errors.New(syntax.Msg)
		}
		parent := open[len(open)-1]
		switch token := token.(type) {
		case xml.StartElement:
			child := &element{name: token.Name.Local, line: line, attributes: token.Attr}
			parent.children, open = append(parent.children, child), append(open, child)
			count++
		case xml.EndElement:
			open = open[:max(len(open)-1, 1)]
		case xml.CharData:
			parent.children = append(parent.children, &element{text: string(token)})
			count++
		}
		switch {
		case err != nil:
			return top, line, err
		case len(open) > maxDepth:
			return top, line, fmt.Errorf("elements are nested deeper than the limit of %d", maxDepth)
		case count > maxElements:
			return top, line, fmt.Errorf("it has more than the limit of %d elements", maxElements)
		}
	}
}

// read adds the documents of one file to the catalog.
func (c *Catalog) read(file File) (problems diag.List) {
	top, line, err := parseXML(file.Text)
	before := len(c.documents)
	for _, root := range top.children {
		if root.name == rootElement {
			problems.Add(c.readDocument(file.Name, root)...)
		}
	}
	switch {
	case err != nil:
		problems.Add(diag.Errorf(diag.Place{File: file.Name, Line: line}, "can't read this flags file: %v", err).
			WithHint("mend the XML; put HTML inside <![CDATA[ ... ]]>"))
	case len(c.documents) == before:
		problems.Add(diag.Errorf(diag.Place{File: file.Name}, "not a flags file: it has no <%s> element", rootElement).
			WithHint("name the XML source, not the HTML page that was made from it"))
	}
	return problems
}

func (c *Catalog) readDocument(source string, root *element) (problems diag.List) {
	document := Document{Source: source}
	for _, e := range root.children {
		at := diag.Place{File: source, Line: e.line}
		switch e.name {
		case "":
		case "filename":
			document.Filename = baseName(e.content())
		case "title":
			document.Title = e.content()
		case "style":
			document.Style = e.content()
		case "header":
			if e.attribute("class") == "" {
				document.Header += asHTML(e.content())
			}
		case "flag":
			problems.Add(c.readFlag(at, e)...)
		default:
			if title := proseTitle(e.name); title == "" {
				problems.Add(diag.Warnf(at, "<%s> is not part of a flags file, and is ignored", e.name))
			} else if text := e.content(); text != "" {
				document.Sections = append(document.Sections, Prose{e.name, title, asHTML(text)})
			}
		}
	}
	c.documents = append(c.documents, document)
	return problems
}

func proseTitle(element string) string {
	return map[string]string{
		"submit_command":    "Submit Commands",
		"fdo_settings":      "Feedback-Directed Optimization",
		"sw_environment":    "Software Environment",
		"os_tuning":         "Operating System Tuning",
		"virtual_machine":   "Virtual Machine Settings",
		"firmware":          "Firmware Settings",
		"parts":             "Parts",
		"platform_settings": "Platform Settings",
	}[element]
}

func (c *Catalog) readFlag(at diag.Place, e *element) diag.List {
	r := &rule{
		at: at, name: e.attribute("name"), class: Class(e.attribute("class")), pattern: e.attribute("regexp"),
		compilers:   strings.Fields(strings.ReplaceAll(e.attribute("compilers"), ",", " ")),
		description: asHTML(e.content("example", "ex_replacement", "include", "display")),
	}
	switch {
	case r.name == "":
		return diag.List{diag.Warnf(at, "a flag without a name is ignored")}
	case !slices.Contains([]Class{Compiler, Portability, Optimization, Other, Mandatory, Forbidden, Unknown}, r.class):
		return diag.List{diag.Warnf(at, "flag %s is ignored: %q is not a class", r.name, r.class).
			WithHint("use compiler, portability, optimization, other or forbidden")}
	}
	for _, child := range e.children {
		switch child.name {
		case "example":
			r.example = child.content()
		case "display":
			r.hidden = slices.Contains([]string{"0", "no", "off"}, strings.ToLower(child.attribute("enable")))
		case "include":
			if name := child.attribute("flag"); name != "" {
				r.implies = append(r.implies, implication{name, child.attribute("flagtext")})
			} else {
				r.includeText = append(r.includeText, child.attribute("text"))
			}
		}
	}
	c.add(r)
	if r.class == Mandatory {
		// Otherwise a file could keep any flag out of the report.
		r.class = Other
		return diag.List{diag.Warnf(at, "flag %s is listed as other: the class mandatory is reserved for the harness", r.name)}
	}
	return nil
}

func (c *Catalog) add(r *rule) {
	if r.pattern == "" {
		r.pattern = defaultPattern(r.name)
	}
	r.prefix = literalPrefix(r.pattern)
	c.rules = append(c.rules, r)
	if c.byName[r.name] == nil {
		c.byName[r.name] = r
	}
}

func asHTML(text string) string {
	if text == "" || strings.ContainsAny(text, "<>") {
		return text
	}
	return "<p>" + text + "</p>"
}
