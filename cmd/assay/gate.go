package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"assay/internal/cli"
	"assay/internal/command/gate"
	"assay/internal/render/markup"
)

type gateOptions struct {
	baseline, format string
	tolerance        float64
	update, json     bool
}

func newGateCommand(app *cli.App) *cobra.Command {
	var o gateOptions
	cmd := &cobra.Command{
		Use:   "gate OUT --baseline FILE",
		Short: "Fail when results fall behind a committed baseline",
		Long: `Check the output folder of versus, evaluate or exam against a baseline, and name what was lost.

Exit status: 0 nothing regressed; 1 a regression; 2 the baseline is missing or unreadable, or measures
something else; 3 the results are incomplete. Costs are printed, and never block.`,
		Example: `  assay gate versus_outputs --baseline baseline.json --update-baseline
  assay gate my-agent/evaluation_outputs --baseline scores.json --tolerance 0.02 --format markdown`,
		Args: cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error { return o.run(app, args[0]) },
	}
	flags := cmd.Flags()
	flags.StringVar(&o.baseline, "baseline", "", "the baseline `FILE`")
	flags.BoolVar(&o.update, "update-baseline", false, "write these results as the baseline")
	flags.Float64Var(&o.tolerance, "tolerance", 0, "evaluate: how far F1 and recall may fall; 0.02 is two points")
	flags.StringVar(&o.format, "format", "text", "text, markdown or junit")
	flags.BoolVar(&o.json, "json", false, "print the result as one JSON document")
	return cmd
}

func (o gateOptions) run(app *cli.App, dir string) error {
	render := map[string]func(gate.Verdict) string{"text": gate.Verdict.Text, "markdown": gate.Verdict.Markdown, "junit": gate.Verdict.JUnit}[o.format]
	switch inRange := o.tolerance >= 0 && o.tolerance < 1; {
	case o.baseline == "":
		return errors.New("name the baseline with --baseline FILE")
	case render == nil:
		return fmt.Errorf("--format is text, markdown or junit, not %q", o.format)
	case o.json && o.format != "text":
		return errors.New("give --json or --format, not both")
	case !inRange:
		return errors.New("--tolerance is a fraction, at least 0 and below 1: two points are 0.02")
	case o.update:
		return o.write(app, dir)
	}
	base, err := gate.Load(o.baseline)
	if err != nil {
		return err
	}
	verdict, err := gate.Compare(dir, base, o.tolerance)
	if err != nil {
		return err
	}
	if o.json {
		err = cli.PrintJSON(app, verdict)
	} else {
		_, err = fmt.Fprint(app.Stdout, render(*verdict))
	}
	return errors.Join(err, verdict.Err())
}

func (o gateOptions) write(app *cli.App, dir string) error {
	changed, err := gate.Update(dir, o.baseline, app.Warn)
	switch {
	case err != nil:
		return err
	case o.json:
		return cli.PrintJSON(app, struct {
			Baseline string `json:"baseline"`
			Changed  bool   `json:"changed"`
		}{o.baseline, changed})
	case changed:
		fmt.Fprintln(app.Stdout, "Wrote", markup.Terminal(o.baseline))
	default:
		fmt.Fprintln(app.Stdout, markup.Terminal(o.baseline), "is up to date")
	}
	return nil
}
