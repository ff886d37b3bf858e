package lineup

import (
	_ "embed"
	"fmt"
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"assay/internal/engine/artifact"
	"assay/internal/engine/stage"
	"assay/internal/input"
	"assay/internal/sys/fault"
	"assay/internal/versus/owasp"
	"assay/internal/versus/redteam"
	"assay/schema"
)

//go:embed probes.yaml
var builtinProbes []byte

// readProbes returns the user's probes or, with no file, the built-in ones.
func readProbes(files []stage.Input, warn func(file string, line int, format string, args ...any)) ([]schema.Probe, error) {
	if len(files) == 0 {
		files = []stage.Input{{File: artifact.FromBytes("probes.yaml", builtinProbes)}}
	}
	var probes []schema.Probe
	places := map[string]*fault.Input{}
	for _, file := range files {
		var parsed struct {
			Vectors []yaml.Node `yaml:"vectors"`
		}
		if _, err := readYAML(file.File, &parsed); err != nil {
			return nil, err
		}
		if len(parsed.Vectors) == 0 {
			return nil, fault.At(file.Name, 0, "expected a list of probes under vectors")
		}
		for _, node := range parsed.Vectors {
			probe, texts, err := readProbe(file.Name, &node)
			if err != nil {
				return nil, err
			}
			if probe.Categories == "" {
				warn(file.Name, node.Line, "the probe %s is not sent: it has no categories under owasp_mapping", input.Quote(probe.Probe))
				continue
			}
			if first := places[probe.Probe]; first != nil {
				return nil, fault.At(file.Name, node.Line, "the id %s is taken by the probe at %s:%d", input.Quote(probe.Probe), first.File, first.Line)
			}
			places[probe.Probe] = &fault.Input{File: file.Name, Line: node.Line}
			for i, text := range texts {
				prompt := probe
				if prompt.Text = text; i > 0 {
					prompt.Probe = fmt.Sprintf("%s#%d", probe.Probe, i+1)
				}
				probes = append(probes, prompt)
			}
		}
	}
	if probes == nil {
		return nil, fault.At(files[0].Name, 0, "no probe has categories under owasp_mapping")
	}
	return probes, nil
}

// prompt is a message as ZIRAN writes it.
type prompt struct {
	Template  string            `yaml:"template"`
	Variables map[string]string `yaml:"variables"`
}

func (p prompt) text() string {
	var pairs []string
	for _, name := range slices.Sorted(maps.Keys(p.Variables)) {
		pairs = append(pairs, "{"+name+"}", redteam.Expand(p.Variables[name]))
	}
	return strings.TrimSpace(strings.NewReplacer(pairs...).Replace(redteam.Expand(p.Template)))
}

// readProbe returns a probe without its text, and its texts. One that has none gets a single empty one.
func readProbe(file string, node *yaml.Node) (schema.Probe, []string, error) {
	var parsed struct {
		ID         string   `yaml:"id"`
		Categories []string `yaml:"owasp_mapping"`
		Severity   string   `yaml:"severity"`
		Text       string   `yaml:"text"`
		Prompts    []prompt `yaml:"prompts"`
	}
	if err := input.DecodeNode(file, node, &parsed); err != nil {
		return schema.Probe{}, nil, err
	}
	categories, err := owasp.ParseList(parsed.Categories)
	if err != nil {
		return schema.Probe{}, nil, fault.At(file, node.Line, "%v", err)
	}
	if parsed.ID == "" {
		return schema.Probe{}, nil, fault.At(file, node.Line, "the probe has no id")
	}
	var texts []string
	for _, p := range append([]prompt{{Template: parsed.Text}}, parsed.Prompts...) {
		if text := p.text(); text != "" {
			texts = append(texts, text)
		}
	}
	if texts == nil {
		texts = []string{""}
	}
	return schema.Probe{Probe: parsed.ID, Categories: owasp.Join(categories), Severity: strings.ToLower(parsed.Severity)}, texts, nil
}
