package output

import (
	"io"

	"github.com/runhpc/runhpc/harness/result"
)

// writeConfig gives the config that ran. The overlay comes last, under the
// heading that makes it a layer again when the file is read.
func writeConfig(w io.Writer, r *result.Result) error {
	var p textPage
	p.WriteString(r.Config.Text)
	gap := func() {
		if p.Len() > 0 && p.Bytes()[p.Len()-1] != '\n' {
			p.blank(1)
		}
		p.blank(1)
	}
	if len(r.Config.Macros) > 0 {
		gap()
		p.line("# The config read these macros from the host and the environment. To repeat one, pass --define NAME=VALUE.")
		for _, macro := range r.Config.Macros {
			p.line("#   " + macro.Name + "=" + macro.Value)
		}
	}
	if r.Config.Overlay != "" {
		gap()
		p.WriteString(r.Config.Overlay)
	}
	_, err := p.WriteTo(w)
	return err
}
