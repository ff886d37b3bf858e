// Package extract has a model turn a report that was written for people into findings.
package extract

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"sync"

	"assay/internal/engine/stage"
	"assay/internal/input"
	"assay/internal/model"
	"assay/internal/scoring/judge/store"
	"assay/internal/sys/digest"
	"assay/internal/sys/fault"
	"assay/schema"
)

const (
	maxReportBytes = 32 << 20

	// A reply repeats much of its part, and must fit the smallest usual limit on replies.
	partBytes = 16 << 10

	// A part that is too much for the model is split again, down to this size.
	smallestPart = 2 << 10

	tries = 3
)

// Reader is the model that reads reports, and what goes with it.
type Reader struct {
	Model  model.Model
	Config model.Config
	Drafts store.Drafts

	// Expect is told what a report will take, before it is spent. It returns whether to go on.
	Expect func(requests int, tokens model.Usage) bool
}

// New returns the stage, which calls open when it runs.
func New(open func() (Reader, error)) stage.Stage {
	return stage.Stage{
		Name:     "extract",
		Version:  1,
		Summary:  "Have a model extract findings.jsonl from a Markdown or text report",
		Inputs:   []stage.Port{stage.Files("report")},
		Outputs:  []stage.Port{stage.Files("findings"), stage.Table(schema.Problems)},
		Volatile: stage.Always,
		Run:      func(ctx context.Context, job *stage.Job) error { return run(ctx, job, open) },
	}
}

func run(ctx context.Context, job *stage.Job, open func() (Reader, error)) error {
	files := job.Files("report")
	if len(files) != 1 {
		return errors.New("stage extract reads exactly one report")
	}
	name := files[0].Name
	text, err := readReport(job, files[0])
	if err != nil {
		return err
	}
	reader, err := open()
	if err != nil {
		return err
	}
	parts := split(part{text: text, line: 1}, partBytes)
	c := conversion{Reader: reader, file: name, size: len(text)}
	if !c.announce(parts) {
		return nil
	}
	lines, err := c.convertAll(ctx, parts)
	if err != nil {
		return err
	}
	review(job, name, lines)
	job.WriteFile("findings.jsonl", lines)
	if job.Err() == nil {
		c.drafted.Range(func(key, _ any) bool {
			c.Drafts.Drop(key.(digest.Digest))
			return true
		})
	}
	return nil
}

func readReport(job *stage.Job, file stage.Input) (string, error) {
	content, err := file.Open()
	if err != nil {
		return "", err
	}
	defer content.Close()
	decoded := input.Open(content)
	data, err := input.ReadAll(file.Name, decoded, maxReportBytes)
	for _, doubt := range decoded.Doubts(file.Name) {
		job.Report(doubt)
	}
	switch {
	case err != nil:
		return "", err
	case bytes.HasPrefix(data, []byte("%PDF-")) || bytes.IndexByte(data, 0) >= 0:
		return "", fault.At(file.Name, 0, "not text; save the report as Markdown or plain text")
	case len(bytes.TrimSpace(data)) == 0:
		return "", fault.At(file.Name, 0, "the report is empty")
	}
	return strings.ToValidUTF8(string(data), "\uFFFD"), nil
}

// review warns of what a reader of the findings should check.
func review(job *stage.Job, name string, lines []byte) {
	if len(lines) == 0 {
		job.Warn(name, 0, "the model found no findings in it")
	}
	seen := map[string]int{}
	for line := range bytes.Lines(lines) {
		title := input.Value(bytes.TrimSpace(line)).Get("title").Text()
		if seen[title]++; seen[title] == 2 {
			job.Warn(name, 0, "several findings are titled %s; all are kept, so check that they differ", input.Quote(title))
		}
	}
}

// conversion is the work on one report.
type conversion struct {
	Reader
	file    string
	size    int
	drafted sync.Map // the keys of the drafts that it has used
}

func (c *conversion) request(p part) (model.Request, digest.Digest) {
	req := request(p, len(p.text) == c.size)
	req.Temperature = &c.Config.Temperature
	return req, digest.OfStrings(c.Config.String(), req.System, req.Messages[0].Text)
}

func (c *conversion) announce(parts []part) bool {
	var requests int
	var tokens model.Usage
	for _, p := range parts {
		req, key := c.request(p)
		if _, done := c.Drafts.Get(key); !done {
			requests++
			tokens = tokens.Add(model.Usage{Input: model.Tokens(req.Bytes()), Output: model.Tokens(len(p.text) / 2)})
		}
	}
	return c.Expect(requests, tokens)
}

// convertAll tries every part even when one fails, so that a rerun has the least left to do.
func (c *conversion) convertAll(ctx context.Context, parts []part) ([]byte, error) {
	lines, errs := make([][]byte, len(parts)), make([]error, len(parts))
	var wg sync.WaitGroup
	for i, p := range parts {
		wg.Go(func() { lines[i], errs[i] = c.convert(ctx, p) })
	}
	wg.Wait()
	if i := slices.IndexFunc(errs, model.IsFatal); i >= 0 {
		return nil, errs[i]
	}
	return bytes.Join(lines, nil), cmp.Or(errs...)
}

// keep fails in silence: a draft only makes a rerun cheaper, and this run may well finish.
func (c *conversion) keep(key digest.Digest, lines []byte) { _ = c.Drafts.Put(key, lines) }

// convert returns a part's findings as lines of findings.jsonl.
func (c *conversion) convert(ctx context.Context, p part) ([]byte, error) {
	req, key := c.request(p)
	c.drafted.Store(key, true)
	if lines, done := c.Drafts.Get(key); done || strings.TrimSpace(p.text) == "" {
		return lines, nil
	}
	var failure error
	for range tries {
		reply, err := c.Model.Complete(ctx, req)
		if model.IsFatal(err) || err != nil && ctx.Err() != nil {
			return nil, err
		}
		if tooMuch := errors.Is(err, model.ErrTooLong) || reply.Stop == model.StopCutOff; tooMuch && len(p.text) > smallestPart {
			lines, err := c.convertAll(ctx, split(p, len(p.text)*2/3))
			if err == nil {
				c.keep(key, lines)
			}
			return lines, err
		}
		if failure = err; err != nil {
			break
		}
		var lines []byte
		if lines, failure = read(reply); failure == nil {
			c.keep(key, lines)
			return lines, nil
		}
	}
	return nil, fault.Incomplete("%s:%d: the part from here on was not converted: %v; nothing is written, and a rerun asks only for what is missing", c.file, p.line, failure)
}
