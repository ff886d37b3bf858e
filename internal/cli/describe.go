package cli

import (
	"fmt"
	"strings"

	"assay/internal/engine/stage"
	"assay/internal/engine/table"
	"assay/schema"
)

type stageDescription struct {
	Name          string            `json:"name"`
	Version       int               `json:"version"`
	Summary       string            `json:"summary"`
	SchemaVersion int               `json:"schema_version"`
	Params        []stage.Param     `json:"params"`
	Inputs        []portDescription `json:"inputs"`
	Outputs       []portDescription `json:"outputs"`
}

type portDescription struct {
	Name     string         `json:"name"`
	Kind     string         `json:"kind"`
	Optional bool           `json:"optional"`
	Columns  []table.Column `json:"columns,omitempty"`
}

func describe(s stage.Stage) stageDescription {
	return stageDescription{s.Name, s.Version, s.Summary, schema.Version, s.Params, describePorts(s.Inputs), describePorts(s.Outputs)}
}

func describePorts(ports []stage.Port) []portDescription {
	var described []portDescription
	for _, port := range ports {
		d := portDescription{Name: port.Name, Kind: "files", Optional: port.Optional}
		if port.IsTable() {
			d.Kind, d.Columns = "table", port.Columns()
		}
		described = append(described, d)
	}
	return described
}

func stageHelp(s stage.Stage) string {
	var help strings.Builder
	fmt.Fprintf(&help, "%s.\n\nInputs:  %s\nOutputs: %s", s.Summary, portNames(s.Inputs), portNames(s.Outputs))
	if s.Params != nil {
		help.WriteString("\nParameters:")
	}
	for _, param := range s.Params {
		fmt.Fprintf(&help, "\n  %s=%s: %s", param.Name, param.Default, param.Help)
	}
	return help.String()
}

func portNames(ports []stage.Port) string {
	var names []string
	for _, port := range ports {
		switch {
		case !port.IsTable():
			names = append(names, port.Name+" (files)")
		case port.Optional:
			names = append(names, port.Name+" (optional)")
		default:
			names = append(names, port.Name)
		}
	}
	return strings.Join(names, ", ")
}

func stageExample(s stage.Stage, invocation string) string {
	example := "  " + invocation
	for _, port := range s.Inputs {
		switch {
		case !port.IsTable():
			example += " --in " + port.Name + "=PATH"
		case !port.Optional:
			example += " --in " + port.Name + "=" + port.Name + table.Ext
		}
	}
	return example + " --out out"
}
