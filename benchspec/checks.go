package benchspec

// Checks decide whether a run was correct, and what it measured.
// A check that names no file reads the workload's standard output.
type Checks struct {
	Compare []Comparison `toml:"compare"`
	// Require lists lines that must appear, and Forbid lines that must not.
	Require []LinePattern `toml:"require"`
	Forbid  []LinePattern `toml:"forbid"`
	// Ranks captures the rank count that the program saw. Without it, spectimes.txt may give one.
	Ranks   *LinePattern `toml:"ranks"`
	Metrics []Metric     `toml:"metric"`
	Tables  []Table      `toml:"table"`
}

// A Comparison checks one output against the file of that name in data/SIZE/output.
type Comparison struct {
	File string `toml:"file"`
	Tolerance
}

// Tolerance holds the options of SPEC's specdiff.
type Tolerance struct {
	Abs           float64 `toml:"abstol"`
	Rel           float64 `toml:"reltol"`
	OffByOne      bool    `toml:"obiwan"`
	Skip          int     `toml:"skiptol"`
	SkipAbs       int     `toml:"skipabstol"`
	SkipRel       int     `toml:"skipreltol"`
	SkipOffByOne  int     `toml:"skipobiwan"`
	FloatCompare  bool    `toml:"floatcompare"`
	CollapseWhite bool    `toml:"compwhite"`
	IgnoreCase    bool    `toml:"ignorecase"`
	Binary        bool    `toml:"binary"`
}

// A LinePattern is a regular expression, in Go's syntax, that is matched against each line of a file.
type LinePattern struct {
	File    string `toml:"file"`
	Pattern string `toml:"pattern"`
}

// A Quantity names something measured. Min and Max are thresholds for passing.
type Quantity struct {
	Name string `toml:"name"`
	Unit string `toml:"unit"`
	// Better is "higher" or "lower".
	Better string   `toml:"better"`
	Min    *float64 `toml:"min"`
	Max    *float64 `toml:"max"`
}

// A Metric is one number: what the pattern's first group captures on the last line that matches.
type Metric struct {
	Quantity
	LinePattern
}

// A Table is a block of rows, one for each message size. Where Start
// matches several times, all the blocks are checked and the last one counts.
type Table struct {
	File string `toml:"file"`
	// Start matches a line before the first row, and End, if given, a line that must follow the last.
	Start string `toml:"start"`
	End   string `toml:"end"`
	// Until matches a line at which the table stops even if it has no row yet, such as the title of another.
	Until string `toml:"until"`
	// SizeColumn counts from 1, which is the default.
	SizeColumn int `toml:"size_column"`
	// LastSize is the size that a complete table reaches.
	LastSize int64    `toml:"last_size"`
	Columns  []Column `toml:"column"`
}

// A Column of a table is one metric by message size.
type Column struct {
	Quantity
	// Index counts from 1.
	Index int `toml:"index"`
	// Heading finds the column by its title, in place of Index.
	Heading string `toml:"heading"`
	// At is the one size to which Min and Max apply. Without it they apply to all.
	At *int64 `toml:"at"`
}
