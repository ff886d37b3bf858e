package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"assay/internal/cli"
	"assay/internal/command/evaluate"
	"assay/internal/command/evaluate/scored"
	"assay/internal/command/exam"
	"assay/internal/engine/graph"
	"assay/internal/engine/publish"
	"assay/internal/engine/stage"
	"assay/internal/exam/scenario"
	"assay/internal/render/markup"
	"assay/internal/scoring/ranking"
	"assay/internal/sys/fault"
)

type compareOptions struct {
	scored.Selection
	flags   cli.Flags
	out     string
	noPlots bool

	against, by string
	ignore      []string
}

func newCompareCommand(app *cli.App) *cobra.Command {
	var opts compareOptions
	var scenarios scenario.Selection
	cmd := &cobra.Command{
		Use:   "compare [EXPERIMENT...] -o OUT",
		Short: "Rank experiments, and test whether their differences are real",
		Long: `Rank experiments by F1 or the dataset's rank_by, set their scores against their costs,
and test whether their differences are real.

With -d their scores are first brought up to date, asking no model. Without it, the tables that
evaluate left are read. Only the output folder is written to.

The output folders of exams are compared by scenario: which flipped, and a paired test.`,
		Example: `  assay compare experiments/old experiments/new -d dataset.yaml -o comparison
  assay compare -p experiments --against v1 -o comparison
  assay compare -p today --against last-week -o changes
  assay compare -p sweep --by agent -o agents`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if exams := exam.Folders(args, opts.Parent); exams != nil {
				return compareExams(cmd, app, opts.flags, exams, opts.out, scenarios)
			} else if scenarios.String() != "" {
				return errors.New("--scenario and --category are for the output folders of exams")
			}
			if opts.Dirs = args; opts.Parent == "" && (len(args) == 0 || len(args) == 1 && opts.against == "") {
				return cli.Give(cmd, "two or more experiments, or a folder of them with -p")
			}
			if opts.out == "" {
				return errors.New("-o OUT is required: the folder for the comparison")
			}
			if opts.ignore != nil && opts.by == "" {
				return errors.New("--ignore needs --by FACTOR")
			}
			session, err := app.Session(opts.flags)
			if err != nil {
				return err
			}
			return runCompare(cmd.Context(), session, opts)
		},
	}
	opts.Bind(cmd)
	cmd.Flags().StringVarP(&opts.out, "output-dir", "o", "", "the output `folder` (required)")
	cmd.Flags().StringVar(&opts.against, "against", "", "test each experiment against the one of this `name`, or against its namesake in this folder; with --by, a value")
	cmd.Flags().StringVar(&opts.by, "by", "", "rank and test the values of this `factor`, a key of experiment.yaml, pairing on the others")
	cmd.Flags().StringSliceVar(&opts.ignore, "ignore", nil, "with --by, do not pair on these `factors`")
	cmd.Flags().BoolVar(&opts.noPlots, "no-plots", false, "draw no plots")
	bindSelection(cmd, &scenarios)
	opts.flags.Bind(cmd)
	return cmd
}

func runCompare(ctx context.Context, s *cli.Session, opts compareOptions) error {
	set, pairing, result, err := makeComparison(ctx, s, opts)
	if err != nil {
		return err
	}
	if s.Flags.DryRun {
		return cmp.Or(s.PrintPlan(), set.Status(0))
	}
	c, err := readComparison(result)
	if err != nil {
		return err
	}
	if c.warn(s.App); s.Flags.JSON {
		err = c.printJSON(s, pairing)
	} else {
		c.print(s, pairing, opts.out)
	}
	return cmp.Or(err, set.Status(c.undecided()))
}

func makeComparison(ctx context.Context, s *cli.Session, opts compareOptions) (set *scored.Set, pairing scored.Pairing, result *graph.Result, err error) {
	if err = refuseTakenFolder(opts.out, "compare"); err != nil {
		return nil, pairing, nil, err
	}
	params := stage.Params{"by": strings.TrimSpace(opts.by), "ignore": strings.Join(opts.ignore, ",")}
	if opts.against == "" || opts.by != "" {
		set, err = opts.Load(ctx, s, 2)
		params["against"] = opts.against
	} else if set, err = opts.Load(ctx, s, 1); err == nil {
		pairing, err = opts.Against(ctx, s, set, opts.against)
		params["pairs"], params["unpaired"] = jsonParam(pairing.Pairs), unpaired(pairing, opts.against)
	}
	if err == nil {
		err = set.ReadFactors(ctx, s)
	}
	if err != nil {
		return nil, pairing, nil, err
	}
	req := graph.Request{
		Graph: graph.Builtin("compare"), Sources: set.Sources(),
		Params: map[string]stage.Params{"compare": params, "compare-page": {"pages": jsonParam(set.Pages(opts.out))}},
	}
	if opts.noPlots {
		req.Skip = []string{"compare-plots"}
	}
	result, err = s.Make(ctx, req, publish.Output{Dir: opts.out, Command: "compare"})
	return set, pairing, result, err
}

// refuseTakenFolder keeps a command's tables from taking the place of another's of the same names.
func refuseTakenFolder(out, command string) error {
	last, _ := publish.Peek(out)
	for other, results := range map[string]string{evaluate.Command: "an experiment's own results", "compare": "a comparison", "trend": "a trend"} {
		if _, taken := last.Commands[other]; taken && other != command {
			return fault.At(out, 0, "holds %s; choose another folder with -o", results)
		}
	}
	return nil
}

// unpaired names the experiments that only one of two folders has.
func unpaired(pairing scored.Pairing, folder string) string {
	var parts []string
	if pairing.OnlyNew != nil {
		parts = append(parts, "not in "+filepath.Base(folder)+": "+markup.List(pairing.OnlyNew))
	}
	if pairing.OnlyOld != nil {
		parts = append(parts, "only in "+filepath.Base(folder)+": "+markup.List(pairing.OnlyOld))
	}
	return strings.Join(parts, "; ")
}

// jsonParam writes names as the value of a stage's parameter.
func jsonParam[T map[string]string | [][2]string | []ranking.Dated](names T) string {
	text, _ := json.Marshal(names) // these types always encode
	return string(text)
}
