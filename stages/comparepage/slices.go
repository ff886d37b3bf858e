package comparepage

import (
	"fmt"
	"slices"

	g "maragu.dev/gomponents"

	"assay/internal/engine/stage"
	"assay/internal/render/markup"
	"assay/internal/render/webpage"
	"assay/internal/scoring/slice"
	"assay/schema"
)

// sliceGrid is a dimension's values by experiment.
type sliceGrid struct {
	slice.Dimension
	values []string
	cells  map[string]map[string]schema.Slice // by value and experiment
}

func (c comparison) readSlices(job *stage.Job) []sliceGrid {
	var grids []sliceGrid
	for _, d := range slice.Dimensions {
		grids = append(grids, sliceGrid{Dimension: d, cells: map[string]map[string]schema.Slice{}})
	}
	stage.ScanLabelled(job, schema.Slices, func(s schema.Slice) error {
		i := slices.IndexFunc(grids, func(grid sliceGrid) bool { return grid.Name == s.Dimension })
		if _, ranked := c.place[s.Experiment]; i < 0 || !ranked || s.Recall == nil {
			return nil
		}
		if grid := &grids[i]; grid.cells[s.Value] == nil {
			grid.values, grid.cells[s.Value] = append(grid.values, s.Value), map[string]schema.Slice{}
		}
		grids[i].cells[s.Value][s.Experiment] = s
		return nil
	})
	return slices.DeleteFunc(grids, func(grid sliceGrid) bool {
		return len(grid.values) == 0 || len(grid.values) == 1 && grid.Dimension != slice.Tag
	})
}

// blindSpots names the kinds of entry of which an experiment found none, and folds the recall on each kind.
func (c comparison) blindSpots(grids []sliceGrid) g.Group {
	if len(grids) == 0 {
		return nil
	}
	lead := grids[0]
	body := g.Group{
		webpage.Note(fmt.Sprintf("Each %s of which no run found anything, with its number of entries.", lead.Noun)),
		webpage.Table(schema.Standings.Name, c.standings, c.nameColumn(), webpage.Col("Blind to", func(s schema.Standing) webpage.Cell {
			var names []string
			text := markup.Unknown
			for _, value := range lead.values {
				cell, known := lead.cells[value][s.Experiment]
				if known && cell.NeverFound == cell.Entries {
					names = append(names, fmt.Sprintf("%s (%d)", value, cell.Entries))
				} else if known {
					text = "none"
				}
			}
			if names != nil {
				text = markup.List(names)
			}
			return webpage.Name(text, "")
		})),
	}
	for _, grid := range grids {
		body = append(body, webpage.Folded(grid.Name, "Recall by "+grid.Noun, c.sliceTables(grid)))
	}
	return body
}

// sliceTables has a table for every few experiments, so that it fits a sheet of paper.
func (c comparison) sliceTables(grid sliceGrid) (tables g.Group) {
	const perTable, maxCells = 4, 1500
	shown := min(len(c.standings), max(perTable, maxCells/len(grid.values)))
	for some := range slices.Chunk(c.standings[:shown], perTable) {
		columns := []webpage.Column[string]{webpage.Col(grid.Title, func(value string) webpage.Cell { return webpage.Name(value, "") })}
		for _, s := range some {
			columns = append(columns, webpage.Col(s.Experiment, func(value string) webpage.Cell {
				cell, known := grid.cells[value][s.Experiment]
				if !known {
					return webpage.Name(markup.Unknown, "")
				}
				return webpage.Cell{
					Text: fmt.Sprintf("%s of %d", markup.Percent(*cell.Recall), cell.Entries), Bar: &webpage.Bar{Rate: *cell.Recall},
					Link: c.pageLink(s.Experiment, webpage.Link("entries", grid.Name, value)),
				}
			}))
		}
		tables = append(tables, webpage.Table(schema.Slices.Name, grid.values, columns...))
	}
	if shown < len(c.standings) {
		tables = append(tables, webpage.Note(fmt.Sprintf("These are the first %d of %d experiments. Each has its own tables/slices.parquet.", shown, len(c.standings))))
	}
	return tables
}
