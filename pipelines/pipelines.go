// Package pipelines embeds the graphs that the built-in commands run, and the views over their tables.
package pipelines

import "embed"

// Graphs holds NAME.yaml for each graph.
//
//go:embed *.yaml
var Graphs embed.FS

// Views is SQL in blocks, each headed by a line "-- needs: TABLE...".
//
//go:embed views.sql
var Views string
