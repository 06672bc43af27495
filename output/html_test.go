package output_test

import (
	"context"
	"fmt"
	"math"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/net/html"

	"github.com/runhpc/runhpc/flags"
	"github.com/runhpc/runhpc/harness/result"
	"github.com/runhpc/runhpc/internal/testenv"
	"github.com/runhpc/runhpc/output/rsf"
)

// crowdedRun has base and peak of many benchmarks, a long name, two failures and curves.
func crowdedRun(t testing.TB, benchmarks, iterations int) *result.Result {
	r := toysRun(t)
	model := r.Benchmarks[0]
	r.Benchmarks, r.Suite.Members, r.Options.Iterations, r.Options.MeanAnyway = nil, nil, iterations, true
	for n := range benchmarks {
		b := model
		if b.Name, b.Reference = fmt.Sprintf("9%02d.toy", n), float64(20+n*37%90); n == 2 {
			b.Name += strings.Repeat("_with_a_long_name", 3)
		}
		r.Suite.Members = append(r.Suite.Members, b.Name)
		for speed, tune := range r.Tunes {
			b.Tune, b.Iterations = tune, nil
			for i := range iterations {
				seconds := 12 - float64(speed) + float64((i+n)*7%5)/4
				it := result.Iteration{Status: result.Success, Seconds: seconds, Timer: &result.Timer{Init: 0.8, Core: seconds - 2, Resid: 0.2, Total: seconds - 1}}
				if n == 0 {
					it.Metrics = pingPongMetrics(seconds / 12)
				}
				b.Iterations = append(b.Iterations, it)
			}
			r.Benchmarks = append(r.Benchmarks, b)
		}
	}
	r.Benchmarks[3].Iterations = []result.Iteration{{Status: result.CompileError, Errors: []string{"toy.c:3: error: expected ';'\nmake: *** Error 1"}}}
	it := &r.Benchmarks[6].Iterations[0]
	it.Status, it.Errors = result.ValidationError, []string{"toy.out differs at line 3\n2.000\n2.100"}
	return r
}

func pingPongMetrics(slowness float64) []result.Metric {
	latency := result.Metric{Name: "latency", Unit: "us"}
	bandwidth := result.Metric{Name: "bandwidth", Unit: "MB/s", HigherIsBetter: true}
	for size := int64(0); size <= 4<<20; size = max(1, 2*size) {
		us := slowness * (0.9 + float64(size)/11000)
		latency.Points = append(latency.Points, result.Point{Size: size, Value: math.Round(100*us) / 100})
		bandwidth.Points = append(bandwidth.Points, result.Point{Size: size, Value: math.Round(100*float64(size)/us) / 100})
	}
	return []result.Metric{latency, bandwidth, {Name: "rate", Unit: "Mmsg/s", HigherIsBetter: true, Value: math.Round(400/slowness) / 100}}
}

// pageText gives what a page says, with one space between elements.
func pageText(t *testing.T, page string) string {
	document, err := html.Parse(strings.NewReader(page))
	if err != nil {
		t.Fatal(err)
	}
	var words []string
	for node := range document.Descendants() {
		if node.Type == html.TextNode && node.Parent.Data != "style" {
			words = append(words, node.Data)
		}
	}
	return squeezed(strings.Join(words, " "))
}

func TestHTMLPutsScoreAndValidityFirst(t *testing.T) {
	text := pageText(t, reportAs(t, "html", toysRun(t)))
	mustHold(t, text, "toys_base 4.00 toys_peak 5.00 Valid and reportable Answers All correct Run rules Met", "64 GB detected")

	r := crowdedRun(t, 5, 3)
	r.Resumed = true
	summary, rest, _ := strings.Cut(pageText(t, reportAs(t, "html", r)), "Failures Results")
	mustHold(t, summary, "Est. toys_base (partial)", "Answers Wrong or missing 901.toy (peak): compile error", "Run rules Not met The run was resumed", "A partial score")
	mustHold(t, rest, "903.toy (base): wrong output (VE) in iteration 1 toy.out differs at line 3 2.000 2.100",
		"900.toy 12.5 1.60 8.0% 12.0 (1.67) 12.5 (1.60) 13.0 (1.54)", "900.toy (base): latency (us, lower is better)", "4 MiB 398.13 382.20 414.05")
}

func TestChartBarsFollowTheOptions(t *testing.T) {
	baseBars := regexp.MustCompile(`<rect class="base" x="0.00%" width="([\d.]+)%"`)
	for _, c := range []struct {
		change func(*result.Result)
		want   string
	}{
		{func(*result.Result) {}, "16.67 66.67"}, // the ratios 2 and 8, on an axis to 12
		{func(r *result.Result) { r.Options.GraphMax = 20 }, "10.00 40.00"},
		{func(r *result.Result) { r.Options.GraphMin, r.Options.GraphMax = 1, 5 }, "25.00 100.00"},
		{func(r *result.Result) { r.Options.GraphMin = 99 }, "16.67 66.67"},
		{func(r *result.Result) {
			for i := range r.Benchmarks {
				r.Benchmarks[i].Reference = 0
			}
		}, "6.67 83.33"}, // 10 s and 125 s, on an axis to 150
	} {
		r := toysRun(t)
		r.Options.GraphMin, r.Options.GraphMax, r.Options.GraphAuto = 0, 0, false
		c.change(r)
		var widths []string
		for _, match := range baseBars.FindAllStringSubmatch(reportAs(t, "html", r), -1) {
			widths = append(widths, match[1])
		}
		if got := strings.Join(widths, " "); got != c.want {
			t.Errorf("with %+v the bars are %s%% long, want %s", r.Options, got, c.want)
		}
	}
}

