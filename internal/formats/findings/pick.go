package findings

import (
	"errors"
	"io"
	"path"
	"slices"
	"strings"

	"assay/internal/input"
	"assay/internal/sys/fault"
)

// Candidates returns those files of a target's folder that may be its reports, sorted, without opening any.
// Beside a findings.jsonl, which may have been converted from them, no other file is a candidate.
func Candidates(names []string) []string {
	names = slices.Sorted(slices.Values(names))
	for _, winner := range []string{"findings.jsonl", "findings.jsonl.gz"} {
		// In reverse, lower case comes first.
		for _, name := range slices.Backward(names) {
			if strings.EqualFold(path.Base(name), winner) {
				return []string{name}
			}
		}
	}
	return slices.DeleteFunc(names, func(name string) bool {
		base := strings.ToLower(path.Base(name))
		return input.Stray(base) || base == "metrics.json" || base == "metadata.json" || base == "findings_parsed.jsonl"
	})
}

// Pick returns the reports among the files of a target's folder, and notes on what else it saw there.
// With no reports the target is missing. It is an error if there are none and a candidate looks like data,
// since that is most likely the report, in a form that cannot be read.
func Pick(names []string, openFile func(name string) (io.ReadCloser, error)) (reports []string, notes []*fault.Input, err error) {
	var likeliest error
	for _, name := range Candidates(names) {
		if strings.HasPrefix(strings.ToLower(path.Base(name)), "findings.jsonl") {
			reports = append(reports, name)
			continue
		}
		err := check(name, openFile)
		if err == nil {
			reports = append(reports, name)
			continue
		}
		if !isUnrecognized(err) {
			return nil, nil, err
		}
		if likeliest == nil && slices.Contains(dataExtensions, extension(name)) {
			likeliest = err
		}
		cause, _ := errors.AsType[*fault.Input](err)
		notes = append(notes, fault.At(name, cause.Line, "not read: %s", cause.Cause))
	}
	if len(reports) == 0 && likeliest != nil {
		return nil, nil, likeliest
	}
	if len(reports) > 1 {
		notes = append(notes, fault.At(reports[0], 0, "one of %d reports that are read together: two exports of one scan would count twice", len(reports)))
	}
	return reports, notes, nil
}

var dataExtensions = []string{
	".json", ".jsonl", ".ndjson", ".sarif", ".xml", ".csv", ".tsv", ".parquet", ".arrow", ".arrows", ".feather", ".ipc", ".xlsx", ".zip",
}

func check(name string, openFile func(string) (io.ReadCloser, error)) error {
	r, err := openFile(name)
	if err != nil {
		return input.Place(name, 0, err)
	}
	defer r.Close()
	file := open(name, r)
	if file.magic == "" && extension(name) == "" {
		return unrecognizedError{fault.At(name, 0, "the file is empty")} // a marker, such as "done"
	}
	_, err = file.identify()
	return err
}
