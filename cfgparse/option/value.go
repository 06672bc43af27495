package option

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/runhpc/runhpc/internal/diag"
)

// ParseBool reads yes/no, true/false, on/off or 1/0, in any letter case.
func ParseBool(text string) (bool, error) {
	switch strings.ToLower(strings.TrimSpace(text)) {
	case "yes", "true", "on", "1":
		return true, nil
	case "no", "false", "off", "0":
		return false, nil
	}
	return false, fmt.Errorf("%q is not yes or no", text)
}

// SplitList splits the value of a [List] at commas and blanks.
func SplitList(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r == ',' || unicode.IsSpace(r) })
}

// Validate says why text is not a value of the option. The error does not name the option.
func Validate(o *Option, text string) error {
	switch o.Type {
	case Bool:
		_, err := ParseBool(text)
		return err
	case Int:
		return validateWhole(text, 0)
	case Count:
		return validateWhole(text, 1)
	case Float:
		if x, err := strconv.ParseFloat(text, 64); err != nil || !(x >= 0) || math.IsInf(x, 0) {
			return fmt.Errorf("%q is not a number of 0 or more", text)
		}
	case Choice:
		return validateChoice(o, text)
	case List:
		return validateList(o, text)
	}
	return nil
}

func validateWhole(text string, least int64) error {
	if n, err := strconv.ParseInt(text, 10, 32); err != nil || n < least {
		return fmt.Errorf("%q is not a whole number of %d or more", text, least)
	}
	return nil
}

func validateList(o *Option, text string) error {
	if len(o.Choices) == 0 {
		return nil
	}
	words := SplitList(text)
	if len(words) == 0 {
		return validateChoice(o, text)
	}
	for _, word := range words {
		if err := validateChoice(o, word); err != nil {
			return err
		}
	}
	return nil
}

func validateChoice(o *Option, text string) error {
	if slices.ContainsFunc(o.Choices, func(choice string) bool { return strings.EqualFold(choice, text) }) {
		return nil
	}
	problem := fmt.Sprintf("%q is not one of %s", text, strings.Join(o.Choices, ", "))
	if hint := diag.DidYouMean(text, o.Choices); hint != "" {
		problem += "; " + hint
	}
	return errors.New(problem)
}
