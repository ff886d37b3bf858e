package review

import (
	"errors"
	"slices"

	"assay/internal/engine/artifact"
	"assay/internal/engine/table"
	"assay/internal/input"
	"assay/internal/scoring/judge"
	"assay/internal/scoring/override"
	"assay/internal/scoring/reviewsheet"
	"assay/schema"
)

// strike adds the sheet's strikes. They name findings as people see them, so their texts are
// looked up in each experiment's tables.
func (p *plan) strike(strikes []reviewsheet.Strike, experiments [][]artifact.File) error {
	entries := make([]schema.TruthEntry, len(strikes))
	named := map[string][]int{} // strikes, by the finding's id or title
	for i, k := range strikes {
		var ok bool
		if entries[i], ok = p.entryNamed(k.Entry, "", k.Line); ok {
			named[k.Finding] = append(named[k.Finding], i)
		}
	}
	decided := override.NewSet(p.earlier)
	seen, struck := make([]bool, len(strikes)), make([]bool, len(strikes))
	for _, tables := range experiments {
		matched, locations := map[[3]string]bool{}, map[[2]string][]schema.Location{}
		err := errors.Join(
			table.Each(tables, schema.Verdicts, func(v schema.Verdict) { matched[[3]string{v.Run, v.FindingID, v.TruthID}] = true }),
			table.Each(tables, schema.Locations, func(at schema.Location) {
				key := [2]string{at.Run, at.FindingID}
				locations[key] = append(locations[key], at)
			}),
			table.Each(tables, schema.Findings, func(f schema.Finding) {
				at := locations[[2]string{f.Run, f.FindingID}]
				for _, i := range slices.Concat(named[f.FindingID], named[f.Title]) {
					id := entries[i].TruthID
					if seen[i] = true; matched[[3]string{f.Run, f.FindingID, id}] {
						struck[i] = true
						p.addStrike(strikes[i], id, &f, at)
					} else if word := decided.On(&f, at); word.FalsePositive || slices.Contains(word.Struck, id) {
						struck[i] = true // by an earlier apply
					}
				}
			}))
		if err != nil {
			return err
		}
	}
	for i, k := range strikes {
		switch {
		case entries[i].TruthID == "" || struck[i]:
		case seen[i]:
			p.Add(k.Line, "the finding %s does not match %s, so there is nothing to strike", input.Quote(k.Finding), input.Quote(entries[i].Name))
		default:
			p.Add(k.Line, "no finding of the experiments has the id or the title %s", input.Quote(k.Finding))
		}
	}
	return nil
}

func (p *plan) addStrike(k reviewsheet.Strike, truthID string, f *schema.Finding, locations []schema.Location) {
	for _, place := range override.Places(locations) {
		o := schema.Override{
			Target: f.Target, Decision: schema.OverrideStrike, TruthID: truthID,
			FindingText: judge.FindingText(f).String(), Place: place, Title: f.Title, Note: k.Note,
		}
		if line, both := p.lines[pairOf(o)]; both {
			p.Add(k.Line, "this strikes the match that line %d makes; delete one of the two", line)
			return
		}
		p.overrides = append(p.overrides, o)
	}
}
