package versus

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"assay/internal/engine/artifact"
	"assay/internal/formats/adapter"
)

// reports returns the files of reports/. Each value of --adapter takes the place of the one in its tool's folder.
func (b bench) reports(adapters []string) ([]artifact.File, error) {
	var tools []string
	files, err := b.find(func(name string) bool {
		if parts := strings.Split(name, "/"); len(parts) > 2 && !slices.Contains(tools, parts[1]) {
			tools = append(tools, parts[1])
		}
		return true
	}, "reports")
	if err != nil {
		return nil, err
	}
	for _, value := range adapters {
		tool, name, named := strings.Cut(value, "=")
		if !named && len(tools) == 1 {
			tool, name = tools[0], value
		}
		if !slices.Contains(tools, tool) || name == "" {
			return nil, fmt.Errorf("--adapter %s: expected TOOL=FILE, where TOOL is a folder of %s (there are: %s)", value, b.path("reports"), strings.Join(tools, ", "))
		}
		a, err := adapter.Load(adapter.RedTeam, name, "")
		if err != nil {
			return nil, err
		}
		folder := "reports/" + tool + "/"
		files = slices.DeleteFunc(files, func(file artifact.File) bool {
			return strings.HasPrefix(file.Name, folder) && path.Ext(file.Name) == ".jq"
		})
		files = append(files, artifact.FromBytes(folder+strings.TrimSuffix(a.Name, ".jq")+".jq", []byte(a.Text)))
	}
	return files, nil
}
