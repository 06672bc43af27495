package output

import (
	"encoding/xml"
	"fmt"
	"io"
	"strings"

	"github.com/runhpc/runhpc/harness/result"
)

type junitSuite struct {
	XMLName    xml.Name        `xml:"testsuite"`
	Name       string          `xml:"name,attr"`
	Tests      int             `xml:"tests,attr"`
	Failures   int             `xml:"failures,attr"`
	Errors     int             `xml:"errors,attr"`
	Skipped    int             `xml:"skipped,attr"`
	Time       string          `xml:"time,attr"`
	Timestamp  string          `xml:"timestamp,attr,omitempty"`
	Hostname   string          `xml:"hostname,attr,omitempty"`
	Properties []junitProperty `xml:"properties>property"`
	Cases      []junitCase     `xml:"testcase"`
	Output     string          `xml:"system-out"`
}

type junitProperty struct {
	Name  string `xml:"name,attr"`
	Value string `xml:"value,attr"`
}

type junitCase struct {
	Class   string        `xml:"classname,attr"`
	Name    string        `xml:"name,attr"`
	Time    string        `xml:"time,attr,omitempty"`
	Failure *junitOutcome `xml:"failure"`
	Error   *junitOutcome `xml:"error"`
	Skipped *junitOutcome `xml:"skipped"`
	Output  string        `xml:"system-out,omitempty"`
}

type junitOutcome struct {
	Message string `xml:"message,attr"`
	Type    string `xml:"type,attr,omitempty"`
	Text    string `xml:",chardata"`
}

// writeJUnit gives a test case for each benchmark and one for the run rules.
func writeJUnit(w io.Writer, r *result.Result) error {
	v := newView(r)
	suite := junitSuite{Name: r.BaseName(), Hostname: r.Host, Output: strings.Join(append(v.Caveats, v.Footer...), "\n")}
	if !r.Started.IsZero() {
		suite.Timestamp = r.Started.UTC().Format("2006-01-02T15:04:05")
	}
	suite.Properties = []junitProperty{{"reportable", fmt.Sprint(v.Validity.Reportable())}}
	for _, score := range v.Scores {
		if score.OK {
			suite.Properties = append(suite.Properties, junitProperty{score.Label, allDigits(score.Value)})
		}
	}
	var total float64
	for _, b := range v.entries() {
		c, seconds := benchmarkCase(r, b)
		suite.add(c)
		total += seconds
	}
	for _, s := range r.Skipped {
		suite.add(junitCase{Class: r.Suite.Name, Name: s.Name, Skipped: &junitOutcome{Message: s.Reason}})
	}
	suite.add(rulesCase(v))
	suite.Time = fmt.Sprintf("%.6f", total)

	text, err := xml.MarshalIndent(struct {
		XMLName xml.Name `xml:"testsuites"`
		Suite   junitSuite
	}{Suite: suite}, "", "  ")
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(w, "%s%s\n", xml.Header, text)
	return err
}

func (s *junitSuite) add(c junitCase) {
	s.Cases = append(s.Cases, c)
	s.Tests++
	switch {
	case c.Failure != nil:
		s.Failures++
	case c.Error != nil:
		s.Errors++
	case c.Skipped != nil:
		s.Skipped++
	}
}

// benchmarkCase takes the time of the selected iteration, so that a CI server's trends follow the score.
func benchmarkCase(r *result.Result, b *result.Benchmark) (c junitCase, seconds float64) {
	c = junitCase{Class: r.Suite.Name + "." + string(b.Tune), Name: b.Name}
	if i, ok := b.Selected(); ok {
		seconds = b.Iterations[i].Seconds
		c.Time = allDigits(seconds)
	}
	var runs, causes []string
	for i, it := range b.Iterations {
		runs = append(runs, fmt.Sprintf("iteration %d: %s, %s s", i+1, it.Status.Meaning(), allDigits(it.Seconds)))
		causes = append(causes, it.Errors...)
	}
	c.Output = strings.Join(runs, "\n")
	switch outcome := (&junitOutcome{r.Failure(b), string(b.Status()), strings.Join(causes, "\n")}); {
	case b.Status() == result.ValidationError:
		c.Failure = outcome
	case b.Status() == result.Success && outcome.Message != "":
		outcome.Type = string(result.NotRun)
		c.Error = outcome
	case outcome.Message != "":
		c.Error = outcome
	}
	return c, seconds
}

// rulesCase fails only a run that was meant to be reportable, or that can't be trusted.
func rulesCase(v *view) junitCase {
	r, broken := v.Result, v.Validity.BrokenRules
	c := junitCase{Class: r.Suite.Name, Name: "run rules"}
	switch {
	case len(r.Benchmarks) == 0:
		c.Error = &junitOutcome{Message: v.Validity.Failures[0]}
	case len(broken) == 0:
	case r.Options.Reportable || r.Edited:
		c.Failure = &junitOutcome{Message: broken[0], Text: strings.Join(broken, "\n")}
	default:
		c.Skipped = &junitOutcome{Message: strings.Join(broken, "; ")}
	}
	return c
}
