package main

import (
	"io"
	"os"
	"strconv"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/runhpc/runhpc/benchspec"
	"github.com/runhpc/runhpc/harness/verify"
)

type diffRequest struct {
	tolerance  benchspec.Tolerance
	options    verify.Options
	mis, quiet bool
}

func diffCommand() *cobra.Command {
	var request diffRequest
	cmd := &cobra.Command{
		Use:   "diff [options] EXPECTED ACTUAL",
		Short: "Compare two outputs, allowing numbers a tolerance",
		Long: "Compare two outputs as a run is validated, with the options of SPEC's specdiff.\n" +
			"Exits 0 if they match, 1 if they differ, and 2 if they can't be compared.",
		Example: "  runhpc diff --abstol 4e-07 --reltol 0.006 data/ref/output/lbm.out lbm.out",
		Args:    cobra.ExactArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			return request.run(cmd.OutOrStdout(), args[0], args[1])
		},
	}
	request.bind(cmd.Flags())
	return cmd
}

func (r *diffRequest) bind(set *pflag.FlagSet) {
	tol := &r.tolerance
	set.SortFlags = false
	set.Float64VarP(&tol.Abs, "abstol", "a", 0, "accept numbers that differ by at most `N`")
	set.Float64VarP(&tol.Rel, "reltol", "r", 0, "accept numbers that differ by at most `N` times the expected one")
	set.BoolVarP(&tol.OffByOne, "obiwan", "o", false, "accept numbers that differ by one in the last digit")
	set.BoolFuncP("noobiwan", "O", "turn --obiwan off", turnOff(&tol.OffByOne))
	set.IntVarP(&tol.Skip, "skiptol", "s", 0, "excuse `N` differences")
	set.IntVar(&tol.SkipAbs, "skipabstol", 0, "excuse `N` numbers that fail --abstol")
	set.IntVar(&tol.SkipRel, "skipreltol", 0, "excuse `N` numbers that fail --reltol")
	set.IntVar(&tol.SkipOffByOne, "skipobiwan", 0, "excuse `N` numbers that fail --obiwan")
	set.BoolVarP(&tol.FloatCompare, "floatcompare", "f", false, "compare numbers by value even with no tolerance")
	set.BoolVarP(&tol.CollapseWhite, "cw", "c", false, "treat runs of blanks as equal")
	set.BoolFuncP("nocw", "C", "turn --cw off", turnOff(&tol.CollapseWhite))
	set.BoolVarP(&tol.IgnoreCase, "ignorecase", "i", false, "ignore the case of letters")
	set.BoolVarP(&tol.Binary, "binary", "b", false, "compare bytes")
	set.IntVarP(&r.options.MaxShown, "lines", "l", 10, "show `N` differences, or -1 for all up to 10,000")
	set.BoolVarP(&r.mis, "mis", "m", false, "also write the differences to ACTUAL.mis")
	set.BoolVarP(&r.quiet, "quiet", "q", false, "print nothing; only set the exit status")
	set.BoolVarP(&r.options.CalcTol, "calctol", "t", false, "report the tolerances that the files need")
}

// turnOff lets the later of two opposite options win.
func turnOff(option *bool) func(string) error {
	return func(value string) error {
		off, err := strconv.ParseBool(value)
		*option = !off
		return err
	}
}

func (r *diffRequest) run(out io.Writer, expectedPath, actualPath string) error {
	expected, err := os.Open(expectedPath)
	if err != nil {
		return err
	}
	defer expected.Close()
	actual, err := os.Open(actualPath)
	if err != nil {
		return err
	}
	defer actual.Close()
	outcome, err := verify.Compare(expected, actual, r.tolerance, r.options)
	if err != nil {
		return err
	}
	account := outcome.Text(actualPath)
	if !r.quiet {
		if _, err := io.WriteString(out, account); err != nil {
			return err
		}
	}
	if outcome.OK() {
		return nil
	}
	if r.mis {
		if err := os.WriteFile(actualPath+".mis", []byte(account), 0o666); err != nil {
			return err
		}
	}
	return exitStatus(1)
}
