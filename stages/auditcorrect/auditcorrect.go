// Package auditcorrect turns the labels of an audit's sample into corrected scores.
package auditcorrect

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"assay/internal/engine/artifact"
	"assay/internal/engine/stage"
	"assay/internal/formats/annotations"
	"assay/internal/input"
	"assay/internal/render/markup"
	"assay/internal/scoring/audit"
	"assay/internal/scoring/judge"
	"assay/internal/scoring/override"
	"assay/internal/sys/fault"
	"assay/schema"
)

// Stage gives figures only for a sample that is wholly labelled, of an experiment that is as it was at the draw.
// It also writes the labels as overrides, for a user who wants to keep them.
var Stage = stage.Stage{
	Name:    "audit-correct",
	Version: 2,
	Summary: "Correct an experiment's scores by the labels of a random sample",
	Inputs:  append([]stage.Port{stage.Files("draw"), stage.Files("annotations")}, audit.Ports...),
	Outputs: []stage.Port{stage.Table(schema.Corrected), stage.Table(schema.AuditLabels), stage.Table(schema.Overrides)},
	Run:     run,
}

func run(_ context.Context, job *stage.Job) error {
	recordFiles, labelFiles := job.Artifacts("draw"), job.Artifacts("annotations")
	if len(recordFiles) != 1 || len(labelFiles) != 1 {
		return errors.New("the audit-correct stage needs one file as draw and one as annotations")
	}
	record, err := artifact.Parse(recordFiles[0], audit.ParseRecord)
	if err != nil {
		return err
	}
	experiment, err := audit.Read(job)
	if err != nil {
		return err
	}
	sample, err := experiment.Redraw(recordFiles[0].Name, record)
	if err != nil {
		return err
	}
	given, err := artifact.Parse(labelFiles[0], annotations.Parse)
	if err != nil {
		return err
	}
	labels, err := labelsOf(experiment, sample, labelFiles[0].Name, given)
	if err != nil {
		return err
	}
	corrected, rows, err := experiment.Correct(labels)
	corrected.Origin, corrected.Seed = experiment.Overall.Origin, int64(record.Seed)
	stage.Write(job, schema.Corrected, []schema.CorrectedScore{corrected})
	stage.Write(job, schema.AuditLabels, rows)
	stage.Write(job, schema.Overrides, overridesOf(labels))
	return err
}

// labelsOf wants one label for each finding of the sample, and no other. A trap counts as not chosen.
func labelsOf(experiment *audit.Experiment, sample []audit.Drawn, file string, given map[string]annotations.Label) (labels []audit.Label, _ error) {
	var missing []string
	for _, f := range sample {
		a, found := given[f.UUID]
		if delete(given, f.UUID); !found || a.Unfinished {
			missing = append(missing, f.UUID)
			continue
		}
		label, entries := audit.Label{Drawn: f}, experiment.Entries(f.Target)
		for _, id := range a.IDs {
			i := slices.IndexFunc(entries, func(e schema.TruthEntry) bool { return e.TruthID == id })
			if i < 0 {
				return nil, fault.At(file, a.Line, "the label of %s names %s, which is no entry of its target %s", input.Quote(f.UUID), input.Quote(id), f.Target)
			}
			if entries[i].IsVulnerable {
				label.TruthIDs = append(label.TruthIDs, id)
			}
		}
		labels = append(labels, label)
	}
	if len(given) > 0 {
		first := slices.MinFunc(slices.Collect(maps.Keys(given)), func(a, b string) int { return cmp.Or(given[a].Line-given[b].Line, cmp.Compare(a, b)) })
		return nil, fault.At(file, given[first].Line, "%s is not in the sample (%s outside it); labels that were not drawn at random correct nothing, so remove them, or check that this is the right file",
			input.Quote(first), markup.Plural(len(given), "label"))
	}
	if missing != nil {
		return nil, fault.At(file, 0, "only %d of the sample's %s are labelled, and a part gives no figure; the first without a label is %s",
			len(labels), markup.Plural(len(sample), "finding"), input.Quote(missing[0]))
	}
	return labels, nil
}

// overridesOf says of each finding that it matches its entries, and no other.
func overridesOf(labels []audit.Label) (overrides []schema.Override) {
	for _, label := range labels {
		for _, place := range override.Places(label.Locations) {
			o := schema.Override{
				Target: label.Target, Decision: schema.OverrideFalsePositive,
				FindingText: judge.FindingText(label.Finding).String(), Place: place, Title: label.Title, Note: "labelled in an audit",
			}
			overrides = append(overrides, o)
			for _, id := range label.TruthIDs {
				o.Decision, o.TruthID = schema.OverrideMatch, id
				overrides = append(overrides, o)
			}
		}
	}
	return override.Sorted(overrides)
}
