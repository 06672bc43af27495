package plan

import (
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/runhpc/runhpc/harness/result"
	"github.com/runhpc/runhpc/internal/diag"
	"github.com/runhpc/runhpc/internal/ordered"
)

// An Action is what to do with the selected benchmarks.
type Action string

// The actions, under their main names.
const (
	Validate   Action = "validate"
	BuildOnly  Action = "build"
	BuildSetup Action = "buildsetup"
	RunSetup   Action = "runsetup"
	OnlyRun    Action = "onlyrun"
	Report     Action = "report"
	Clean      Action = "clean"
	Clobber    Action = "clobber"
	Trash      Action = "trash"
	Scrub      Action = "scrub"
)

// Cleans reports whether the action only removes things.
func (a Action) Cleans() bool { return a == Clean || a == Clobber || a == Trash || a == Scrub }

// Compiles reports whether the action needs executables.
func (a Action) Compiles() bool { return a == BuildOnly || a == RunSetup || a.Runs() }

// Runs reports whether the action starts benchmarks.
func (a Action) Runs() bool { return a == Validate || a == OnlyRun }

// Reports tells whether the action ends in results.
func (a Action) Reports() bool { return a == Validate || a == Report }

func (a Action) hasJobs() bool { return a.Runs() || a == RunSetup || a == Report }

// Options are the settings of the whole invocation.
type Options struct {
	Action           Action
	Top, OutputRoot  string
	ResultDir, Expid string
	Label, User      string
	Tunes            []result.Tune
	Sizes            []string
	Iterations       int
	Reportable       bool

	Rebuild, NoBuild, VerifyBinaries bool
	// BuildJobs is how many compilers may run at once, over all benchmarks.
	BuildJobs int

	IgnoreErrors, IgnoreInterrupt      bool
	Locking, StrictRunDirs             bool
	MinimizeBuildDirs, MinimizeRunDirs bool
	// FreshRunDirs rules out the reuse of run folders.
	FreshRunDirs bool

	Formats   string
	FormatsAt diag.Place
	FlagsURLs []Located
	Network   Network
	Sysinfo   Located
}

// Located is a value with the place that set it.
type Located struct {
	Text string
	At   diag.Place
}

// Network says how a flags file may be fetched.
type Network struct {
	Offline bool
	Proxy   string
	Timeout time.Duration
}

// maxIterations keeps a slip of the hand from planning without end.
const maxIterations = 100_000

// BenchmarkDir gives a benchmark's build, exe or run folder.
func (o *Options) BenchmarkDir(benchmark, kind string) string {
	return filepath.Join(o.OutputRoot, "benchspec", "HPC", benchmark, kind, o.Expid)
}

func (p *planner) readOptions() {
	h := p.header
	o := &p.plan.Options
	*o = Options{
		Action: p.action(), Top: p.Host.Top, Label: h.text("label"), User: p.Host.User,
		Expid: h.text("expid"), OutputRoot: p.outputRoot(),
		Tunes: tunes(h.list("tune")), Sizes: bounded(h, "size", ordered.Unique(h.list("size"))),
		Iterations: h.count("iterations"), Reportable: h.flag("reportable"),
		Rebuild: h.flag("rebuild"), NoBuild: h.flag("nobuild"), VerifyBinaries: h.flag("verify_binaries"),
		IgnoreErrors: h.flag("ignore_errors"), IgnoreInterrupt: h.flag("ignore_sigint"),
		Locking: h.flag("locking"), StrictRunDirs: h.flag("strict_rundir_verify"),
		MinimizeBuildDirs: h.flag("minimize_builddirs"), MinimizeRunDirs: h.flag("minimize_rundirs"),
		Formats: h.text("output_format"), FormatsAt: h.at("output_format"),
		Network: Network{Offline: h.flag("offline"), Proxy: h.text("http_proxy"), Timeout: h.seconds("http_timeout")},
		Sysinfo: Located{h.text("sysinfo_program"), h.at("sysinfo_program")},
	}
	o.ResultDir = filepath.Join(o.OutputRoot, "result", o.Expid)
	for _, line := range h.lines("flagsurl") {
		for _, url := range strings.FieldsFunc(line.Text, func(r rune) bool { return r == ',' || r == '\n' }) {
			o.FlagsURLs = append(o.FlagsURLs, Located{strings.TrimSpace(url), line.At()})
		}
	}
	o.FlagsURLs = bounded(h, "flagsurl", o.FlagsURLs)
	p.checkOptions()
}

func (p *planner) checkOptions() {
	h, o := p.header, &p.plan.Options
	// The plan has no use for these, but the run that follows it has.
	for _, key := range []string{"verbose", "teeout", "keeptmp", "table", "mean_anyway", "log_timestamp", "line_width", "log_line_width"} {
		h.need(key)
	}
	if o.Rebuild && o.NoBuild {
		p.add(diag.Errorf(h.at("nobuild"), "nobuild contradicts rebuild (%s)", h.at("rebuild")).WithHint("drop one of them"))
	}
	if o.Iterations > maxIterations {
		p.add(diag.Errorf(h.at("iterations"), "more iterations than the limit of %d", maxIterations))
	}
	for _, key := range []string{"tune", "size"} {
		if len(h.list(key)) == 0 {
			p.add(diag.Errorf(h.at(key), "%s is empty, so nothing would run", key))
		}
	}
	if !h.flag("setprocgroup") {
		p.add(diag.Notef(h.at("setprocgroup"), "each command gets a process group all the same, so that a timeout or an interrupt can end all of it"))
	}
}

func (p *planner) action() Action {
	switch name := strings.ToLower(p.header.text("action")); name {
	case "run":
		return Validate
	case "setup":
		return RunSetup
	case "realclean":
		return Trash
	default:
		return Action(name)
	}
}

func (p *planner) outputRoot() string {
	root := p.header.expand("output_root", p.globalBuiltin)
	switch {
	case filepath.IsAbs(root):
		return filepath.Clean(root)
	case strings.HasPrefix(root+"/", "~/") && p.Host.Environ.Get("HOME") != "":
		return filepath.Join(p.Host.Environ.Get("HOME"), root[1:])
	case root == "" && p.Host.Environ.Get("SPEC") == "":
		root = "runhpc-work"
	}
	return filepath.Join(p.Host.Top, root)
}

func tunes(words []string) []result.Tune {
	var tunes []result.Tune
	for _, tune := range []result.Tune{result.Base, result.Peak} {
		if slices.ContainsFunc(words, func(w string) bool { return strings.EqualFold(w, string(tune)) || strings.EqualFold(w, "all") }) {
			tunes = append(tunes, tune)
		}
	}
	return tunes
}
