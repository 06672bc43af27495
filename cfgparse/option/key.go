package option

import (
	"slices"
	"strconv"
	"strings"

	"github.com/runhpc/runhpc/internal/diag"
)

// Kind says what a config key is for.
type Kind int

// The kinds of key.
const (
	KindUser         Kind = iota // any other name: the user's own variable, which make also sees
	KindOption                   // see [Lookup]
	KindMakeVariable             // one that SPEC documents
	KindFeedback                 // a make variable of feedback-directed builds, which is ignored
	KindDescriptive              // see [Describe]
	KindNote                     // see [ParseNote]
	KindEnv                      // ENV_NAME
	KindPreEnv                   // preENV_NAME
	KindLimit                    // limit_METRIC
)

// The prefixes of keys whose ending the user picks.
const (
	EnvPrefix    = "ENV_"
	PreEnvPrefix = "preENV_"
	LimitPrefix  = "limit_"
)

// Classify says what a config key is for.
func Classify(key string) Kind {
	if _, ok := Lookup(key); ok {
		return KindOption
	}
	switch {
	case extends(key, EnvPrefix):
		return KindEnv
	case extends(key, PreEnvPrefix):
		return KindPreEnv
	case extends(key, LimitPrefix):
		return KindLimit
	case strings.HasPrefix(key, notesPrefix):
		return KindNote
	case slices.Contains(makeVariables, key):
		return KindMakeVariable
	case isFeedback(key):
		return KindFeedback
	}
	if _, ok := Describe(key); ok {
		return KindDescriptive
	}
	return KindUser
}

func extends(key, prefix string) bool {
	return len(key) > len(prefix) && strings.HasPrefix(key, prefix)
}

// Canonical gives the one spelling of a key: an option's present name, and at
// least three digits for the number of a note or of a descriptive field's part.
func Canonical(key string) string {
	stem, digits := cutDigits(key)
	if o, ok := Lookup(key); ok {
		switch {
		case o.Status == OldName:
			return o.Replacement
		case o.Numbered:
			return key
		}
		return o.Name
	}
	if digits == "" {
		return key
	}
	switch Classify(key) {
	case KindNote:
		return strings.TrimSuffix(stem, "_") + "_" + threeDigits(digits)
	case KindDescriptive:
		return stem + threeDigits(digits)
	}
	return key
}

func threeDigits(digits string) string {
	digits = strings.TrimLeft(digits, "0")
	return strings.Repeat("0", max(0, 3-len(digits))) + digits
}

// Part splits a numbered part of an option, descriptive field or note into its
// name and number. Any other key is returned whole, with -1.
func Part(key string) (name string, number int) {
	stem, digits := cutDigits(key)
	number, err := strconv.Atoi(digits)
	if err != nil {
		return key, -1
	}
	if o, ok := Lookup(key); ok && o.Numbered {
		return stem, number
	}
	switch Classify(key) {
	case KindNote:
		return strings.TrimSuffix(stem, "_"), number
	case KindDescriptive:
		return stem, number
	}
	return key, -1
}

// Names lists the config options that have an effect or are worth suggesting.
func Names() []string {
	var names []string
	for i := range configOptions {
		if o := &configOptions[i]; o.Status == Works || o.Status == NotCarriedOut {
			names = append(append(names, o.Name), o.Aliases...)
		}
	}
	return names
}

// Nearest gives the known key that an unknown one is most likely a misspelling
// of, with the user's own tags and part number, or "".
func Nearest(key string) string {
	for _, prefix := range []string{PreEnvPrefix, EnvPrefix, "pre_ENV_"} {
		// Only a capital tells a miscased variable from a misspelt option such as env_var.
		if len(key) > len(prefix) && strings.EqualFold(key[:len(prefix)], prefix) && key != strings.ToLower(key) {
			return differing(key, strings.Replace(prefix, "pre_", "pre", 1)+key[len(prefix):])
		}
	}
	stem, digits := cutDigits(key)
	nearest := diag.Nearest(stem, slices.Concat(Names(), makeVariables, descriptiveNames(stem)))
	// A variable such as OPTIMIZE2 is the user's own, because OPTIMIZE can't be continued.
	if nearest != "" && Classify(nearest+digits) != KindUser {
		return differing(key, nearest+digits)
	}
	head, _, _ := strings.Cut(stem, "_")
	if digits != "" && slices.Contains([]string{"note", "notes", "ntoes", "noets", "notse"}, strings.ToLower(head)) {
		return differing(key, notesPrefix+key[len(head):])
	}
	return ""
}

func differing(key, suggestion string) string {
	if suggestion == key {
		return ""
	}
	return suggestion
}
