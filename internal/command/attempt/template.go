package attempt

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"assay/internal/formats/dataset"
)

// placeholder finds {name} and its escape {{name}}. A shell's ${name} is found too, so that it can be left alone.
var placeholder = regexp.MustCompile(`\{\{[A-Za-z_][\w-]*\}\}|\$?\{[A-Za-z_][\w-]*\}`)

// namesOut reports whether a command tells its tool where to write.
func namesOut(command []string) bool {
	return slices.ContainsFunc(command, func(arg string) bool { return slices.Contains(placeholder.FindAllString(arg, -1), "{out}") })
}

// fill returns the command's arguments for one attempt. A value is put in once, and never read for placeholders itself.
func fill(command []string, target dataset.Target, run, out string) (args []string, err error) {
	values := map[string]string{}
	maps.Copy(values, target.Vars)
	values["target"], values["run"], values["out"] = target.ID, run, out
	for i, arg := range command {
		args = append(args, placeholder.ReplaceAllStringFunc(arg, func(found string) string {
			value, known := values[strings.Trim(found, "{}")]
			switch {
			case found[0] == '$':
				return found
			case found[1] == '{':
				return found[1 : len(found)-1]
			case i == 0:
				err = errors.New("the program's name cannot hold a placeholder: only the command line says what is run")
			case !known && target.BadVars != nil:
				err = target.BadVars
			case !known && err == nil:
				err = fmt.Errorf("target %q has nothing to put in %s; it has %s. Add it to the target's vars, or write {%[2]s} for the text itself",
					target.ID, found, strings.Join(slices.Sorted(maps.Keys(values)), ", "))
			}
			return value
		}))
	}
	return args, err
}
