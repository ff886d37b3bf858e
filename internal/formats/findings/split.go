package findings

import (
	"slices"

	"assay/internal/input"
)

// PerLocation returns a finding for each instance of f: each URL, or each element of a list named instances.
// Places in code, such as a source and a sink, are parts of one flaw, and stay together.
func (f Finding) PerLocation() []Finding {
	if len(f.Locations) < 2 {
		return []Finding{f}
	}
	fields := input.Value(f.Extra).Fields()
	listed := (&input.Record{Fields: fields}).Peek("instances").Cell().Kind() == '['
	var instances, code []Location
	for _, at := range f.Locations {
		if at.File == "" || listed {
			instances = append(instances, at)
		} else {
			code = append(code, at)
		}
	}
	if len(code) > 0 && len(instances) > 0 && code[0].URL != "" { // the record's first URL
		instances, code[0].URL = distinct(append([]Location{{URL: code[0].URL}}, instances...)), ""
	}
	if len(instances) < 2 {
		return []Finding{f}
	}
	// Each part would otherwise carry the whole list, and their size grow with its square.
	rest := slices.DeleteFunc(fields, func(field input.Field) bool {
		return len(LocationsOf(&input.Record{Fields: []input.Field{field}})) > 0 || field.Key == "line"
	})
	parts := make([]Finding, len(instances))
	for i, instance := range instances {
		parts[i] = f
		parts[i].UUID, parts[i].Locations = "", append([]Location{instance}, code...)
		parts[i].Extra = string(object(slices.Concat(rest, locationFields(parts[i].Locations))...))
		const mostRepeated = 32
		code = code[:min(len(code), mostRepeated)]
	}
	return parts
}
