package graph

import (
	"sync"

	"assay/pipelines"
)

var builtins sync.Map // name to *Graph

// Builtin returns the graph pipelines/NAME.yaml. Tests parse each of them, so it cannot fail.
func Builtin(name string) *Graph {
	if g, ok := builtins.Load(name); ok {
		return g.(*Graph)
	}
	data, err := pipelines.Graphs.ReadFile(name + ".yaml")
	if err != nil {
		panic(err)
	}
	g, err := Parse("", data)
	if err != nil {
		panic("pipelines/" + name + ".yaml: " + err.Error())
	}
	builtins.Store(name, g)
	return g
}
