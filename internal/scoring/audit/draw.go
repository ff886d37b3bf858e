package audit

import (
	"bytes"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json"

	"assay/internal/input"
	"assay/internal/scoring/judge"
	"assay/internal/sys/digest"
	"assay/internal/sys/fault"
	"assay/schema"
)

// The files of an audit's folder.
const (
	RecordFile      = "draw.json"
	FindingsFile    = "findings.jsonl"
	PageFile        = "audit.html"
	AnnotationsFile = "annotations.json"
)

// Drawn is a finding of the sample.
type Drawn struct {
	*schema.Finding
	Locations []schema.Location
	UUID      string // its id, after its run where other runs have that id too
}

// Draw returns a simple random sample, in random order: the findings whose ids hash lowest with the seed.
// So it does not depend on the verdicts, and a larger sample starts with the smaller one.
func (e *Experiment) Draw(size, seed int) []Drawn {
	lots, order := make([]digest.Digest, len(e.Findings)), make([]int, len(e.Findings))
	for i, f := range e.Findings {
		lots[i], order[i] = digest.OfStrings(strconv.Itoa(seed), f.Run, f.FindingID), i
	}
	slices.SortFunc(order, func(a, b int) int { return bytes.Compare(lots[a][:], lots[b][:]) })
	sample := make([]Drawn, min(size, len(order)))
	for i := range sample {
		f := &e.Findings[order[i]]
		sample[i] = Drawn{f, e.locations[findingID{f.Run, f.FindingID}], f.FindingID}
		for e.uses[f.FindingID] > 1 && e.uses[sample[i].UUID] > 0 {
			sample[i].UUID = f.Run + "/" + sample[i].UUID
		}
	}
	return sample
}

const recordFormat = 1

// Record says how a sample was drawn, and from what. A change to Draw or to the digests is a new format.
type Record struct {
	Format   int      `json:"format"`
	Seed     int      `json:"seed"`
	Size     int      `json:"size"`
	Findings int      `json:"findings"`
	Judge    string   `json:"judge"`
	Digests  Digests  `json:"digests"`
	Sample   []string `json:"sample"` // uuids
}

// Digests cover what the tables say, and not how they were saved or what the experiment is called.
type Digests struct {
	Truth    string `json:"truth"`
	Findings string `json:"findings"`
	Verdicts string `json:"verdicts"`
	Scoring  string `json:"scoring"` // the rules, and what became of each attempt
}

// Record describes a sample that Draw returned for the seed.
func (e *Experiment) Record(sample []Drawn, seed int) Record {
	r := Record{Format: recordFormat, Seed: seed, Size: len(sample), Findings: len(e.Findings), Judge: e.Overall.Judge}
	for _, f := range sample {
		r.Sample = append(r.Sample, f.UUID)
	}
	r.Digests = Digests{
		Truth: e.Overall.TruthDigest,
		Findings: digestOf(e.Findings, func(f schema.Finding) []string {
			parts := []string{f.Run, f.Target, f.FindingID, judge.FindingText(&f).String(), f.CWEs}
			for _, at := range e.locations[findingID{f.Run, f.FindingID}] {
				parts = append(parts, at.File, fmt.Sprint(at.Line), at.URL)
			}
			return parts
		}),
		Verdicts: digestOf(e.Verdicts, func(v schema.Verdict) []string {
			return []string{v.Run, fmt.Sprint(v.Replicate), v.FindingID, v.TruthID}
		}),
		Scoring: digestOf(e.Attempts, func(a schema.Attempt) []string {
			return []string{a.Run, a.Target, string(a.Status), string(e.Overall.Scoring)}
		}),
	}
	return r
}

func digestOf[R any](rows []R, parts func(R) []string) string {
	sums := make([]string, len(rows))
	for i, row := range rows {
		sums[i] = digest.OfStrings(parts(row)...).String()
	}
	slices.Sort(sums)
	return digest.OfStrings(sums...).String()
}

// ParseRecord reads a RecordFile.
func ParseRecord(name string, r io.Reader) (record Record, _ error) {
	data, err := input.ReadAll(name, r, math.MaxInt32)
	if err != nil {
		return record, err
	}
	switch err := json.Unmarshal(data, &record); {
	case record.Format > recordFormat:
		return record, fault.At(name, 0, "format %d needs a newer assay", record.Format)
	case err != nil || record.Format < 1 || record.Size < 1:
		return record, fault.At(name, 0, "is damaged, or not the record of a draw")
	}
	return record, nil
}

// Redraw returns the recorded sample, unless the experiment has changed or the sample is not the one that its seed gives.
func (e *Experiment) Redraw(name string, then Record) ([]Drawn, error) {
	sample := e.Draw(then.Size, then.Seed)
	now := e.Record(sample, then.Seed)
	again := fmt.Sprintf("draw into a new folder with -n %d --seed %d", then.Size, then.Seed)
	changed := func(what, advice string) error {
		return fault.At(name, 0, "%s changed since the draw, so its labels correct nothing; undo that, or %s%s", what, again, advice)
	}
	const sameSample = ", which gives the same sample, and copy " + AnnotationsFile + " there"
	switch {
	case now.Digests.Findings != then.Digests.Findings:
		return nil, changed("the findings have", "")
	case now.Digests.Truth != then.Digests.Truth:
		return nil, changed("the truth or its overrides have", sameSample+" once you have checked it against the truth")
	case now.Digests.Verdicts != then.Digests.Verdicts || now.Judge != then.Judge:
		return nil, changed("the judge or its verdicts have", sameSample)
	case now.Digests.Scoring != then.Digests.Scoring:
		return nil, changed("the scoring rules or the attempts have", sameSample)
	case !slices.Equal(now.Sample, then.Sample):
		return nil, fault.At(name, 0, "its sample is not the one that seed %d gives, and labels that were not drawn at random correct nothing", then.Seed)
	}
	return sample, nil
}
