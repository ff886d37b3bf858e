// Package scoring sets findings against ground truth: the judges, the assignment and the metrics.
//
// It may import engine, formats, input, model, render, stats and sys.
package scoring
