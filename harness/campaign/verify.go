package campaign

import (
	"fmt"
	"strings"

	"github.com/runhpc/runhpc/harness/result"
	"github.com/runhpc/runhpc/internal/diag"
	"github.com/runhpc/runhpc/internal/textfile"
	"github.com/runhpc/runhpc/output/rsf"
)

// maxFindingWidth cuts a finding that quotes an absurd value from the file.
const maxFindingWidth = 400

// Verify works out each result's checksum, ratios, selections and scores again.
// Whether the run was valid is another matter, which it only mentions.
func (c *Caller) Verify(paths []string) error {
	if len(paths) == 0 {
		return noResultNamed()
	}
	var outcome error
	for _, path := range paths {
		r, err := rsf.Load(path)
		if err != nil {
			c.diagnose(diag.List{diag.From(err, diag.Place{})})
			outcome = ErrRefused
			continue
		}
		findings := rsf.Verify(r)
		if len(findings) == 0 {
			c.printf("%s: OK: %s\n", path, textfile.Printable(standing(r), maxFindingWidth))
			continue
		}
		c.printf("%s: FAILED\n", path)
		for _, finding := range findings {
			c.printf("  %s\n", textfile.Printable(finding, maxFindingWidth))
		}
		if outcome == nil {
			outcome = ErrFailed
		}
	}
	return outcome
}

// standing gives the scores to six decimals, and what the run was worth.
func standing(r *result.Result) string {
	var parts []string
	for _, tune := range r.Tunes {
		if score := r.Score(tune); score.OK {
			text := fmt.Sprintf("%s = %.6f", r.MetricName(tune), score.Value)
			if r.Estimated() {
				text = "Est. " + text
			}
			if score.Partial {
				text += " (partial)"
			}
			parts = append(parts, text)
		}
	}
	if parts == nil {
		parts = []string{"no score"}
	}
	switch validity := r.Validity(); {
	case !validity.Correct():
		parts = append(parts, "the run had wrong or missing answers")
	case !validity.Reportable():
		parts = append(parts, "the run is not reportable")
	}
	return strings.Join(parts, "; ")
}
