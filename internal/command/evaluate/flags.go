package evaluate

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"assay/internal/engine/artifact"
	"assay/internal/formats/dataset"
	"assay/internal/sys/fault"
)

// DatasetFlags say where a dataset and its truth are. For a suite, File is its file or its name, and TruthDir the checkout.
type DatasetFlags struct {
	File, TruthDir string
	Adapter        string // for the findings of every experiment; see BindAdapter
}

// Bind adds -d, --suite and -g to a command, whose Args and RunE must be set. With a suite, those do not see the checkout among
// the arguments. If no other argument names an experiment, they see the checkout as -p.
func (f *DatasetFlags) Bind(cmd *cobra.Command) {
	var suite string
	flags := cmd.Flags()
	flags.StringVarP(&f.File, "dataset", "d", "", "the dataset's YAML `file`")
	flags.StringVar(&suite, "suite", "", "in place of -d, a suite's file or `name` ("+strings.Join(dataset.BuiltinSuites(), ", ")+"); its checkout is then the first argument")
	flags.StringVarP(&f.TruthDir, "gt-dir", "g", "", "the `folder` of the ground truth (default: gt/ beside the dataset), or a suite's checkout")

	check, run := cmd.Args, cmd.RunE
	cmd.Args = cobra.ArbitraryArgs
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		if suite != "" && f.File != "" {
			return errors.New("give -d or --suite, not both")
		}
		if f.File = cmp.Or(suite, f.File); f.File != "" {
			_, parsed, err := f.parse()
			switch {
			case err != nil && suite != "" && !exists(suite):
				return fault.At(suite, 0, "no such file, and the built-in suites are %s", strings.Join(dataset.BuiltinSuites(), " and "))
			case err != nil && suite != "":
				return err
			case parsed.Suite != nil:
				args = f.takeCheckout(cmd, args, parsed.Suite)
			case suite != "":
				return fault.At(suite, 0, "is no suite: it lacks the keys truth and reports. Give a plain dataset with -d")
			}
		}
		if check != nil {
			err = check(cmd, args)
		}
		if err != nil {
			return err
		}
		return run(cmd, args)
	}
}

// IsSuite reports whether the flags name a suite, as far as its file can be read.
func (f DatasetFlags) IsSuite() bool {
	_, parsed, _ := f.parse()
	return parsed.Suite != nil
}

// BindAdapter adds --adapter.
func (f *DatasetFlags) BindAdapter(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.Adapter, "adapter", "", "read the reports with this jq `file` or built-in adapter: see assay adapters --help")
}

// takeCheckout returns the arguments without the checkout. That is -g, or else the first of these to hold the suite's truth:
// the first folder among the arguments, -p, and the suite file's folder.
func (f *DatasetFlags) takeCheckout(cmd *cobra.Command, args []string, suite *dataset.Suite) []string {
	first := 0 // a graph's file stands before the experiments
	if len(args) > 0 && isFile(args[0]) {
		first++
	}
	var places []string
	// What follows a dash is another program's, and the arguments before it cannot be counted anew.
	amongArgs := first < len(args) && cmd.ArgsLenAtDash() < 0
	if amongArgs {
		places = append(places, args[first])
	}
	parent := cmd.Flags().Lookup("parent-dir")
	if parent != nil && parent.Changed {
		places = append(places, parent.Value.String())
	}
	if places = append(places, filepath.Dir(f.File)); f.TruthDir == "" {
		at := max(0, slices.IndexFunc(places, func(dir string) bool {
			matches, _, _ := walk(dir, suite.Truth)
			return matches != nil
		}))
		if f.TruthDir = places[at]; at == 0 && amongArgs {
			args = slices.Delete(args, first, first+1)
		}
	}
	if len(args) == first && parent != nil && !parent.Changed {
		_ = parent.Value.Set(f.TruthDir) // any text will do
	}
	return args
}

// parse reads the dataset or the suite. A built-in suite stands where a file of its name would.
func (f DatasetFlags) parse() (file artifact.File, parsed dataset.File, err error) {
	name := filepath.Base(f.File)
	if text := dataset.BuiltinSuite(name); text != nil && !isFile(f.File) {
		file = artifact.FromBytes(strings.ToLower(name), text)
		file.Path = f.File
	} else if file, err = artifact.FromDisk(name, f.File); err != nil {
		return file, parsed, err
	}
	parsed, err = artifact.Parse(byPath(file), dataset.Parse)
	return file, parsed, err
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.IsDir()
}
