package campaign

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/runhpc/runhpc/benchspec"
	"github.com/runhpc/runhpc/harness/build"
	"github.com/runhpc/runhpc/harness/plan"
	"github.com/runhpc/runhpc/internal/diag"
)

// listSources names each file of a build, with a digest of its content.
func listSources(b *plan.Build, digests *build.Digests) (string, error) {
	var text strings.Builder
	for _, file := range b.Files {
		digest, err := digests.Of(file)
		if err != nil {
			return "", err
		}
		fmt.Fprintf(&text, " %q %s", file.Name, digest)
	}
	return text.String(), nil
}

// sourceHashes gives a hash of the manifest and the sources of each build. An order copies neither.
func sourceHashes(p *plan.Plan, digests *build.Digests) (map[string]string, error) {
	hashes := map[string]string{}
	for _, b := range p.Builds {
		sources, err := listSources(b, digests)
		if err != nil {
			return nil, err
		}
		var manifest []byte
		if b.Spec.Dir != "" {
			if manifest, err = os.ReadFile(filepath.Join(b.Spec.Dir, benchspec.ManifestName)); err != nil {
				return nil, err
			}
		}
		hashes[buildName(b)] = shortHash(string(manifest) + sources)
	}
	return hashes, nil
}

func buildName(b *plan.Build) string { return fmt.Sprintf("%s (%s)", b.Benchmark, b.Tune) }

// checkSources keeps an edit that was made during the wait from being built and run as if it had been checked.
func (pt *point) checkSources(p *planned) error {
	now, err := sourceHashes(p.plan, new(build.Digests))
	if err != nil {
		return err
	}
	for _, b := range p.plan.Builds {
		if name := buildName(b); pt.Sources[name] != "" && pt.Sources[name] != now[name] {
			p.problems.Add(diag.Errorf(diag.Place{}, "the sources or the manifest of %s have changed since they were checked", name).
				WithHint("put them back as they were and resume, or start a new run"))
		}
	}
	return nil
}
