package main

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"assay/internal/cli"
	"assay/internal/command/evaluate/scored"
	"assay/internal/engine/artifact"
	"assay/internal/engine/graph"
	"assay/internal/engine/publish"
	"assay/internal/render/markup"
	"assay/internal/sys/userfile"
)

type temporalOptions struct {
	scored.Selection
	flags   cli.Flags
	picture string
}

func newTemporalCommand(app *cli.App) *cobra.Command {
	var opts temporalOptions
	cmd := &cobra.Command{
		Use:   "temporal EXPERIMENT",
		Short: "Plot an experiment's scores against the minutes of each run",
		Long: `Plot true positives, false positives, severity and CWE coverage against time, per target and run.
It goes by each finding's timestamp, and by start_time in metrics.json.`,
		Example: "  assay temporal experiments/my-agent -d dataset.yaml",
		RunE: func(cmd *cobra.Command, args []string) error {
			switch opts.Dirs, opts.Publishing = args, opts.picture == ""; {
			case len(args) != 1:
				return cli.Give(cmd, "one EXPERIMENT")
			case opts.picture != "" && !strings.EqualFold(filepath.Ext(opts.picture), ".png"):
				return fmt.Errorf("-o names a picture, FILE.png, not %q", opts.picture)
			}
			session, err := app.Session(opts.flags)
			if err != nil {
				return err
			}
			return runTemporal(cmd.Context(), session, opts)
		},
	}
	opts.Dataset.Bind(cmd)
	cmd.Flags().StringVarP(&opts.picture, "output", "o", "", "write `FILE.png` and FILE.timeline.parquet, and nothing in the experiment's folder")
	opts.flags.Bind(cmd)
	return cmd
}

func runTemporal(ctx context.Context, s *cli.Session, opts temporalOptions) error {
	set, err := opts.Load(ctx, s, 1)
	if err != nil {
		return err
	}
	e, out := set.Experiments[0], publish.Output{Command: "temporal"}
	if opts.Publishing {
		out.Dir = e.Out
	}
	result, err := makeIfAsked(ctx, s, graph.Request{Graph: graph.Builtin("temporal"), Sources: set.Sources()}, out)
	if err != nil {
		return err
	}
	if s.Flags.DryRun {
		return s.PrintPlan()
	}
	overall, err := e.Overall(s.App)
	if err != nil {
		return err
	}

	picture, timeline := result.Files("temporal-plot")[0], result.Files("temporal.timeline")[0]
	picturePath, timelinePath := filepath.Join(e.Out, picture.Name), filepath.Join(e.Out, "tables", timeline.Name)
	if !opts.Publishing {
		picturePath, timelinePath = opts.picture, strings.TrimSuffix(opts.picture, filepath.Ext(opts.picture))+"."+timeline.Name
		if err := cmp.Or(copyOut(picture, picturePath), copyOut(timeline, timelinePath)); err != nil {
			return err
		}
	}
	if s.Flags.JSON {
		err = cli.PrintJSON(s.App, struct {
			Plot   string       `json:"plot"`
			Table  string       `json:"table"`
			Stages graph.Counts `json:"stages"`
		}{picturePath, timelinePath, s.Runner.Counts()})
	} else {
		fmt.Fprintf(s.Stdout, "Plot:    %s\nTable:   %s\n", markup.Terminal(picturePath), markup.Terminal(timelinePath))
		if opts.Publishing {
			s.PrintFooter(e.Out)
		}
	}
	return cmp.Or(err, set.Status(overall.Undecided))
}

// copyOut puts a result where the user asked for it, unless it is there already.
func copyOut(file artifact.File, path string) error {
	if sum, _, err := artifact.Hash(path); err == nil && sum == file.Digest {
		return nil
	}
	return userfile.Stream(path, file.CopyTo)
}
