package main

import (
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/spf13/cobra"

	"assay/internal/cli"
	"assay/internal/engine/cache"
	"assay/internal/render/markup"
)

func newCacheCommand(app *cli.App) *cobra.Command {
	cmd := parentCommand("cache", "List, check or trim the cache", "  assay cache ls\n  assay cache gc --days 7")
	cmd.Long = "The cache is $ASSAY_CACHE, else assay/ in your cache folder. Deleting it loses nothing."
	asJSON := cmd.PersistentFlags().Bool("json", false, cli.JSONUsage)
	action := func(name, short, example string, run func(*cache.Cache) error) *cobra.Command {
		sub := &cobra.Command{Use: name, Short: short, Example: example, Args: cobra.NoArgs,
			RunE: func(*cobra.Command, []string) error {
				store, err := app.Cache()
				if err != nil {
					return err
				}
				return run(store)
			}}
		cmd.AddCommand(sub)
		return sub
	}

	action("ls", "Count the results by stage; --json lists each with all that fed its key", "  assay cache ls --json",
		func(store *cache.Cache) error { return listCache(app, store, *asJSON) })

	action("verify", "Check every file, and remove the damaged ones", "  assay cache verify", func(store *cache.Cache) error {
		sound, damaged, err := store.Verify()
		return errors.Join(err, printSweep(app, *asJSON, sound, damaged, "damaged and removed, to be rebuilt when needed"))
	})

	var days, maxMB uint
	var all bool
	gc := action("gc", "Remove old results", "  assay cache gc --days 7 --max-mb 500\n  assay cache gc --all", func(store *cache.Cache) error {
		cutoff, maxBytes := time.Now().AddDate(0, 0, -int(days)), int64(math.MaxInt64)
		if all {
			cutoff = time.Now()
		}
		if maxMB > 0 {
			maxBytes = int64(maxMB) * 1e6
		}
		kept, removed, err := store.Collect(cutoff, maxBytes)
		return errors.Join(err, printSweep(app, *asJSON, kept, removed, "removed"))
	})
	gc.Flags().UintVar(&days, "days", 30, "keep the results made in the last `N` days")
	gc.Flags().UintVar(&maxMB, "max-mb", 0, "keep only the newest results that fit in `N` megabytes")
	gc.Flags().BoolVar(&all, "all", false, "keep nothing")
	return cmd
}

func listCache(app *cli.App, store *cache.Cache, asJSON bool) error {
	entries, err := store.List()
	if err != nil {
		return err
	}
	if asJSON {
		return cli.PrintJSON(app, struct {
			Dir     string        `json:"dir"`
			Results []cache.Entry `json:"results"`
		}{store.Dir, entries})
	}
	var names []string // by their newest result
	byStage := map[string][]cache.Entry{}
	for _, entry := range entries {
		if byStage[entry.Stage] == nil {
			names = append(names, entry.Stage)
		}
		byStage[entry.Stage] = append(byStage[entry.Stage], entry)
	}
	list := markup.NewTable("Stage", "Results", "Size", "Newest")
	for _, name := range names {
		var size int64
		for _, entry := range byStage[name] {
			for _, out := range entry.Outputs {
				size += out.Size
			}
		}
		list.Add(name, fmt.Sprint(len(byStage[name])), megabytes(size), byStage[name][0].Created.Local().Format(time.DateTime))
	}
	fmt.Fprintf(app.Stdout, "%s in %s\n", markup.Plural(len(entries), "result"), markup.Terminal(store.Dir))
	if names != nil {
		fmt.Fprint(app.Stdout, "\n", list.Terminal())
	}
	return nil
}

func printSweep(app *cli.App, asJSON bool, kept, removed cache.Tally, fate string) error {
	if asJSON {
		return cli.PrintJSON(app, struct {
			Kept    cache.Tally `json:"kept"`
			Removed cache.Tally `json:"removed"`
		}{kept, removed})
	}
	fmt.Fprintf(app.Stdout, "%s kept (%s); %d %s (%s)\n",
		markup.Plural(kept.Files, "file"), megabytes(kept.Bytes), removed.Files, fate, megabytes(removed.Bytes))
	return nil
}

func megabytes(bytes int64) string { return fmt.Sprintf("%.1f MB", float64(bytes)/1e6) }
