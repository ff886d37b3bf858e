package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"assay/internal/engine/artifact"
	"assay/internal/engine/graph"
	"assay/internal/engine/table"
	"assay/internal/sys/digest"
	"assay/schema"
)

// workspace is a folder in which Go tests run the real binary, with a cache and a verdict store
// of its own and none of the caller's variables.
type workspace struct {
	testing.TB
	dir     string
	program string
	env     []string
}

func newWorkspace(t testing.TB) *workspace {
	dir := t.TempDir()
	return &workspace{t, dir, "assay", []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + dir,
		"ASSAY_CACHE=" + filepath.Join(dir, ".cache"), "ASSAY_VERDICTS=" + filepath.Join(dir, ".verdicts"),
	}}
}

// demoWorkspace holds the demo's input, not yet evaluated.
func demoWorkspace(t testing.TB) *workspace {
	w := newWorkspace(t)
	w.must(os.CopyFS(w.dir, os.DirFS("../../examples/demo")))
	return w
}

func (w *workspace) must(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

func (w *workspace) path(parts ...string) string {
	return filepath.Join(w.dir, filepath.Join(parts...))
}

func (w *workspace) read(name string) string {
	w.Helper()
	data, err := os.ReadFile(w.path(name))
	w.must(err)
	return string(data)
}

func (w *workspace) write(name, text string) {
	w.Helper()
	w.must(os.MkdirAll(filepath.Dir(w.path(name)), 0o777))
	w.must(os.WriteFile(w.path(name), []byte(text), 0o666))
}

func (w *workspace) command(program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(w.Context(), program, args...)
	cmd.Dir, cmd.Env = w.dir, w.env
	return cmd
}

// finished is a process that has ended.
type finished struct {
	stdout, stderr string
	*os.ProcessState
}

func (f finished) printed() string { return f.stdout + f.stderr }

func (w *workspace) try(program string, args ...string) finished {
	w.Helper()
	var stdout, stderr bytes.Buffer
	cmd := w.command(program, args...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); err != nil {
		if _, exited := errors.AsType[*exec.ExitError](err); !exited {
			w.Fatal(err)
		}
	}
	return finished{stdout.String(), stderr.String(), cmd.ProcessState}
}

func (w *workspace) exec(program string, args ...string) finished {
	w.Helper()
	result := w.try(program, args...)
	if !result.Success() {
		w.Fatalf("%s %q: %v\n%s%s", program, args, result.ProcessState, result.stdout, result.stderr)
	}
	return result
}

func (w *workspace) assay(args ...string) finished {
	w.Helper()
	return w.exec(w.program, args...)
}

// stages runs a command and returns how many stages it ran.
func (w *workspace) stages(args ...string) graph.Counts {
	w.Helper()
	return fromJSON[struct{ Stages graph.Counts }](w, w.assay(append(args, "--json")...).stdout).Stages
}

// tree returns the digest of every file below a folder.
func (w *workspace) tree(parts ...string) map[string]digest.Digest {
	w.Helper()
	files, err := artifact.FromDir(w.path(parts...), func(string) bool { return true })
	w.must(err)
	digests := map[string]digest.Digest{}
	for _, file := range files {
		digests[file.Name] = file.Digest
	}
	return digests
}

func (w *workspace) wantSame(what string, got, want map[string]digest.Digest) {
	w.Helper()
	all := maps.Clone(got)
	maps.Copy(all, want)
	if differ := slices.DeleteFunc(slices.Sorted(maps.Keys(all)), func(name string) bool { return got[name] == want[name] }); len(differ) > 0 || len(want) == 0 {
		w.Fatalf("%s: %d of %d files differ: %q", what, len(differ), len(all), differ[:min(5, len(differ))])
	}
}

// buildCommands compiles commands of this module as users get them, and returns their folder.
func buildCommands(t testing.TB, packages ...string) string {
	t.Helper()
	dir := t.TempDir()
	if out, err := exec.CommandContext(t.Context(), "go", append([]string{"build", "-o", dir}, packages...)...).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return dir
}

// needProgram skips a test whose program is not installed, except in CI.
func needProgram(t *testing.T, name string) {
	t.Helper()
	if _, err := exec.LookPath(name); err != nil && os.Getenv("CI") != "" {
		t.Fatal(err)
	} else if err != nil {
		t.Skipf("%s is not installed", name)
	}
}

func says(t testing.TB, text string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			t.Errorf("%q is not in:\n%s", want, text)
		}
	}
}

// rowsIn reads a table of an output folder.
func rowsIn[R any](t testing.TB, dir string, name schema.Table[R]) []R {
	t.Helper()
	file, err := artifact.FromDisk(name.Name, filepath.Join(dir, "tables", name.Name+table.Ext))
	if err != nil {
		t.Fatal(err)
	}
	rows, err := table.Read[R](file)
	if err != nil {
		t.Fatal(err)
	}
	return rows
}

func fromJSON[T any](t testing.TB, text string) (value T) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		t.Fatal(err)
	}
	return value
}

// batchArgs evaluates the experiments in dir into "out".
func batchArgs(dir string, more ...string) []string {
	return append([]string{"evaluate", "-p", filepath.Join(dir, "experiments"), "-d", filepath.Join(dir, "dataset.yaml"), "-o", "out"}, more...)
}
