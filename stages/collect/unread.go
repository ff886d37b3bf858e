package collect

import (
	"assay/internal/engine/stage"
	"assay/internal/formats/dataset"
	"assay/internal/formats/findings"
	"assay/internal/input"
)

// understood are the fields in a finding's Extra that assay has read, or that are meant to be kept alone.
var understood = []string{"file", "line", "url", "locations", "score", "metadata", "id", "target_id", "subset_name"}

// warnOfUnread speaks up when most of a report's findings lack what the judge needs, and have other fields that may hold it.
func warnOfUnread(job *stage.Job, report string, all []findings.Finding) {
	need, lacks := "text beyond a title", func(f findings.Finding) bool { return f.Description == "" && f.Steps == "" }
	if job.Params.Bool("per_location") {
		need, lacks = "a CWE or a place", func(f findings.Finding) bool { return len(f.CWEs) == 0 || len(f.Locations) == 0 }
	}
	var lacking []string // their Extra
	for _, f := range all {
		if lacks(f) {
			lacking = append(lacking, f.Extra)
		}
	}
	if 2*len(lacking) < len(all) {
		return
	}
	var unread []string
	seen := map[string]bool{}
	for _, extra := range lacking {
		for _, field := range input.Value(extra).Fields() {
			if seen[field.Key] {
				continue
			}
			seen[field.Key] = true
			if !input.HasKey(understood, field.Key) && findings.LocationsOf(&input.Record{Fields: []input.Field{field}}) == nil {
				unread = append(unread, field.Key)
			}
		}
	}
	if unread != nil {
		job.Warn(report, 0, "its findings lack %s (%d of %d), and have fields that nothing reads: %s. An adapter can give those assay's names: see `assay adapters --help`",
			need, len(lacking), len(all), dataset.QuoteKeys(unread))
	}
}
