// Package builtin embeds the benchmarks that ship with runhpc. Each folder here
// is a collection, and each of its subfolders with a benchmark.toml is a benchmark.
package builtin

import "embed"

// FS holds the collections.
//
//go:embed *
var FS embed.FS
