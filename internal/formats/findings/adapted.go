package findings

import (
	"slices"

	"assay/internal/formats/adapter"
	"assay/internal/input"
	"assay/internal/sys/fault"
)

// adapted is a file that an adapter reads.
type adapted struct {
	*adapter.Adapter
	besideFindings bool // the file speaks of a scan whose findings another one holds
}

func (a adapted) read(r *report) error {
	content := r.binary
	if r.text != nil {
		content = r.text
		r.head, _ = r.text.Head(input.HeadSize) // an error comes back with the next read
	}
	noticed := false
	r.addRecords(a.Records(r.ctx, r.name, content, func(notice adapter.Notice) {
		noticed = true
		switch said := fault.At(r.name, notice.Line, "%s", notice); {
		case notice.Kind == adapter.Doubt:
			r.doubt(said.Line, said.Cause)
		case notice.Kind == adapter.LeftOut:
			r.doubt(said.Line, said.Cause+", so findings may be missing")
		case notice.Kind == adapter.ScanFailed || r.failure == nil:
			r.failure, r.inferred = said, notice.Kind != adapter.ScanFailed
		}
	}), fromAdapter)
	if r.found > 0 || noticed || a.besideFindings {
		return nil
	}
	switch around := readEnvelope(r.head); {
	case len(r.head) == 0 && !isJSONLines(r.name):
		r.doubt(0, emptyFile)
	case a.Adapter == adapter.Builtin(adapter.Findings, "zero-findings"):
		if what, why := around.trouble(); what != "" {
			r.brokeDown(0, what, why)
		}
	case a.Kind == "":
		if what, why := around.trouble(); what != "" {
			r.doubt(0, r.says(0, what, why).Cause+", but adapter "+a.Name+" gave no scan_failed, so it counts as nothing found")
		} else if list, _ := adapter.ListIn(r.name, r.head); list != "" {
			r.doubt(0, "adapter "+a.Name+" gave no finding, though the file has records at "+list)
		}
	}
	return nil
}

// fromAdapter leaves out the metadata that the report did not have, which jq gives as nulls.
func fromAdapter(record *input.Record) Finding {
	for i, field := range record.Fields {
		if field.Key == "metadata" && field.Value.Kind() == '{' {
			record.Fields[i].Value = object(slices.DeleteFunc(field.Value.Fields(), func(member input.Field) bool {
				return unlessEmpty(member.Value) == ""
			})...)
		}
	}
	return fromRecord(record)
}
