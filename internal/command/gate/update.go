package gate

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"regexp"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"assay/internal/engine/stage"
	"assay/internal/input"
	"assay/internal/render/markup"
	"assay/internal/sys/fault"
	"assay/internal/sys/userfile"
)

// Update writes the results in an output folder as the baseline, and reports whether the file changed. It replaces
// a damaged baseline, but not one of a later version or for another command, nor a file that never was one.
func Update(dir, file string, warn func(format string, args ...any)) (changed bool, err error) {
	now, err := read(dir)
	if err != nil {
		return false, err
	}
	if info, err := os.Stat(file); err == nil && !info.Mode().IsRegular() {
		return false, fault.At(file, 0, "is not a file, so it cannot be the baseline")
	}
	before, err := os.ReadFile(file)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return false, fault.Path(file, err)
	}
	members, mayReplace := salvage(before)
	old, damage := load(file)
	switch {
	case !mayReplace:
		return false, fault.At(file, 0, "is not a baseline, so it is left as it is; give --baseline a file of its own")
	case errors.Is(damage, errLaterVersion) || members.laterVersion():
		return false, fault.At(file, 0, "%v, so it is left as it is", errLaterVersion)
	case damage == nil:
		if err := old.covers(now); err != nil {
			return false, err
		}
		if old.Evaluate != nil && now.Batch != nil {
			return false, fault.At(file, 0, "is one experiment's baseline, and %s is a batch; give the batch a file of its own", dir)
		}
		if gone := onlyIn(old.Batch, now.Batch); gone != nil {
			warn("%s: not in these results, and no longer in the baseline: %s", file, markup.List(gone))
		}
	case len(members) > 0:
		warn("replacing a damaged baseline (%v)", damage)
		_ = json.Unmarshal(members.get("subset"), &old.Subset) // if that much can be read
	}
	if now.Detect != nil && now.Detect.selection != "" || now.Exam != nil && now.Exam.selection != "" {
		warn("the exam ran only the scenarios that were picked, so the baseline holds no others")
	}
	for _, warning := range now.Warnings {
		warn("%s", warning)
	}
	base := Baseline{Version: version, Subset: old.Subset, Results: now}
	// The subset is the user's choice, and outlives an update from a run of all targets.
	if now.Versus != nil && len(base.Subset) == 0 {
		base.Subset = sortedKeys(now.Versus.targets)
	}
	understood := objectOf(old)
	if damage != nil {
		understood = nil
	}
	for key := range topKeys {
		understood = append(understood, member{name: key})
	}
	var text bytes.Buffer
	if err := stage.EncodeJSON(&text, objectOf(base).keeping(members, understood).value()); err != nil {
		return false, err
	}
	if bytes.Equal(before, text.Bytes()) {
		return false, nil
	}
	if commentLine.Match(before) {
		warn("%s: its comments are not kept; a key of your own, such as \"note\", would be", file)
	}
	return true, userfile.Write(file, text.Bytes())
}

// topKeys gives the kind of value under each key of a baseline, ZIRAN's too.
var topKeys = map[string]jsontext.Kind{
	"version": '0', "subset": '[', "versus": '{', "evaluate": '{', "evaluate_batch": '{', "exam_detect": '{', "exam_run": '{',
	"total_caught": '0', "per_target_caught": '{',
}

var (
	conflictMarker = regexp.MustCompile(`(?m)^(<{7}|={7}|>{7}|\|{7}).*$`)
	commentLine    = regexp.MustCompile(`(?m)^\s*(#|//)`)
)

// salvage reads as much as it can of a file that may be a baseline, and reports whether it is or was one:
// it has a version and a section, or ZIRAN's counts, or nothing that a baseline would not have.
func salvage(data []byte) (members object, isBaseline bool) {
	var text jsontext.Value
	if input.DecodeJSON("", bytes.NewReader(data), &text) != nil {
		decoded, err := io.ReadAll(input.Open(bytes.NewReader(data)))
		if err != nil {
			return nil, false
		}
		text = bytes.TrimSpace(conflictMarker.ReplaceAll(decoded, nil))
	}
	members, err := parseObject(text)
	var versioned, section, foreign bool
	for _, m := range members {
		kind, known := topKeys[m.name]
		cutBeforeValue := m.kind == 0 && m.value == nil
		switch {
		case !known || m.kind != kind && !cutBeforeValue:
			foreign = true
		case m.name == "version":
			versioned = true
		case m.name == "total_caught":
			versioned, section = true, true
		case kind == '{':
			section = true
		}
	}
	if foreign {
		return members, versioned && section
	}
	cutShort := errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF)
	barelyBegun := len(members) == 0 && len(text) <= len("{\r\n  \"version\"")
	return members, err == nil || section || cutShort && (versioned || barelyBegun)
}
