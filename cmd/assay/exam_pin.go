package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"assay/internal/cli"
	"assay/internal/command/exam"
	"assay/internal/engine/graph"
	"assay/internal/render/markup"
	"assay/schema"
)

type examPinOptions struct {
	corpus       exam.Corpus
	update, json bool
}

func newExamPinCommand(app *cli.App) *cobra.Command {
	var opts examPinOptions
	cmd := &cobra.Command{
		Use:   "pin [DIR]",
		Short: "Check that the scenarios are the pinned ones, or pin them",
		Long: `Check the scenarios against corpus.pin, which holds their count and digest. No exam runs
on a corpus that differs from its pin, and only --update writes the pin.

` + examCorpusHelp,
		Example: "  assay exam pin my-corpus\n  assay exam pin my-corpus --update",
		Args:    cli.Takes("at most one DIR", cobra.MaximumNArgs(1)),
		RunE: func(cmd *cobra.Command, args []string) error {
			opts.corpus.Dir = corpusDir(args)
			return runExamPin(cmd.Context(), app, opts)
		},
	}
	cmd.Flags().BoolVar(&opts.update, "update", false, "write the pin of the scenarios as they are now")
	cmd.Flags().BoolVar(&opts.json, "json", false, cli.JSONUsage)
	return cmd
}

func runExamPin(ctx context.Context, app *cli.App, opts examPinOptions) error {
	req, err := opts.corpus.PinRequest(opts.update)
	if err != nil {
		return err
	}
	warnOfPassedOver(app, opts.corpus)
	pin, err := readCorpus(ctx, app, req)
	if err != nil {
		return err
	}
	headline := "The corpus matches its pin."
	if opts.update {
		path, err := opts.corpus.WritePin(pin)
		if err != nil {
			return err
		}
		headline = "Pinned in " + markup.Terminal(path)
	}
	if opts.json {
		return cli.PrintJSON(app, struct {
			Count  int64  `json:"count"`
			SHA256 string `json:"sha256"`
		}{pin.Count, pin.SHA256})
	}
	fmt.Fprintf(app.Stdout, "%s\ncount %d\nsha256 %s\n", headline, pin.Count, pin.SHA256)
	return nil
}

// readCorpus runs a request for the corpus step alone.
func readCorpus(ctx context.Context, app *cli.App, req graph.Request) (schema.Corpus, error) {
	session, err := app.Session(cli.Flags{})
	if err != nil {
		return schema.Corpus{}, err
	}
	result, err := session.Run(ctx, req)
	if err != nil {
		return schema.Corpus{}, err
	}
	return exam.Pinned(result)
}
