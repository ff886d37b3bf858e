// Package render turns text and numbers into what people see: terminal text, Markdown, plots and pages. It
// computes no score.
//
// It may import sys.
package render
