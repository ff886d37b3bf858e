package graph

import (
	"bytes"
	"errors"
	"path"

	"assay/internal/engine/artifact"
	"assay/internal/engine/table"
	"assay/schema"
)

// joinProblems makes one table of the problems that several steps publish under one name.
// Any stage may come to have warnings, and a graph that publishes it whole must not break on that.
func joinProblems(files []artifact.File) (joined []artifact.File, _ error) {
	at := map[string]int{}
	for _, file := range files {
		i, taken := at[file.Name]
		if !taken {
			if path.Base(file.Name) == schema.Problems.Name+table.Ext {
				at[file.Name] = len(joined)
			}
			joined = append(joined, file)
			continue
		}
		var both bytes.Buffer
		err := table.Write(&both, nil, func(add func(schema.Problem)) error {
			visit := func(row schema.Problem) error {
				add(row)
				return nil
			}
			return errors.Join(table.Scan(joined[i], visit), table.Scan(file, visit))
		})
		if err != nil {
			return nil, err
		}
		joined[i] = artifact.FromBytes(file.Name, both.Bytes())
	}
	return joined, nil
}
