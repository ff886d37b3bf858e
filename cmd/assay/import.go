package main

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"assay/internal/cli"
	"assay/internal/formats/adapter"
	"assay/internal/formats/dataset"
	"assay/internal/formats/findings"
	"assay/internal/input"
	"assay/internal/render/markup"
	"assay/internal/sys/fault"
	"assay/internal/sys/userfile"
)

type importOptions struct {
	output  string
	adapter string
	skipBad bool
}

func newImportCommand(app *cli.App) *cobra.Command {
	var options importOptions
	cmd := &cobra.Command{
		Use:   "import FILE|FOLDER",
		Short: "Convert a scanner's report to findings.jsonl",
		Long: "Convert a scanner's report to findings.jsonl, one finding per record. FILE may be gzipped, or - for standard input.\n" +
			"A FOLDER is read as a target's folder is: Strix's, Codex Security's, or one with a Markdown file per finding.\n" +
			"evaluate reads the same reports in place, so this is for looking at them or keeping them.\n\n" +
			"The format is told by content:\n  " + strings.Join(findings.Names(), "\n  ") +
			"\n  the JSON of the tools that `assay adapters` lists\nAny other JSON, YAML or CSV takes an --adapter.",
		Example: "  assay import scan.sarif | head -1\n  assay import zap.xml.gz -o my-experiment/shop/findings.jsonl\n  assay import report.json --adapter tool.jq",
		Args:    cli.Takes("one FILE or FOLDER", cobra.ExactArgs(1)),
		RunE: func(cmd *cobra.Command, args []string) error {
			return options.run(cmd.Context(), app, args[0])
		},
	}
	cmd.Flags().StringVarP(&options.output, "output", "o", "", "the `file` to write (default: standard output)")
	cmd.Flags().StringVar(&options.adapter, "adapter", "", "read the report with this jq `file` or built-in adapter: see assay adapters --help")
	cmd.Flags().BoolVar(&options.skipBad, "skip-bad", false, "pass over broken records, and warn of them")
	return cmd
}

func (o importOptions) run(ctx context.Context, app *cli.App, name string) (err error) {
	reader := &findings.Reader{Open: openReport, Warn: func(doubt *fault.Input) { app.Warn("%v", doubt) }}
	if o.adapter != "" {
		if reader.Adapter, err = adapter.Load(adapter.Findings, o.adapter, "."); err != nil {
			return err
		}
	}
	reports, err := reportsAt(name, reader)
	if err != nil {
		return err
	}
	var tally importTally
	convert := func(w io.Writer) error {
		out := bufio.NewWriterSize(w, 64<<10)
		for _, report := range reports {
			if err := o.convert(ctx, app, reader, report, out, &tally); err != nil {
				return err
			}
		}
		return out.Flush()
	}
	if o.output == "" || o.output == "-" {
		err = convert(app.Stdout)
	} else if err = checkImportOutput(o.output, reports); err == nil {
		if err = userfile.Stream(o.output, convert); err == nil {
			fmt.Fprintf(app.Stdout, "Wrote %s to %s\n", markup.Plural(tally.found, "finding"), markup.Terminal(o.output))
			err = tally.noteFailure(app, o.output+findings.FailureSuffix)
		}
	}
	if err == nil && tally.skipped > 0 {
		app.Warn("skipped %s", markup.Plural(tally.skipped, "broken record"))
	}
	return err
}

type importTally struct {
	found, skipped int
	failure        *fault.Input // of a scan that left no findings
}

// noteFailure keeps an empty output from scoring as a clean scan, and takes back the note of an earlier import.
func (t importTally) noteFailure(app *cli.App, note string) error {
	if t.failure == nil || t.found > 0 {
		if err := os.Remove(note); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return fault.Path(note, err)
		}
		return nil
	}
	app.Note("%s makes evaluate count this as a failed attempt: keep it beside the findings", note)
	return userfile.Write(note, []byte(t.failure.Cause+"\n"))
}

func openReport(name string) (io.ReadCloser, error) {
	if name == "-" {
		return os.Stdin, nil
	}
	return os.Open(name)
}

// reportsAt returns the file itself, or the reports in a folder.
func reportsAt(name string, reader *findings.Reader) ([]string, error) {
	if info, _ := os.Stat(name); name == "-" || info == nil || !info.IsDir() { // opening it gives the error
		return []string{filepath.ToSlash(name)}, nil
	}
	names, err := findings.List(name)
	if err != nil {
		return nil, err
	}
	for i := range names {
		names[i] = path.Join(filepath.ToSlash(name), names[i])
	}
	reports, err := reader.Pick(names)
	if err == nil && reports == nil {
		err = fault.At(name, 0, "this folder holds no report")
	}
	return reports, err
}

func checkImportOutput(output string, reports []string) error {
	existing, _ := os.Stat(output) // a path that cannot be written fails later, with its cause
	if existing == nil {
		return nil
	}
	for _, report := range reports {
		read, _ := os.Stat(report)
		if report == "-" {
			read, _ = os.Stdin.Stat()
		}
		if os.SameFile(read, existing) {
			return fault.At(output, 0, "this is the report itself: give -o another name")
		}
	}
	if !existing.Mode().IsRegular() {
		return fault.At(output, 0, "this is a folder or a device: give -o the name of a file")
	}
	if isGroundTruth(output) {
		return fault.At(output, 0, "this holds ground truth or a dataset, so it is left as it is: give -o another name")
	}
	return nil
}

// isGroundTruth reports whether a file is a dataset or truth. An earlier import's findings may read as truth too.
func isGroundTruth(name string) bool {
	content, _ := os.ReadFile(name)
	if bytes.HasPrefix(content, []byte(`{"title":`)) {
		return false
	}
	entries, _ := dataset.ParseTruth(name, bytes.NewReader(content))
	_, notDataset := dataset.Parse(name, bytes.NewReader(content))
	return len(entries) > 0 || notDataset == nil
}

func (o importOptions) convert(ctx context.Context, app *cli.App, reader *findings.Reader, name string, out *bufio.Writer, tally *importTally) error {
	source, err := openReport(name)
	if err != nil {
		return fault.Path(name, err)
	}
	defer source.Close()
	if name == "-" {
		name = "standard input"
	}
	for finding, err := range reader.Read(ctx, name, source) {
		switch {
		case err == nil:
			tally.found++
			_, err = out.Write(finding.AppendLine(out.AvailableBuffer()))
		case findings.FailureInferred(err):
			app.Warn("%v", err)
			tally.failure, _ = errors.AsType[*fault.Input](err)
			err = nil
		case input.Skippable(err) && o.skipBad:
			app.Warn("skipped %v", err)
			tally.skipped, err = tally.skipped+1, nil
		case input.Skippable(err):
			err = fmt.Errorf("%w (--skip-bad goes on without it)", err)
		}
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
	}
	return nil
}
