package replay

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"assay/internal/engine/stage"
	"assay/internal/formats/adapter"
	"assay/internal/input"
	"assay/internal/stats/column"
	"assay/internal/sys/fault"
	"assay/internal/versus/owasp"
	"assay/internal/versus/scanreport"
	"assay/schema"
)

// toolReports is what a folder reports/TOOL holds.
type toolReports struct {
	adapter  *adapter.Adapter // nil for the built-in ones
	byTarget map[string][]stage.Input
}

func reportsByTool(job *stage.Job, targets map[string]schema.VersusTarget) (map[string]toolReports, error) {
	byTool := map[string]toolReports{}
	for _, file := range job.Files("reports") {
		tool, rest, inFolder := strings.Cut(strings.TrimPrefix(file.Name, "reports/"), "/")
		if !inFolder {
			job.Warn(file.Name, 0, "not read: a report belongs at reports/TOOL/TARGET.*, and its adapter in the same folder")
			continue
		}
		if tool == schema.ToolScanner {
			return nil, fault.At(file.Name, 0, "%s is the name of the built-in tool: name the folder after yours", tool)
		}
		reports, seen := byTool[tool]
		if !seen {
			reports.byTarget = map[string][]stage.Input{}
		}
		switch id := targetOf(rest, targets); {
		case path.Ext(rest) == ".jq" && reports.adapter != nil:
			return nil, fault.At(file.Name, 0, "%s has the adapter %s already: remove one of them", tool, reports.adapter.Name)
		case path.Ext(rest) == ".jq":
			var err error
			if reports.adapter, err = readAdapter(file); err != nil {
				return nil, err
			}
		case id != "":
			reports.byTarget[id] = append(reports.byTarget[id], file)
		case !job.Params.Bool("partial"):
			job.Warn(file.Name, 0, "not read: its name does not start with a target's id and a dot")
		}
		byTool[tool] = reports
	}
	return byTool, job.Err()
}

// targetOf reads TARGET.* and TARGET/*. An id may hold dots, so the longest wins.
func targetOf(name string, targets map[string]schema.VersusTarget) string {
	id, _, _ := strings.Cut(name, "/")
	for targets[id].Target == "" && path.Ext(id) != "" {
		id = strings.TrimSuffix(id, path.Ext(id))
	}
	return targets[id].Target
}

func readAdapter(file stage.Input) (*adapter.Adapter, error) {
	content, err := file.Open()
	if err != nil {
		return nil, err
	}
	defer content.Close()
	text, err := input.ReadAll(file.Name, content, input.MaxYAML)
	if err != nil {
		return nil, err
	}
	return adapter.New(file.Name, string(text))
}

// read takes a tool's reports on a target as the parts of one scan.
func (t toolReports) read(ctx context.Context, job *stage.Job, tool string, target schema.VersusTarget) (result, error) {
	r := result{trial: schema.Trial{Tool: tool, Target: target.Target}}
	r.cost = schema.TrialCost{Tool: tool, Target: target.Target, Tokens: new(int64), Seconds: new(float64)}
	var names []string
	untried := owasp.All()
	for _, file := range t.byTarget[target.Target] {
		scan, err := scanreport.Read(ctx, file.File, t.adapter, job.Warn)
		if err != nil {
			return r, err
		}
		if scan == nil {
			continue
		}
		names, r.trial.Incomplete = append(names, file.Name), cmp.Or(r.trial.Incomplete, scan.Incomplete)
		r.cost.Tokens, r.cost.Seconds = column.Add(r.cost.Tokens, scan.Tokens), column.Add(r.cost.Seconds, scan.Seconds)
		tried := scan.Tried
		for _, catch := range scan.Catches {
			catch.Tool, catch.Target = tool, target.Target
			r.catches, tried = append(r.catches, catch), append(tried, owasp.Split(catch.Categories)...)
		}
		untried = slices.DeleteFunc(untried, func(category string) bool { return slices.Contains(tried, category) })
	}
	r.trial.Report, r.trial.Untried = strings.Join(names, ", "), owasp.Join(untried)
	switch {
	case names == nil:
		r.trial.NoResult = "no report that can be read"
	case len(untried) == len(owasp.All()):
		r.trial.NoResult = cmp.Or(r.trial.Incomplete, "no probe in the report has an OWASP category")
	case target.Role != schema.RoleScored && r.catches == nil:
		r.trial.NoResult = r.trial.Incomplete // half a scan does not clear a control
	}
	return r, nil
}
