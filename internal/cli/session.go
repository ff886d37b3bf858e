package cli

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"sync"

	"github.com/spf13/cobra"

	"assay/internal/engine/artifact"
	"assay/internal/engine/graph"
	"assay/internal/engine/publish"
	"assay/internal/engine/stage"
	"assay/internal/render/markup"
)

// Flags are those of every command that runs a graph.
type Flags struct{ Force, DryRun, Arrow, JSON bool }

// Bind adds the flags to a command.
func (f *Flags) Bind(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.BoolVarP(&f.Force, "force", "f", false, "rerun every stage, whatever is cached")
	flags.BoolVar(&f.DryRun, "dry-run", false, "say what would run and why, and stop")
	flags.BoolVar(&f.Arrow, "arrow", false, "also write each table as an Arrow IPC file")
	flags.BoolVar(&f.JSON, "json", false, JSONUsage)
}

// Session is one command's use of the engine. It is safe for concurrent use.
type Session struct {
	*App
	Flags  Flags
	Runner *graph.Runner

	mu       sync.Mutex
	pending  []graph.Pending
	planned  map[string]bool // by step and partition
	restores []restore
	spending []fmt.Stringer
	stages   []stage.Stage
}

// Session starts one. Stages that the command has configured take the place of the App's own.
func (a *App) Session(flags Flags, configured ...stage.Stage) (*Session, error) {
	store, err := a.Cache()
	if err != nil {
		return nil, err
	}
	stages := slices.Concat(configured, a.Stages)
	return &Session{App: a, Flags: flags, Runner: graph.NewRunner(store, stages, flags.Force), stages: stages, planned: map[string]bool{}}, nil
}

// Run runs a graph and prints its warnings. It does so under --dry-run too: see Make.
func (s *Session) Run(ctx context.Context, req graph.Request) (*graph.Result, error) {
	result, err := s.Runner.Run(ctx, req)
	if result == nil || ctx.Err() != nil {
		return nil, err
	}
	problems, readErr := result.Problems()
	defer s.Gather()()
	for _, problem := range problems {
		s.Warn("%v", problem)
	}
	if err == nil {
		err = readErr
	}
	return result, err
}

// Make runs a graph and publishes the result as out, of which the caller sets Dir and Command.
// Under --dry-run it only notes what would run, for PrintPlan, and the result holds just what is cached.
func (s *Session) Make(ctx context.Context, req graph.Request, out publish.Output) (*graph.Result, error) {
	if s.Flags.DryRun {
		return s.Plan(ctx, req, out)
	}
	result, err := s.Run(ctx, req)
	if err != nil {
		return nil, err
	}
	return result, s.Publish(ctx, result, out)
}

// Publish copies what a graph publishes into out.Dir, with any files that out holds, which come first.
func (s *Session) Publish(ctx context.Context, result *graph.Result, out publish.Output) error {
	published, err := result.Published()
	if err != nil {
		return err
	}
	published = slices.DeleteFunc(published, func(file artifact.File) bool {
		return slices.ContainsFunc(out.Files, func(given artifact.File) bool { return given.Name == file.Name })
	})
	out.Files, out.Inputs = append(published, out.Files...), result.Inputs()
	if s.Flags.Arrow {
		copies, err := s.Runner.Run(ctx, graph.Request{
			Graph:   graph.Builtin("arrow"),
			Sources: []graph.Source{{Name: "tables", Files: out.Files}},
		})
		if err != nil {
			return err
		}
		out.Files = append(out.Files, copies.Files("arrow")...)
	}
	return publish.Write(ctx, out, s.Guard)
}

// PrintFooter ends a result for people: how much ran, and how to query the tables in dir.
func (s *Session) PrintFooter(dir string) {
	counts := s.Runner.Counts()
	fmt.Fprintf(s.Stdout, "Stages:  %d ran, %d cached\nQuery:   %s\n", counts.Ran, counts.Cached, markup.Terminal(publish.DuckDBLine(dir)))
}

// PrintReport is PrintFooter, after the path of the report in dir.
func (s *Session) PrintReport(dir, name string) {
	fmt.Fprintf(s.Stdout, "Report:  %s\n", markup.Terminal(filepath.Join(dir, name)))
	s.PrintFooter(dir)
}

// PrintFiles is the result of a command that has no other: the files that it published in dir.
func (s *Session) PrintFiles(dir string, files []artifact.File) error {
	if s.Flags.JSON {
		var names []string
		for _, file := range files {
			names = append(names, file.Name)
		}
		return PrintJSON(s.App, struct {
			Files  []string     `json:"files"`
			Stages graph.Counts `json:"stages"`
		}{names, s.Runner.Counts()})
	}
	fmt.Fprintf(s.Stdout, "Wrote:   %s in %s\n", markup.Plural(len(files), "file"), markup.Terminal(dir))
	s.PrintFooter(dir)
	return nil
}
