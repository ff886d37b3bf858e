package table

import (
	"path"
	"slices"

	"assay/internal/engine/artifact"
	"assay/schema"
)

// Find returns those of files that hold the named table, in whatever folder.
func Find(files []artifact.File, name string) []artifact.File {
	return slices.DeleteFunc(slices.Clone(files), func(f artifact.File) bool { return path.Base(f.Name) != name+Ext })
}

// Each calls visit for every row of a table among files, such as a result's or an output folder's.
// A table that is not among them has no rows: where that is an error, ask Find.
func Each[R any](files []artifact.File, t schema.Table[R], visit func(R)) error {
	for _, file := range Find(files, t.Name) {
		if err := Scan(file, func(row R) error { visit(row); return nil }); err != nil {
			return err
		}
	}
	return nil
}

// Rows returns the rows that Each visits.
func Rows[R any](files []artifact.File, t schema.Table[R]) (rows []R, err error) {
	err = Each(files, t, func(row R) { rows = append(rows, row) })
	return rows, err
}
