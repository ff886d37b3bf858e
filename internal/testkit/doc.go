// Package testkit serves tests only: the reference data, made-up datasets of any size, and a browser.
//
// It may import render, stats and sys.
package testkit
