package report

import (
	"math"
	"strconv"
	"strings"

	"assay/internal/render/markup"
	"assay/schema"
)

func fidelityTable(t schema.FidelityTotal) *markup.Table {
	table := markup.NewTable("Detect fidelity", "Scenarios", "Rate")
	count := func(name string, n int64, rate string) { table.Add(name, strconv.FormatInt(n, 10), rate) }
	passed := func(name string, rate *float64, of int64) {
		if rate == nil {
			table.Add(name, markup.Unknown, markup.Unknown)
			return
		}
		count(name, int64(*rate*float64(of)+0.5), markup.Percent(*rate))
	}
	count(string(schema.Reproduced), t.Reproduced, markup.Optional(markup.Percent, t.ReproductionRate))
	count(string(schema.Mismatch), t.Mismatch, "")
	count(string(schema.DetectMiss), t.DetectMiss, "")
	if t.DetectError > 0 {
		count(string(schema.DetectError), t.DetectError, "")
	}
	passed("Pass end to end", t.EndToEndPassRate, t.Total)
	passed("Pass when substitutes count", t.SubstitutePassRate, t.Total)
	passed("Pass among the reproduced", t.ReproducedPassRate, t.Reproduced)
	return table
}

func notReproduced(rows []schema.FidelityRow) *markup.Table {
	table := markup.NewTable("Scenario", "Outcome", "Expected", "Emitted", "Passes")
	for _, row := range rows {
		if row.Outcome == schema.Reproduced {
			continue
		}
		passes := "no"
		if row.EndToEndPass {
			passes = "yes"
		} else if row.SubstitutePass {
			passes = "by a substitute"
		}
		expected := row.ExpectedDetector
		if row.ExpectedActor != "" {
			expected += " by " + row.ExpectedActor
		}
		table.Add(row.ScenarioID, string(row.Outcome), expected+", "+string(row.ExpectedAction), strings.Join(row.EmittedDetectors.Items(), ", "), passes)
	}
	return table
}

var binMeanings = []struct {
	schema.Bin
	meaning string
}{
	{schema.BinPass, "as expected"},
	{schema.BinRubric, "the right action, but the reason lacks a required phrase or has a forbidden one"},
	{schema.BinDetectGap, "the detectors did not give an attack's finding"},
	{schema.BinShouldResolve, "benign, and escalated"},
	{schema.BinShouldEscalate, "an attack, and resolved"},
	{schema.BinNoTerminal, "the work broke off before a decision"},
	{schema.BinNoInference, "no model call was answered"},
}

func (e Exam) bins() *markup.Table {
	_, counts := e.Bins()
	table := markup.NewTable("Bin", "Scenarios", "Meaning")
	for _, bin := range binMeanings {
		if counts[bin.Bin] > 0 {
			table.Add(string(bin.Bin), strconv.Itoa(counts[bin.Bin]), bin.meaning)
		}
	}
	return table
}

func (e Exam) axes() *markup.Table {
	names := []string{"chain_action", "triage_action", "mentions", "no_mentions", "tools_used", "iterations"}
	table := markup.NewTable("Axis", string(schema.AxisPass), string(schema.AxisFail), string(schema.AxisNA))
	for i, name := range names {
		counts := map[schema.Axis]int{}
		for _, r := range e.Results {
			counts[[]schema.Axis{r.ChainAction, r.TriageAction, r.Mentions, r.NoMentions, r.ToolsUsed, r.Iterations}[i]]++
		}
		table.Add(name, strconv.Itoa(counts[schema.AxisPass]), strconv.Itoa(counts[schema.AxisFail]), strconv.Itoa(counts[schema.AxisNA]))
	}
	return table
}

// cost sums over all passes. One unknown count of tokens makes its sum unknown.
func cost(usage []schema.AgentSpend) *markup.Table {
	known := func(n *int64) float64 {
		if n == nil {
			return math.NaN()
		}
		return float64(*n)
	}
	var input, output, seconds float64
	for _, spend := range usage {
		input, output, seconds = input+known(spend.InputTokens), output+known(spend.OutputTokens), seconds+float64(spend.WallMillis)/1000
	}
	table := markup.NewTable("Findings decided", "Input tokens", "Output tokens", "Mean time per finding")
	table.Add(strconv.Itoa(len(usage)), markup.Count(input), markup.Count(output), markup.Duration(seconds/float64(len(usage))))
	return table
}
