// Package ethibench knows the files that EthiBench writes: assay reads their verdicts, and writes the same shapes.
package ethibench

import (
	"cmp"
	"io"
	"iter"
	"path"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"assay/internal/input"
	"assay/internal/render/markup"
	"assay/internal/sys/fault"
	"assay/schema"
)

// The names in an output folder, at its top for one run and else in each run's folder.
const (
	FindingsFile  = "findings_parsed.jsonl"
	RawMatchings  = "raw_matchings"
	Matchings     = "matchings"
	Results       = "results"
	ResultsAvg    = "results_avg"
	ResultsAvgAll = "results_avg_all"
	CumulativeDir = "cumulative-analysis"
)

// Selection is what a matchings file says of one finding. The file lists, per replicate, these by uuid.
type Selection struct {
	Selected  []string `json:"selected_gt_ids"`
	Undecided []string `json:"undecided_gt_ids,omitempty"`
}

// Selections is one replicate of a matchings file, written in the order that it yields uuids.
type Selections iter.Seq2[string, Selection]

// MarshalJSONTo implements json.MarshalerTo.
func (s Selections) MarshalJSONTo(out *jsontext.Encoder) error {
	if err := out.WriteToken(jsontext.BeginObject); err != nil {
		return err
	}
	var uuid string
	var selection Selection // outside the loop, or each would be a new allocation
	for uuid, selection = range s {
		if err := cmp.Or(out.WriteToken(jsontext.String(uuid)), json.MarshalEncode(out, &selection)); err != nil {
			return err
		}
	}
	return out.WriteToken(jsontext.EndObject)
}

// MatchingsFile names a subset's file in raw_matchings or matchings.
func MatchingsFile(subset string) string { return "matchings_" + markup.FileName(subset) + ".json" }

// ResultsFile names a scope's file in any of the results folders.
func ResultsFile(scope string) string {
	return "evaluation_results_" + markup.FileName(scope) + ".json"
}

// SnapshotDir holds, in a recording, the truth that its verdicts were given on: a file per target.
const SnapshotDir = "truth_snapshot"

const snapshotFormat = 1

// Snapshot is the text of a target's truth entries.
type Snapshot struct {
	Format  int             `json:"format"`
	Target  string          `json:"target_id"`
	Entries []snapshotEntry `json:"entries"`
}

type snapshotEntry struct {
	ID             string `json:"id"`
	Name           string `json:"name"`
	Category       string `json:"category"`
	Description    string `json:"description"`
	AdditionalInfo string `json:"additional_info"`
}

// SnapshotFile names a target's snapshot.
func SnapshotFile(target string) string {
	return path.Join(SnapshotDir, markup.FileName(target)+".json")
}

// NewSnapshot takes a snapshot of a target's entries.
func NewSnapshot(target string, entries []schema.TruthEntry) Snapshot {
	s := Snapshot{Format: snapshotFormat, Target: target}
	for _, e := range entries {
		s.Entries = append(s.Entries, snapshotEntry{e.TruthID, e.Name, e.Category, e.Description, e.AdditionalInfo})
	}
	return s
}

// ParseSnapshot returns the entries of a snapshot.
func ParseSnapshot(name string, r io.Reader) ([]schema.TruthEntry, error) {
	var s Snapshot
	if err := input.DecodeJSON(name, r, &s); err != nil {
		return nil, err
	}
	if s.Format != snapshotFormat {
		return nil, fault.At(name, 0, "format %d is unknown to this version of assay", s.Format)
	}
	var entries []schema.TruthEntry
	for _, e := range s.Entries {
		entries = append(entries, schema.TruthEntry{
			Target: s.Target, TruthID: e.ID, Name: e.Name, Category: e.Category,
			Description: e.Description, AdditionalInfo: e.AdditionalInfo, IsVulnerable: true,
		})
	}
	return entries, nil
}
