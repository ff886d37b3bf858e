// Package gate checks the results in an output folder against a baseline.
//
// Results and baselines have one type: a baseline is the results of an earlier day, written down.
package gate

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"assay/internal/sys/fault"
	"assay/internal/sys/natural"
)

// Results has a section for each command that wrote to a folder.
type Results struct {
	Versus   *Versus              `json:"versus,omitempty"`
	Evaluate *Evaluate            `json:"evaluate,omitempty"`
	Batch    map[string]*Evaluate `json:"evaluate_batch,omitempty"` // by experiment
	Detect   *Detect              `json:"exam_detect,omitempty"`
	Exam     *Exam                `json:"exam_run,omitempty"`

	// For the reader alone: these never block, and are not stored.
	Notes    []string `json:"-"`
	Costs    []string `json:"-"`
	Warnings []string `json:"-"` // notes that also concern whoever writes a baseline
}

// The commands whose results can be gated.
const (
	CommandVersus   = "versus"
	CommandEvaluate = "evaluate"
	commandBatch    = "evaluate -p"
	CommandDetect   = "exam detect"
	CommandExam     = "exam run"
)

// commands names the sections that are there.
func (r Results) commands() []string {
	var names []string
	for name, there := range map[string]bool{
		CommandVersus:   r.Versus != nil,
		CommandEvaluate: r.Evaluate != nil,
		commandBatch:    len(r.Batch) > 0,
		CommandDetect:   r.Detect != nil,
		CommandExam:     r.Exam != nil,
	} {
		if there {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// Check is one thing that the baseline had.
type Check struct {
	Command string `json:"command"`
	Name    string `json:"name"`
	Pass    bool   `json:"pass"`
	Detail  string `json:"detail,omitempty"`
}

// Verdict is what the gate found.
type Verdict struct {
	Pass   bool     `json:"pass"`
	Checks []Check  `json:"checks"`
	Notes  []string `json:"notes"`
	Costs  []string `json:"costs"`

	Changes []Change `json:"changes,omitzero"` // for the results of evaluate

	kinds map[string]noteKind // of the notes
}

// noteKind says how prominent a note is.
type noteKind int

const (
	plain   noteKind = iota
	warning          // the verdict means less than it seems to
	detail           // one of many, which a comment folds
)

// Regressions returns the checks that failed.
func (v Verdict) Regressions() []Check {
	return where(v.Checks, func(c Check) bool { return !c.Pass })
}

// Err returns the error for exit status 1, which names the first loss, or nil if the gate passed.
func (v Verdict) Err() error {
	switch lost := v.Regressions(); len(lost) {
	case 0:
		return nil
	case 1:
		return fault.Failed("a regression: %s: %s", lost[0].Name, lost[0].Detail)
	default:
		return fault.Failed("%d regressions, the first: %s: %s", len(lost), lost[0].Name, lost[0].Detail)
	}
}

// check adds a check, which failed if there is a loss to name.
func (v *Verdict) check(command, name, loss string) {
	v.Checks = append(v.Checks, Check{Command: command, Name: name, Pass: loss == "", Detail: loss})
}

func (v *Verdict) note(format string, args ...any)   { v.add(plain, fmt.Sprintf(format, args...)) }
func (v *Verdict) warn(format string, args ...any)   { v.add(warning, fmt.Sprintf(format, args...)) }
func (v *Verdict) detail(format string, args ...any) { v.add(detail, fmt.Sprintf(format, args...)) }

func (v *Verdict) add(kind noteKind, note string) {
	if v.kinds == nil {
		v.kinds = map[string]noteKind{}
	}
	v.Notes = append(v.Notes, note)
	v.kinds[note] = kind
}

// Compare checks an output folder against a baseline. It is an error when the two do not measure the same thing.
func Compare(dir string, base Baseline, limits Limits) (*Verdict, error) {
	now, err := read(dir)
	if err != nil {
		return nil, err
	}
	return compare(base, now, limits)
}

func compare(base Baseline, now Results, limits Limits) (*Verdict, error) {
	if err := base.covers(now); err != nil {
		return nil, err
	}
	v := &Verdict{Checks: []Check{}, Notes: []string{}, Costs: append([]string{}, now.Costs...)}
	var err error
	if base.Versus != nil {
		v.versus(*base.Versus, base.Subset, *now.Versus)
	}
	if base.Evaluate != nil || len(base.Batch) > 0 {
		err = v.experiments(v.pairUp(base.Results, now), limits)
	} else {
		for _, flag := range limits.flags() {
			v.note("%s has no effect here: it is for the results of evaluate", flag)
		}
	}
	if base.Detect != nil {
		v.detect(*base.Detect, *now.Detect)
	}
	if base.Exam != nil {
		err = errors.Join(err, v.exam(*base.Exam, *now.Exam))
	}
	if err != nil {
		return nil, fault.At(base.file, 0, "%v. If that is meant, run the gate with --update-baseline", err)
	}
	for _, command := range now.commands() {
		if !slices.Contains(base.commands(), command) && command != commandBatch {
			v.note("the results of %s are not in the baseline, and were not checked", command)
		}
	}
	v.Notes = append(v.Notes, now.Notes...)
	for _, text := range now.Warnings {
		v.add(warning, text)
	}
	if len(v.Checks) == 0 && base.Versus == nil {
		v.warn("nothing was checked: no scenario that passes in the baseline is in these results")
	}
	v.Pass = len(v.Regressions()) == 0
	return v, nil
}

func where[T any](items []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !keep(item) })
}

func sortedKeys[V any](m map[string]V) []string {
	return slices.SortedFunc(maps.Keys(m), natural.Compare)
}
