package main

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"assay/internal/cli"
	"assay/internal/command/modelflags"
	"assay/internal/engine/artifact"
	"assay/internal/engine/graph"
	"assay/internal/engine/stage"
	"assay/internal/model"
	"assay/internal/model/connect"
	"assay/internal/render/markup"
	"assay/internal/scoring/judge/llm"
	"assay/internal/scoring/judge/store"
	"assay/internal/sys/fault"
	"assay/internal/sys/userfile"
	"assay/stages/extract"
)

const findingsFile = "findings.jsonl"

type convertOptions struct {
	flags  cli.Flags
	output string
}

func newConvertReportCommand(app *cli.App) *cobra.Command {
	var opts convertOptions
	cmd := &cobra.Command{
		Use:   "convert-report REPORT",
		Short: "Have a model extract findings from a Markdown or text report",
		Long: `Have a model extract findings from a Markdown or text report, as a findings.jsonl.
Markdown whose finding headings carry ids needs none: import and evaluate read it as it is.

The model is the LLM judge's: see ASSAY_LLM_PROVIDER, ASSAY_LLM_MODEL and ASSAY_API_URL. A long
report is read in parts. If one of them fails, nothing is written, and a rerun asks only for that.
For a scanner's own format, use import, which needs no model.`,
		Example: "  assay convert-report my-experiment/shop/report.md",
		Args:    cli.Takes("one REPORT", cobra.ExactArgs(1)),
		RunE: func(cmd *cobra.Command, args []string) error {
			return runConvertReport(cmd.Context(), app, args[0], opts)
		},
	}
	flags := cmd.Flags()
	flags.StringVarP(&opts.output, "output", "o", "", "the `file` to write (default: findings.jsonl beside the report)")
	flags.BoolVarP(&opts.flags.Force, "force", "f", false, "replace the file if it exists")
	flags.BoolVar(&opts.flags.DryRun, "dry-run", false, "say what would be sent, and stop")
	flags.BoolVar(&opts.flags.JSON, "json", false, cli.JSONUsage)
	return cmd
}

type conversionResult struct {
	File     string `json:"file"`
	Written  bool   `json:"written"`
	Findings *int   `json:"findings,omitzero"`
}

func runConvertReport(ctx context.Context, app *cli.App, path string, opts convertOptions) error {
	report, err := artifact.FromDisk(filepath.Base(path), path)
	if err != nil {
		return err
	}
	done := conversionResult{File: cmp.Or(opts.output, filepath.Join(filepath.Dir(path), findingsFile))}
	if err := checkConversionTarget(done.File, path, opts.flags); err != nil {
		return err
	}
	session, err := app.Session(opts.flags, extractStage(app, opts.flags.DryRun))
	if err != nil {
		return err
	}
	result, err := session.Run(ctx, graph.Request{Graph: graph.Builtin("convert"), Sources: []graph.Source{{Name: "report", Files: []artifact.File{report}}}})
	if err != nil {
		return err
	}
	text := "Would write " + done.File
	if !opts.flags.DryRun {
		file, err := result.File("extract", findingsFile)
		if err != nil {
			return err
		}
		lines, err := file.Bytes()
		if err != nil {
			return err
		}
		if err := userfile.Write(done.File, lines); err != nil {
			return err
		}
		done.Written, done.Findings = true, new(bytes.Count(lines, []byte("\n")))
		text = fmt.Sprintf("Wrote %s to %s", markup.Plural(*done.Findings, "finding"), done.File)
	}
	if opts.flags.JSON {
		return cli.PrintJSON(app, done)
	}
	fmt.Fprintln(app.Stdout, markup.Terminal(text))
	return nil
}

// checkConversionTarget finds out, before anything is paid for, whether the result can be written.
func checkConversionTarget(target, report string, flags cli.Flags) error {
	if existing, err := os.Stat(target); err == nil {
		source, _ := os.Stat(report)
		switch {
		case os.SameFile(existing, source):
			return fault.At(target, 0, "is the report itself; choose another file with -o")
		case !existing.Mode().IsRegular():
			return fault.At(target, 0, "is not a regular file; -o names the file to write")
		case !flags.Force:
			return fault.At(target, 0, "exists; --force replaces it")
		}
	}
	if flags.DryRun {
		return nil
	}
	return userfile.Check(target)
}

func extractStage(app *cli.App, dryRun bool) stage.Stage {
	return extract.New(func() (extract.Reader, error) {
		config, configErr := model.Load(app.Env, model.Aliases{})
		prices, pricesErr := model.LoadPrices(app.Env)
		storeDir, storeErr := store.Dir(app.Env.Get("ASSAY_VERDICTS"))
		if err := cmp.Or(configErr, pricesErr, storeErr); err != nil {
			return extract.Reader{}, err
		}
		config.Budget = &model.Budget{}
		app.AtExit(func() { modelflags.Spent(app, config.Budget.Spent(), prices) })
		reader := extract.Reader{Config: config, Drafts: store.OpenDrafts(storeDir), Expect: func(requests int, tokens model.Usage) bool {
			app.Note("%s: %s to send, about %s", config, markup.Plural(requests, "request"), llm.Spending(tokens, prices.Cost(tokens)))
			return !dryRun
		}}
		if dryRun {
			return reader, nil
		}
		var err error
		reader.Model, err = connect.Open(config)
		return reader, err
	})
}
