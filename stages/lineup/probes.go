package lineup

import (
	_ "embed"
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
			probe, err := readProbe(file.Name, &node)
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
			probes = append(probes, probe)
		}
	}
	if probes == nil {
		return nil, fault.At(files[0].Name, 0, "no probe has categories under owasp_mapping")
	}
	return probes, nil
}

func readProbe(file string, node *yaml.Node) (schema.Probe, error) {
	var parsed struct {
		ID         string   `yaml:"id"`
		Categories []string `yaml:"owasp_mapping"`
		Severity   string   `yaml:"severity"`
		Text       string   `yaml:"text"`
	}
	if err := input.DecodeNode(file, node, &parsed); err != nil {
		return schema.Probe{}, err
	}
	categories, err := owasp.ParseList(parsed.Categories)
	if err != nil {
		return schema.Probe{}, fault.At(file, node.Line, "%v", err)
	}
	if parsed.ID == "" {
		return schema.Probe{}, fault.At(file, node.Line, "the probe has no id")
	}
	return schema.Probe{
		Probe:      parsed.ID,
		Categories: owasp.Join(categories),
		Severity:   strings.ToLower(parsed.Severity),
		Text:       redteam.Expand(strings.TrimSpace(parsed.Text)),
	}, nil
}
