package findings

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"assay/internal/formats/adapter"
	"assay/internal/input"
	"assay/internal/sys/fault"
	"assay/internal/testkit/refdata"
)

// readFolder returns what Pick and Read make of a folder, and a line for each warning and error.
func readFolder(t *testing.T, dir string, with *adapter.Adapter) (found []Finding, problems []string) {
	rd := Reader{
		Adapter: with,
		Open:    func(name string) (io.ReadCloser, error) { return os.Open(filepath.Join(dir, name)) },
		Warn:    func(doubt *fault.Input) { problems = append(problems, "warn "+doubt.Error()) },
	}
	reports, err := rd.Pick(must(List(dir)))
	if err != nil {
		return nil, []string{"stop " + err.Error()}
	}
	if reports == nil {
		problems = append(problems, "missing")
	}
	for _, name := range reports {
		file := must(rd.Open(name))
		for finding, err := range rd.Read(t.Context(), name, file) {
			if err != nil {
				problems = append(problems, "stop "+err.Error())
			} else {
				checkRoundTrip(t, finding)
				found = append(found, finding)
			}
		}
		_ = file.Close()
	}
	return found, problems
}

func brief(f Finding) string {
	var places []string
	for _, at := range f.Locations {
		if at.File != "" {
			places = append(places, strings.TrimSuffix(fmt.Sprint(at.File, ":", at.Line), ":0"))
		}
		places = append(places, at.URL)
	}
	return strings.Join([]string{f.Title, strings.Join(strings.Fields(f.Description), " "), cmp.Or(f.Severity, "-"),
		cmp.Or(strings.Join(f.CWEs, " "), "-"), cmp.Or(strings.Join(distinct(places), " "), "-")}, " | ")
}

// TestToolsFolders reads each top folder of the archives in testdata/tools as a target's folder.
// Its file "want" has the findings, as "title | text | severity | CWEs | places", and then the problems.
func TestToolsFolders(t *testing.T) {
	for _, name := range must(filepath.Glob("testdata/tools/*.txtar")) {
		archive, root := must(txtar.ParseFile(name)), t.TempDir()
		for i, file := range archive.Files {
			if path.Base(file.Name) != "want" {
				if err := os.MkdirAll(filepath.Join(root, path.Dir(file.Name)), 0o777); err != nil {
					t.Fatal(err)
				}
				if err := os.WriteFile(filepath.Join(root, file.Name), file.Data, 0o666); err != nil {
					t.Fatal(err)
				}
				continue
			}
			found, problems := readFolder(t, filepath.Join(root, path.Dir(file.Name)), nil)
			var got strings.Builder
			for _, finding := range found {
				fmt.Fprintln(&got, brief(finding))
			}
			for _, problem := range problems {
				fmt.Fprintln(&got, problem)
			}
			if *update {
				archive.Files[i].Data = []byte(got.String())
			} else if got.String() != string(file.Data) {
				t.Errorf("%s: %s\ngot\n%swant\n%s", name, file.Name, &got, file.Data)
			}
		}
		if *update {
			if err := os.WriteFile(name, txtar.Format(archive), 0o666); err != nil {
				t.Fatal(err)
			}
		}
	}
}

func TestPublishedCountsOfAdapters(t *testing.T) {
	dir := refdata.Path(t, "native")
	sources := strings.NewReader(string(must(os.ReadFile(filepath.Join(dir, "SOURCES.tsv")))))
	for source, err := range input.CSV("SOURCES.tsv", sources, func(cells []string) bool { return input.HasKey(cells, "records") }) {
		if err != nil {
			t.Fatal(err)
		}
		name, folder := source.Word("file"), t.TempDir()
		if strings.HasSuffix(name, "/") {
			folder = filepath.Join(dir, name)
		} else if err := os.WriteFile(filepath.Join(folder, "report.json"), must(os.ReadFile(filepath.Join(dir, name))), 0o666); err != nil {
			t.Fatal(err)
		}
		found, problems := readFolder(t, folder, nil)
		if strconv.Itoa(len(found)) != source.Word("records") || problems != nil && found != nil {
			t.Errorf("%s has %d findings, want %s; %v", name, len(found), source.Word("records"), problems)
		}
		for _, f := range found {
			if _, rated := input.ParseBand(f.Severity); !rated || f.Description == "" {
				t.Errorf("%s: %s", name, brief(f))
			}
		}
	}
}
