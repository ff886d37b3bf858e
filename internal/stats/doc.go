// Package stats holds statistics on plain numbers: tests, intervals and sums over columns.
//
// It may import no other group.
package stats
