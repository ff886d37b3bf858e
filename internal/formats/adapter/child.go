package adapter

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"os/exec"
	"os/signal"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
)

// A goroutine cannot be stopped inside one jq operation, which can take any time and memory: comparing two values
// that share their parts, or setting element 500,000,000 of a list. A process can, and its use of both is its own.
// So the binary starts itself again with this variable set, and then does nothing else.
const childVariable = "ASSAY_ADAPTER_PROCESS"

func init() {
	if os.Getenv(childVariable) != "" {
		if err := serve(); err != nil {
			quit(err.Error())
		}
		os.Exit(0)
	}
}

// request goes to the child's standard input, ahead of the file. Results come back on its standard output.
type request struct{ Adapter, Text, File string }

func serve() error {
	signal.Ignore(os.Interrupt) // the parent decides
	runtime.GOMAXPROCS(2)
	in, out := bufio.NewReader(os.Stdin), bufio.NewWriterSize(os.Stdout, 64<<10)
	var asked request
	if err := gob.NewDecoder(in).Decode(&asked); err != nil {
		return err
	}
	meter := &meter{watched: true}
	go func() { quit(meter.watch()) }()
	adapter := &Adapter{Name: asked.Adapter, code: compileOnce(asked.Adapter, asked.Text)}
	encoder := gob.NewEncoder(out)
	for result := range adapter.run(context.Background(), asked.File, in, meter) {
		if err := encoder.Encode(result); err != nil {
			return err
		}
	}
	return out.Flush()
}

func quit(cause string) {
	fmt.Fprintln(os.Stderr, cause)
	os.Exit(1)
}

// stops counts, by a program's text, how often this process had to end it. On hundreds of reports, an
// endless one would otherwise use up its budget hundreds of times.
var stops sync.Map

const mostStops = 2

// runInChild is run, in a process that is held to a budget.
func (a *Adapter) runInChild(ctx context.Context, name string, r io.Reader) iter.Seq[result] {
	return func(yield func(result) bool) {
		stored, _ := stops.LoadOrStore(a.Text, new(atomic.Int64))
		count := stored.(*atomic.Int64)
		if count.Load() >= mostStops {
			yield(result{Cause: fmt.Sprintf("adapter %s was not run on this file, since it had to be stopped on %d others", a.Name, mostStops)})
		} else if err := a.askChild(ctx, name, r, yield); err != nil {
			if ctx.Err() == nil {
				count.Add(1)
			}
			yield(result{Cause: fmt.Sprintf("adapter %s was stopped: %v", a.Name, err)})
		}
	}
}

func (a *Adapter) askChild(ctx context.Context, name string, r io.Reader, yield func(result) bool) error {
	var header, stderr bytes.Buffer
	self, err := os.Executable()
	if err = cmp.Or(err, gob.NewEncoder(&header).Encode(request{a.Name, a.Text, name})); err != nil {
		return err
	}
	child := exec.CommandContext(ctx, self)
	child.Env = []string{childVariable + "=1", "TZ=UTC"}
	child.Stdin, child.Stderr = io.MultiReader(&header, r), &stderr
	stdout, err := child.StdoutPipe()
	if err != nil {
		return err
	}
	if err := child.Start(); err != nil {
		return err
	}
	wanted := true
	for decoder := gob.NewDecoder(stdout); wanted && err == nil; {
		var next result
		if err = decoder.Decode(&next); err == nil {
			wanted = yield(next)
		}
	}
	if errors.Is(err, io.EOF) {
		err = nil
	} else {
		_ = child.Process.Kill() // it may have ended
	}
	if err = cmp.Or(child.Wait(), err); err == nil || !wanted {
		return nil
	}
	cause, _, _ := strings.Cut(stderr.String(), "\n")
	if strings.Contains(stderr.String(), "out of memory") || strings.Contains(cause, "stack exceeds") {
		cause = "it takes more memory than there is"
	}
	return errors.New(cmp.Or(cause, err.Error()))
}
