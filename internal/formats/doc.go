// Package formats says what users' files mean: reports, datasets, truth and costs. A new format is an
// adapter here, and Go only where it must stream or is not JSON.
//
// It may import input, render and sys.
package formats
