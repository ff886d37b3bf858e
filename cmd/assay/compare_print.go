package main

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"assay/internal/cli"
	"assay/internal/command/evaluate/scored"
	"assay/internal/engine/graph"
	"assay/internal/render/markup"
	"assay/internal/scoring/ranking"
	"assay/schema"
)

// compared is what the compare stage made.
type compared struct {
	standings []schema.Standing
	groups    []schema.Group
	tests     []schema.PairTest
	changes   []schema.EntryChange
	remarks   []schema.Remark
}

func readComparison(result *graph.Result) (c compared, err error) {
	var errs [5]error
	c.standings, errs[0] = graph.Rows(result, "compare", schema.Standings)
	c.groups, errs[1] = graph.Rows(result, "compare", schema.Groups)
	c.tests, errs[2] = graph.Rows(result, "compare", schema.Pairwise)
	c.changes, errs[3] = graph.Rows(result, "compare", schema.EntryChanges)
	c.remarks, errs[4] = graph.Rows(result, "compare", schema.Remarks)
	return c, errors.Join(errs[:]...)
}

func (c compared) remarksOf(kind schema.RemarkKind) (texts []string) {
	for _, remark := range c.remarks {
		if remark.Kind == kind {
			texts = append(texts, remark.Text)
		}
	}
	return texts
}

func (c compared) warn(app *cli.App) {
	for _, text := range c.remarksOf(schema.RemarkWarning) {
		app.Warn("%s", text)
	}
}

func (c compared) undecided() (pairs int64) {
	for _, row := range c.standings {
		pairs += row.Undecided
	}
	return pairs
}

// screenRows is how many rows the tables of one result have on the terminal, together.
const screenRows = 20

// manyExperiments is where the correction for all pairs, 45 of them, starts to hide large differences.
const manyExperiments = 10

func (c compared) print(s *cli.Session, pairing scored.Pairing, out string) {
	if len(c.groups) == 0 && pairing.Pairs == nil {
		printRows(s, ranking.Experiments(c.standings), screenRows)
		if len(c.standings) >= manyExperiments {
			s.Note("every pair is tested, and the correction for so many can hide real differences; --by FACTOR or --against NAME asks a narrower question")
		}
	} else {
		steps, room := ranking.Steps(c.tests, c.changes), screenRows
		if len(c.groups) > 0 {
			room -= printRows(s, ranking.Groups(c.groups), screenRows/2)
			if note := ranking.GroupsNote(c.groups); note != "" {
				printLines(s, []string{note})
			}
		} else if len(c.standings)+len(steps) <= screenRows {
			printRows(s, ranking.Experiments(c.standings), screenRows)
		}
		if len(steps) > room {
			slices.SortStableFunc(steps, func(a, b ranking.Step) int { return cmp.Compare(urgency(b), urgency(a)) })
		}
		printRows(s, ranking.StepTable(steps, c.groups), room)
	}
	for _, kind := range []schema.RemarkKind{schema.RemarkConclusion, schema.RemarkChange} {
		printLines(s, c.remarksOf(kind))
	}
	s.PrintReport(out, "report.html")
}

// urgency puts supported steps first, and then the large.
func urgency(step ranking.Step) float64 {
	if step.Support == schema.Supported {
		return 1 + math.Abs(step.Difference)
	}
	return math.Abs(step.Difference)
}

// printRows prints at most so many rows of a table, and returns how many it did.
func printRows(s *cli.Session, t *markup.Table, most int) int {
	more := len(t.Rows) - most
	t.Rows = t.Rows[:min(most, len(t.Rows))]
	fmt.Fprint(s.Stdout, t.Terminal())
	if more > 0 {
		fmt.Fprintf(s.Stdout, "and %d more, in the report\n", more)
	}
	fmt.Fprintln(s.Stdout)
	return len(t.Rows)
}

func printLines(s *cli.Session, lines []string) {
	for _, line := range lines {
		fmt.Fprintln(s.Stdout, markup.Terminal(line))
	}
	if lines != nil {
		fmt.Fprintln(s.Stdout)
	}
}

func (c compared) printJSON(s *cli.Session, pairing scored.Pairing) error {
	tests := c.tests
	if len(c.groups) == 0 {
		tests = ranking.Featured(c.tests, c.standings, nil)
	}
	var steps []ranking.Step
	if pairing.Pairs != nil {
		steps = ranking.Steps(c.tests, c.changes)
	}
	return cli.PrintJSON(s.App, struct {
		Experiments []schema.Standing `json:"experiments"`
		Groups      []schema.Group    `json:"groups,omitempty"`
		Pairwise    []schema.PairTest `json:"pairwise"`
		Changes     []ranking.Step    `json:"changes,omitempty"`
		OnlyNew     []string          `json:"only_new,omitempty"`
		OnlyOld     []string          `json:"only_old,omitempty"`
		Remarks     []schema.Remark   `json:"remarks"`
		Stages      graph.Counts      `json:"stages"`
	}{c.standings, c.groups, tests, steps, pairing.OnlyNew, pairing.OnlyOld, c.remarks, s.Runner.Counts()})
}
