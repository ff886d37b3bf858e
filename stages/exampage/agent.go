package exampage

import (
	"cmp"
	"fmt"
	"strings"

	g "maragu.dev/gomponents"

	"assay/internal/engine/stage"
	"assay/internal/exam/report"
	"assay/internal/render/markup"
	"assay/internal/render/webpage"
	"assay/schema"
)

// pass is a scenario in one pass.
type pass struct {
	Run        int64  `json:"run"`
	Result     string `json:"result"`
	Got        string `json:"got"`
	Reason     string `json:"reason"`
	Transcript []card `json:"transcript"`
	File       string `json:"file"` // of the whole transcript
	Cut        bool   `json:"cut"`
}

// card is a turn of a transcript.
type card struct {
	Title string `json:"title"`
	Note  string `json:"note,omitempty"`
	Text  string `json:"text"`
}

func agentPage(job *stage.Job, all *rows, e report.Exam) (webpage.Page, error) {
	reasons := map[schema.ResolutionKey]string{}
	for r := range stage.Rows(job, schema.Resolutions) {
		reasons[r.ResolutionKey] = r.Reason
	}
	places := map[report.Attempt]int{}
	for _, result := range e.Results {
		if r := all.byCase[result.Case]; r != nil {
			places[report.Attempt{Run: result.Run, Case: result.Case}] = len(r.Passes)
			r.addPass(result, reasons[schema.ResolutionKey{Run: result.Run, Case: result.Case, FindingID: result.FindingID}])
		}
	}
	for _, label := range all.labels {
		all.byCase[label.Case].Families = []string{label.Detector}
	}
	// A script says the same in every pass, so one stands for all.
	shownRuns := e.Score.Runs
	if e.Score.Agent == schema.AgentScripted {
		shownRuns = 1
	}
	err := report.Transcripts(job, func(attempt report.Attempt, calls []report.Call) {
		if i, ok := places[attempt]; ok && attempt.Run < shownRuns {
			r := all.byCase[attempt.Case]
			r.Passes[i].File = webpage.PageLink(report.FileStem(attempt.Run, r.ID)+".transcript.json", "")
			r.Passes[i].Transcript, r.Passes[i].Cut = cards(calls, all.share()/int(shownRuns))
		}
	})

	page := webpage.Page{Kind: "assay exam run", Title: e.Who(), Facts: []string{string(e.Score.Mode) + " mode", fmt.Sprintf("passes: %d", e.Score.Runs)}}
	score := g.Group{passTable(e)}
	if e.Score.Valid {
		page.Lead = fmt.Sprintf("Median pass rate: %s. %s", markup.Optional(markup.Percent, e.Score.MedianPassRate), e.Noise())
		score = append(score, webpage.Note(fmt.Sprintf("Always escalating would pass %s, and always resolving %s.",
			markup.Percent(e.Score.AlwaysEscalateRate), markup.Percent(e.Score.AlwaysResolveRate))))
	}
	if !e.Score.Valid || e.Score.Agent == schema.AgentScripted {
		page.Warnings = append(page.Warnings, e.Note())
	} else {
		score = append(score, webpage.Note(e.Note()))
	}
	if e.Score.Skipped > 0 {
		score = append(score, webpage.Note("Skipped "+markup.Plural(e.Score.Skipped, "scenario")+" with nothing for an agent to decide."))
	}
	page.Sections = []webpage.Section{{ID: "score", Title: "Score", Body: score}}
	return page, err
}

func (r *row) addPass(result schema.ExamResult, reason string) {
	p := pass{Run: result.Run, Result: failed, Got: report.Got(result), Reason: webpage.Clip(reason, longestText)}
	if result.Pass {
		p.Result = passed
	} else if result.Error != "" {
		p.Result = errored
	}
	switch {
	case r.Result == "" || p.Result == errored:
		r.Result = p.Result
	case r.Result != p.Result && r.Result != errored:
		r.Result = unsettled
	}
	if p.Result == errored || p.Result == failed && r.Why == "" {
		r.Why = "got: " + p.Got
	}
	r.Expected, r.Passes = string(result.ExpectedAction), append(r.Passes, p)
}

// longestInput is short, since prompts and tools' results mostly repeat the events that stand above them.
const longestInput = 600

// cards returns the start of a transcript that fits the room.
func cards(calls []report.Call, room int) (list []card, cut bool) {
	add := func(title, note, text string, longest int) {
		if text == "" {
			return
		}
		c := card{title, note, strings.Clone(webpage.Clip(text, longest))}
		if room -= len(c.Text) + len(title) + len(note); room >= 0 {
			list = append(list, c)
		}
		cut = cut || room < 0 || c.Text != text
	}
	for i, call := range calls {
		note := strings.Trim(call.FindingID+" · "+call.Model, " ·")
		if call.Round > 0 {
			note += fmt.Sprint(" · consensus round ", call.Round)
		}
		// After tools, a prompt of assay's own repeats their results.
		if i == 0 || len(calls[i-1].ToolCalls) == 0 || len(call.Tools) == 0 {
			add(strings.TrimSuffix("Prompt to "+call.Tier, " to "), note, call.UserPrompt, longestInput)
		}
		add(cmp.Or(call.Tier, "Reply"), note, call.Reply, longestText)
		for _, use := range call.ToolCalls {
			add("Tool "+use.Name, webpage.Clip(use.Input, longestText), cmp.Or(use.Result, "(no result)"), longestInput)
		}
		add("Error", note, call.Err, longestText)
	}
	return list, cut
}

func passTable(e report.Exam) g.Node {
	type run = schema.ExamRun
	name := func(r run) string { return fmt.Sprint("run-", r.Run) }
	right := func(title, kind string, count func(run) *int64) webpage.Column[run] {
		return webpage.Col(title, func(r run) webpage.Cell {
			if count(r) == nil {
				return webpage.Cell{Text: markup.Unknown}
			}
			return counted(*count(r), "kind", kind, "pass", name(r)+": passed")
		})
	}
	return webpage.Table(schema.ExamRuns.Name, e.Runs,
		webpage.Col("Pass", func(r run) webpage.Cell { return webpage.Name(name(r), "") }),
		webpage.Col("Pass rate", func(r run) webpage.Cell { return webpage.Cell{Text: markup.Optional(markup.Percent, r.PassRate)} }),
		right(fmt.Sprint("Passed, of ", e.Score.Attacks+e.Score.Benign), "", func(r run) *int64 { return r.Passed }),
		right(fmt.Sprint("Attacks caught, of ", e.Score.Attacks), "attack", func(r run) *int64 { return r.AttacksCaught }),
		right(fmt.Sprint("Benign resolved, of ", e.Score.Benign), "benign", func(r run) *int64 { return r.BenignResolved }),
		webpage.Col("Errors", func(r run) webpage.Cell { return counted(r.Errors, "pass", name(r)+": error") }))
}
