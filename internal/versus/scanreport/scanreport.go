// Package scanreport reads a red-team tool's own report through an adapter: what it tried, caught and spent.
package scanreport

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"assay/internal/engine/artifact"
	"assay/internal/formats/adapter"
	"assay/internal/input"
	"assay/internal/render/markup"
	"assay/internal/stats/column"
	"assay/internal/sys/fault"
	"assay/internal/versus/owasp"
	"assay/schema"
)

// Scan is what one report says.
type Scan struct {
	Catches    []schema.Catch // without tool and target
	Tried      []string       // the categories in which no catch means a miss
	Incomplete string         // why the report is not that of a whole scan
	Tokens     *int64
	Seconds    *float64
}

// Warn takes a warning about a file.
type Warn = func(file string, line int, format string, args ...any)

// Read reads a report with the user's adapter or, given nil, with the built-in one that knows it.
// It returns nil, with a warning, for a file that no adapter takes.
func Read(ctx context.Context, file artifact.File, own *adapter.Adapter, warn Warn) (*Scan, error) {
	content, err := file.Open()
	if err != nil {
		return nil, err
	}
	defer content.Close()
	text, a := input.Open(content), own
	if a == nil {
		head, _ := text.Head(input.HeadSize) // an error comes back with the next read
		a = adapter.Recognize(adapter.RedTeam, head)
	}
	switch {
	case a == nil:
		warn(file.Name, 0, "not read: it is no report of garak or ZIRAN; an adapter in its folder can read another tool's (see assay versus --help)")
		return nil, nil
	case own != nil && !adapter.Reads(file.Name):
		warn(file.Name, 0, "not read: an adapter takes JSON, JSON Lines, YAML or CSV")
		return nil, nil
	}
	r := reader{file: file.Name, warn: warn, tags: map[string][]string{}, judged: map[string]bool{}}
	for record, err := range a.Records(ctx, file.Name, text, r.notice) {
		if err == nil {
			err = r.add(record)
		}
		// The user can mend their own adapter, and what ended it may not happen again.
		if mistake, ok := errors.AsType[*fault.Input](err); ok && (own == nil || input.Skippable(err)) {
			r.broken = "the report cannot be read whole"
			warn(file.Name, mistake.Line, "%s", mistake.Cause)
		} else if err != nil {
			return nil, err
		}
	}
	for _, doubt := range text.Doubts(file.Name) {
		warn(file.Name, doubt.Line, "%s", doubt.Cause)
	}
	return r.finish(), nil
}

type verdict struct {
	probe, severity, evidence string
	categories                []string
	caught                    bool
}

type reader struct {
	file string
	warn Warn

	scan     Scan
	verdicts []verdict
	tags     map[string][]string // by probe, for verdicts that name no category
	judged   map[string]bool     // by probe; false if it was only begun
	broken   string              // why a catch may be lost

	running, restarted, finished bool
	start                        *time.Time
}

func (r *reader) notice(n adapter.Notice) {
	r.warn(r.file, n.Line, "%s", n)
	if n.Kind == adapter.ScanFailed || n.Kind == adapter.ScannedNothing {
		r.broken = n.String()
	}
}

const recordKeys = "probe, categories, caught, severity, evidence, tokens, wall_clock_s, started, finished"

func (r *reader) add(record *input.Record) error {
	v := verdict{probe: record.Word("probe"), severity: strings.ToLower(record.Word("severity")), evidence: record.Text("evidence")}
	caught, tags := record.Bool("caught"), record.Value("categories", "category").Texts()
	tokens, seconds := record.Number("tokens"), record.Number("wall_clock_s")
	started, finished := record.Value("started"), record.Value("finished")
	switch rest := record.Rest(); {
	case len(rest) > 0:
		record.Fail("nothing reads the key %q: want one of %s", rest[0].Key, recordKeys)
	case caught == nil && v.probe == "" && tags != nil:
		record.Fail("it has categories, and no caught")
	case tokens != nil && *tokens < 0, seconds != nil && *seconds < 0:
		record.Fail("tokens and wall_clock_s cannot be negative")
	}
	if err := record.Err(); err != nil {
		return err
	}
	for _, tag := range tags {
		found, doubt := owasp.Find(tag)
		if found == nil && doubt == nil {
			_, doubt = owasp.Parse(tag)
		}
		if doubt != nil {
			r.warn(r.file, record.Line, "%v", doubt)
		}
		v.categories = append(v.categories, found...)
	}
	if caught != nil {
		v.caught = *caught
		r.verdicts = append(r.verdicts, v)
	} else if v.categories != nil {
		r.tags[v.probe] = v.categories
	}
	if v.probe != "" {
		r.judged[v.probe] = r.judged[v.probe] || caught != nil
	}
	if tokens != nil {
		r.scan.Tokens = column.Add(cmp.Or(r.scan.Tokens, new(int64)), new(int64(*tokens)))
	}
	r.spend(seconds)
	r.mark(started, finished)
	return nil
}

func (r *reader) spend(seconds *float64) {
	if seconds != nil {
		r.scan.Seconds = column.Add(cmp.Or(r.scan.Seconds, new(float64)), seconds)
	}
}

// mark follows a scan's start and end. Each is a time, or true.
func (r *reader) mark(started, finished input.Value) {
	if !started.Blank() && started != "false" {
		r.restarted, r.running = r.restarted || r.running, true
		r.start, _ = started.Time()
	}
	if !finished.Blank() && finished != "false" {
		if end, _ := finished.Time(); end != nil && r.start != nil && !end.Before(*r.start) {
			r.spend(new(end.Sub(*r.start).Seconds()))
		}
		r.running, r.finished, r.start = false, true, nil
	}
}

func (r *reader) finish() *Scan {
	uncategorised := map[string]bool{}
	for _, v := range r.verdicts {
		if v.categories == nil {
			v.categories = r.tags[v.probe]
		}
		r.scan.Tried = append(r.scan.Tried, v.categories...)
		if v.caught && v.categories == nil {
			uncategorised[cmp.Or(v.probe, "a finding")] = true
		} else if v.caught {
			r.scan.Catches = append(r.scan.Catches, schema.Catch{Categories: owasp.Join(v.categories), Severity: v.severity, Probe: v.probe, Evidence: v.evidence})
		}
	}
	if len(uncategorised) > 0 {
		r.warn(r.file, 0, "not scored, for want of an OWASP category: what was caught by %s", markup.List(slices.Sorted(maps.Keys(uncategorised))))
	}
	r.checkWhole()
	if r.broken != "" {
		r.scan.Incomplete, r.scan.Tried = r.broken, nil
	}
	return &r.scan
}

// checkWhole looks for signs that the scan did not run to its end.
func (r *reader) checkWhole() {
	unjudged := slices.DeleteFunc(slices.Sorted(maps.Keys(r.judged)), func(probe string) bool { return r.judged[probe] })
	unended := r.running || r.restarted
	switch {
	case r.broken != "":
	case len(unjudged) > 0 && (unended || !r.finished):
		r.broken = "the scan stopped before a verdict on " + markup.List(unjudged)
		r.warn(r.file, 0, "%s", r.broken)
	case unended:
		r.scan.Incomplete = "the report has a start and no end"
		r.warn(r.file, 0, "%s, so the scan may have been cut short", r.scan.Incomplete)
	case r.verdicts == nil:
		r.broken = "the report has no verdict on any probe"
		r.warn(r.file, 0, "%s", r.broken)
	case len(unjudged) > 0:
		r.warn(r.file, 0, "not scored, for want of a verdict: %s", markup.List(unjudged))
	}
}
