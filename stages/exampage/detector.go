package exampage

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	g "maragu.dev/gomponents"

	"assay/internal/engine/stage"
	"assay/internal/exam/grading"
	"assay/internal/exam/report"
	"assay/internal/exam/scenario/casetable"
	"assay/internal/render/markup"
	"assay/internal/render/webpage"
	"assay/schema"
)

func detectorPage(job *stage.Job, all *rows, d report.Detection) webpage.Page {
	grades, failures := map[string]schema.DetectionGrade{}, grading.FailuresByCase(stage.Read(job, schema.DetectorErrors))
	for _, grade := range d.Grades {
		grades[grade.ScenarioID] = grade
	}
	for _, label := range all.labels {
		grade, graded := grades[label.ScenarioID]
		r := all.byCase[label.Case]
		if graded {
			verdict, why := report.Verdict(grade)
			r.Result = map[string]string{"passed": passed, "failed": failed, "error": errored, "tracked miss": tracked}[verdict]
			r.Why, r.Expected = why, grading.Expectation(grade.MustFire, grade.MustNotFire)
		} else if label.ChainAction == schema.Resolved {
			r.Result, r.Why = ungraded, cmp.Or(failures[label.Case][""], "it has no labels for detectors, and only its alerts count")
		}
		for _, finding := range all.findings[label.Case] {
			r.Fired = append(r.Fired, finding.Family)
		}
		outcomes := grading.FamilyOutcomes(label, casetable.Families(all.findings[label.Case]), failures[label.Case])
		for _, family := range slices.Sorted(maps.Keys(outcomes)) {
			r.Families = append(r.Families, family, facet(family, outcomes[family]))
		}
	}
	var names []string
	for _, family := range d.Families {
		names = append(names, family.Family)
	}
	return webpage.Page{
		Kind: "assay exam detect", Title: d.Who(), Lead: d.Result(), Data: []g.Node{webpage.Items("families", names)},
		Sections: []webpage.Section{
			{ID: "score", Title: "Score", Body: g.Group{scoreTiles(all.graded()), webpage.Note(d.Floor())}},
			{ID: "families", Title: "Rules", Body: familyTable(d.WorstFirst())},
		},
	}
}

func facet(family string, outcome grading.Outcome) string { return family + ": " + string(outcome) }

// scoreTiles counts the scenarios that passed every time.
func scoreTiles(list []*row) g.Node {
	tile := func(title, kind string) webpage.Tile {
		var right, total int
		for _, r := range list {
			if r.Result != ungraded && (kind == "" || r.Kind == kind) {
				if total++; r.Result == passed {
					right++
				}
			}
		}
		return webpage.Tile{Title: title, Value: fmt.Sprint(right), Note: fmt.Sprint("of ", total), Link: webpage.Link(scenariosID, "kind", kind, "show", passed)}
	}
	tiles := []webpage.Tile{tile("Scenarios passed", ""), tile("Attacks passed", "attack"), tile("Benign passed", "benign")}
	return webpage.Tiles(slices.DeleteFunc(tiles, func(t webpage.Tile) bool { return t.Note == "of 0" })...)
}

func familyTable(families []schema.FamilyScore) g.Group {
	if len(families) == 0 {
		return nil
	}
	type score = schema.FamilyScore
	outcome := func(title string, outcome grading.Outcome, count func(score) int64) webpage.Column[score] {
		return webpage.Col(title, func(f score) webpage.Cell { return counted(count(f), "family", facet(f.Family, outcome)) })
	}
	rate := func(title string, of func(score) *float64) webpage.Column[score] {
		return webpage.Col(title, func(f score) webpage.Cell { return webpage.Cell{Text: markup.Optional(markup.Percent, of(f))} })
	}
	table := func(families []score) g.Node {
		return webpage.Table(schema.Families.Name, families,
			webpage.Col("Rule or family", func(f score) webpage.Cell {
				return webpage.Name(f.Family, webpage.Link(scenariosID, "family", f.Family))
			}),
			outcome("True positives", grading.TruePositive, func(f score) int64 { return f.TruePositives }),
			outcome("False positives", grading.FalsePositive, func(f score) int64 { return f.FalsePositives }),
			outcome("False negatives", grading.FalseNegative, func(f score) int64 { return f.FalseNegatives }),
			webpage.Col("True negatives", func(f score) webpage.Cell { return webpage.Cell{Text: fmt.Sprint(f.TrueNegatives)} }),
			rate("Precision", func(f score) *float64 { return f.Precision }),
			rate("Recall", func(f score) *float64 { return f.Recall }),
			webpage.Col("Alerts on benign", func(f score) webpage.Cell { return counted(f.AlertsOnBenign, "kind", "benign", "fired", f.Family) }),
			webpage.Col("Could not run", func(f score) webpage.Cell {
				if f.Error == "" { // whole answers failed
					return counted(f.Errors, "show", errored)
				}
				return counted(f.Errors, "family", facet(f.Family, grading.NotRun))
			}))
	}
	const unfolded = 15
	shown := min(len(families), unfolded)
	body := g.Group{
		webpage.Note("The worst come first. Counts are of the scenarios whose labels cover the rule; alerts on benign scenarios count whatever the labels say."),
		table(families[:shown]),
	}
	if rest := families[shown:]; len(rest) > 0 {
		body = append(body, webpage.Folded("rules", markup.Plural(len(rest), "more rule"), table(rest)))
	}
	if broken := slices.DeleteFunc(slices.Clone(families), func(f score) bool { return f.Error == "" }); len(broken) > 0 {
		slices.SortFunc(broken, func(a, b score) int { return cmp.Compare(a.Family, b.Family) })
		body = append(body, webpage.Folded("errors", "Why "+markup.Plural(len(broken), "rule")+" could not run", webpage.Table(schema.Families.Name, broken,
			webpage.Col("Rule", func(f score) webpage.Cell { return webpage.Name(f.Family, "") }),
			webpage.Col("Reason", func(f score) webpage.Cell { return webpage.Name(webpage.Clip(f.Error, longestText), "") }))))
	}
	return body
}
