// Package outside puts the exam's questions to a user's program, and keeps a journal of answers for --resume.
package outside

import (
	"context"
	"fmt"
	"sync/atomic"

	"assay/internal/engine/stage"
	"assay/internal/render/markup"
	"assay/internal/sys/program"
)

// ProtocolVersion is in every question.
const ProtocolVersion = 1

// Params are those of a stage that can run a program.
var Params = []stage.Param{
	{Name: "program", Type: stage.String, Help: "a command line to run in place of the reference"},
	{Name: "timeout", Type: stage.Float, Default: "60", Help: "the program's time limit for one answer, in seconds"},
	{Name: "stream", Type: stage.Bool, Default: "false", Help: "start the program once, for all questions"},
	{Name: "retries", Type: stage.Int, Default: "2", Help: "how often a question that the program failed is asked again"},
}

// Program is a detector or an agent under test.
type Program struct {
	AtOnce int // how many questions it may be asked at a time

	ask       func(ctx context.Context, request, reply any) error
	stream    *program.Stream
	retries   int
	recovered atomic.Int64
}

// Start returns the program that a stage's Params describe.
func Start(params stage.Params) *Program {
	command := program.Command{Line: params["program"], Timeout: program.Seconds(params.Float("timeout"))}
	p := &Program{AtOnce: program.AtOnce(), ask: command.Ask, retries: params.Int("retries")}
	if params.Bool("stream") {
		p.stream = &program.Stream{Command: command}
		p.AtOnce, p.ask = 1, p.stream.Ask
	}
	return p
}

// Failure is the part of a reply by which a program owns up to having no answer.
type Failure struct {
	Reported string `json:"error,omitempty"`
}

func (f Failure) failure() error {
	if f.Reported == "" {
		return nil
	}
	return fmt.Errorf("the program reports an error: %.200q", program.HideSecrets(f.Reported))
}

// Ask puts a question until it is answered or the retries are spent. R embeds Failure.
// Beside an error stands what could be read of the last reply.
func Ask[R interface{ failure() error }, Q any](ctx context.Context, p *Program, question Q) (R, error) {
	for attempt := 0; ; attempt++ {
		var reply R
		err := p.ask(ctx, question, &reply)
		if err == nil {
			err = reply.failure()
		}
		if err == nil && attempt > 0 {
			p.recovered.Add(1)
		}
		if err == nil || attempt >= p.retries || ctx.Err() != nil {
			return reply, err
		}
	}
}

// Close ends the program, and warns if its answers took retries.
func (p *Program) Close(job *stage.Job) error {
	if n := p.recovered.Load(); n > 0 {
		job.Warn("", 0, "the program failed %s at first, and answered on a retry", markup.Plural(n, "question"))
	}
	if p.stream != nil {
		return p.stream.Close()
	}
	return nil
}
