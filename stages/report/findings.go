package report

import (
	"errors"
	"io"
	"iter"
	"path"

	"assay/internal/engine/stage"
	"assay/internal/formats/ethibench"
	"assay/internal/formats/findings"
	"assay/internal/scoring/score"
	"assay/schema"
)

// findingRef is a finding of a run.
type findingRef struct{ run, id string }

// judged is a finding in a replicate.
type judged struct {
	findingRef
	replicate int64
}

// writeFindings writes what names findings: for each run, and for the pooled runs, the findings
// themselves, the judge's matchings and the assigned ones.
func (r results) writeFindings() {
	assignments := stage.Read(r.job, schema.Assignments)

	// Tools that number their findings repeat ids from run to run. Pooled, such an id gets its run in front.
	runsWith := map[string]int{}
	for _, row := range assignments {
		if row.Replicate == 1 {
			runsWith[row.FindingID]++
		}
	}
	pooledID := func(f findingRef) string {
		if runsWith[f.id] > 1 {
			return f.run + "/" + f.id
		}
		return f.id
	}

	raw := make(map[judged]ethibench.Selection, len(assignments))
	stage.Scan(r.job, schema.Verdicts, func(v schema.Verdict) error {
		key := judged{findingRef{v.Run, v.FindingID}, v.Replicate}
		selection := raw[key]
		if v.Verdict == schema.Match {
			selection.Selected = append(selection.Selected, v.TruthID)
		} else {
			selection.Undecided = append(selection.Undecided, v.TruthID)
		}
		raw[key] = selection
		return nil
	})

	byRun, fewest := map[string][]schema.Assignment{}, r.judgings[0].Replicates
	for _, row := range assignments {
		byRun[row.Run] = append(byRun[row.Run], row)
	}
	for _, judging := range r.judgings {
		r.writeMatchings(r.folder(judging.Run), judging.Replicates, byRun[judging.Run], raw, func(f findingRef) string { return f.id })
		fewest = min(fewest, judging.Replicates)
	}
	if !r.pooled() {
		r.writeParsed(io.Discard, pooledID)
		return
	}
	r.writeMatchings(ethibench.CumulativeDir, fewest, stage.Read(r.job, schema.CumulativeAssignments), raw, pooledID)
	r.job.Create(path.Join(ethibench.CumulativeDir, ethibench.FindingsFile), func(w io.Writer) error {
		r.writeParsed(w, pooledID)
		return nil
	})
}

func (r results) writeMatchings(dir string, replicates int64, rows []schema.Assignment, raw map[judged]ethibench.Selection, idOf func(findingRef) string) {
	bySubset := map[string][]*schema.Assignment{}
	for i := range rows {
		if row := &rows[i]; row.FindingID != "" && row.Replicate <= replicates {
			bySubset[row.Subset] = append(bySubset[row.Subset], row)
		}
	}
	write := func(folder, subset string, selectionOf func(*schema.Assignment) ethibench.Selection) {
		file := make([]ethibench.Selections, replicates)
		for i := range file {
			file[i] = func(yield func(string, ethibench.Selection) bool) {
				for _, row := range bySubset[subset] {
					if row.Replicate == int64(i+1) && !yield(idOf(findingRef{row.Run, row.FindingID}), selectionOf(row)) {
						return
					}
				}
			}
		}
		stage.WriteJSON(r.job, path.Join(dir, folder, ethibench.MatchingsFile(subset)), file)
	}
	for _, scope := range score.Subsets(r.summary) {
		write(ethibench.RawMatchings, scope.Scope, func(row *schema.Assignment) ethibench.Selection {
			return raw[judged{findingRef{row.Run, row.FindingID}, row.Replicate}]
		})
		write(ethibench.Matchings, scope.Scope, func(row *schema.Assignment) (selection ethibench.Selection) {
			if row.Outcome == schema.OutcomeTP {
				selection.Selected = []string{row.TruthID}
			}
			return selection
		})
	}
}

// writeParsed writes each run's findings to its file and to pooled, in one pass over the table.
func (r results) writeParsed(pooled io.Writer, pooledID func(findingRef) string) {
	next, stop := iter.Pull(stage.Rows(r.job, schema.Findings))
	defer stop()
	finding, more := next()
	var line []byte
	for i, judging := range r.judgings {
		r.job.Create(path.Join(r.folder(judging.Run), ethibench.FindingsFile), func(w io.Writer) error {
			for ; more && finding.Run == judging.Run; finding, more = next() {
				line = findings.AppendRow(line[:0], finding)
				if _, err := w.Write(line); err != nil {
					return err
				}
				if id := pooledID(findingRef{finding.Run, finding.FindingID}); id != finding.FindingID {
					finding.FindingID = id
					line = findings.AppendRow(line[:0], finding)
				}
				if _, err := pooled.Write(line); err != nil {
					return err
				}
			}
			if more && i == len(r.judgings)-1 {
				return errors.New("the findings are not in the order of the runs that were judged")
			}
			return nil
		})
	}
}
