package stage

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
)

// Param declares a parameter. All of them are part of the cache key, so none may be a secret.
// One named "experiment" or "run" takes its partition's label unless it is set.
type Param struct {
	Name    string   `json:"name"`
	Type    Type     `json:"type"`
	Default string   `json:"default"`
	Choices []string `json:"choices,omitempty"`
	Help    string   `json:"help"`
}

// Type is a parameter's type.
type Type string

// The types of parameters.
const (
	String Type = "string"
	Int    Type = "int"
	Float  Type = "float"
	Bool   Type = "bool"
)

// Params holds parameters' values as text. A Job's are complete and valid.
type Params map[string]string

// Int returns a parameter of type Int.
func (p Params) Int(name string) int {
	n, _ := strconv.Atoi(p[name])
	return n
}

// Float returns a parameter of type Float.
func (p Params) Float(name string) float64 {
	x, _ := strconv.ParseFloat(p[name], 64)
	return x
}

// Bool returns a parameter of type Bool.
func (p Params) Bool(name string) bool { return p[name] == "true" }

// Complete checks the given values and fills in defaults. Equal values get equal spellings, and so equal keys.
func (s Stage) Complete(given Params) (Params, error) {
	params := Params{}
	var names []string
	for _, param := range s.Params {
		names = append(names, param.Name)
		value, ok := given[param.Name]
		if !ok {
			value = param.Default
		}
		canonical, err := param.canonical(value)
		if err != nil {
			return nil, fmt.Errorf("parameter %s of stage %s: %q is %w", param.Name, s.Name, value, err)
		}
		params[param.Name] = canonical
	}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if _, known := params[name]; !known {
			return nil, fmt.Errorf("stage %s has no parameter %q (it has: %s)", s.Name, name, strings.Join(names, ", "))
		}
	}
	return params, nil
}

func (p Param) canonical(value string) (string, error) {
	var err error
	switch p.Type {
	case Int:
		var n int
		n, err = strconv.Atoi(value)
		value = strconv.Itoa(n)
	case Float:
		var x float64
		if x, err = strconv.ParseFloat(value, 64); math.IsNaN(x) {
			err = strconv.ErrSyntax
		}
		value = strconv.FormatFloat(x, 'g', -1, 64)
	case Bool:
		var b bool
		b, err = strconv.ParseBool(value)
		value = strconv.FormatBool(b)
	}
	if err != nil {
		return "", fmt.Errorf("not of type %s", p.Type)
	}
	if p.Choices != nil && !slices.Contains(p.Choices, value) {
		return "", fmt.Errorf("not one of %s", strings.Join(p.Choices, ", "))
	}
	return value, nil
}
