package collect

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"assay/internal/engine/stage"
	"assay/internal/formats/findings"
	"assay/internal/input"
	"assay/internal/sys/digest"
	"assay/schema"
)

// reported is a finding and its place in the run.
type reported struct {
	findings.Finding
	key schema.FindingKey
}

// identify derives an id for each of a target's findings, and sorts them by time and title.
// Neither depends on the order of the lines.
func identify(findings []findings.Finding, attempt *schema.Attempt) []reported {
	run := digest.OfStrings(attempt.Run)
	occurrences := map[digest.Digest]int{}
	all := make([]reported, len(findings))
	for i, f := range findings {
		content := digest.OfStrings(attempt.Target, f.Title, f.Description, f.Steps, f.Severity,
			strings.Join(f.CWEs, ","), strconv.FormatInt(moment(f), 10), f.UUID, f.Extra)
		occurrences[content]++
		id := digest.OfStrings(string(content[:]), strconv.Itoa(occurrences[content]))
		// In the shape of a UUID. The run comes last, so that its name decides no tie between findings.
		all[i] = reported{f, schema.FindingKey{
			Run: attempt.Run, Subset: attempt.Subset, Target: attempt.Target,
			FindingID: fmt.Sprintf("%x-%x-8%03x-8%03x-%x%x", id[:4], id[4:6], int(id[6])<<4|int(id[7]>>4), int(id[8])<<4|int(id[9]>>4), id[10:12], run[:4]),
		}}
	}
	slices.SortFunc(all, func(a, b reported) int {
		return cmp.Or(cmp.Compare(moment(a.Finding), moment(b.Finding)), strings.Compare(a.Title, b.Title), strings.Compare(a.key.FindingID, b.key.FindingID))
	})
	return all
}

func moment(f findings.Finding) int64 {
	if f.Timestamp == nil {
		return math.MaxInt64
	}
	return f.Timestamp.UnixMicro()
}

// keepUniqueUUIDs gives a finding its own uuid as id, unless another finding of the run has it too.
func keepUniqueUUIDs(all []reported) {
	uses := map[string]int{}
	for _, f := range all {
		uses[f.UUID]++
		uses[f.key.FindingID]++
	}
	for i := range all {
		switch f := &all[i]; {
		case f.UUID == "":
		case uses[f.UUID] == 1:
			f.key.FindingID = f.UUID
		default:
			f.Extra = string(input.Object(append(input.Value(f.Extra).Fields(), input.Field{Key: "source_uuid", Value: input.String(f.UUID)})...))
		}
	}
}

func writeFindings(job *stage.Job, all []reported) {
	stage.Stream(job, schema.Findings, func(add func(schema.Finding)) error {
		for _, f := range all {
			add(f.Row(f.key))
		}
		return nil
	})
	stage.Stream(job, schema.Locations, func(add func(schema.Location)) error {
		for _, f := range all {
			for _, at := range f.Locations {
				add(schema.Location{Run: f.key.Run, FindingID: f.key.FindingID, File: at.File, Line: at.Line, URL: at.URL, FileRoot: at.Root})
			}
		}
		return nil
	})
}
