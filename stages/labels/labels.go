// Package labels reads findings that were labelled with the truth entries they describe.
package labels

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"

	"assay/internal/engine/artifact"
	"assay/internal/engine/stage"
	"assay/internal/formats/annotations"
	"assay/internal/formats/dataset"
	"assay/internal/formats/findings"
	"assay/internal/input"
	"assay/internal/sys/fault"
	"assay/internal/sys/natural"
	"assay/schema"
)

// Stage writes the labelled findings as one run, ready for the match stage, and their labels.
var Stage = stage.Stage{
	Name:    "labels",
	Version: 1 + findings.Version,
	Summary: "Read labelled findings",
	Inputs:  []stage.Port{stage.Files("findings"), stage.Files("annotations"), stage.Table(schema.Targets), stage.Table(schema.Truth)},
	Outputs: []stage.Port{stage.Table(schema.Findings), stage.Table(schema.Locations), stage.Table(schema.FindingLabels), stage.Table(schema.Problems)},
	Run:     run,
}

func run(_ context.Context, job *stage.Job) error {
	targets, truth := stage.Read(job, schema.Targets), stage.Read(job, schema.Truth)
	findingFiles, annotationFiles := job.Artifacts("findings"), job.Artifacts("annotations")
	if err := job.Err(); err != nil {
		return err
	}
	if len(findingFiles) != 1 || len(annotationFiles) != 1 {
		return errors.New("the labels stage needs one file as findings and one as annotations")
	}
	findingsName, annotationsName := findingFiles[0].Name, annotationFiles[0].Name
	findings, err := artifact.Parse(findingFiles[0], func(name string, r io.Reader) (map[string]findings.Finding, error) {
		return parseFindings(name, r, job.Report)
	})
	if err != nil {
		return err
	}
	given, err := artifact.Parse(annotationFiles[0], annotations.Parse)
	if err != nil {
		return err
	}
	targetOfEntry := map[string]string{}
	for _, entry := range truth {
		targetOfEntry[entry.TruthID] = entry.Target
	}

	targetOf := targetFinder(targets)
	var rows []schema.Finding
	var locations []schema.Location
	var labels []schema.FindingLabel
	for _, uuid := range slices.SortedFunc(maps.Keys(findings), natural.Compare) {
		f := findings[uuid]
		a, ok := given[uuid]
		if !ok || a.Unfinished {
			job.Warn(findingsName, f.Line, "left out: %s has no finished label for %s", annotationsName, input.Quote(uuid))
			continue
		}
		target, err := targetOf(f)
		if err != nil {
			return fault.At(findingsName, f.Line, "%v", err)
		}
		rows = append(rows, f.Row(schema.FindingKey{Run: schema.OnlyRun, Subset: target.Subset, Target: target.Target, FindingID: uuid}))
		for _, at := range f.Locations {
			locations = append(locations, schema.Location{Run: schema.OnlyRun, FindingID: uuid, File: at.File, Line: at.Line, URL: at.URL, FileRoot: at.Root})
		}
		for _, id := range a.IDs {
			labels = append(labels, schema.FindingLabel{FindingID: uuid, TruthID: id})
			if targetOfEntry[id] != target.Target {
				job.Warn(annotationsName, a.Line, "unknown entry: the truth of %s has no %s, so no judge can match it", target.Target, input.Quote(id))
			}
		}
	}
	if rows == nil {
		return fault.At(findingsName, 0, "holds no finding whose uuid has a finished label in %s", annotationsName)
	}
	for _, uuid := range slices.SortedFunc(maps.Keys(given), natural.Compare) {
		if _, ok := findings[uuid]; !ok {
			job.Warn(annotationsName, given[uuid].Line, "left out: %s has no finding %s", findingsName, input.Quote(uuid))
		}
	}
	stage.Write(job, schema.Findings, rows)
	stage.Write(job, schema.Locations, locations)
	stage.Write(job, schema.FindingLabels, labels)
	return nil
}

// targetFinder returns a function for the target that a finding names, else the only one of its subset,
// else, if it names neither, the only one of the dataset.
func targetFinder(targets []schema.Target) func(findings.Finding) (schema.Target, error) {
	var ids []string
	byID, bySubset := map[string]schema.Target{}, map[string][]schema.Target{}
	for _, target := range targets {
		ids, byID[target.Target], bySubset[target.Subset] = append(ids, target.Target), target, append(bySubset[target.Subset], target)
	}
	return func(f findings.Finding) (schema.Target, error) {
		field := func(name, column string) string {
			return cmp.Or(input.Value(f.Extra).Get(name).Word(), input.Value(f.Extra).Get(column).Word())
		}
		id, subset := field("target_id", "target"), field("subset_name", "subset")
		switch target, known := byID[id]; {
		case known:
			return target, nil
		case len(bySubset[subset]) == 1:
			return bySubset[subset][0], nil
		case id == "" && subset == "" && len(targets) == 1:
			return targets[0], nil
		case id == "":
			return schema.Target{}, errors.New("the finding needs a target_id, or the subset_name of a subset with one target")
		}
		return schema.Target{}, fmt.Errorf("the dataset has no target %s (the nearest is %q), and subset_name names no subset with one target",
			input.Quote(id), dataset.Nearest(id, ids))
	}
}
