package campaign

import (
	"os"

	"github.com/runhpc/runhpc/benchspec/spectree"
	"github.com/runhpc/runhpc/internal/diag"
	"github.com/runhpc/runhpc/internal/shell"
)

// ImportOptions are those of `runhpc import`.
type ImportOptions struct {
	// Script prints only the commands for SPEC's tool.
	Script, Force bool
}

// Import writes a manifest for each benchmark of the licensed tree that the words name, else of the top.
func (c *Caller) Import(words []string, o ImportOptions) error {
	top := c.top()
	if len(words) > 1 {
		return diag.Errorf(diag.Place{}, "import takes the folder of one tree, not %s", shell.Join(words))
	} else if len(words) == 1 {
		top = c.absolute(words[0])
	}
	if err := spectree.Check(top); err != nil {
		return err
	}
	if o.Script {
		c.printf("%s", spectree.Script(top))
		return nil
	}
	manifests, problems := spectree.Import(top)
	incomplete, imported := len(problems) > 0, 0
	for _, manifest := range manifests {
		if err := c.writeManifest(manifest, o.Force); err != nil {
			problems.Add(diag.From(err, diag.Place{}))
		} else {
			imported++
		}
	}
	c.diagnose(problems)
	if imported > 0 {
		c.printf("Benchmarks imported: %d. To use them:\n    export SPEC=%s\n    runhpc list\n", imported, shell.Quote(top))
	}
	if incomplete {
		c.printf("\nSPEC's own tool generates the folders that import reads, compiling and running nothing. Paste this, and import again:\n\n%s", spectree.Script(top))
	}
	switch {
	case imported == 0:
		return ErrRefused
	case problems.HasErrors():
		return ErrFailed
	}
	return nil
}

func (c *Caller) writeManifest(manifest spectree.Manifest, force bool) error {
	if text, err := os.ReadFile(manifest.Path); err == nil && string(text) == manifest.Text {
		c.printf("Up to date: %s\n", c.relative(manifest.Path))
		return nil
	}
	if err := refuseToReplace(force, manifest.Path); err != nil {
		return err
	}
	return c.writeNew(manifest.Path, []byte(manifest.Text))
}
