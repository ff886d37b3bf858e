// Package fault says what went wrong in terms that a user can act on, and which exit status follows.
package fault

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
)

// The exit statuses of every command.
const (
	StatusOK         = 0
	StatusFailed     = 1 // a gate or an exam failed
	StatusUsage      = 2 // wrong usage, input or configuration
	StatusIncomplete = 3 // a judge or a model did not answer, and a rerun can finish
)

// Input is a mistake in a user's file.
type Input struct {
	File  string
	Line  int // from 1; 0 when the whole file is meant
	Cause string
}

// At returns an error that names a file, a line and the cause.
func At(file string, line int, format string, args ...any) *Input {
	return &Input{File: file, Line: line, Cause: fmt.Sprintf(format, args...)}
}

// Path words a file system error as "path: cause", without the name of the system call.
func Path(path string, err error) *Input {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return &Input{File: path, Cause: err.Error()}
}

func (e *Input) Error() string {
	switch {
	case e.File == "":
		return e.Cause
	case e.Line == 0:
		return e.File + ": " + e.Cause
	}
	return fmt.Sprintf("%s:%d: %s", e.File, e.Line, e.Cause)
}

type withStatus struct {
	error
	status int
}

func (e withStatus) Unwrap() error { return e.error }

// Failed returns the error of a gate or an exam that did not pass.
func Failed(format string, args ...any) error {
	return withStatus{fmt.Errorf(format, args...), StatusFailed}
}

// Incomplete returns the error of work that a rerun can finish.
func Incomplete(format string, args ...any) error {
	return withStatus{fmt.Errorf(format, args...), StatusIncomplete}
}

// Status returns the exit status for err. An interrupted run is incomplete.
func Status(err error) int {
	if err == nil {
		return StatusOK
	}
	if marked, ok := errors.AsType[withStatus](err); ok {
		return marked.status
	}
	if errors.Is(err, context.Canceled) {
		return StatusIncomplete
	}
	return StatusUsage
}
