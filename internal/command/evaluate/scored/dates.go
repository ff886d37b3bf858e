package scored

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"assay/internal/cli"
	"assay/internal/engine/table"
	"assay/internal/formats/dataset"
	"assay/internal/input"
	"assay/internal/render/markup"
	"assay/internal/scoring/ranking"
	"assay/internal/sys/fault"
	"assay/internal/sys/natural"
	"assay/schema"
)

// ByDate orders the experiments by the factor date, within each value of the factor series if that is set, and pairs
// each with the one before. Those that lack either factor leave the set, with a warning. ReadFactors comes first.
func (set *Set) ByDate(app *cli.App, series string) (order []ranking.Dated, pairs [][2]string, _ error) {
	var kept []*Experiment
	var lacking []string
	for _, e := range set.Experiments {
		dated, ok, err := e.dated(series)
		switch {
		case err != nil:
			return nil, nil, err
		case ok:
			kept, order = append(kept, e), append(order, dated)
		default:
			lacking = append(lacking, e.Label)
		}
	}
	slices.SortFunc(order, func(a, b ranking.Dated) int {
		return cmp.Or(natural.Compare(a.Series, b.Series), a.Date.Compare(b.Date), natural.Compare(a.Experiment, b.Experiment))
	})
	for i := 1; i < len(order); i++ {
		if now, before := order[i], order[i-1]; now.Series == before.Series {
			pairs = append(pairs, [2]string{now.Experiment, before.Experiment})
			if now.Date.Equal(before.Date) {
				app.Note("experiments of one date are in the order of their names; if they are different tools, --by FACTOR gives each a line")
			}
		}
	}
	needed := "date"
	if series != "" {
		needed = "date or no " + series
	}
	if lacking != nil {
		app.Warn("Left out, for having no %s in %s: %s.", needed, dataset.ExperimentFile, markup.List(lacking))
	}
	switch {
	case pairs == nil && series != "":
		return nil, nil, fmt.Errorf("a trend needs two experiments with a date and the same %s in their %s", series, dataset.ExperimentFile)
	case pairs == nil:
		return nil, nil, errors.New("a trend needs two experiments whose " + dataset.ExperimentFile + " has a line such as `date: 2026-11-02`")
	}
	set.Experiments = kept
	return order, pairs, nil
}

func (e *Experiment) dated(series string) (dated ranking.Dated, ok bool, err error) {
	if len(table.Find(e.Tables, schema.Factors.Name)) == 0 {
		return dated, false, nil
	}
	factors, err := table.Rows(e.Tables, schema.Factors)
	if err != nil {
		return dated, false, err
	}
	dated.Experiment = e.Label
	for _, factor := range factors {
		if strings.EqualFold(factor.Name, series) {
			dated.Series = factor.Value
		}
		if !strings.EqualFold(factor.Name, "date") {
			continue
		}
		date, err := input.String(factor.Value).Time()
		if err != nil {
			return dated, false, fault.At(filepath.Join(e.home(), dataset.ExperimentFile), 0, "date: %v", err)
		}
		if ok = date != nil; ok {
			dated.Date = *date
		}
	}
	return dated, ok && (series == "" || dated.Series != ""), nil
}
