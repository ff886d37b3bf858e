package assay

import "embed"

// Versus is the example of a head-to-head, in the folder examples/versus.
//
//go:embed examples/versus/targets examples/versus/cassettes examples/versus/baseline.json
var Versus embed.FS
