package gate

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"

	"assay/internal/input"
	"assay/internal/sys/fault"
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
	switch {
	case errors.Is(err, errLaterVersion) && base.Version > version:
		err = fault.At(file, 0, "baseline version %d needs a newer assay", base.Version)
	case errors.Is(err, errLaterVersion):
		err = fault.At(file, 0, "the version of its results of evaluate needs a newer assay")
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
	type versioned struct {
		Version int `json:"version"`
	}
	var head struct {
		Version   int            `json:"version"`
		Total     *int           `json:"total_caught"`
		PerTarget map[string]int `json:"per_target_caught"`

		Evaluate versioned            `json:"evaluate"`
		Batch    map[string]versioned `json:"evaluate_batch"`
	}
	if err := input.DecodeJSON(file, bytes.NewReader(data), &head); err != nil {
		return base, err
	}
	for _, section := range head.Batch {
		head.Evaluate.Version = max(head.Evaluate.Version, section.Version)
	}
	base.Version = head.Version
	if head.Version > version || head.Evaluate.Version > evaluateVersion {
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
	case b.Detect != nil && b.Detect.Scenarios == nil:
		return "exam_detect.scenarios"
	case b.Exam != nil && (b.Exam.Scenarios == nil || b.Exam.Median == nil):
		return "exam_run.scenarios or exam_run.median_pass_rate"
	case b.Evaluate != nil:
		return b.Evaluate.lacking("evaluate")
	}
	for _, name := range sortedKeys(b.Batch) {
		if lacking := b.Batch[name].lacking("evaluate_batch." + name); lacking != "" {
			return lacking
		}
	}
	return ""
}

func (e *Evaluate) lacking(key string) string {
	if e == nil || len(e.Scores) == 0 {
		return key + ".scores"
	}
	for _, score := range e.Scores {
		if score.F1 == nil || score.Recall == nil {
			return "an f1_score or a recall under " + key + ".scores"
		}
	}
	if e.Version == evaluateVersion && (e.Attempts == nil || e.TargetsDigest == "") {
		return key + ".attempts or " + key + ".targets_digest"
	}
	for _, target := range sortedKeys(e.Attempts) {
		if int64(len(e.Attempts[target])) != e.Runs {
			return "a count for each run under " + key + ".attempts." + target
		}
	}
	return ""
}

// covers returns an error unless the results have every section of the baseline.
func (b Baseline) covers(now Results) error {
	if len(b.Batch) > 0 && now.Evaluate != nil {
		return fault.At(b.file, 0, "is the baseline of a batch, and these results are one experiment's: name the folder that holds the experiments, or give this one a baseline of its own")
	}
	for _, command := range b.commands() {
		if !slices.Contains(now.commands(), command) && (command != CommandEvaluate || now.Batch == nil) {
			return fault.At(b.file, 0, "the baseline holds results of %s, and the folder only those of %s", command, strings.Join(now.commands(), " and "))
		}
	}
	return nil
}
