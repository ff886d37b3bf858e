package stage

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"runtime/debug"
	"slices"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"assay/internal/engine/artifact"
	"assay/internal/engine/table"
	"assay/internal/sys/fault"
	"assay/schema"
)

// Input is a file or a table handed to a stage.
type Input struct {
	artifact.File

	// The labels of the partition that it comes from, where that is finer than the stage's own.
	Experiment, Run string
}

// Sink takes a job's outputs.
type Sink struct {
	Repeatable func() // see Job.Repeatable; may be nil
	Put        func(name string, fill func(io.Writer) error) error
	Memo       *artifact.Memo // is told the rows of small tables
}

// Job is one run of a stage. It is safe for concurrent use.
//
// Reads and writes keep their first error, which fails the job. So a stage reads all its
// tables, checks Err once, and need not check its writes.
type Job struct {
	Params Params

	stage  Stage
	inputs map[string][]Input
	sink   Sink

	mu       sync.Mutex
	err      error
	written  map[string]bool
	problems []schema.Problem
}

// Execute runs the stage, with complete parameters.
func (s Stage) Execute(ctx context.Context, params Params, inputs map[string][]Input, sink Sink) (err error) {
	job := &Job{Params: params, stage: s, inputs: inputs, sink: sink, written: map[string]bool{}}
	defer func() {
		if crash := recover(); crash != nil {
			err = fmt.Errorf("stage %s crashed, which is a bug in assay: %v\n%s", s.Name, crash, debug.Stack())
		}
	}()
	if job.fail(s.Run(ctx, job)); job.err != nil {
		return job.err
	}
	for _, port := range s.Outputs {
		switch {
		case !port.IsTable() || job.written[port.Name+table.Ext]:
		case port.Name == schema.Problems.Name:
			Write(job, schema.Problems, job.problems)
		default:
			job.fail(fmt.Errorf("stage %s did not write its table %s", s.Name, port.Name))
		}
	}
	// An interrupted stage may have returned early with part of its result.
	job.fail(ctx.Err())
	return job.err
}

// Repeatable says that this job of a volatile stage owes its outputs to its parameters, its inputs and the stage's Fingerprint alone.
func (j *Job) Repeatable() {
	if j.sink.Repeatable != nil {
		j.sink.Repeatable()
	}
}

// Err returns the first error of a read or a write.
func (j *Job) Err() error {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.err
}

func (j *Job) fail(err error) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.err == nil {
		j.err = err
	}
}

// Files returns what an input port was given, in natural order of partition.
func (j *Job) Files(port string) []Input {
	if !hasPort(j.stage.Inputs, port) {
		j.fail(fmt.Errorf("stage %s does not declare the input %s", j.stage.Name, port))
	}
	return j.inputs[port]
}

// Artifacts is Files without the labels.
func (j *Job) Artifacts(port string) []artifact.File {
	var files []artifact.File
	for _, in := range j.Files(port) {
		files = append(files, in.File)
	}
	return files
}

// Report is Warn for a warning at hand.
func (j *Job) Report(warning *fault.Input) { j.Warn(warning.File, warning.Line, "%s", warning.Cause) }

// Warn adds a row to the problems table, which the stage must list among its outputs.
// The file is an input's name; line is 0 for the whole file.
func (j *Job) Warn(file string, line int, format string, args ...any) {
	if !hasPort(j.stage.Outputs, schema.Problems.Name) {
		j.fail(fmt.Errorf("stage %s does not declare the output %s", j.stage.Name, schema.Problems.Name))
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	j.problems = append(j.problems, schema.Problem{File: file, Line: int64(line), Cause: fmt.Sprintf(format, args...)})
}

// Create streams a named output. The name is relative, with slashes.
func (j *Job) Create(name string, fill func(io.Writer) error) {
	j.mu.Lock()
	again, failed := j.written[name], j.err != nil
	j.written[name] = true
	j.mu.Unlock()
	switch {
	case failed:
	case again || !fs.ValidPath(name):
		j.fail(fmt.Errorf("stage %s: output name %q is invalid or used twice", j.stage.Name, name))
	default:
		j.fail(j.sink.Put(name, fill))
	}
}

// WriteFile is Create for bytes at hand.
func (j *Job) WriteFile(name string, data []byte) {
	j.Create(name, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
}

// WriteJSON writes value as an indented document.
func WriteJSON[T any](j *Job, name string, value T) {
	j.Create(name, func(w io.Writer) error { return EncodeJSON(w, value) })
}

// EncodeJSON writes value as every JSON document of assay is written: indented, with maps sorted,
// a nil list as [], and a last newline. The tag `omitempty` does not drop 0 or false; `omitzero` does.
func EncodeJSON[T any](w io.Writer, value T) error {
	err := json.MarshalWrite(w, value, json.Deterministic(true), jsontext.WithIndent("  "), jsontext.AllowInvalidUTF8(true))
	if err == nil {
		_, err = io.WriteString(w, "\n")
	}
	return err
}

func hasPort(ports []Port, name string) bool {
	return slices.ContainsFunc(ports, func(p Port) bool { return p.Name == name })
}
