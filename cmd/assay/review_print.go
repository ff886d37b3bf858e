package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"assay/internal/cli"
	"assay/internal/command/review"
	"assay/internal/engine/graph"
	"assay/internal/engine/publish"
	"assay/internal/render/markup"
	"assay/schema"
)

func printReview(s *cli.Session, result *graph.Result, file string) error {
	groups, errGroups := graph.Rows(result, "review", schema.ReviewGroups)
	entries, errEntries := graph.Rows(result, "review", schema.ReviewEntries)
	if err := errors.Join(errGroups, errEntries); err != nil {
		return err
	}
	unfound := slices.DeleteFunc(slices.Clone(entries), func(e schema.ReviewEntry) bool { return e.OtherID != "" })
	confused := entries[len(unfound):]
	if s.Flags.JSON {
		return cli.PrintJSON(s.App, struct {
			File     string               `json:"file"`
			Groups   []schema.ReviewGroup `json:"groups"`
			Unfound  []schema.ReviewEntry `json:"unfound"`
			Confused []schema.ReviewEntry `json:"confused"`
			Stages   graph.Counts         `json:"stages"`
		}{file, groups, unfound, confused, s.Runner.Counts()})
	}
	top := markup.NewTable("Rank", "Experiments", "Runs", "Target", "False positive", "Nearest entry")
	var findings int64
	for _, g := range groups {
		if findings += g.Findings; g.Rank <= 10 && g.Listed {
			top.Add(fmt.Sprint(g.Rank), fmt.Sprint(g.Experiments), fmt.Sprint(g.Runs), g.Target, strings.TrimSpace(markup.Shorten(g.Title, 52)+" "+g.Place), markup.Shorten(g.NearestName, 40))
		}
	}
	if len(groups) > 0 {
		fmt.Fprintln(s.Stdout, top.Terminal())
	}
	fmt.Fprintf(s.Stdout, "False:   %s to review, in %s\n", markup.Plural(int(findings), "finding"), markup.Plural(len(groups), "group"))
	fmt.Fprintf(s.Stdout, "Entries: %d that nobody found, and %s that judges confuse\n", len(unfound), markup.Plural(len(confused), "pair"))
	fmt.Fprintf(s.Stdout, "Edit:    %s\nThen:    assay review --apply %s\n", markup.Terminal(file), markup.Terminal(publish.ShellWord(file)))
	return nil
}

func printChanges(s *cli.Session, changes review.Changes, file string) error {
	for _, warning := range changes.Unclaimed {
		s.Warn("%v", warning)
	}
	for _, id := range changes.Unchanged {
		s.Note("the truth already has the entry %s, worded otherwise than in %s; it stays as it is, so edit it in the truth", id, file)
	}
	if s.Flags.JSON {
		return cli.PrintJSON(s.App, changes)
	}
	say := func(format string, args ...any) {
		fmt.Fprintln(s.Stdout, markup.Terminal(fmt.Sprintf(format, args...)))
	}
	switch {
	case changes.Decisions == 0:
		say("Nothing changed: %s holds no decision.", file)
		return nil
	case len(changes.Entries)+changes.Added+changes.Removed == 0:
		say("Nothing changed: the decisions in %s are applied already.", file)
		return nil
	}
	for _, entry := range changes.Entries {
		say("New entry: %s (%s), in %s", entry.Name, entry.TruthID, entry.File)
	}
	say("Overrides: %d added and %d removed, in %s", changes.Added, changes.Removed, changes.File)
	if s.Flags.DryRun {
		say("Nothing was written: this is a dry run.")
	} else {
		say("The next `assay evaluate` scores with them.")
	}
	return nil
}
