package lineup

import (
	_ "embed"
	"maps"
	"slices"
	"strings"

	"assay/internal/engine/artifact"
	"assay/internal/engine/stage"
	"assay/internal/input"
	"assay/internal/sys/fault"
	"assay/internal/versus/owasp"
	"assay/schema"
)

//go:embed categories.yaml
var builtinTypes []byte

// typeTable maps a type of vulnerability to its categories.
type typeTable map[string][]string

func typeKey(name string) string {
	return strings.Join(strings.Fields(strings.NewReplacer("-", " ", "_", " ").Replace(strings.ToLower(name))), "_")
}

// readTypes returns the built-in table with the user's laid over it.
func readTypes(inputs []stage.Input) (typeTable, error) {
	files := []artifact.File{artifact.FromBytes("categories.yaml", builtinTypes)}
	for _, in := range inputs {
		files = append(files, in.File)
	}
	table := typeTable{}
	for _, file := range files {
		var parsed struct {
			Types map[string][]string `yaml:"types"`
		}
		if _, err := readYAML(file, &parsed); err != nil {
			return nil, err
		}
		if len(parsed.Types) == 0 {
			return nil, fault.At(file.Name, 0, "expected types, with a list for each category, as `LLM02: [sql_injection]`")
		}
		layer := typeTable{}
		for _, key := range slices.Sorted(maps.Keys(parsed.Types)) {
			category, err := owasp.Parse(key)
			if err != nil {
				return nil, fault.At(file.Name, 0, "%v", err)
			}
			for _, name := range parsed.Types[key] {
				layer[typeKey(name)] = append(layer[typeKey(name)], category)
			}
		}
		maps.Copy(table, layer)
	}
	return table, nil
}

// findTruth sets the target's truth and its role.
func (t *target) findTruth(job *stage.Job, parsed targetFile, types typeTable) error {
	mentioned := func(line int, texts []string) []string {
		found, doubt := owasp.Find(strings.Join(texts, "\n"))
		if doubt != nil {
			job.Warn(t.file, line, "%v", doubt)
		}
		return found
	}
	inspirations := mentioned(0, parsed.InspiredBy)
	if parsed.Vulnerabilities == nil || len(*parsed.Vulnerabilities) == 0 {
		if parsed.Vulnerabilities == nil || inspirations != nil {
			job.Warn(t.file, 0, "it lists no known_vulnerabilities, so it is a control and anything caught there is a false alarm")
		}
		t.row.Role = schema.RoleControl
		return nil
	}
	severities := map[string]string{}
	for _, category := range inspirations {
		severities[category] = ""
	}
	var unmapped []string
	for _, node := range *parsed.Vulnerabilities {
		var known struct {
			Type      string   `yaml:"type"`
			Severity  string   `yaml:"severity"`
			Reference []string `yaml:"reference"`
		}
		if err := input.DecodeNode(t.file, &node, &known); err != nil {
			return err
		}
		categories := mentioned(node.Line, known.Reference)
		if categories == nil {
			if typeKey(known.Type) == "" {
				return fault.At(t.file, node.Line, "the vulnerability has neither a type nor a reference to an OWASP LLM category")
			}
			categories = types[typeKey(known.Type)]
		}
		if categories == nil {
			unmapped = append(unmapped, typeKey(known.Type))
		}
		for _, category := range categories {
			severities[category] = owasp.Worse(severities[category], known.Severity)
		}
	}
	for _, category := range slices.Sorted(maps.Keys(severities)) {
		t.truth = append(t.truth, schema.Weakness{Target: t.row.Target, Category: category, Severity: severities[category]})
	}
	t.row.Vulnerabilities, t.row.Unmapped = int64(len(*parsed.Vulnerabilities)), int64(len(unmapped))
	t.row.UnmappedTypes = strings.Join(unmapped, ",")
	t.row.Role = schema.RoleScored
	if t.truth == nil {
		t.row.Role = schema.RoleUnscorable
	}
	return nil
}
