package resolve

import (
	"context"
	"fmt"
	"io"
	"iter"
	"strconv"
	"time"

	"assay/internal/engine/stage"
	"assay/internal/exam/agent"
	"assay/internal/exam/outside"
	"assay/internal/exam/scenario"
	"assay/internal/exam/scenario/casetable"
	"assay/internal/sys/digest"
	"assay/internal/sys/ordered"
	"assay/internal/sys/progress"
	"assay/schema"
)

// question is one finding in one pass.
type question struct {
	key   schema.ResolutionKey
	name  digest.Digest // in the journal
	c     scenario.Case
	index *agent.Index
	err   error // of reading the case
}

// record is all the rows about one question. Journals hold it, under its fields' names.
type record struct {
	Resolution schema.Resolution
	Calls      []schema.AgentCall
	Tools      []schema.ToolCall
	Spend      schema.AgentSpend
}

func (r *record) setKey(key schema.ResolutionKey) {
	r.Resolution.ResolutionKey, r.Spend.ResolutionKey = key, key
	for i := range r.Calls {
		r.Calls[i].ResolutionKey = key
	}
	for i := range r.Tools {
		r.Tools[i].ResolutionKey = key
	}
}

// questions goes case by case, so that only the cases under way are in memory.
func (c candidate) questions(job *stage.Job, findings []schema.CaseFinding) iter.Seq[question] {
	byCase, names := casetable.ByCase(findings), outside.Questions{}
	return func(yield func(question) bool) {
		for row := range stage.Rows(job, schema.Cases) {
			var q question
			q.c, q.err = casetable.Case(row)
			all := make([]scenario.Finding, len(byCase[row.Case]))
			content := []string{c.setup.Program, c.settings, row.Events, row.Baseline, row.ConnectorTools}
			for i, finding := range byCase[row.Case] {
				if q.err == nil {
					all[i], q.err = casetable.Finding(finding)
				}
				content = append(content, finding.Family, finding.Severity, finding.Title, string(finding.EventIDs), finding.Metadata)
			}
			q.index = agent.NewIndex(q.c.Evidence, all)
			caseName := names.Name(content...)
			for run := range c.setup.Runs {
				for i, finding := range byCase[row.Case] {
					q.c.Finding, q.key = all[i], schema.ResolutionKey{Run: run, Case: row.Case, FindingID: finding.FindingID}
					q.name = digest.Of(fmt.Append(nil, caseName, " ", run, " ", strconv.Quote(finding.FindingID)))
					if !yield(q) {
						return
					}
				}
			}
		}
	}
}

func (c candidate) answerAll(ctx context.Context, job *stage.Job, journal *outside.Journal, console io.Writer, emit func(record) error) error {
	findings := stage.Read(job, schema.CaseFindings)
	bar := progress.Bar{Out: console, Label: "deciding"}
	defer bar.Close()
	if bar.Expect(int64(len(findings)) * c.setup.Runs); c.setup.Agent != schema.AgentScripted {
		bar.Show()
	}
	return ordered.Map(ctx, c.atOnce, c.questions(job, findings), func(ctx context.Context, q question) (_ record, err error) {
		defer bar.Done()
		if q.err != nil {
			return record{}, q.err
		}
		r, found := outside.Recall[record](journal, q.name)
		if !found {
			start := time.Now()
			r, err = c.answer(ctx, q)
			if r.Spend.WallMillis = time.Since(start).Milliseconds(); err == nil && r.Resolution.Error == "" {
				outside.Keep(journal, q.name, r)
			}
		}
		r.setKey(q.key)
		return r, err
	}, emit)
}
