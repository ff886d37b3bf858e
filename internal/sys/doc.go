// Package sys holds the plumbing that any program needs: errors with a place, digests, whole-file writes,
// settings, child processes. Nothing here knows what assay measures.
//
// It may import no other group.
package sys
