package output

import (
	"bytes"
	"embed"
	"fmt"
	"html/template"
	"io"
	"strings"
	"sync"

	"github.com/runhpc/runhpc/harness/result"
	"github.com/runhpc/runhpc/output/rsf"
)

//go:embed html/*.html html/*.css
var htmlFiles embed.FS

// htmlTemplates holds every page and the parts that they share.
var htmlTemplates = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{
		// Charts are placed in percentages, so they fit any width while their text keeps its size.
		"across": func(at float64) string { return fmt.Sprintf("%.2f%%", 100*at) },
		"up":     func(at float64) string { return fmt.Sprintf("%.2f%%", 100*(1-at)) },
		"join":   strings.Join,
		"linked": linked,
	}).ParseFS(htmlFiles, "html/*"))
})

// renderHTML writes a page, with trailer as its last lines.
func renderHTML(w io.Writer, name string, data any, trailer string) error {
	var text bytes.Buffer
	if err := htmlTemplates().ExecuteTemplate(&text, name, data); err != nil {
		return err
	}
	text.WriteString(trailer)
	_, err := text.WriteTo(w)
	return err
}

// writeHTML writes one file that needs no script and loads nothing.
func writeHTML(w io.Writer, r *result.Result) error {
	raw, err := rsf.EmbedHTML(r)
	if err != nil {
		return err
	}
	return renderHTML(w, "result.html", newFlagsPage(r), raw)
}
