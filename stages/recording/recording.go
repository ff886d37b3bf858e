// Package recording reads the verdicts in a folder that EthiBench wrote.
package recording

import (
	"context"
	"io"
	"maps"
	"path"
	"slices"

	"assay/internal/engine/artifact"
	"assay/internal/engine/stage"
	"assay/internal/formats/ethibench"
	"assay/internal/formats/findings"
	"assay/internal/input"
	"assay/internal/scoring/judge"
	"assay/internal/scoring/override"
	"assay/internal/scoring/truth"
	"assay/internal/sys/fault"
	"assay/internal/sys/natural"
	"assay/schema"
)

// Stage ties each recorded verdict to the texts that it was given on, and warns where the
// recording does not fit the truth. With no files, its tables are empty.
var Stage = stage.Stage{
	Name:    "recording",
	Version: 2 + findings.Version,
	Summary: "Read the verdicts that EthiBench recorded",
	Inputs:  []stage.Port{stage.Files("recording"), stage.Table(schema.Truth), stage.Table(schema.Overrides).OrNone()},
	Outputs: []stage.Port{stage.Table(schema.Recorded), stage.Table(schema.RecordedTruth), stage.Table(schema.Problems)},
	Run:     run,
}

type reader struct {
	job     *stage.Job
	files   map[string]artifact.File
	entries map[string][]schema.RecordedEntry // by target
	subsets map[string]int                    // the number of entries in each
	spare   map[string]int                    // how many more each subset had if it was recorded after the reviews
	added   map[string]schema.TruthEntry      // by id: those that reviews added, and that the recording has not shown to know
	answers []schema.RecordedAnswer
}

func run(_ context.Context, job *stage.Job) error {
	r := reader{job: job, files: map[string]artifact.File{}, entries: map[string][]schema.RecordedEntry{}, subsets: map[string]int{}, spare: map[string]int{}, added: map[string]schema.TruthEntry{}}
	matchings := map[string][]artifact.File{} // by run folder
	for _, file := range job.Artifacts("recording") {
		r.files[file.Name] = file
		if dir := path.Dir(file.Name); path.Base(dir) == ethibench.RawMatchings && path.Dir(dir) != ethibench.CumulativeDir && !input.Stray(path.Base(file.Name)) {
			matchings[path.Dir(dir)] = append(matchings[path.Dir(dir)], file)
		}
	}
	if len(matchings) > 0 {
		if err := r.readTruth(); err != nil {
			return err
		}
	}
	for _, dir := range slices.SortedFunc(maps.Keys(matchings), natural.Compare) {
		if err := r.readRun(dir, matchings[dir]); err != nil {
			return err
		}
	}
	var entries []schema.RecordedEntry
	for _, target := range slices.Sorted(maps.Keys(r.entries)) {
		entries = append(entries, r.entries[target]...)
	}
	stage.Write(job, schema.Recorded, r.answers)
	stage.Write(job, schema.RecordedTruth, entries)
	return nil
}

// readTruth takes each target's snapshot or, failing that, its truth of today without what reviews added.
func (r *reader) readTruth() (err error) {
	overrides := override.NewSet(stage.Read(r.job, schema.Overrides))
	current := truth.ByTarget(stage.Read(r.job, schema.Truth))
	for _, target := range slices.Sorted(maps.Keys(current)) {
		entries := slices.DeleteFunc(slices.Clone(current[target]), overrides.Added)
		snapshot, hasSnapshot := r.files[ethibench.SnapshotFile(target)]
		if hasSnapshot {
			if entries, err = artifact.Parse(snapshot, ethibench.ParseSnapshot); err != nil {
				return err
			}
		}
		for _, entry := range entries {
			r.know(target, entry, !hasSnapshot)
		}
		for _, entry := range current[target] {
			if overrides.Added(entry) && !slices.ContainsFunc(entries, func(e schema.TruthEntry) bool { return e.TruthID == entry.TruthID }) {
				r.added[entry.TruthID] = entry
				r.spare[entry.Subset]++
			}
		}
		r.subsets[current[target][0].Subset] += len(entries)
	}
	return r.job.Err()
}

