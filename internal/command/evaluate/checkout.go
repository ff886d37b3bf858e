package evaluate

import (
	"cmp"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	"assay/internal/engine/artifact"
	"assay/internal/formats/dataset"
	"assay/internal/formats/findings"
	"assay/internal/input"
	"assay/internal/sys/fault"
	"assay/internal/sys/natural"
	"assay/schema"
)

// match is a file or a folder of a checkout that fits a template.
type match struct {
	name  string // relative to the checkout, with slashes
	names dataset.Names
	isDir bool
	home  string // the folder above it that is the whole experiment's, if there is one
}

// walk returns what fits a template, and what stands beside that in folders that a placeholder names.
func walk(root string, template *dataset.Template) (matches, others []match, err error) {
	matches = []match{{name: ".", isDir: true}}
	for depth := range template.Depth() {
		var next []match
		last := depth == template.Depth()-1
		for _, parent := range matches {
			folder := filepath.Join(root, filepath.FromSlash(parent.name))
			entries, err := os.ReadDir(folder)
			if err != nil {
				return nil, nil, fault.Path(folder, err)
			}
			for _, entry := range entries {
				names, fits := template.Step(depth, entry.Name(), parent.names)
				m := match{path.Join(parent.name, entry.Name()), names, isDir(folder, entry), parent.home}
				if m.isDir && m.home == "" && names[dataset.ByExperiment] != "" && names[dataset.ByTarget]+names[dataset.ByRun] == "" {
					m.home = m.name
				}
				switch spelled := strings.Contains(template.Text, entry.Name()); {
				case !spelled && (input.Stray(entry.Name()) || entry.Name() == OutputsDir || entry.Name() == dataset.ExperimentFile):
				case fits && (last || m.isDir):
					next = append(next, m)
				case last && !m.isDir && parent.names != dataset.Names{}:
					others = append(others, m)
				}
			}
		}
		matches = next
	}
	return matches, others, nil
}

func (d *Dataset) inCheckout(name string) string {
	return filepath.Join(d.TruthDir, filepath.FromSlash(name))
}

// openSuite finds a suite's adapters, truth and targets.
func (d *Dataset) openSuite() error {
	if judge := d.Suite.Judge; judge != "" && !slices.Contains(Judges, judge) {
		return fault.At(d.File.Path, 0, "judge is one of %s, not %s", strings.Join(Judges, ", "), input.Quote(judge))
	}
	if err := d.loadSuiteAdapters(); err != nil {
		return err
	}
	matches, _, err := walk(d.TruthDir, d.Suite.Truth.Knowing(d.TargetIDs))
	if err != nil {
		return err
	}
	paths, targets := map[string]string{}, map[string]bool{}
	for _, m := range matches {
		if !m.isDir {
			paths[m.name], targets[m.names[dataset.ByTarget]] = d.inCheckout(m.name), true
		}
	}
	if len(paths) == 0 {
		return fault.At(d.TruthDir, 0, "no file fits the suite's truth, %s; is this its checkout?", d.Suite.Truth.Text)
	}
	if err := d.addTruth(paths); err != nil {
		return err
	}
	d.layout = sync.OnceValues(d.readLayout)
	if d.Subsets != nil {
		return nil
	}
	if !d.Suite.Truth.Has(dataset.ByTarget) {
		loaded, err := d.Truth()
		if err != nil {
			return err
		}
		clear(targets)
		for _, target := range loaded.Targets {
			targets[target.Target] = true
		}
	}
	d.TargetIDs = slices.SortedFunc(maps.Keys(targets), natural.Compare)
	d.Subsets = d.Suite.OneSubset(d.TargetIDs)
	return nil
}

// layout is the experiments in a checkout.
type layout struct {
	attempts map[string]map[string]map[string]*attemptFiles // by experiment, run and target
	warnings map[string][]*fault.Input                      // by experiment
	homes    map[string]string                              // by experiment
}

// attemptFiles is what a checkout has of a target in a run.
type attemptFiles struct{ reports, costs []match }

func (d *Dataset) readLayout() (layout, error) {
	l := layout{map[string]map[string]map[string]*attemptFiles{}, map[string][]*fault.Input{}, map[string]string{}}
	suite := d.Suite
	if suite.Reports == nil {
		return l, nil
	}
	if !suite.Reports.Has(dataset.ByTarget) && len(d.TargetIDs) > 1 {
		return l, fault.At(d.File.Path, 0, "reports has no {target}, and the suite has %d targets", len(d.TargetIDs))
	}
	reports, others, err := walk(d.TruthDir, suite.Reports.Knowing(d.TargetIDs))
	var costs []match
	if err == nil && suite.Costs != nil {
		costs, _, err = walk(d.TruthDir, suite.Costs.Knowing(d.TargetIDs))
	}
	if err != nil {
		return l, err
	}
	taken, known := map[string]bool{}, map[string]bool{}
	for _, file := range d.TruthFiles {
		taken[file.Name] = true
	}
	for _, id := range d.TargetIDs {
		known[id] = true
	}
	warn := func(m match, format string, args ...any) {
		experiment := cmp.Or(m.names[dataset.ByExperiment], suite.Name)
		l.warnings[experiment] = append(l.warnings[experiment], fault.At(d.inCheckout(m.name), 0, format, args...))
	}
	filesOf := func(m match) *attemptFiles {
		target := cmp.Or(m.names[dataset.ByTarget], d.TargetIDs[0])
		switch {
		case !utf8.ValidString(m.name):
			warn(m, "is left out: its name is not UTF-8, so no table can hold it")
		case !known[target]:
			warn(m, "matches no target and is left out: it names %q, and the nearest is %q", target, d.nearestTarget(target))
		default:
			return l.of(cmp.Or(m.names[dataset.ByExperiment], suite.Name), cmp.Or(m.names[dataset.ByRun], schema.OnlyRun), target)
		}
		return &attemptFiles{}
	}
	for _, m := range costs {
		if !m.isDir && !taken[m.name] {
			files := filesOf(m)
			// Only where the two templates are the same is a file both.
			files.costs, taken[m.name] = append(files.costs, m), suite.Costs.Text != suite.Reports.Text
		}
	}
	for _, m := range reports {
		if !taken[m.name] {
			files := filesOf(m)
			files.reports, l.homes[m.names[dataset.ByExperiment]] = append(files.reports, m), m.home
		}
	}
	for _, m := range others {
		if !taken[m.name] {
			warn(m, "is not read: it does not fit the suite's reports, %s", suite.Reports.Text)
		}
	}
	return l, nil
}

