// Package stage is the contract between a step's logic and the runner.
//
// A stage is a function of its parameters and inputs: no clock, random source or map order
// may reach its output, and it opens no path. Raise its Version whenever its output changes.
package stage

import (
	"context"

	"assay/internal/engine/table"
	"assay/schema"
)

// Stage declares one step's logic.
type Stage struct {
	Name    string
	Version int
	Summary string
	Params  []Param
	Inputs  []Port
	Outputs []Port // every table listed must be written; named files need a Files port

	// Volatile reports whether the stage must run every time, because it asks a model,
	// reads the verdict store or runs a program. Nil means never.
	Volatile func(Params) bool

	// Fingerprint, if set, stands for the state outside the inputs that a volatile stage reads. A job
	// that calls Repeatable is then cached under it. Empty means that the state cannot be told.
	Fingerprint func(Params) string

	Run func(context.Context, *Job) error
}

// Always is the Volatile of a stage that is never cached.
func Always(Params) bool { return true }

// Port is an input or an output: a table, or any number of named files.
type Port struct {
	Name     string
	Columns  func() []table.Column // nil for files
	Optional bool
}

// Table returns the port for a table. It has the table's name.
func Table[R any](t schema.Table[R]) Port { return Port{Name: t.Name, Columns: table.Columns[R]} }

// Files returns a port for named files. As an input, it may be given none.
func Files(name string) Port { return Port{Name: name, Optional: true} }

// OrNone makes an input table optional. When it is not given, it reads as empty.
func (p Port) OrNone() Port {
	p.Optional = true
	return p
}

// IsTable reports whether the port carries a table.
func (p Port) IsTable() bool { return p.Columns != nil }
