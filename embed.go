// Package assay holds what is embedded from the root of the repository.
package assay

import "embed"

// Corpus is the project's own exam: the folder scenarios, and corpus.pin beside it.
//
//go:embed corpus.pin scenarios
var Corpus embed.FS

// Versus is the example of a head-to-head, in the folder examples/versus.
//
//go:embed examples/versus/targets examples/versus/cassettes examples/versus/baseline.json
var Versus embed.FS

// Demo is the example that `assay demo` writes, in the folder examples/demo.
//
//go:embed examples/demo
var Demo embed.FS
