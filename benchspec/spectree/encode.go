package spectree

import (
	"reflect"
	"strings"

	"github.com/BurntSushi/toml"

	"github.com/runhpc/runhpc/benchspec"
)

const heading = "# Written by runhpc import, from the folders that SPEC's tool generated in this tree.\n\n"

// encode writes a manifest without the keys that have nothing to say.
func encode(m benchspec.Manifest) (string, error) {
	full, err := toml.Marshal(m)
	if err != nil {
		return "", err
	}
	var document map[string]any
	if err := toml.Unmarshal(full, &document); err != nil {
		return "", err
	}
	prune(document)
	document["math"] = *m.Math // Left out, it would be true.
	var text strings.Builder
	encoder := toml.NewEncoder(&text)
	encoder.Indent = ""
	err = encoder.Encode(document)
	return heading + text.String(), err
}

// prune removes empty values from a decoded TOML value, and reports whether it is empty itself.
func prune(value any) (empty bool) {
	switch value := value.(type) {
	case map[string]any:
		for key, inner := range value {
			if prune(inner) {
				delete(value, key)
			}
		}
		return len(value) == 0
	case []map[string]any:
		for _, table := range value {
			prune(table)
		}
		return len(value) == 0
	case []any:
		return len(value) == 0
	}
	return reflect.ValueOf(value).IsZero()
}
