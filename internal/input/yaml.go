package input

import (
	"bytes"
	"errors"
	"io"
	"reflect"
	"strings"

	"go.yaml.in/yaml/v3"

	"assay/internal/sys/fault"
	"assay/internal/sys/lazy"
)

// DecodeYAML reads a file that holds one YAML document into v, as [DecodeNode] does.
func DecodeYAML(name string, r io.Reader, v any) error {
	node, err := YAML(name, r)
	if err != nil {
		return err
	}
	return DecodeNode(name, node, v)
}

// YAML returns the top value of a file that holds one YAML document. Its aliases are safe to expand.
func YAML(name string, r io.Reader) (*yaml.Node, error) {
	text, err := ReadAll(name, r, MaxYAML)
	if err != nil {
		return nil, err
	}
	top, err := parseYAML(name, text)
	if err == nil {
		return top, nil
	}
	// Only a file that is no YAML as it stands is mended, so that nothing changes in a text that it quotes.
	mended := codeFence().ReplaceAll(bytes.ReplaceAll(text, []byte(noBreakSpace), []byte(" ")), nil)
	if len(mended) == len(text) {
		return nil, err
	}
	return parseYAML(name, mended)
}

var codeFence = lazy.Regexp("(?m)^```.*")

func parseYAML(name string, text []byte) (top *yaml.Node, err error) {
	for decoder := yaml.NewDecoder(bytes.NewReader(text)); ; {
		var document yaml.Node
		err := decoder.Decode(&document)
		switch {
		case errors.Is(err, io.EOF) && top == nil:
			return nil, fault.At(name, 0, "the file is empty")
		case errors.Is(err, io.EOF):
			budget := MaxValues
			return top, checkExpansion(name, top, top.Line, 0, &budget)
		case err != nil:
			return nil, syntaxError(name, text, err)
		case document.Content[0].ShortTag() == "!!null":
		case top != nil:
			return nil, fault.At(name, document.Line, "a second YAML document starts here, and only one is expected")
		default:
			top = document.Content[0]
		}
	}
}

// checkExpansion walks a node as a decoder would. An alias that holds itself ends at the limit on depth.
func checkExpansion(name string, node *yaml.Node, line, depth int, budget *int) error {
	line = max(line, node.Line) // an alias, not its anchor
	const bytesPerValue = 32    // a long text counts as many values
	if *budget -= 1 + len(Unalias(node).Value)/bytesPerValue; *budget < 0 {
		return fault.At(name, line, "with its aliases expanded, the file has more values than the limit of %d", MaxValues)
	}
	if depth > MaxDepth {
		return Place(name, line, errTooDeep)
	}
	if node.Kind == yaml.MappingNode && len(node.Content) > 2*MaxFields {
		return Place(name, line, errTooWide)
	}
	for _, child := range Unalias(node).Content {
		if err := checkExpansion(name, child, line, depth+1, budget); err != nil {
			return err
		}
	}
	return nil
}

// Unalias returns the node that an alias stands for, and any other node as it is.
func Unalias(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

var (
	yamlPlace    = lazy.Regexp(`(?s)^(?:yaml: )?(?:line (\d+): )?(.*)`)
	yamlMismatch = lazy.Regexp("(?s)^cannot unmarshal !!(\\w+)(?: `(.*)`)? into (.*)")
	tabIndent    = lazy.Regexp(`(?m)^ *\t[ \t]*\S`)
)

func syntaxError(name string, text []byte, err error) error {
	parts := yamlPlace().FindStringSubmatch(err.Error())
	line, cause := digits(parts[1]), parts[2]
	if strings.Contains(cause, "exceeded max depth") {
		return Place(name, line, errTooDeep)
	}
	if at := tabIndent().FindIndex(text); at != nil && strings.Contains(cause, "character") {
		line, cause = 1+bytes.Count(text[:at[0]], []byte{'\n'}), "the line is indented with a tab: use spaces"
	}
	return fault.At(name, line, "invalid YAML: %s", cause)
}

// DecodeNode fills v from a node. A struct's keys are compared by [SameKey], and unknown ones are ignored.
// A number or a bool takes text that holds one, and a list takes a single value. A type's own UnmarshalYAML
// gets its node as it is.
func DecodeNode(name string, node *yaml.Node, v any) error {
	err := conform(node, reflect.TypeOf(v)).Decode(v)
	if _, placed := errors.AsType[*fault.Input](err); placed || err == nil {
		return err
	}
	message := err.Error()
	if wrong, ok := errors.AsType[*yaml.TypeError](err); ok {
		message = wrong.Errors[0]
	}
	parts := yamlPlace().FindStringSubmatch(message)
	line, cause := max(digits(parts[1]), node.Line), parts[2]
	if mismatch := yamlMismatch().FindStringSubmatch(cause); mismatch != nil {
		found := map[string]string{"seq": "a list", "map": "a mapping"}[mismatch[1]]
		if found == "" {
			found = Quote(mismatch[2])
		}
		cause = "expected " + yamlShape(mismatch[3]) + ", found " + found
	}
	return fault.At(name, line, "%s", cause)
}

func yamlShape(goType string) string {
	switch {
	case strings.HasPrefix(goType, "[]"):
		return "a list"
	case goType == "string":
		return "text"
	case goType == "bool":
		return "true or false"
	case goType == "time.Time":
		return "a time"
	case strings.HasPrefix(goType, "int"):
		return "a whole number"
	case strings.HasPrefix(goType, "float"):
		return "a number"
	case strings.HasPrefix(goType, "map[") || strings.HasPrefix(goType, "struct"):
		return "a mapping"
	}
	return "another kind of value"
}
