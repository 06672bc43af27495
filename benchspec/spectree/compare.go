package spectree

import (
	"io"
	"strings"

	"github.com/spf13/pflag"

	"github.com/runhpc/runhpc/benchspec"
	"github.com/runhpc/runhpc/internal/diag"
)

// A check is one command of a compare.cmd.
type check struct {
	benchspec.Comparison
	// expectedDir holds the file of the same name, and is as SPEC's tool recorded it.
	expectedDir string
}

func readChecks(file, text string) ([]check, error) {
	f, err := readCommandFile(file, text)
	if err != nil {
		return nil, err
	}
	if len(f.commands) == 0 {
		return nil, diag.Errorf(diag.Place{File: file}, "nothing is compared").WithHint(regenerate)
	}
	checks := make([]check, len(f.commands))
	for i, c := range f.commands {
		if checks[i], err = readCheck(c); err != nil {
			return nil, err
		}
	}
	return checks, nil
}

func readCheck(c command) (check, error) {
	specdiff, err := c.find("specdiff", func(base string) bool { return base == "specdiff" })
	if err != nil {
		return check{}, err
	}
	var found check
	options := specdiffOptions(&found.Tolerance)
	if err := options.Parse(specdiff.args); err != nil {
		return found, diag.Errorf(c.at, "the options of specdiff are not understood: %v", err)
	}
	// A tolerance of 0 still makes numbers compare as numbers.
	if (options.Changed("abstol") || options.Changed("reltol")) && found.Abs == 0 && found.Rel == 0 {
		found.FloatCompare = true
	}
	var sameName bool
	found.File = options.Arg(1)
	if found.expectedDir, sameName = strings.CutSuffix(options.Arg(0), "/"+found.File); options.NArg() != 2 || !sameName {
		return found, diag.Errorf(c.at, "specdiff is not given an expected file and an output of the same name")
	}
	return found, nil
}

func specdiffOptions(t *benchspec.Tolerance) *pflag.FlagSet {
	options := pflag.NewFlagSet("specdiff", pflag.ContinueOnError)
	options.SetOutput(io.Discard)
	options.Float64VarP(&t.Abs, "abstol", "a", 0, "")
	options.Float64VarP(&t.Rel, "reltol", "r", 0, "")
	options.BoolVarP(&t.OffByOne, "obiwan", "o", false, "")
	options.IntVarP(&t.Skip, "skiptol", "s", 0, "")
	options.IntVar(&t.SkipAbs, "skipabstol", 0, "")
	options.IntVar(&t.SkipRel, "skipreltol", 0, "")
	options.IntVar(&t.SkipOffByOne, "skipobiwan", 0, "")
	options.BoolVarP(&t.FloatCompare, "floatcompare", "f", false, "")
	options.BoolVarP(&t.CollapseWhite, "cw", "c", false, "")
	options.BoolVarP(&t.IgnoreCase, "ignorecase", "i", false, "")
	options.BoolVarP(&t.Binary, "binary", "b", false, "")
	options.BoolVarP(&t.OffByOne, "noobiwan", "O", false, "")
	options.BoolVarP(&t.CollapseWhite, "nocw", "C", false, "")
	options.Lookup("noobiwan").NoOptDefVal = "false"
	options.Lookup("nocw").NoOptDefVal = "false"
	// These change only what specdiff prints.
	options.IntP("lines", "l", 0, "")
	options.BoolP("mis", "m", false, "")
	options.BoolP("quiet", "q", false, "")
	options.BoolP("calctol", "t", false, "")
	return options
}
