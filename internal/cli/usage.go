package cli

import (
	"fmt"

	"github.com/spf13/cobra"
)

// Give is the error for a command that has the wrong arguments. It says what it takes.
func Give(cmd *cobra.Command, what string) error {
	return fmt.Errorf("give %s; see `%s --help`", what, cmd.CommandPath())
}

// Takes is check with the error of Give, since cobra's own only counts arguments.
func Takes(what string, check cobra.PositionalArgs) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if check(cmd, args) != nil {
			return Give(cmd, what)
		}
		return nil
	}
}

// JSONUsage is the help of every --json.
const JSONUsage = "print the result as one JSON document"
