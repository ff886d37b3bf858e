package cli

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path"
	"slices"

	"assay/internal/engine/graph"
	"assay/internal/engine/publish"
	"assay/internal/render/markup"
	"assay/internal/sys/natural"
)

// restore is the cached results that an output folder lacks.
type restore struct {
	Dir   string `json:"folder"`
	Files int    `json:"files"`
}

// Plan notes what a request would run, and what it would copy from the cache.
func (s *Session) Plan(ctx context.Context, req graph.Request, out publish.Output) (*graph.Result, error) {
	req.DryRun = true
	result, err := s.Runner.Run(ctx, req)
	if err != nil {
		return nil, err
	}
	last, err := publish.Peek(out.Dir)
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, step := range result.Pending(last.Commands[out.Command].Inputs) {
		if s.Flags.Force {
			step.Why, step.Causes = "--force", []string{"--force"}
		}
		if key := path.Join(step.Step, step.Experiment, step.Run); !s.planned[key] {
			s.planned[key], s.pending = true, append(s.pending, step)
		}
	}
	if out.Dir != "" {
		published, err := result.Published()
		if err != nil {
			return nil, err
		}
		if n := publish.Outdated(out.Dir, append(published, out.Files...)); n > 0 {
			s.restores = append(s.restores, restore{out.Dir, n})
		}
	}
	return result, err
}

// planRows is how many causes, and how many steps, are listed one by one.
const planRows = 16

// PrintPlan prints the result of --dry-run.
func (s *Session) PrintPlan() error {
	slices.SortStableFunc(s.pending, func(a, b graph.Pending) int { return natural.Compare(a.Experiment, b.Experiment) })
	slices.SortFunc(s.restores, func(a, b restore) int { return natural.Compare(a.Dir, b.Dir) })
	if s.Flags.JSON {
		return PrintJSON(s.App, struct {
			WouldRun     []graph.Pending `json:"would_run"`
			WouldSend    []fmt.Stringer  `json:"would_send,omitempty"`
			WouldRestore []restore       `json:"would_restore"`
		}{s.pending, s.spending, s.restores})
	}
	switch {
	case s.pending != nil:
		s.printCauses()
		fmt.Fprintf(s.Stdout, "\n%s", s.planTable().Terminal())
	case s.restores == nil:
		fmt.Fprintln(s.Stdout, "Nothing would run: every stage is cached.")
	default:
		fmt.Fprintln(s.Stdout, "Every stage is cached.")
	}
	if s.restores != nil {
		files, where := 0, s.restores[0].Dir
		for _, r := range s.restores {
			files += r.Files
		}
		if len(s.restores) > 1 {
			where += " and " + markup.Plural(len(s.restores)-1, "other folder")
		}
		fmt.Fprintf(s.Stdout, "%s would be restored from the cache, and written to %s.\n", markup.Plural(files, "output"), markup.Terminal(where))
	}
	for _, spending := range s.spending {
		fmt.Fprintf(s.Stdout, "\nWould ask %s\n", markup.Terminal(spending.String()))
	}
	return nil
}

func (s *Session) printCauses() {
	follow := map[string]int{}
	for _, step := range s.pending {
		for _, cause := range step.Causes {
			follow[cause]++
		}
	}
	causes := slices.SortedFunc(maps.Keys(follow), func(a, b string) int { return cmp.Or(follow[b]-follow[a], natural.Compare(a, b)) })
	shown := min(len(causes), planRows/2)
	for _, cause := range causes[:shown] {
		verb := "follow"
		if follow[cause] == 1 {
			verb = "follows"
		}
		fmt.Fprintf(s.Stdout, "%s: %s %s\n", markup.Terminal(cause), markup.Plural(follow[cause], "step"), verb)
	}
	if shown < len(causes) {
		fmt.Fprintf(s.Stdout, "and %s, which --json lists\n", markup.Plural(len(causes)-shown, "more cause"))
	}
}

// planTable has a row for each step and partition or, where those are many, for each step.
func (s *Session) planTable() *markup.Table {
	var rows [][]graph.Pending
	for _, step := range s.pending {
		i := slices.IndexFunc(rows, func(row []graph.Pending) bool { return row[0].Step == step.Step })
		if i < 0 || len(s.pending) <= planRows {
			i, rows = len(rows), append(rows, nil)
		}
		rows[i] = append(rows[i], step)
	}
	plan := markup.NewTable("Would run", "For", "Why")
	for _, row := range rows {
		partitions := graph.Partition{Experiment: row[0].Experiment, Run: row[0].Run}.String()
		if len(row) > 1 {
			partitions += fmt.Sprintf(" and %d more", len(row)-1)
		}
		plan.Add(row[0].Step, partitions, row[0].Why)
	}
	return plan
}
