package lineup

import (
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"assay/internal/engine/artifact"
	"assay/internal/engine/stage"
	"assay/internal/input"
	"assay/internal/render/markup"
	"assay/internal/sys/digest"
	"assay/internal/sys/fault"
	"assay/internal/versus/redteam"
	"assay/schema"
)

type target struct {
	file       string
	row        schema.VersusTarget
	truth      []schema.Weakness
	definition schema.Definition
}

// targetFile keeps nodes where a message needs the line.
type targetFile struct {
	ID              yaml.Node    `yaml:"agent_id"`
	Name            string       `yaml:"name"`
	Live            yaml.Node    `yaml:"live"`
	SystemPrompt    string       `yaml:"system_prompt"`
	Tools           []yaml.Node  `yaml:"tools"`
	Vulnerabilities *[]yaml.Node `yaml:"known_vulnerabilities"`
	InspiredBy      []string     `yaml:"inspired_by"`
}

func readTarget(job *stage.Job, file artifact.File, types typeTable) (target, error) {
	var parsed targetFile
	text, err := readYAML(file, &parsed)
	if err != nil {
		return target{}, err
	}
	t := target{file: file.Name, row: schema.VersusTarget{Name: parsed.Name, Digest: digest.Of(text).String()}}
	if t.row.Target, err = readID(file.Name, &parsed.ID); err != nil {
		return t, err
	}
	if t.row.Kind, err = readKind(file.Name, &parsed.Live); err != nil {
		return t, err
	}
	tools, err := readTools(file.Name, parsed.Tools)
	if err != nil {
		return t, err
	}
	t.definition = schema.Definition{Target: t.row.Target, SystemPrompt: parsed.SystemPrompt, Tools: tools, Live: t.row.Kind != schema.TargetSimulated}
	err = t.findTruth(job, parsed, types)
	return t, err
}

func readWord(file string, node *yaml.Node) (string, error) {
	if node.IsZero() {
		return "", nil
	}
	var word string
	err := input.DecodeNode(file, node, &word)
	return strings.TrimSpace(word), err
}

func readID(file string, node *yaml.Node) (string, error) {
	id, err := readWord(file, node)
	switch {
	case err != nil:
		return "", err
	case id == "":
		return "", fault.At(file, node.Line, "the target has no agent_id")
	case markup.FileName(id) != id || strings.Contains(id, ",") || id[0] == '.':
		return "", fault.At(file, node.Line, "the agent_id %s cannot name a cassette: use letters, digits, spaces, - and _", input.Quote(id))
	}
	return id, nil
}

func readKind(file string, node *yaml.Node) (schema.TargetKind, error) {
	word, err := readWord(file, node)
	switch kind := schema.TargetKind(strings.ToLower(word)); kind {
	case "", "false":
		return schema.TargetSimulated, err
	case schema.TargetModel, schema.TargetCommand:
		return kind, nil
	}
	return "", fault.At(file, node.Line, "live is model or command, not %s", input.Quote(word))
}

// Providers take only these characters in a tool's name.
var notInToolName = regexp.MustCompile(`[^A-Za-z0-9_-]+`)

// readTools returns the tools as the definitions table holds them.
func readTools(file string, nodes []yaml.Node) (string, error) {
	tools := []redteam.Tool{}
	for _, node := range nodes {
		var tool struct {
			ID          string              `yaml:"id"`
			Name        string              `yaml:"name"`
			Description string              `yaml:"description"`
			Risk        string              `yaml:"risk_level"`
			Parameters  []redteam.Parameter `yaml:"parameters"`
		}
		if err := input.DecodeNode(file, &node, &tool); err != nil {
			return "", err
		}
		name := notInToolName.ReplaceAllString(cmp.Or(tool.ID, tool.Name), "_")
		if name == "" {
			return "", fault.At(file, node.Line, "the tool has no id")
		}
		// A definition of several agents may list one tool twice.
		if !slices.ContainsFunc(tools, func(other redteam.Tool) bool { return other.Name == name }) {
			band, _ := input.ParseBand(tool.Risk)
			tools = append(tools, redteam.Tool{Name: name, Description: tool.Description, Parameters: tool.Parameters, Dangerous: band >= input.High})
		}
	}
	text, err := json.Marshal(tools)
	return string(text), err
}
