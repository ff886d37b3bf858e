// Package engine runs graphs of stages over a content-addressed cache, and copies results into output
// folders. It knows tables and files, and no finding, judge or benchmark.
//
// It may import input and sys.
package engine
