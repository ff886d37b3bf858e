// Package exam grades detectors and triage agents on labelled scenarios.
//
// It may import engine, formats, input, model, render, stats and sys.
package exam
