package input

import (
	"strings"

	"github.com/go-json-experiment/json"
	"go.yaml.in/yaml/v3"

	"assay/internal/sys/lazy"
)

// NumPy parts a list's elements by white space alone.
var numpyGap = lazy.Regexp(`(['}\d]|\d\.)\s+(['{\d])`)

// Cell returns the list or object that a table's cell holds as text, as JSON, Python, NumPy or DuckDB write one.
// Any other value is returned as it is.
func (v Value) Cell() Value {
	if v.Kind() != '"' || v[1] != '[' && v[1] != '{' {
		return v
	}
	text := v.Word()
	if ends := text[:1] + text[len(text)-1:]; ends != "[]" && ends != "{}" {
		return v
	}
	if parsed := ParseValue(text); parsed.Kind() != '"' {
		return parsed
	}
	isTemplate := text[0] == '{' && !strings.Contains(text, ": ")                // such as {host}/{id}
	mayHaveAliases := strings.Contains(text, "*") && strings.Contains(text, "&") // which multiply in the YAML parser
	if isTemplate || mayHaveAliases || len(text) > MaxYAML {
		return v
	}
	var parsed any // all of those forms are YAML
	if yaml.Unmarshal([]byte(numpyGap().ReplaceAllString(text, "$1, $2")), &parsed) == nil {
		if raw, err := json.Marshal(parsed, json.Deterministic(true)); err == nil {
			return ParseValue(string(raw))
		}
	}
	if text[0] == '{' {
		return v
	}
	var elements []Value
	for element := range strings.SplitSeq(text[1:len(text)-1], ", ") {
		elements = append(elements, String(element))
	}
	return List(elements...)
}
