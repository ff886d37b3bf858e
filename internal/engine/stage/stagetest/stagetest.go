// Package stagetest runs one stage on tables made in a test.
package stagetest

import (
	"bytes"
	"io"
	"sync"
	"testing"

	"assay/internal/engine/artifact"
	"assay/internal/engine/stage"
	"assay/internal/engine/table"
	"assay/schema"
)

// Table is an input of a stage.
type Table struct {
	port  string
	input stage.Input
}

// Rows returns a table with these rows.
func Rows[R any](t testing.TB, name schema.Table[R], rows ...R) Table {
	t.Helper()
	var data bytes.Buffer
	if err := table.Write(&data, nil, func(add func(R)) error {
		for _, row := range rows {
			add(row)
		}
		return nil
	}); err != nil {
		t.Fatal(err)
	}
	return Table{name.Name, stage.Input{File: artifact.FromBytes(name.Name+table.Ext, data.Bytes())}}
}

// Of labels the table as part of a list over experiments.
func (t Table) Of(experiment string) Table {
	t.input.Experiment = experiment
	return t
}

// Run returns what the stage writes, by name.
func Run(t testing.TB, s stage.Stage, params stage.Params, tables ...Table) map[string][]byte {
	t.Helper()
	params, err := s.Complete(params)
	if err != nil {
		t.Fatal(err)
	}
	inputs := map[string][]stage.Input{}
	for _, table := range tables {
		inputs[table.port] = append(inputs[table.port], table.input)
	}
	var mu sync.Mutex
	outputs := map[string][]byte{}
	if err := s.Execute(t.Context(), params, inputs, stage.Sink{Put: func(name string, fill func(io.Writer) error) error {
		var data bytes.Buffer
		err := fill(&data)
		mu.Lock()
		defer mu.Unlock()
		outputs[name] = data.Bytes()
		return err
	}}); err != nil {
		t.Fatal(err)
	}
	return outputs
}
