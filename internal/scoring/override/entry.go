package override

import (
	"fmt"
	"slices"

	"assay/internal/sys/digest"
	"assay/schema"
)

// Reviewed says which entry an id meant when the decision was made, since ids in a spreadsheet
// shift when a row is added. A line of format 1 does not say.
type Reviewed struct {
	Name string
	Text string // a digest, which tells entries of one name apart
}

// ReviewedAs describes an entry as it is now.
func ReviewedAs(e schema.TruthEntry) Reviewed {
	return Reviewed{e.Name, digest.OfStrings(e.Name, e.Description, e.File, e.URL, fmt.Sprint(e.Line)).String()[:16]}
}

// Entries finds what was reviewed among one target's entries.
type Entries struct {
	ids map[Reviewed][]string // by name and text, and by name alone
}

// NewEntries indexes a target's entries.
func NewEntries(entries []schema.TruthEntry) Entries {
	index := Entries{map[Reviewed][]string{}}
	for _, e := range entries {
		for _, key := range []Reviewed{ReviewedAs(e), {Name: e.Name}} {
			index.ids[key] = append(index.ids[key], e.TruthID)
		}
	}
	return index
}

// IDOf returns the id that a line's entry has now, or "" if that cannot be told. An entry that was
// reworded is still known by its name.
func (index Entries) IDOf(line Line) string {
	for _, key := range []Reviewed{line.Reviewed, {Name: line.Reviewed.Name}} {
		switch ids := index.ids[key]; {
		case slices.Contains(ids, line.TruthID):
			return line.TruthID
		case len(ids) == 1:
			return ids[0]
		case ids != nil:
			return ""
		}
	}
	return ""
}
