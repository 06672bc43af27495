// Package ordered works on lists whose order matters, which the standard library would have sorted first.
package ordered

// Unique returns a new list with the first of each item.
func Unique[T comparable](all []T) []T {
	seen := make(map[T]bool, len(all))
	var kept []T
	for _, item := range all {
		if !seen[item] {
			seen[item] = true
			kept = append(kept, item)
		}
	}
	return kept
}
