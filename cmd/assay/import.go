package main

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"assay/internal/cli"
	"assay/internal/formats/findings"
	"assay/internal/input"
	"assay/internal/render/markup"
	"assay/internal/sys/fault"
	"assay/internal/sys/userfile"
)

type importOptions struct {
	output  string
	skipBad bool
}

func newImportCommand(app *cli.App) *cobra.Command {
	var options importOptions
	cmd := &cobra.Command{
		Use:   "import FILE",
		Short: "Convert a scanner's report to findings.jsonl",
		Long: "Convert a scanner's report to findings.jsonl, one finding per record. FILE may be gzipped, or - for standard input.\n" +
			"evaluate reads the same reports in place, so this is for looking at them or keeping them.\n\n" +
			"The format is told by content:\n  " + strings.Join(findings.Names(), ", "),
		Example: "  assay import scan.sarif | head -1\n  assay import zap.xml.gz -o my-experiment/shop/findings.jsonl",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return options.run(cmd.Context(), app, args[0])
		},
	}
	cmd.Flags().StringVarP(&options.output, "output", "o", "", "the file to write (default: standard output)")
	cmd.Flags().BoolVar(&options.skipBad, "skip-bad", false, "warn of broken records and go on")
	return cmd
}

func (o importOptions) run(ctx context.Context, app *cli.App, name string) (err error) {
	source := os.Stdin
	if name == "-" {
		name = "standard input"
	} else if source, err = os.Open(name); err != nil {
		return fault.Path(name, err)
	}
	defer source.Close()

	var found, skipped int
	convert := func(w io.Writer) (err error) {
		found, skipped, err = o.convert(ctx, app, name, source, w)
		return err
	}
	if o.output == "" || o.output == "-" {
		err = convert(app.Stdout)
	} else if err = checkImportOutput(o.output, source); err == nil {
		if err = userfile.Stream(o.output, convert); err == nil {
			fmt.Fprintf(app.Stdout, "Wrote %s to %s\n", markup.Plural(found, "finding"), markup.Terminal(o.output))
		}
	}
	if err == nil && skipped > 0 {
		app.Warn("skipped %s", markup.Plural(skipped, "broken record"))
	}
	return err
}

func checkImportOutput(output string, source *os.File) error {
	read, err := source.Stat()
	existing, _ := os.Stat(output) // a path that cannot be written fails later, with its cause
	switch {
	case err != nil || existing == nil:
		return err
	case os.SameFile(read, existing):
		return fault.At(output, 0, "this is the report itself: give -o another name")
	case !existing.Mode().IsRegular():
		return fault.At(output, 0, "this is a folder or a device: give -o the name of a file")
	}
	return nil
}

func (o importOptions) convert(ctx context.Context, app *cli.App, name string, r io.Reader, w io.Writer) (found, skipped int, err error) {
	out := bufio.NewWriterSize(w, 64<<10)
	for finding, err := range findings.Read(name, r, func(doubt *fault.Input) { app.Warn("%v", doubt) }) {
		switch {
		case err == nil:
			found++
			_, err = out.Write(finding.AppendLine(out.AvailableBuffer()))
		case input.Skippable(err) && o.skipBad:
			app.Warn("skipped %v", err)
			skipped, err = skipped+1, nil
		case input.Skippable(err):
			err = fmt.Errorf("%w (--skip-bad goes on without it)", err)
		}
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return 0, 0, err
		}
	}
	return found, skipped, out.Flush()
}
