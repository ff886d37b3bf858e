package gate

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"

	"assay/internal/engine/stage"
	"assay/internal/input"
	"assay/internal/sys/fault"
	"assay/internal/sys/userfile"
)

// version is that of the baseline's format. ZIRAN's baseline gives none.
const version = 1

// Baseline is the file that results are held against.
type Baseline struct {
	Version int      `json:"version"`
	Subset  []string `json:"subset,omitempty"` // the targets that `versus --targets subset` runs
	Results

	file string
}

var errLaterVersion = errors.New("its version needs a newer assay")

// Load reads a baseline: assay's own, or ZIRAN's.
func Load(file string) (Baseline, error) {
	base, err := load(file)
	if errors.Is(err, errLaterVersion) {
		err = fault.At(file, 0, "baseline version %d needs a newer assay", base.Version)
	}
	return base, err
}

func load(file string) (Baseline, error) {
	base := Baseline{file: file}
	data, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		return base, fault.At(file, 0, "there is no baseline: write one with `assay gate OUT --baseline FILE --update-baseline`")
	}
	if err != nil {
		return base, fault.Path(file, err)
	}
	var head struct {
		Version   int            `json:"version"`
		Total     *int           `json:"total_caught"`
		PerTarget map[string]int `json:"per_target_caught"`
	}
	if err := input.DecodeJSON(file, bytes.NewReader(data), &head); err != nil {
		return base, err
	}
	if base.Version = head.Version; head.Version > version {
		return base, errLaterVersion
	}
	if err := input.DecodeJSON(file, bytes.NewReader(data), &base); err != nil {
		return base, err
	}
	if head.Version == 0 && head.Total != nil {
		base.Results = Results{Versus: &Versus{counts: &ziranCounts{*head.Total, head.PerTarget}}}
		return base, nil
	}
	if lacking := base.lacking(); lacking != "" {
		return base, fault.At(file, 0, "not a whole baseline: it lacks %s", lacking)
	}
	return base, nil
}

// lacking names a part without which the baseline would let anything pass.
func (b Baseline) lacking() string {
	switch {
	case b.Version < 1:
		return "a version"
	case len(b.commands()) == 0:
		return "the results of any command"
	case b.Versus != nil && b.Versus.Caught == nil:
		return "versus.caught"
	case b.Evaluate != nil && len(b.Evaluate.Scores) == 0:
		return "evaluate.scores"
	case b.Detect != nil && b.Detect.Scenarios == nil:
		return "exam_detect.scenarios"
	case b.Exam != nil && (b.Exam.Scenarios == nil || b.Exam.Median == nil):
		return "exam_run.scenarios or exam_run.median_pass_rate"
	case b.Evaluate != nil:
		for _, score := range b.Evaluate.Scores {
			if score.F1 == nil || score.Recall == nil {
				return "an f1_score or a recall under evaluate.scores"
			}
		}
	}
	return ""
}

// covers returns an error unless the results have every section of the baseline.
func (b Baseline) covers(now Results) error {
	for _, command := range b.commands() {
		if !slices.Contains(now.commands(), command) {
			return fault.At(b.file, 0, "the baseline holds results of %s, and the folder only those of %s", command, strings.Join(now.commands(), " and "))
		}
	}
	return nil
}

// Update writes the results in an output folder as the baseline, and reports whether the file changed.
// It replaces a damaged file, but not one of a later version or for another command.
func Update(dir, file string, warn func(format string, args ...any)) (changed bool, err error) {
	now, err := read(dir)
	if err != nil {
		return false, err
	}
	old, err := load(file)
	switch {
	case errors.Is(err, errLaterVersion):
		return false, fault.At(file, 0, "%v, so it is left as it is", err)
	case err == nil:
		if err := old.covers(now); err != nil {
			return false, err
		}
	}
	for _, warning := range now.Warnings {
		warn("%s", warning)
	}
	base := Baseline{Version: version, Subset: old.Subset, Results: now}
	// The subset is the user's choice, and outlives an update from a run of all targets.
	if now.Versus != nil && len(base.Subset) == 0 {
		base.Subset = sortedKeys(now.Versus.targets)
	}
	var text bytes.Buffer
	if err := stage.EncodeJSON(&text, base); err != nil {
		return false, err
	}
	if before, err := os.ReadFile(file); err == nil && bytes.Equal(before, text.Bytes()) {
		return false, nil
	}
	return true, userfile.Write(file, text.Bytes())
}
