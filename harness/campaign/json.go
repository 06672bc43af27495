package campaign

import (
	"encoding/json"
	"io"
)

// writeJSON lays a value out for people as well as tools.
func writeJSON[T any](w io.Writer, value T) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}
