package program

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"
)

// maxSilences is how often a program that has never answered is waited for. It is then taken not to stream.
const maxSilences = 9

const streamHint = "; it must answer each line before its input ends, and flush its output"

// Stream keeps one process for many questions, which are put one at a time. After a failure it starts another.
type Stream struct {
	Command

	process  *process
	answered bool
	silences int
	surplus  []byte
}

// Ask is Command.Ask, to the process that is running.
func (s *Stream) Ask(ctx context.Context, request, reply any) error {
	line, err := encode(request)
	if err != nil {
		return err
	}
	if !s.answered && s.silences >= maxSilences {
		return errors.New("not asked, since the program has let every question time out" + streamHint)
	}
	output, err := s.exchange(ctx, line)
	if errors.Is(err, errEnded) {
		s.end()
		output, err = s.exchange(ctx, line)
	}
	if err == nil {
		s.answered = true
		err = decode(output, reply)
	}
	if err != nil {
		s.end() // what it prints next might answer this question, and not the next
	}
	return err
}

// errEnded means that a process ended well after its last answer, which fails no question.
var errEnded = errors.New("the program ended")

func (s *Stream) exchange(ctx context.Context, question []byte) (answer []byte, err error) {
	if s.process == nil {
		if s.process, err = start(ctx, s.Line); err != nil {
			return nil, cmp.Or(ctx.Err(), fmt.Errorf("the program did not start: %w", err))
		}
	}
	p, limit := s.process, time.After(s.Timeout)
	go func() { _, _ = p.stdin.Write(question) }() // a program that does not read shows in its answer
	select {
	case <-ctx.Done():
		return nil, ctx.Err()
	case <-limit:
		s.end()
		s.silences++
		hint := ""
		if !s.answered {
			hint = streamHint
		}
		return nil, fmt.Errorf("the program did not answer within %s and was stopped%s%s", s.Timeout, p.stderr.lastWords(), hint)
	case line, open := <-p.lines:
		if open {
			p.used = true
			return line, nil
		}
	}
	s.end()
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case p.overflowed:
		return nil, errOverflow
	case p.exit != nil:
		return nil, fmt.Errorf("the program failed (%w)%s", p.exit, p.stderr.lastWords())
	case p.used:
		return nil, errEnded
	}
	return nil, errors.New("the program ended and printed nothing" + p.stderr.lastWords())
}

// Close ends the program's input, and then the program. It is an error if answers were left over,
// since they may then have been taken for those of other questions.
func (s *Stream) Close() error {
	if p := s.process; p != nil {
		_ = p.stdin.Close()
		defer time.AfterFunc(pipeGrace, p.kill).Stop()
		for line := range p.lines {
			if s.surplus == nil && line[0] == '{' {
				s.surplus = line
			}
		}
		s.end()
	}
	if s.surplus != nil {
		return fmt.Errorf("the program printed more lines than it was asked questions, so its answers are out of step; left over: %s", excerpt(string(s.surplus)))
	}
	return nil
}

func (s *Stream) end() {
	if p := s.process; p != nil {
		s.process = nil
		p.kill()
		for range p.lines { // until the process is gone
			continue
		}
	}
}
