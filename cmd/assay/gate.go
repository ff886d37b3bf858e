package main

import (
	"errors"
	"fmt"
	"math"

	"github.com/spf13/cobra"

	"assay/internal/cli"
	"assay/internal/command/gate"
	"assay/internal/render/markup"
)

type gateOptions struct {
	baseline, format string
	limits           gate.Limits
	update, json     bool
}

func newGateCommand(app *cli.App) *cobra.Command {
	var o gateOptions
	var precision, cost float64
	cmd := &cobra.Command{
		Use:   "gate OUT --baseline FILE",
		Short: "Fail when results fall behind a committed baseline",
		Long: `Check the output folder of versus, evaluate or exam against a baseline, and name what was lost.
OUT may also be a folder of evaluated experiments.

Exit status: 0 nothing regressed; 1 a regression; 2 the baseline is missing or unreadable, or measures
something else; 3 the results are incomplete.`,
		Example: `  assay gate versus_outputs --baseline baseline.json --update-baseline
  assay gate my-agent/evaluation_outputs --baseline scores.json --allow-noise --max-cost-increase 0.25 --format markdown`,
		Args: cli.Takes("one output folder", cobra.ExactArgs(1)),
		RunE: func(cmd *cobra.Command, args []string) error {
			if cmd.Flags().Changed("max-precision-drop") {
				o.limits.PrecisionDrop = &precision
			}
			if cmd.Flags().Changed("max-cost-increase") {
				o.limits.CostIncrease = &cost
			}
			return o.run(app, args[0])
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&o.baseline, "baseline", "", "the baseline's `file`")
	flags.BoolVar(&o.update, "update-baseline", false, "write these results as the baseline")
	flags.Float64Var(&o.limits.Tolerance, "tolerance", 0, "evaluate: the `amount` by which F1 and recall may fall; 0.02 is two points (default: 0)")
	flags.BoolVar(&o.limits.AllowNoise, "allow-noise", false, "evaluate: fail only on a fall that a test supports")
	flags.Float64Var(&precision, "max-precision-drop", 0, "evaluate: the `amount` by which precision may fall; 0.05 is five points (default: no limit)")
	flags.Float64Var(&cost, "max-cost-increase", 0, "evaluate: the `share` by which the cost of a run may rise; 0.25 is 25% (default: no limit)")
	flags.StringVar(&o.format, "format", "text", "print the verdict in this `format`: text, markdown or junit")
	flags.BoolVar(&o.json, "json", false, cli.JSONUsage)
	return cmd
}

func (o gateOptions) run(app *cli.App, dir string) error {
	render := map[string]func(gate.Verdict) string{"text": gate.Verdict.Text, "markdown": gate.Verdict.Markdown, "junit": gate.Verdict.JUnit}[o.format]
	within := func(limit *float64, end float64) bool { return limit == nil || *limit >= 0 && *limit < end }
	switch {
	case o.baseline == "":
		return errors.New("--baseline FILE is required: the results to check against, which --update-baseline writes")
	case render == nil:
		return fmt.Errorf("--format is text, markdown or junit, not %q", o.format)
	case o.json && o.format != "text":
		return errors.New("give --json or --format, not both")
	case !within(&o.limits.Tolerance, 1):
		return errors.New("--tolerance is a fraction, at least 0 and below 1: two points are 0.02")
	case !within(o.limits.PrecisionDrop, 1):
		return errors.New("--max-precision-drop is a fraction, at least 0 and below 1: five points are 0.05")
	case !within(o.limits.CostIncrease, math.Inf(1)):
		return errors.New("--max-cost-increase is a fraction of the baseline's cost, at least 0: 25% is 0.25")
	case o.update:
		return o.write(app, dir)
	}
	base, err := gate.Load(o.baseline)
	if err != nil {
		return err
	}
	verdict, err := gate.Compare(dir, base, o.limits)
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
