package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// refuseRepeats fails where a flag's second value would replace its first. Lists add up, and are left alone,
// but one of settings, as NAME=VALUE, takes each name once. Other mistakes are left for the command to report.
func refuseRepeats(root *cobra.Command, args []string) (refusal error) {
	cmd, args, _ := root.Find(args)
	if cmd == nil || cmd.DisableFlagParsing {
		return nil
	}
	flags := pflag.NewFlagSet(cmd.Name(), pflag.ContinueOnError)
	flags.Usage = func() {}
	flags.AddFlagSet(cmd.LocalFlags())
	flags.AddFlagSet(cmd.InheritedFlags())
	given := map[string]string{}
	_ = flags.ParseAll(args, func(flag *pflag.Flag, value string) error {
		name := "--" + flag.Name
		if flag.Shorthand != "" {
			name = "-" + flag.Shorthand + " (" + name + ")"
		}
		if _, isList := flag.Value.(pflag.SliceValue); isList {
			setting, _, isSetting := strings.Cut(value, "=")
			if !isSetting || flag.Name == "in" { // an input may have many files
				return nil
			}
			name += " " + setting
		}
		// The values are not quoted, since one may hold a key.
		if first, repeated := given[name]; repeated && first != value {
			refusal = fmt.Errorf("%s may be given only once, and has two values; see `%s --help`", name, cmd.CommandPath())
		}
		given[name] = value
		return refusal
	})
	return refusal
}
