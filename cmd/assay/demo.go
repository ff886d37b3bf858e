package main

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"assay"
	"assay/internal/cli"
	"assay/internal/command/evaluate"
	"assay/internal/command/evaluate/scored"
	"assay/internal/sys/atomicfile"
	"assay/internal/sys/fault"
)

func newDemoCommand(app *cli.App) *cobra.Command {
	var flags cli.Flags
	cmd := &cobra.Command{
		Use:   "demo [DIR]",
		Short: "Write a made-up example to DIR, then evaluate and compare it",
		Long: `Write a made-up example to DIR (default: assay-demo), then evaluate and compare it.
It needs no key and no network. Files that you have edited there are kept, so you can try changes.`,
		Example: "  assay demo",
		Args:    cli.Takes("at most one DIR", cobra.MaximumNArgs(1)),
		RunE: func(cmd *cobra.Command, args []string) error {
			return runDemo(cmd.Context(), app, append(args, "assay-demo")[0], flags)
		},
	}
	cmd.Flags().BoolVar(&flags.JSON, "json", false, cli.JSONUsage)
	return cmd
}

func runDemo(ctx context.Context, app *cli.App, dir string, flags cli.Flags) error {
	if err := writeDemo(dir); err != nil {
		return err
	}
	app.Note("the example in %s is made up: its tools and targets do not exist, and its truth is model-labelled", dir)
	opts := evaluateOptions{
		Options: evaluate.Options{Judge: "offline", Replicates: 1},
		flags:   flags,
		dataset: evaluate.DatasetFlags{File: filepath.Join(dir, "dataset.yaml")},
		parent:  filepath.Join(dir, "experiments"),
	}
	session, batch, err := runEvaluate(ctx, app, opts)
	if err != nil {
		return err
	}
	if slices.ContainsFunc(batch, func(o *evaluate.Outcome) bool { return o.Err != nil }) {
		return batchStatus(app, batch)
	}
	return runCompare(ctx, session, compareOptions{Selection: scored.Selection{Parent: opts.parent}, out: filepath.Join(dir, "comparison")})
}

// writeDemo adds the example's files that dir lacks. It will not mix them with a user's own dataset.
func writeDemo(dir string) error {
	example, err := fs.Sub(assay.Demo, "examples/demo")
	if err != nil {
		return err
	}
	exists := func(name string) bool {
		_, err := os.Lstat(filepath.Join(dir, filepath.FromSlash(name)))
		return err == nil
	}
	// The marker goes first, so that an interrupted demo can go on.
	const marker = ".assay-demo"
	if !exists(marker) {
		for _, name := range []string{"dataset.yaml", "gt", "experiments"} {
			if exists(name) {
				return fault.At(filepath.Join(dir, name), 0, "is not the demo's; choose a new folder")
			}
		}
		if err := atomicfile.Write(filepath.Join(dir, marker), nil); err != nil {
			return fmt.Errorf("cannot write the demo: %w", err)
		}
	}
	return fs.WalkDir(example, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || exists(name) {
			return err
		}
		data, err := fs.ReadFile(example, name)
		if err != nil {
			return err
		}
		return atomicfile.Write(filepath.Join(dir, filepath.FromSlash(name)), data)
	})
}
