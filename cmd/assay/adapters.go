package main

import (
	"fmt"
	"io"
	"slices"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"assay/internal/cli"
	"assay/internal/formats/adapter"
	"assay/internal/input"
)

func newAdaptersCommand(app *cli.App) *cobra.Command {
	return &cobra.Command{
		Use:   "adapters [NAME]",
		Short: "List the built-in adapters, or print one",
		Long: `List the built-in adapters, or print one as a start for your own.

An adapter is a jq program that turns a tool's own file into records with assay's field names:

  .issues[] | {title: .kind, description: .why, cwe: .weakness, file: .where.path, line: .where.row}

Its input is a JSON or YAML document, each line of JSON Lines, or each row of a CSV file. A finding needs a title.
It is matched by description and steps, or by cwe with file and line or url. Try the adapter with
"assay import REPORT --adapter tool.jq", then give the same flag to evaluate. docs/reference/adapters.md has the rest.`,
		Example: "  assay adapters\n  assay adapters bandit > tool.jq",
		Args:    cli.Takes("at most one NAME", cobra.MaximumNArgs(1)),
		RunE: func(_ *cobra.Command, args []string) error {
			if len(args) == 1 {
				return printAdapter(app.Stdout, args[0])
			}
			table := tabwriter.NewWriter(app.Stdout, 0, 0, 2, ' ', 0)
			for _, builtin := range adapter.Builtins() {
				fmt.Fprintf(table, "%s\t%s\t%s\n", builtin.Kind, builtin.Name, builtin.Summary)
			}
			return table.Flush()
		},
	}
}

// printAdapter takes KIND/NAME too, for a name that several kinds have.
func printAdapter(w io.Writer, name string) error {
	matches := slices.DeleteFunc(slices.Clone(adapter.Builtins()), func(a *adapter.Adapter) bool {
		return !input.SameKey(a.Name, name) && !input.SameKey(string(a.Kind)+"/"+a.Name, name)
	})
	switch len(matches) {
	case 0:
		return fmt.Errorf("no built-in adapter is called %s: assay adapters lists them", input.Quote(name))
	case 1:
		_, err := io.WriteString(w, matches[0].Text)
		return err
	}
	return fmt.Errorf("several adapters have this name: ask for one as %s/%s or %s/%[2]s", matches[0].Kind, matches[0].Name, matches[1].Kind)
}
