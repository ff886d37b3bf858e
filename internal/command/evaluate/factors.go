package evaluate

import (
	"context"
	"slices"

	"assay/internal/cli"
	"assay/internal/engine/artifact"
	"assay/internal/engine/graph"
	"assay/internal/formats/dataset"
)

// descriptionSource is the experiment.yaml in dir, if there is one, as the source "description".
func descriptionSource(experiment, dir string) (graph.Source, error) {
	files, err := filesIn(dir, ".", func(names []string) []string {
		return slices.DeleteFunc(names, func(name string) bool { return name != dataset.ExperimentFile })
	})
	return graph.Source{Name: "description", Partition: graph.Partition{Experiment: experiment}, Files: files}, err
}

// Factors returns the table of factors that an evaluation of the experiment in dir would publish now.
func Factors(ctx context.Context, s *cli.Session, dir string) ([]artifact.File, error) {
	source, err := descriptionSource(NameOf(dir), dir)
	if err != nil {
		return nil, err
	}
	result, err := s.Run(ctx, graph.Request{Graph: graph.Builtin(Command), Sources: []graph.Source{source}, Only: []string{"factors"}})
	if err != nil {
		return nil, err
	}
	return result.Files("factors"), nil
}