func TestNotesHaveLinks(t *testing.T) {
	r := toysRun(t)
	r.Description.Notes = []result.Notes{{Lines: []string{
		"See https://example.org/a?b=1&c=2.", "LINK https://example.org/bios AS [the BIOS guide] and LINK http://example.org AS this", "LINK javascript:alert(1) AS [no]",
	}}}
	mustHold(t, reportAs(t, "html", r), `See <a href="https://example.org/a?b=1&amp;c=2" rel="noreferrer">https://example.org/a?b=1&amp;c=2</a>.`,
		`the BIOS guide (<a href="https://example.org/bios" `, `this (<a href="http://example.org" `, "\nno (javascript:alert(1))")
}

func TestReportsEmbedTheRawFile(t *testing.T) {
	for _, r := range []*result.Result{hostileRun(t), crowdedRun(t, 4, 1), {}} {
		for _, name := range []string{"html", "pdf"} {
			embedded, err := rsf.Read(name, []byte(reportAs(t, name, r)))
			if err != nil || embedded.Origin.Raw != reportAs(t, "rsf", r) {
				t.Errorf("%s does not hold the raw file: %v", name, err)
			}
		}
	}
}

// describedRun has a flags file whose prose is markup.
func describedRun(t *testing.T, markup string) *result.Result {
	r := toysRun(t)
	r.FlagsFiles = []flags.File{{Name: "site.xml", Text: `<?xml version="1.0"?><flagsdescription><filename>site</filename><title>Site flags</title>
<submit_command><![CDATA[` + markup + `]]></submit_command><header><![CDATA[` + markup + `]]></header>
<flag name="O2" class="optimization" regexp="-O2"><include flag="inline"/><![CDATA[` + markup + `]]></flag>
<flag name="inline" class="optimization"><example>-finline</example>Inlines calls.</flag></flagsdescription>`}}
	return r
}

func TestFlagsReport(t *testing.T) {
	page := reportAs(t, "flags", describedRun(t, `<p>Goes <b>fast</b>.</p></div><table><tr><td>left open`))
	mustHold(t, page, `<div class="prose"><p>Goes <b>fast</b>.</p><table><tbody><tr><td>left open</td></tr></tbody></table></div>`)
	mustHold(t, pageText(t, page), "-O2 optimization · OPTIMIZE Goes fast", "Includes -finline", "Implicitly included flags -finline optimization Inlines calls.",
		"Site flags", `Peak Unknown Flags`)
	for _, link := range regexp.MustCompile(`href="#([^"]*)"`).FindAllStringSubmatch(page, -1) {
		mustHold(t, page, `id="`+link[1]+`"`)
	}
}

// TestHostileTextInChromium serves each page without its content security
// policy, so that the escaping alone has to hold.
func TestHostileTextInChromium(t *testing.T) {
	testenv.Need(t, "chromium")
	const hostile = `</pre></title><script>document.body.append("RAN"+"!")</script><img src="/loaded" onerror="document.body.append('RAN'+'!')">` +
		`<link rel=stylesheet href=/loaded><style>@import "/loaded";</style><iframe src=/loaded></iframe><a href="javascript:1" style="background:url(/loaded)">é港</a>`
	r := describedRun(t, hostile)
	r.Description.Notes = []result.Notes{{Lines: []string{"note " + hostile}}}
	r.Description.Fields = []result.Field{{Name: "system_name", Lines: []string{hostile}}}
	r.Benchmarks[2].Build.Steps[0].Variables[1].Value = "-D<script>x</script>"
	r.Benchmarks[1].Iterations[0].Metrics[0].Name, r.Config.Text = hostile, hostile
	policy := regexp.MustCompile(`<meta http-equiv="Content-Security-Policy" content="default-src 'none'.*>`)
	pages := reportAs(t, "html", r) + reportAs(t, "flags", r) + comparisonAs(t, "html", toysRun(t), r)
	if found := len(policy.FindAllString(pages, -1)); found != 3 {
		t.Errorf("%d of 3 pages forbid loading", found)
	}

	var loads atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		if request.URL.Path != "/" {
			loads.Add(1)
			return
		}
		fmt.Fprint(w, policy.ReplaceAllString(pages, ""), `<script>document.body.append("scripts"+" work")</script>`)
	}))
	defer server.Close()
	dom := loadInChromium(t, server.URL)
	mustHold(t, pageText(t, dom), "scripts work", "note "+hostile, "-D<script>x</script>")
	if strings.Contains(dom, "RAN!") || loads.Load() > 0 || strings.Contains(dom, `<a href="javascript`) {
		t.Errorf("a script ran, or %d things were loaded:\n%s", loads.Load(), dom)
	}
}

func loadInChromium(t *testing.T, url string) string {
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	args := strings.Fields("--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update --disable-sync --dump-dom")
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox")
	}
	var complaints strings.Builder
	chromium := exec.CommandContext(ctx, "chromium", slices.Concat(args, []string{"--user-data-dir=" + t.TempDir(), url})...)
	chromium.Stderr = &complaints
	dom, err := chromium.Output()
	if err != nil {
		t.Fatalf("chromium: %v\n%s", err, &complaints)
	}
	return string(dom)
}
