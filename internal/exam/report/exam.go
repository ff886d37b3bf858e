package report

import (
	"cmp"
	"fmt"
	"strings"

	"assay/internal/render/markup"
	"assay/schema"
)

// Exam is the tables that the report on an agent's exam is made from.
type Exam struct {
	Corpus   schema.Corpus
	Setup    schema.AgentConfig
	Score    schema.ExamScore
	Runs     []schema.ExamRun
	Results  []schema.ExamResult
	Fidelity []schema.FidelityTotal // one row in an end-to-end exam, else none
}

// Note says what the pass rate means.
func (e Exam) Note() string {
	scripted := e.Score.Agent == schema.AgentScripted
	switch {
	case !e.Score.Valid:
		return "No score: " + e.Invalid() + "."
	case e.Score.Mode == schema.ModeE2E && scripted:
		return "A scripted model gives the expected verdicts, so this is not accuracy: it shows what the detectors and the floor let through."
	case scripted:
		return "A scripted model gives the expected verdicts, so this is not accuracy: it shows only that the harness and the grader work."
	case e.Score.Mode == schema.ModeE2E:
		return "The agent saw only what the detectors emitted, so this is what a live scan would get right."
	}
	return "The agent was handed each scenario's own finding, so this is its accuracy with no detector in the way."
}

// Invalid says why there is no score, for an exam that has none.
func (e Exam) Invalid() string {
	var failed int64
	for _, run := range e.Runs {
		failed += run.Errors
	}
	return fmt.Sprintf("%d of %d results ended in an error, which is never a pass", failed, len(e.Results))
}

// Brief is the report for the terminal, which lists only the first few failures.
func (e Exam) Brief() *markup.Document {
	shown := shownRows
	if !e.Score.Valid {
		shown = 3 // they tend to be one long message, over and over
	}
	doc := e.head()
	brief(doc, e.failures(), shown, "summary.md")
	return doc
}

// Full is the report for summary.md.
func (e Exam) Full(fidelity []schema.FidelityRow, usage []schema.AgentSpend) *markup.Document {
	doc := e.head()
	doc.Section("Scenarios that failed in some pass", e.failures())
	doc.Section("Findings that were not reproduced", notReproduced(fidelity))
	doc.Heading(2, fmt.Sprintf("Classifier, on the worst pass (run-%d)", e.Score.WorstRun))
	doc.Table(e.bins())
	doc.Heading(2, "Axes, over all passes")
	doc.Paragraph("Only chain_action decides whether a scenario passes.")
	doc.Table(e.axes())
	if len(usage) > 0 {
		doc.Section("Cost", cost(usage))
	}
	return doc
}

// Who names what was graded.
func (e Exam) Who() string {
	who := cmp.Or(e.Score.Program, "an outside agent")
	switch e.Score.Agent {
	case schema.AgentScripted:
		who = "a scripted model"
	case schema.AgentModel:
		who = strings.Join(e.Setup.Models.Items(), ", ")
	}
	if e.Score.Detector != "" {
		who += " behind " + e.Score.Detector
	}
	return who
}

func (e Exam) head() *markup.Document {
	doc := markup.NewDocument(fmt.Sprintf("Exam of %s, in %s mode, on %s", e.Who(), e.Score.Mode, CorpusName(e.Corpus)))
	for _, total := range e.Fidelity {
		doc.Section("Detect fidelity", fidelityTable(total))
	}
	doc.Section("Score", e.passes())
	if e.Score.Valid {
		doc.Paragraphf("Median pass rate: %s. %s", rate(e.Score.MedianPassRate), e.Noise())
	}
	doc.Paragraph(e.Note())
	if e.Score.Skipped > 0 {
		doc.Paragraphf("Skipped %s with nothing for an agent to decide.", markup.Plural(e.Score.Skipped, "scenario"))
	}
	return doc
}

// Noise says how far the passes agree.
func (e Exam) Noise() string {
	spread := markup.Optional(markup.Fixed(1), e.Score.SpreadPP)
	switch {
	case e.Score.Agent == schema.AgentScripted:
		return "A script has no noise."
	case e.Score.Runs == 1:
		return "One pass says nothing of the noise."
	case e.Score.NoiseBandPP == 0:
		return "The passes agree on every scenario."
	case e.Score.WithinBand != nil && *e.Score.WithinBand:
		return fmt.Sprintf("The passes lie %s points apart, within the noise band of %g that their disagreements give.", spread, e.Score.NoiseBandPP)
	}
	return fmt.Sprintf("The passes lie %s points apart, beyond the noise band of %g: whole passes differ, so run more.", spread, e.Score.NoiseBandPP)
}

func (e Exam) passes() *markup.Table {
	attacks, benign := e.Score.Attacks, e.Score.Benign
	table := markup.NewTable("Pass", "Passed", "Attacks caught", "Benign resolved")
	add := func(name string, caught, resolved int64) {
		table.Add(name, share(caught+resolved, attacks+benign), fmt.Sprintf("%d of %d", caught, attacks), fmt.Sprintf("%d of %d", resolved, benign))
	}
	for _, run := range e.Runs {
		if name := fmt.Sprintf("run-%d", run.Run); run.AttacksCaught != nil && run.BenignResolved != nil {
			add(name, *run.AttacksCaught, *run.BenignResolved)
		} else {
			table.Add(name, "invalid: "+markup.Plural(run.Errors, "error"), markup.Unknown, markup.Unknown)
		}
	}
	// Beside an invalid pass, these would be the only rates in sight, and could be taken for its score.
	if e.Score.Valid {
		add("always escalating", attacks, 0)
		add("always resolving", 0, benign)
	}
	return table
}

// failures has a row per scenario. It describes an error, else the first pass that the scenario failed in.
// Errors come first.
func (e Exam) failures() *markup.Table {
	times := map[int64]int{}
	var firsts []schema.ExamResult
	for _, errored := range []bool{true, false} {
		for _, result := range e.Results {
			if result.Pass || (result.Error != "") != errored {
				continue
			}
			times[result.Case]++
			if times[result.Case] == 1 {
				firsts = append(firsts, result)
			}
		}
	}
	table := markup.NewTable("Scenario", "Failed", "Expected", "Got")
	for _, r := range firsts {
		table.Add(scenarioName(r.ScenarioID, r.Extra), fmt.Sprintf("%d of %d", times[r.Case], e.Score.Runs), string(r.ExpectedAction), Got(r))
	}
	return table
}

// Got says how a scenario ended in one pass.
func Got(r schema.ExamResult) string {
	switch {
	case r.Error != "":
		return "error: " + r.Error
	case r.Outcome == schema.DetectMiss:
		return "no finding"
	case r.Outcome == schema.Mismatch && r.ExpectedAction == schema.Resolved && !r.Pass:
		return "another finding of the actor escalated"
	case r.Outcome == schema.Mismatch && r.TerminalAction != "":
		return "other findings only; the substitute " + string(r.TerminalAction)
	case r.Outcome == schema.Mismatch:
		return "other findings only"
	}
	return string(r.TerminalAction)
}

// Bins returns the bin of each scenario in the worst pass, and how many each bin has.
func (e Exam) Bins() (perScenario map[string]schema.Bin, counts map[schema.Bin]int) {
	perScenario, counts = map[string]schema.Bin{}, map[schema.Bin]int{}
	for _, bin := range binMeanings {
		counts[bin.Bin] = 0
	}
	for _, result := range e.Results {
		if result.Run == e.Score.WorstRun {
			perScenario[result.ScenarioID] = result.Bin
			counts[result.Bin]++
		}
	}
	return perScenario, counts
}
