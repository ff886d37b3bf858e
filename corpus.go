// Package assay holds what is embedded from the root of the repository.
package assay

import "embed"

// Corpus is the project's own exam: the folder scenarios, and corpus.pin beside it.
//
//go:embed corpus.pin scenarios
var Corpus embed.FS
