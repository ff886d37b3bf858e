package findings

import (
	"slices"

	"assay/internal/input"
)

// PerLocation returns one finding for each place that f names, or f alone if it names at most one.
func (f Finding) PerLocation() []Finding {
	if len(f.Locations) < 2 {
		return []Finding{f}
	}
	// Each part would otherwise carry the whole list, and their size grow with its square.
	rest := slices.DeleteFunc(input.Value(f.Extra).Fields(), func(field input.Field) bool {
		return len(locationsOf(&input.Record{Fields: []input.Field{field}})) > 0 || field.Key == "line"
	})
	parts := make([]Finding, len(f.Locations))
	for i := range parts {
		parts[i] = f
		parts[i].UUID, parts[i].Locations = "", f.Locations[i:i+1]
		parts[i].Extra = string(object(slices.Concat(rest, f.Locations[i].fields())...))
	}
	return parts
}