func (r *reader) know(target string, entry schema.TruthEntry, assumed bool) {
	r.entries[target] = append(r.entries[target], schema.RecordedEntry{
		Target: target, TruthID: entry.TruthID, EntryText: judge.EntryText(&entry).String(), Assumed: assumed,
	})
}

func (r *reader) readRun(dir string, matchings []artifact.File) error {
	parsed, ok := r.files[path.Join(dir, ethibench.FindingsFile)]
	if !ok {
		return fault.At(matchings[0].Name, 0, "has no %s beside its folder, so its verdicts cannot be tied to findings", ethibench.FindingsFile)
	}
	findings, err := artifact.Parse(parsed, parseFindings)
	if err != nil {
		return err
	}
	run := dir
	if dir == "." {
		run = schema.OnlyRun
	}
	for _, file := range matchings {
		replicates, err := artifact.Parse(file, parseList[map[string]ethibench.Selection])
		if err != nil {
			return err
		}
		unknown := map[string]bool{}
		for i, selections := range replicates {
			for _, answer := range findings {
				selection, judged := selections[answer.UUID]
				if !judged || selection.Undecided != nil {
					continue
				}
				answer.Run, answer.Replicate = run, int64(i+1)
				if len(selection.Selected) == 0 {
					r.answers = append(r.answers, answer)
				}
				for _, id := range selection.Selected {
					answer.TruthID = id
					r.answers = append(r.answers, answer)
					if entry, ok := r.added[id]; ok { // so the recording is newer than that review
						r.know(entry.Target, entry, true)
						delete(r.added, id)
					}
					if entries := r.entries[answer.Target]; entries != nil && !slices.ContainsFunc(entries, func(e schema.RecordedEntry) bool { return e.TruthID == id }) {
						unknown[id] = true
					}
				}
			}
		}
		if ids := slices.Sorted(maps.Keys(unknown)); ids != nil {
			r.job.Warn(file.Name, 0, "names ids that the truth lacks (%d, such as %q); those matches are left out", len(ids), ids[0])
		}
	}
	r.checkCounts(dir)
	return nil
}

// checkCounts compares the number of entries that a run was scored on with the truth's.
func (r *reader) checkCounts(dir string) {
	type counts struct {
		TP float64 `json:"true_positives"`
		FN float64 `json:"false_negatives"`
	}
	for _, subset := range slices.Sorted(maps.Keys(r.subsets)) {
		file, ok := r.files[path.Join(dir, ethibench.Results, ethibench.ResultsFile(subset))]
		if !ok {
			continue
		}
		results, err := artifact.Parse(file, parseList[counts])
		if err != nil || len(results) == 0 {
			r.job.Warn(file.Name, 0, "cannot be read, so the recording is not checked against the truth")
		} else if then := int(results[0].TP + results[0].FN); then < r.subsets[subset] || then > r.subsets[subset]+r.spare[subset] {
			r.job.Warn(file.Name, 0, "was scored on %d truth entries, but %s has %d: the verdicts may be of other truth", then, subset, r.subsets[subset])
		}
	}
}

// parseFindings returns a blank answer for each finding, in the file's order.
func parseFindings(name string, r io.Reader) ([]schema.RecordedAnswer, error) {
	var answers []schema.RecordedAnswer
	for finding, err := range findings.Read(name, r, nil) {
		if err != nil {
			return nil, err
		}
		row := finding.Row(schema.FindingKey{})
		target := input.Value(finding.Extra).Get("target_id").Word()
		if finding.UUID == "" || target == "" {
			return nil, fault.At(name, finding.Line, "the recorded finding has no uuid or no target_id")
		}
		answers = append(answers, schema.RecordedAnswer{Target: target, UUID: finding.UUID, FindingText: judge.FindingText(&row).String()})
	}
	return answers, nil
}

// parseList reads a file that holds a value per replicate.
func parseList[T any](name string, r io.Reader) (list []T, err error) {
	err = input.DecodeJSON(name, r, &list)
	return list, err
}
