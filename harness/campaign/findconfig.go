package campaign

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/runhpc/runhpc/cfgparse"
	"github.com/runhpc/runhpc/cfgparse/option"
	"github.com/runhpc/runhpc/config"
	"github.com/runhpc/runhpc/internal/diag"
	"github.com/runhpc/runhpc/internal/textfile"
)

// findConfig reads the config of this name: a path, or a bare name in a config folder or among the examples.
func (c *Caller) findConfig(name string) (cfgparse.Source, error) {
	if name == "" {
		if source, found, err := c.findOnDisk("default.cfg"); found {
			return source, err
		}
		return example(config.Default)
	}
	if source, found, err := c.findOnDisk(name); found {
		return source, err
	}
	if source, err := example(strings.TrimSuffix(name, ".cfg") + ".cfg"); err == nil {
		return source, nil
	}
	return cfgparse.Source{}, c.noSuchConfig(name)
}

func (c *Caller) findOverlays(line option.Line) ([]cfgparse.Source, error) {
	var overlays []cfgparse.Source
	for _, name := range line.List("overlay") {
		overlay, err := c.findConfig(name)
		if err != nil {
			return nil, err
		}
		overlays = append(overlays, overlay)
	}
	return overlays, nil
}

func (c *Caller) configDirs(name string) []string {
	if strings.ContainsRune(name, filepath.Separator) {
		return []string{c.Dir}
	}
	return []string{c.Dir, filepath.Join(c.top(), "config"), filepath.Join(c.Dir, "config")}
}

func (c *Caller) findOnDisk(name string) (source cfgparse.Source, found bool, err error) {
	// "gnu" means gnu.cfg, even beside a program called gnu.
	spellings := []string{name + ".cfg", name}
	for _, dir := range c.configDirs(name) {
		for _, spelling := range spellings {
			path := spelling
			if !filepath.IsAbs(path) {
				path = filepath.Join(dir, spelling)
			}
			if !isFile(path) {
				continue
			}
			source = cfgparse.Source{Path: path, Name: spelling}
			if dir != c.Dir {
				source.Name = c.relative(path)
			}
			source.Text, err = textfile.Read(path)
			return source, true, err
		}
	}
	return source, false, nil
}

func example(name string) (cfgparse.Source, error) {
	text, err := config.Examples.ReadFile(name)
	return cfgparse.Source{Name: name, Text: string(text)}, err
}

func (c *Caller) noSuchConfig(name string) error {
	known, _ := fs.Glob(config.Examples, "*.cfg")
	examples := strings.Join(known, ", ")
	for _, dir := range c.configDirs(name) {
		beside, _ := fs.Glob(os.DirFS(filepath.Join(dir, filepath.Dir(name))), "*.cfg")
		known = append(known, beside...)
	}
	hint := diag.DidYouMean(strings.TrimSuffix(filepath.Base(name), ".cfg")+".cfg", known)
	if hint == "" {
		hint = "a bare name is also looked for in the config folder and among the built-in examples: " + examples
	}
	return diag.Errorf(diag.Place{}, "there is no config %s", name).WithHint("%s", hint)
}