func (l layout) of(experiment, run, target string) *attemptFiles {
	if l.attempts[experiment] == nil {
		l.attempts[experiment] = map[string]map[string]*attemptFiles{}
	}
	runs := l.attempts[experiment]
	if runs[run] == nil {
		runs[run] = map[string]*attemptFiles{}
	}
	if runs[run][target] == nil {
		runs[run][target] = &attemptFiles{}
	}
	return runs[run][target]
}

// IsCheckout reports whether dir is that of a suite.
func (d *Dataset) IsCheckout(dir string) bool {
	return d != nil && d.Suite != nil && dir != "" && sameFolder(dir, d.TruthDir)
}

// SuiteExperiments names the experiments in a suite's checkout, and warns of what is left out of all of them.
func (d *Dataset) SuiteExperiments(warn func(format string, args ...any)) ([]string, error) {
	l, err := d.layout()
	if err != nil {
		return nil, err
	}
	for _, name := range slices.Sorted(maps.Keys(l.warnings)) {
		for _, warning := range l.warnings[name] {
			if l.attempts[name] == nil {
				warn("%v", warning)
			}
		}
	}
	return slices.SortedFunc(maps.Keys(l.attempts), natural.Compare), nil
}

// suiteExperiment returns the checkout's experiment that dir names, as NAME or as CHECKOUT/NAME, or nil.
// No folder need have that name.
func (d *Dataset) suiteExperiment(dir string) (*Experiment, error) {
	name := filepath.Base(dir)
	if d.Suite == nil || dir != name && !d.IsCheckout(filepath.Dir(dir)) {
		return nil, nil
	}
	l, err := d.layout()
	switch {
	case err != nil:
		return nil, err
	case l.attempts[name] == nil && !exists(dir) && len(l.attempts) > 0:
		return nil, fault.At(d.TruthDir, 0, "has no experiment %q; the nearest is %q", name, dataset.Nearest(name, slices.Sorted(maps.Keys(l.attempts))))
	case l.attempts[name] == nil:
		return nil, nil
	}
	dir = d.inCheckout(name)
	e := &Experiment{
		Name: name, Dir: dir, Out: filepath.Join(dir, OutputsDir), checkout: d.TruthDir, warnings: l.warnings[name],
		costAdapter: d.costAdapter,
	}
	if home := l.homes[name]; home != "" {
		e.home = d.inCheckout(home)
	}
	if err := d.describe(e); err != nil {
		return nil, err
	}
	e.adapter = cmp.Or(e.adapter, d.suiteAdapter)
	for _, run := range slices.SortedFunc(maps.Keys(l.attempts[name]), natural.Compare) {
		attempts := l.attempts[name][run]
		e.runs = append(e.runs, runFolder{name: run, dir: d.TruthDir, targets: slices.Sorted(maps.Keys(attempts)), laidOut: attempts})
	}
	return e, nil
}

// files names an attempt's files as if they lay in the target's folder of a run.
func (a *attemptFiles) files(checkout, target string) (files []artifact.File, _ error) {
	if len(a.costs) > 1 {
		return nil, fault.At(filepath.Join(checkout, a.costs[0].name), 0, "is the cost file of the same attempt as %s", a.costs[1].name)
	}
	paths := map[string]string{} // by name
	for _, m := range a.costs {
		paths[path.Join(dataset.CostFolder, path.Base(m.name))] = m.name
	}
	for i, m := range a.reports {
		dir, names := path.Dir(m.name), []string{path.Base(m.name)}
		if m.isDir {
			listed, err := findings.List(filepath.Join(checkout, filepath.FromSlash(m.name)))
			if err != nil {
				return nil, err
			}
			if at := slices.IndexFunc(listed, func(name string) bool { return path.Dir(name) == "." && dataset.IsCostFile(name) }); at >= 0 && a.costs == nil {
				paths[listed[at]] = path.Join(m.name, listed[at])
			}
			dir, names = m.name, slices.DeleteFunc(findings.Candidates(listed), func(name string) bool { return a.costs != nil && a.costs[0].name == path.Join(m.name, name) })
		}
		for _, name := range names {
			own := name
			if paths[name] != "" || len(findings.Candidates([]string{name})) == 0 { // another file has the name, or it means something else there
				own = path.Join(path.Dir(name), strconv.Itoa(i+1)+"-"+path.Base(name))
			}
			paths[own] = path.Join(dir, name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(paths)) {
		file, err := artifact.FromDisk(path.Join(target, name), filepath.Join(checkout, filepath.FromSlash(paths[name])))
		if err != nil {
			return nil, err
		}
		files = append(files, file)
	}
	return files, nil
}
