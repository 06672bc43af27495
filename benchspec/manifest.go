package benchspec

// Language picks a compiler and its family of flags.
type Language string

// The values are also the prefixes of SPEC's make variables, as in CXXOPTIMIZE.
const (
	C       Language = "C"
	CXX     Language = "CXX"
	Fortran Language = "F"
)

// Name gives the language's name in prose.
func (l Language) Name() string {
	return map[Language]string{C: "C", CXX: "C++", Fortran: "Fortran"}[l]
}

// A Manifest is the content of a benchmark.toml.
type Manifest struct {
	// Extends names a file whose keys this one starts from.
	Extends     string   `toml:"extends"`
	Description string   `toml:"description"`
	Suites      []string `toml:"suites"`
	// Sets name groups of benchmarks, for a config's sections and for selecting. They have no result of their own.
	Sets     []string `toml:"sets"`
	Language Language `toml:"language"`
	Exe      string   `toml:"exe"`
	// Origin takes the place of Sources.
	Origin *Origin `toml:"origin"`
	// Optional lets a suite go on without this benchmark where its software is absent.
	Optional bool `toml:"optional"`
	// Hint says what to install or set then.
	Hint string `toml:"hint"`
	// Probe is a small program in Language that compiles and links where the libraries that Sources need are present.
	Probe string `toml:"probe"`
	// Defaults are for the make variables that Flags refer to. A config can set others.
	Defaults map[string]string `toml:"defaults"`
	// Sources are compiled in this order, except that Fortran modules come before their users.
	Sources []string `toml:"sources"`
	// SourceDirs are laid over each other to make the build folder. The default is "src".
	SourceDirs []string `toml:"source_dirs"`
	// SourceFiles are laid over SourceDirs.
	SourceFiles FileMap `toml:"source_files"`
	// SrcAlts are alternate sources that lie somewhere other than a folder of src.alt.
	SrcAlts map[string]FileMap `toml:"srcalt"`
	// Needs gives, for a source, others that must be compiled first and that its text does not reveal.
	Needs map[string][]string `toml:"needs"`
	// Math, unless false, links the maths library.
	Math  *bool `toml:"math"`
	Flags Flags `toml:"flags"`
	// Preprocessor is a command that turns .F90 into plain Fortran. Without one, the compiler does.
	Preprocessor []string `toml:"preprocessor"`
	// StandsInFor is the code whose place this benchmark takes under --standins, such as "lbm".
	StandsInFor string              `toml:"stands_in_for"`
	Workloads   map[string]Workload `toml:"workload"`
}

// A FileMap takes a file's name in a build or run folder to its path, which is
// absolute or relative to the manifest.
type FileMap map[string]string

// Flags are the benchmark's own, which make knows as BENCH_FLAGS, BENCH_CFLAGS and so on.
type Flags struct {
	All          string `toml:"all"`
	C            string `toml:"c"`
	CXX          string `toml:"cxx"`
	Fortran      string `toml:"fortran"`
	Preprocessor string `toml:"fpp"`
	Libs         string `toml:"libs"`
}

// A Workload is one size of a benchmark: how to run it, and how to tell that it ran correctly.
type Workload struct {
	// Args are words, never shell. {ranks} and {threads} in them are filled in.
	Args   []string `toml:"args"`
	Stdin  string   `toml:"stdin"`
	Stdout string   `toml:"stdout"`
	Stderr string   `toml:"stderr"`
	// InputDirs and then InputFiles fill the run folder. With neither, data/all/input and data/SIZE/input do.
	InputDirs  []string `toml:"input_dirs"`
	InputFiles FileMap  `toml:"input_files"`
	// OutputDirs hold the expected outputs; the last that has a file wins. The default is data/all/output and data/SIZE/output.
	OutputDirs []string `toml:"output_dirs"`
	// RefTime is in seconds. Without it there is no ratio.
	RefTime  float64 `toml:"reftime"`
	MinRanks int     `toml:"min_ranks"`
	MaxRanks int     `toml:"max_ranks"`
	// RanksMultiple is 2 for a program that pairs its ranks.
	RanksMultiple int `toml:"ranks_multiple"`
	// Reportable lets a size other than ref be reported, under a metric of its own.
	Reportable bool `toml:"reportable"`
	Checks
}
