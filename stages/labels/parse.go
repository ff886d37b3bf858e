package labels

import (
	"io"
	"slices"
	"strings"

	"assay/internal/formats/findings"
	"assay/internal/input"
	"assay/internal/sys/fault"
)

// parseFindings returns the findings by uuid.
func parseFindings(name string, r io.Reader, warn func(*fault.Input)) (map[string]findings.Finding, error) {
	byUUID := map[string]findings.Finding{}
	for f, err := range findings.Read(name, r, warn) {
		switch first, repeated := byUUID[f.UUID]; {
		case err != nil:
			return nil, err
		case f.UUID == "":
			return nil, fault.At(name, f.Line, "the finding has no uuid, which ties it to its label")
		case repeated:
			return nil, fault.At(name, f.Line, "the uuid %s is also on line %d", input.Quote(f.UUID), first.Line)
		}
		byUUID[f.UUID] = f
	}
	return byUUID, nil
}

type annotation struct {
	ids        []string // sorted and distinct
	unfinished bool
	line       int
}

const idsKey = "selected_gt_ids"

// parseAnnotations reads {uuid: {selected_gt_ids, finished}}.
func parseAnnotations(name string, r io.Reader) (map[string]annotation, error) {
	annotations := map[string]annotation{}
	stream := input.NewStream(name, r)
	for key := range stream.Members() {
		uuid := strings.TrimSpace(key)
		record, err := stream.Record()
		if err != nil {
			return nil, err
		}
		a := annotation{line: record.Line}
		if finished := record.Bool("finished"); finished != nil {
			a.unfinished = !*finished
		}
		if first, repeated := annotations[uuid]; repeated {
			record.Fail("%s is also labelled on line %d", input.Quote(uuid), first.line)
		} else if !record.Has(idsKey) && !a.unfinished {
			record.Fail("the label has no %s; give [] for a finding that describes no entry", idsKey)
		}
		for _, id := range record.Value(idsKey).List() {
			if id.Blank() || id.Kind() != '"' && id.Kind() != '0' {
				record.Fail("%s holds %s, which is no id", idsKey, input.Quote(string(id)))
			}
			a.ids = append(a.ids, id.Word())
		}
		if err := record.Err(); err != nil {
			return nil, err
		}
		slices.Sort(a.ids)
		a.ids = slices.Compact(a.ids)
		annotations[uuid] = a
	}
	if stream.More() {
		return nil, fault.At(name, stream.Line(), "a second JSON value starts here; all labels belong in one object")
	}
	return annotations, stream.Err()
}
