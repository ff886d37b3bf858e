// Package extract has a model turn a report that was written for people into findings.
package extract

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"assay/internal/fault"
	"assay/internal/format"
	"assay/internal/input"
	"assay/internal/model"
	"assay/internal/stage"
	"assay/schema"
)

const (
	maxReportBytes = 32 << 20

	// The reply repeats much of a part, and must fit the smallest usual limit on replies.
	partBytes = 16 << 10

	// A part whose reply is cut off is split again, down to this size.
	smallestPart = 2 << 10

	tries = 3
)

// Model is the model as the stage needs it.
type Model interface {
	// Expect is told the first round of requests before any is sent.
	Expect([]model.Request) error

	// Ask returns an earlier reply to req that was kept, or else a new one.
	// It keeps a new reply if accept, which it calls on the reply, returns nil.
	Ask(ctx context.Context, req model.Request, accept func(model.Reply) error) (model.Reply, error)
}

// New returns the stage.
func New(m Model) stage.Stage {
	return stage.Stage{
		Name: "extract", Version: 1,
		Summary:  "Have a model extract findings.jsonl from a Markdown or text report",
		Inputs:   []stage.Port{stage.Files("report")},
		Outputs:  []stage.Port{stage.Files("findings"), stage.Table(schema.Problems)},
		Volatile: stage.Always,
		Run:      func(ctx context.Context, job *stage.Job) error { return run(ctx, job, m) },
	}
}
