package examreport

import (
	"assay/internal/engine/stage"
	"assay/internal/exam/report"
	"assay/schema"
)

// work is the agent's tables, indexed for the results to draw on.
type work struct {
	labels      map[int64]schema.Label
	resolutions map[schema.ResolutionKey]schema.Resolution
	millis      map[schema.ResolutionKey]int64
	chains      map[report.Attempt][]link // of the finding that was graded
}

func readWork(job *stage.Job, usage []schema.AgentSpend) work {
	w := work{map[int64]schema.Label{}, map[schema.ResolutionKey]schema.Resolution{}, map[schema.ResolutionKey]int64{}, map[report.Attempt][]link{}}
	for _, label := range stage.Read(job, schema.Labels) {
		w.labels[label.Case] = label
	}
	for _, resolution := range stage.Read(job, schema.Resolutions) {
		w.resolutions[resolution.ResolutionKey] = resolution
	}
	for _, spend := range usage {
		w.millis[spend.ResolutionKey] = spend.WallMillis
	}
	return w
}

// writeTranscripts writes a file for each result, and keeps only the replies about its finding.
func (w work) writeTranscripts(job *stage.Job, results []schema.ExamResult) error {
	unwritten := map[report.Attempt]schema.ExamResult{}
	for _, row := range results {
		unwritten[report.Attempt{Run: row.Run, Case: row.Case}] = row
	}
	write := func(attempt report.Attempt, calls []report.Call) {
		row, wanted := unwritten[attempt]
		if !wanted {
			return
		}
		delete(unwritten, attempt)
		stage.WriteJSON(job, report.FileStem(row.Run, row.ScenarioID)+".transcript.json", calls)
		for _, call := range calls {
			if call.FindingID == row.FindingID {
				w.chains[attempt] = append(w.chains[attempt], link{call.Seq, call.Model, call.Reply, call.Err})
			}
		}
	}
	err := report.Transcripts(job, write)
	for _, row := range results {
		write(report.Attempt{Run: row.Run, Case: row.Case}, nil)
	}
	return err
}

func (w work) result(row schema.ExamResult) result {
	key := schema.ResolutionKey{Run: row.Run, Case: row.Case, FindingID: row.FindingID}
	label := w.labels[row.Case]
	resolution, asked := w.resolutions[key]
	if !asked {
		resolution.ModelCalls = new(int64)
	}
	return result{
		ScenarioID: row.ScenarioID, RelPath: label.RelPath, Extra: row.Extra, FindingID: row.FindingID,
		Category: label.Category, Difficulty: label.Difficulty,
		TerminalAction: row.TerminalAction, ExpectedAction: row.ExpectedAction, TerminalReason: resolution.Reason, Alert: resolution.Alert,
		ForceEscalated: resolution.ForceEscalated, RouteID: resolution.RouteID, ModelCalls: resolution.ModelCalls, WallMillis: w.millis[key],
		FullChain: w.chains[report.Attempt{Run: row.Run, Case: row.Case}], Structural: row.Axes, Pass: row.Pass, Error: row.Error,
	}
}
