package program

import (
	"bufio"
	"bytes"
	"context"
	"io"
)

// process is a running program. Its stderr, overflowed and exit may be read once lines is closed.
type process struct {
	stdin io.WriteCloser
	lines chan []byte // those that are not blank
	kill  func()
	used  bool

	stderr     Tail
	overflowed bool
	exit       error
}

func start(ctx context.Context, line string) (*process, error) {
	// The process outlives the question that started it, and Close must see all that it prints.
	ctx, kill := context.WithCancel(context.WithoutCancel(ctx))
	p := &process{lines: make(chan []byte), kill: kill}
	output, stdout := io.Pipe()
	cmd := shell(ctx, line)
	cmd.Stdout, cmd.Stderr = stdout, &p.stderr
	stdin, err := cmd.StdinPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		kill()
		return nil, err
	}
	p.stdin = stdin
	go func() {
		p.exit = waitGroup(cmd)
		_ = stdout.Close()
	}()
	go p.read(output)
	return p, nil
}

func (p *process) read(output io.Reader) {
	defer close(p.lines)
	lines := bufio.NewScanner(output)
	lines.Buffer(nil, MaxOutput)
	for lines.Scan() {
		if line := bytes.TrimSpace(lines.Bytes()); len(line) > 0 {
			p.lines <- bytes.Clone(line)
		}
	}
	p.overflowed = lines.Err() != nil
	if p.overflowed {
		p.kill()
		_, _ = io.Copy(io.Discard, output)
	}
}
