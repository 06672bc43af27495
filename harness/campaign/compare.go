package campaign

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/runhpc/runhpc/harness/result"
	"github.com/runhpc/runhpc/internal/diag"
	"github.com/runhpc/runhpc/output"
	"github.com/runhpc/runhpc/output/rsf"
)

// CompareOptions are those of `runhpc compare`, as they were typed.
type CompareOptions struct {
	Tolerance, Format string
	// Out is a file, or "" for standard output.
	Out            string
	Scaling, Force bool
}

// Compare sets the first result against each of the others, or all on one curve.
func (c *Caller) Compare(paths []string, o CompareOptions) error {
	if len(paths) < 2 {
		return diag.Errorf(diag.Place{}, "compare needs at least two results").WithHint("as in `runhpc compare before.rsf after.rsf`")
	}
	if o.Scaling && o.Tolerance != "" {
		return diag.Errorf(diag.Place{}, "--tolerance has no meaning with --scaling, which gives no verdicts")
	}
	tolerance, err := parseTolerance(o.Tolerance)
	if err != nil {
		return err
	}
	format, err := o.format()
	if err != nil {
		return err
	}
	if o.Out != "" {
		if err := statInputs(paths).mayWrite(o.Out, o.Force); err != nil {
			return err
		}
	}
	results, err := c.loadResults(paths)
	if err != nil {
		return err
	}
	if o.Scaling {
		return c.scale(results, format, o.Out)
	}
	return c.compareWithFirst(results, tolerance, format, o.Out)
}

// parseTolerance reads a percentage, and gives a fraction. It refuses a bare
// 0.05, which could as well mean 5% as 0.05%.
func parseTolerance(text string) (float64, error) {
	if text == "" {
		return result.DefaultTolerance, nil
	}
	number, marked := strings.CutSuffix(text, "%")
	percent, err := strconv.ParseFloat(strings.TrimSpace(number), 64)
	switch {
	case err != nil || !(percent >= 0) || math.IsInf(percent, 0):
		return 0, diag.Errorf(diag.Place{}, "--tolerance %q is not a percentage of 0 or more", text).WithHint("write it as in --tolerance 5%%")
	case !marked && percent > 0 && percent < 1:
		return 0, diag.Errorf(diag.Place{}, "--tolerance %s is ambiguous", text).WithHint("write %.6g%% or %g%%", 100*percent, percent)
	}
	return percent / 100, nil
}

// format follows the extension of Out where none was asked for.
func (o CompareOptions) format() (output.CompareFormat, error) {
	if o.Format != "" {
		return output.ParseCompareFormat(o.Format)
	}
	byExtension, _ := output.ParseCompareFormat(strings.TrimPrefix(filepath.Ext(o.Out), "."))
	return cmp.Or(byExtension, output.CompareTable), nil
}

func (c *Caller) loadResults(paths []string) ([]result.Named, error) {
	var results []result.Named
	var problems diag.List
	texts := sharedTexts{}
	for _, path := range paths {
		r, err := rsf.LoadAny(path)
		if err != nil {
			problems.Add(diag.From(err, diag.Place{}))
			continue
		}
		texts.slim(r)
		results = append(results, result.Named{Name: path, Result: r})
	}
	if c.diagnose(problems); problems.HasErrors() {
		return nil, ErrRefused
	}
	return results, nil
}

// sharedTexts holds one copy of the long texts that a site's results have in common.
type sharedTexts map[string]string

// slim leaves of r what a comparison needs, so that a thousand results fit in memory.
func (s sharedTexts) slim(r *result.Result) {
	r.Origin.Raw = ""
	s.share(&r.Config.Text)
	for i := range r.FlagsFiles {
		s.share(&r.FlagsFiles[i].Text)
	}
	if verdict := r.Origin.Verdict; verdict != nil {
		for i := range verdict.FlagsFiles {
			s.share(&verdict.FlagsFiles[i].Text)
		}
	}
}

func (s sharedTexts) share(text *string) {
	if _, known := s[*text]; !known {
		s[*text] = *text
	}
	*text = s[*text]
}

// compareWithFirst never lets a pair without a verdict pass for a good one.
func (c *Caller) compareWithFirst(results []result.Named, tolerance float64, format output.CompareFormat, out string) error {
	var comparisons []result.Comparison
	var unjudged diag.List
	for _, b := range results[1:] {
		comparison := result.Compare(results[0], b, tolerance)
		if comparison.NoVerdict != "" {
			unjudged.Add(diag.Errorf(diag.Place{File: b.Name}, "no verdict against %s: %s", results[0].Name, comparison.NoVerdict))
		}
		comparisons = append(comparisons, comparison)
	}
	if err := c.emit(out, func(w io.Writer) error { return output.WriteComparison(w, format, comparisons...) }); err != nil {
		return err
	}
	c.diagnose(unjudged)
	switch {
	case slices.ContainsFunc(comparisons, result.Comparison.Regressed):
		return ErrFailed
	case unjudged != nil:
		return ErrRefused
	}
	return nil
}

func (c *Caller) scale(results []result.Named, format output.CompareFormat, out string) error {
	scaling, err := result.Scale(results)
	if err != nil {
		return err
	}
	if err := c.emit(out, func(w io.Writer) error { return output.WriteScaling(w, format, scaling) }); err != nil {
		return err
	}
	if scaling.Failed() {
		return ErrFailed
	}
	return nil
}

// emit writes to a file, or to standard output if path is "".
func (c *Caller) emit(path string, write func(io.Writer) error) error {
	if path == "" {
		return write(c.Out)
	}
	var text bytes.Buffer
	if err := write(&text); err != nil {
		return fmt.Errorf("can't make %s: %w", path, err)
	}
	if err := writeInFolder(path, text.Bytes()); err != nil {
		return err
	}
	c.printf("Wrote %s\n", path)
	return nil
}
