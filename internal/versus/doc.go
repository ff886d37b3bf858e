// Package versus sets a red-team agent against a scanner, on targets whose weaknesses are known.
//
// It may import engine, formats, input, model, render, stats and sys.
package versus
