package compareexport

import (
	"encoding/csv"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"

	"assay/internal/render/markup"
	"assay/internal/scoring/metric"
	"assay/internal/scoring/ranking"
)

// ranking is that of the factor's values if the comparison goes by one, else of the experiments.
func (c *comparison) ranking() *markup.Table {
	if len(c.groups) > 0 {
		return ranking.Groups(c.groups)
	}
	return ranking.Experiments(c.standings)
}

// rankingLaTeX is a tabular for \input, which needs no package.
func (c *comparison) rankingLaTeX() string {
	t := c.ranking()
	var b strings.Builder
	b.WriteString(`\begin{tabular}{`)
	for column := range t.Header {
		if t.Numeric(column) {
			b.WriteString("r")
		} else {
			b.WriteString("l")
		}
	}
	b.WriteString("}\n\\hline\n")
	for i, row := range append([][]string{t.Header}, t.Rows...) {
		var cells []string
		for _, cell := range row {
			cells = append(cells, markup.LaTeX(cell))
		}
		b.WriteString(strings.Join(cells, " & ") + " \\\\\n")
		if i == 0 || i == len(t.Rows) {
			b.WriteString("\\hline\n")
		}
	}
	return b.String() + "\\end{tabular}\n"
}

// rankingCSV has the tables' column names and exact numbers, where the others round. What is unknown is empty.
func (c *comparison) rankingCSV(w io.Writer) error {
	var rows [][]string
	if len(c.groups) > 0 {
		rows = append(rows, []string{"rank", "factor", "value", "experiments", "metric", "adjusted_score", "score", "f1_score", "precision", "recall", "total_cost", "differs_in"})
		for _, g := range c.groups {
			rows = append(rows, []string{
				fmt.Sprint(g.Rank), textCell(g.Factor), textCell(g.Value), fmt.Sprint(g.Experiments), g.Metric, numberCell(&g.Adjusted), numberCell(&g.Score),
				numberCell(&g.F1), numberCell(&g.Precision), numberCell(&g.Recall), numberCell(g.TotalCost), g.DiffersIn,
			})
		}
		return csv.NewWriter(w).WriteAll(rows)
	}
	metrics := metric.Lead(c.standings...).Before(metric.Rates(metric.Tests), metric.Counts(metric.Ranking))
	header := []string{"rank", "experiment", "judge", "n_runs", metrics[0].Column, metrics[0].Column + "_std"}
	for _, m := range metrics[1:] {
		header = append(header, m.Column)
	}
	rows = append(rows, append(header, "total_cost", "differs_in"))
	for _, s := range c.standings {
		row := []string{fmt.Sprint(s.Rank), textCell(s.Experiment), textCell(s.Judge), fmt.Sprint(s.Runs)}
		for i, m := range metrics {
			mean, std := m.OfStanding(&s)
			if row = append(row, numberCell(&mean)); i == 0 {
				row = append(row, numberCell(&std))
			}
		}
		rows = append(rows, append(row, numberCell(s.TotalCost), s.DiffersIn))
	}
	return csv.NewWriter(w).WriteAll(rows)
}

func numberCell(v *float64) string {
	if v == nil || math.IsNaN(*v) {
		return ""
	}
	return strconv.FormatFloat(*v, 'f', -1, 64)
}

// textCell keeps a spreadsheet from running a name as a formula.
func textCell(text string) string {
	if strings.IndexAny(text, "=+-@\t\r") == 0 {
		return "'" + text
	}
	return text
}
