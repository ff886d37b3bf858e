package findings

import (
	"errors"
	"path"
	"slices"
	"strings"

	"assay/internal/formats/adapter"
	"assay/internal/input"
	"assay/internal/sys/fault"
)

// AttemptLog holds all that a tool printed in an attempt. It is no report, though it may repeat one.
const AttemptLog = "attempt.log"

// Candidates returns those files of a target's folder that may be its reports, sorted, without opening any.
// Beside a findings.jsonl, which may have been converted from them, no other file is a candidate but its note of failure.
func Candidates(names []string) []string {
	names = slices.Sorted(slices.Values(names))
	for _, winner := range []string{"findings.jsonl", "findings.jsonl.gz"} {
		// In reverse, lower case comes first.
		for _, name := range slices.Backward(names) {
			if isNamed(name, winner) {
				return slices.DeleteFunc(names, func(other string) bool { return other != name && other != name+FailureSuffix })
			}
		}
	}
	return slices.DeleteFunc(names, func(name string) bool {
		return input.Stray(name) || isNamed(name, "metrics.json", "metadata.json", "findings_parsed.jsonl", AttemptLog)
	})
}

func isNamed(name string, bases ...string) bool {
	return slices.Contains(bases, strings.ToLower(path.Base(name)))
}

// Pick returns the reports among the files of a target's folder, as [List] finds them, and warns of what else it saw there.
// With no reports the target is missing. It is an error if there are none and a candidate looks like data,
// since that is most likely the report, in a form that cannot be read.
func (rd *Reader) Pick(names []string) ([]string, error) {
	rd.picked = map[string]reader{}
	p := &picking{Reader: rd}
	names = p.takeFailureNotes(Candidates(names))
	if rd.Adapter == nil || rd.Adapter.Kind != "" {
		names = p.takeStatusFiles(p.takeStrixRuns(names))
	}
	for _, name := range names {
		if err := p.consider(name, names); err != nil {
			return nil, err
		}
	}
	if err := p.takeMarkdown(); err != nil {
		return nil, err
	}
	if len(p.scans) == 0 && p.likeliest != nil {
		return nil, p.likeliest
	}
	if len(p.scans) > 1 {
		p.note(p.scans[0][0], 0, "one of %d reports that are read together: two exports of one scan would count twice", len(p.scans))
	}
	if len(p.scans) == 0 {
		for _, name := range p.statusFiles {
			p.note(name, 0, "this speaks of a scan whose findings are not here: it may have failed")
		}
		p.statusFiles = nil
	}
	for _, note := range p.notes {
		if rd.Warn != nil {
			rd.Warn(note)
		}
	}
	return append(slices.Concat(p.scans...), p.statusFiles...), nil
}

// picking is what Pick has made of a folder so far.
type picking struct {
	*Reader
	scans       [][]string // the files of each report
	statusFiles []string   // they say how a scan went, and hold no findings
	written     []string   // Markdown, which counts only where there is nothing else
	notes       []*fault.Input
	likeliest   error
}

func (p *picking) note(name string, line int, format string, args ...any) {
	p.notes = append(p.notes, fault.At(name, line, format, args...))
}

func (p *picking) consider(name string, all []string) error {
	if p.Adapter != nil {
		// A report under a name such as scan.out is read if there is no likelier one.
		if adapter.Reads(name) || !slices.ContainsFunc(all, adapter.Reads) && p.startsLikeJSON(name) {
			p.scans = append(p.scans, []string{name})
		} else if len(p.statusFiles) == 0 || !isMarkdown(name) {
			p.passOver(name, fault.At(name, 0, "adapter %s takes JSON, JSON Lines, YAML or CSV", p.Adapter.Name))
		}
		return nil
	}
	if isNamed(name, "findings.jsonl", "findings.jsonl.gz") {
		p.scans = append(p.scans, []string{name})
		return nil
	}
	switch format, err := p.identify(name); {
	case format == markdown{} || isMarkdown(name) && isUnrecognized(err):
		p.written = append(p.written, name)
	case err == nil:
		p.scans = append(p.scans, []string{name})
		p.picked[name] = format
	case isUnrecognized(err):
		p.passOver(name, err)
	default:
		return err
	}
	return nil
}

func (p *picking) passOver(name string, err error) {
	if p.likeliest == nil && input.HasExtension(name, dataExtensions...) {
		p.likeliest = err
	}
	if cause, ok := errors.AsType[*fault.Input](err); ok {
		p.note(name, cause.Line, "not read: %s", cause.Cause)
	}
}

var dataExtensions = []string{
	".json", ".jsonl", ".ndjson", ".sarif", ".xml", ".csv", ".tsv", ".parquet", ".arrow", ".arrows", ".feather", ".ipc", ".xlsx", ".zip",
}

// takeFailureNotes sets aside the notes of failure, and returns the other files.
func (p *picking) takeFailureNotes(names []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		output, hasSuffix := strings.CutSuffix(name, FailureSuffix)
		isNote := hasSuffix && slices.Contains(names, output)
		if isNote {
			p.picked[name] = failureNote{}
			p.statusFiles = append(p.statusFiles, name)
		}
		return isNote
	})
}

// takeStatusFiles sets aside the files that Codex Security and Strix write beside their findings, and returns the rest.
func (p *picking) takeStatusFiles(names []string) []string {
	return slices.DeleteFunc(names, func(name string) bool {
		if !isNamed(name, "coverage.json", "scan-manifest.json", "run.json") {
			return false
		}
		format, _ := p.identify(name)
		status, ok := format.(adapted)
		if !ok || status.Name != "codex-security" && status.Name != "strix" {
			return false
		}
		status.besideFindings = true
		p.picked[name] = status
		p.statusFiles = append(p.statusFiles, name)
		return true
	})
}

func (rd *Reader) identify(name string) (reader, error) {
	r, err := rd.Open(name)
	if err != nil {
		return nil, input.Place(name, 0, err)
	}
	defer r.Close()
	file := open(name, r)
	if file.magic == "" && input.Extension(name) == "" {
		return nil, unrecognizedError{fault.At(name, 0, "the file is empty")} // a marker, such as "done"
	}
	return file.identify()
}

func (rd *Reader) startsLikeJSON(name string) bool {
	r, err := rd.Open(name)
	if err != nil {
		return true // reading it gives the error
	}
	defer r.Close()
	seen, _ := open(name, r).sample(input.HeadSize)
	return seen != nil && (len(seen.keys) > 0 || seen.emptyList)
}
