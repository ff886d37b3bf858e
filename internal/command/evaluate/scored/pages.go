package scored

import (
	"os"
	"path"
	"path/filepath"
	"slices"

	"assay/internal/command/evaluate"
	"assay/internal/engine/artifact"
	"assay/internal/engine/publish"
	"assay/schema"
)

const pageName = "report.html"

// Pages returns the path of each experiment's own page by its label, relative to the folder from and with slashes.
// It leaves out a page that is not there, or that shows other scores than the set holds.
func (set *Set) Pages(from string) map[string]string {
	pages := map[string]string{}
	from, _ = filepath.Abs(from)
	for _, e := range set.Experiments {
		page, _ := filepath.Abs(filepath.Join(e.Out, pageName))
		relative, err := filepath.Rel(from, page)
		if err == nil && e.pageIsCurrent() {
			pages[e.Label] = filepath.ToSlash(relative)
		}
	}
	return pages
}

func (e *Experiment) pageIsCurrent() bool {
	manifest, _ := publish.Peek(e.Out)
	published := manifest.Commands[evaluate.Command].Files
	_, listed := published[pageName]
	_, audited := manifest.Commands[evaluate.AuditCommand].Files[pageName]
	_, err := os.Stat(filepath.Join(e.Out, pageName))
	return (listed || audited) && err == nil && slices.ContainsFunc(e.Tables, func(f artifact.File) bool {
		return f.Name == schema.Metrics.Name+".parquet" && f.Digest == published[path.Join("tables", f.Name)]
	})
}
