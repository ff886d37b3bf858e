package graph

import (
	"io/fs"
	"strings"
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

func builtinNames() (names []string) {
	files, _ := fs.Glob(pipelines.Graphs, "*.yaml")
	for _, file := range files {
		names = append(names, strings.TrimSuffix(file, ".yaml"))
	}
	return names
}
