// Package annotations reads annotations.json, which says what entries each finding describes. It is EthiBench's format.
package annotations

import (
	"io"
	"slices"
	"strings"

	"assay/internal/input"
	"assay/internal/sys/fault"
)

// Label is the entries that were chosen for a finding.
type Label struct {
	IDs        []string // sorted and distinct
	Unfinished bool
	Line       int
}

const idsKey = "selected_gt_ids"

// Parse reads {uuid: {selected_gt_ids, finished}}.
func Parse(name string, r io.Reader) (map[string]Label, error) {
	annotations := map[string]Label{}
	stream := input.NewStream(name, r)
	for key := range stream.Members() {
		uuid := strings.TrimSpace(key)
		record, err := stream.Record()
		if err != nil {
			return nil, err
		}
		a := Label{Line: record.Line}
		if finished := record.Bool("finished"); finished != nil {
			a.Unfinished = !*finished
		} else {
			a.Unfinished = record.Has(idsKey) && record.Value(idsKey).Blank() // as in a form that nobody filled in
		}
		if first, repeated := annotations[uuid]; repeated {
			record.Fail("%s is also labelled on line %d", input.Quote(uuid), first.Line)
		} else if !record.Has(idsKey) && !a.Unfinished {
			record.Fail("the label has no %s; give [] for a finding that describes no entry", idsKey)
		}
		for _, id := range record.Value(idsKey).List() {
			if id.Blank() || id.Kind() != '"' && id.Kind() != '0' {
				record.Fail("%s holds %s, which is no id", idsKey, input.Quote(string(id)))
			}
			a.IDs = append(a.IDs, id.Word())
		}
		if err := record.Err(); err != nil {
			return nil, err
		}
		slices.Sort(a.IDs)
		a.IDs = slices.Compact(a.IDs)
		annotations[uuid] = a
	}
	if stream.More() {
		return nil, fault.At(name, stream.Line(), "a second JSON value starts here; all labels belong in one object")
	}
	return annotations, stream.Err()
}
