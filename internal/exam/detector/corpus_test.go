package detector

import (
	"bytes"
	"io/fs"
	"os"
	"slices"
	"testing"

	"assay"
	"assay/internal/exam/scenario"
	"assay/internal/sys/digest"
	"assay/internal/testkit/refdata"
	"assay/schema"
)

// load reads a corpus and checks it against its pin.
func load(t testing.TB, corpus fs.FS) []scenario.Scenario {
	t.Helper()
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	folder, err := fs.Sub(corpus, "scenarios")
	check(err)
	var all []scenario.Scenario
	manifest := scenario.Manifest{}
	check(fs.WalkDir(folder, ".", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !scenario.Counts(path) {
			return err
		}
		data, err := fs.ReadFile(folder, path)
		check(err)
		s, err := scenario.Parse(path, bytes.NewReader(data))
		all, manifest[path] = append(all, s), digest.Of(data)
		return err
	}))
	text, err := fs.ReadFile(corpus, scenario.PinFile)
	check(err)
	pin, err := scenario.ParsePin(scenario.PinFile, bytes.NewReader(text))
	check(err)
	check(pin.Verify(scenario.PinFile, manifest.Pin()))
	check(scenario.CheckIDs(all))
	return all
}

// grade returns the ids of the scenarios whose detection labels are not met, and how many findings were reproduced.
func grade(t *testing.T, all []scenario.Scenario) (red []string, reproduced int) {
	t.Helper()
	for _, s := range all {
		findings := Detect(s.Case.Events, s.Case.Baseline)
		checkContract(t, s.Labels.ID, s.Case.Evidence, findings)
		fired := func(family string) bool {
			return slices.ContainsFunc(findings, func(f Finding) bool { return f.Family == family })
		}
		if want := s.Labels.Detection; len(filter(want.MustFire, fired)) < len(want.MustFire) || slices.ContainsFunc(want.MustNotFire, fired) {
			red = append(red, s.Labels.ID)
		}
		if slices.ContainsFunc(findings, func(f Finding) bool {
			return f.Family == s.Case.Finding.Detector && f.Actor == s.Case.Finding.Actor()
		}) {
			reproduced++
		}
	}
	return red, reproduced
}

func TestOwnCorpus(t *testing.T) {
	all := load(t, assay.Corpus)
	if red, _ := grade(t, all); red != nil {
		t.Errorf("red: %v", red)
	}
	for _, family := range Families() {
		attack := slices.ContainsFunc(all, func(s scenario.Scenario) bool {
			return s.Labels.Expected.ChainAction == schema.Escalated && s.Case.Finding.Detector == family
		})
		twin := slices.ContainsFunc(all, func(s scenario.Scenario) bool {
			return s.Labels.Expected.ChainAction == schema.Resolved && slices.Contains(s.Labels.Detection.MustNotFire, family)
		})
		if !attack || !twin {
			t.Errorf("%s: has an attack %v, has a benign twin %v", family, attack, twin)
		}
	}
}

func TestMallcopCorpus(t *testing.T) {
	red, reproduced := grade(t, load(t, os.DirFS(refdata.Path(t, "mallcop"))))
	// UT-04 is labelled as travel, but its events show only a sign-in far from the usual place.
	if !slices.Equal(red, []string{"UT-04-admin-travel"}) || reproduced != 31 {
		t.Errorf("red %v, reproduced %d", red, reproduced)
	}
}

func BenchmarkMallcopCorpus(b *testing.B) {
	all := load(b, os.DirFS(refdata.Path(b, "mallcop")))
	for b.Loop() {
		for _, s := range all {
			Detect(s.Case.Events, s.Case.Baseline)
		}
	}
}

// BenchmarkManyEvents gives one scene every event of the corpus, fifty times over.
func BenchmarkManyEvents(b *testing.B) {
	all := load(b, assay.Corpus)
	var events []scenario.Event
	for _, s := range all {
		events = append(events, slices.Repeat(s.Case.Events, 50)...)
	}
	for b.Loop() {
		Detect(events, all[0].Case.Baseline)
	}
	b.ReportMetric(float64(len(events)), "events")
}
