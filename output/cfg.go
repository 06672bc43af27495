package output

import (
	"io"
	"strings"

	"github.com/runhpc/runhpc/harness/result"
)

// writeConfig gives the config that ran. What shaped it from outside follows
// as comments, so that the file still runs as it is.
func writeConfig(w io.Writer, r *result.Result) error {
	var p textPage
	p.WriteString(r.Config.Text)
	section := func(advice string) {
		if p.Len() > 0 && p.Bytes()[p.Len()-1] != '\n' {
			p.blank(1)
		}
		p.blank(1)
		p.line("# " + advice)
	}
	if r.Config.Overlay != "" {
		section(`The run also had this overlay. Save it without the leading "#| ", and pass --overlay FILE.`)
		for line := range strings.Lines(r.Config.Overlay) {
			p.line("#| " + strings.TrimSuffix(line, "\n"))
		}
	}
	if len(r.Config.Macros) > 0 {
		section("The config read these macros from the host and the environment. To repeat one, pass --define NAME=VALUE.")
		for _, macro := range r.Config.Macros {
			p.line("#   " + macro.Name + "=" + macro.Value)
		}
	}
	_, err := p.WriteTo(w)
	return err
}
