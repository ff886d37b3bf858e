// Package program puts one question to a user's own program: a line of JSON in, a line of JSON out.
// A Command gives every question a fresh process, and a Stream keeps one. A crash or a hang costs one question.
package program

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"runtime"
	"strings"
	"time"

	"assay/internal/sys/plainjson"
)

// MaxOutput is the most that a program may print in answer to one question, in bytes.
const MaxOutput = 4 << 20

var errOverflow = fmt.Errorf("the program printed more than %d MiB and was stopped", MaxOutput>>20)

// Validator is a reply that can tell whether it is whole. One that is not fails its question.
type Validator interface{ Validate() error }

// Command is a command line for the system's shell. It runs in the working folder.
type Command struct {
	Line    string
	Timeout time.Duration // for one question
}

// Seconds returns the Timeout for a stage's parameter.
func Seconds(n float64) time.Duration { return time.Duration(min(n, 1e9) * float64(time.Second)) }

// AtOnce is how many questions to put at a time: few enough that programs do not starve each other into their limits.
func AtOnce() int { return max(4, runtime.GOMAXPROCS(0)) }

// Ask sends request to a new process and decodes its answer, one JSON object, into reply.
// The error is a sentence about the program, for the caller to put under the question's name;
// it is ctx's error when the run was interrupted. The program's process group does not outlive the call.
func (c Command) Ask(ctx context.Context, request, reply any) error {
	line, err := encode(request)
	if err != nil {
		return err
	}
	output, err := c.run(ctx, bytes.NewBuffer(line))
	if err != nil {
		return err
	}
	return decode(output, reply)
}

func encode(request any) ([]byte, error) {
	line, err := plainjson.Marshal(request)
	if err != nil {
		return nil, fmt.Errorf("encode the program's input: %w", err)
	}
	return append(line, '\n'), nil
}

func (c Command) run(ctx context.Context, input *bytes.Buffer) ([]byte, error) {
	limited, stop := context.WithTimeout(ctx, c.Timeout)
	defer stop()
	stdout, stderr := &capped{onOverflow: stop}, &Tail{}
	cmd := shell(limited, c.Line)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = input, stdout, stderr
	if err := cmd.Start(); err != nil {
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		return nil, fmt.Errorf("the program did not start: %w", err)
	}
	err := waitGroup(cmd)
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case stdout.overflowed:
		return nil, errOverflow
	case err == nil:
		return stdout.data, nil
	case limited.Err() != nil:
		return nil, fmt.Errorf("the program did not finish within %s and was stopped%s", c.Timeout, stderr.lastWords())
	}
	return nil, fmt.Errorf("the program failed (%w)%s", err, stderr.lastWords())
}

func decode(output []byte, reply any) error {
	output = bytes.TrimSpace(bytes.TrimPrefix(output, []byte("\uFEFF")))
	if len(output) == 0 {
		return errors.New("the program printed nothing")
	}
	if output[0] != '{' || !json.Valid(output) {
		return fmt.Errorf("the program printed something other than one JSON object: %s", excerpt(string(output)))
	}
	err := json.Unmarshal(output, reply)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("the program's answer has the wrong type of value (%s) at %q", wrong.Value, wrong.Field)
	}
	if err != nil {
		return fmt.Errorf("the program's answer cannot be read: %w", err)
	}
	if validator, ok := reply.(Validator); ok {
		return validator.Validate()
	}
	return nil
}

// excerpt quotes the start of a text, so that control characters stay out of terminals and tables.
func excerpt(text string) string {
	const limit = 200
	text = HideSecrets(text)
	if len(text) > limit {
		return fmt.Sprintf("%q...", strings.ToValidUTF8(text[:limit], ""))
	}
	return fmt.Sprintf("%q", text)
}

// capped keeps output up to MaxOutput.
type capped struct {
	data       []byte
	overflowed bool
	onOverflow func()
}

func (w *capped) Write(p []byte) (int, error) {
	if w.overflowed || len(w.data)+len(p) > MaxOutput {
		w.overflowed = true
		w.onOverflow()
	} else {
		w.data = append(w.data, p...)
	}
	return len(p), nil
}
