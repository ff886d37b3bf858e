//go:build unix

package main

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"assay/internal/engine/publish"
	"assay/internal/sys/atomicfile"
	"assay/internal/sys/digest"
	"assay/internal/testkit/refdata"
)

var evaluateRecorded = []string{"evaluate", "experiment", "-d", "dataset.yaml", "--no-plots"}

// recordedWorkspace holds an experiment as EthiBench left it, whose folder assay has yet to move aside.
func recordedWorkspace(t *testing.T) *workspace {
	w := newWorkspace(t)
	w.must(os.CopyFS(w.dir, os.DirFS("testdata/recorded")))
	return w
}

// experiment returns the experiment's files: input, recording and results.
func (w *workspace) experiment() map[string]digest.Digest {
	files := w.tree("experiment")
	// A kill while the snapshot is written leaves a hidden file in the recording, where nothing is ever deleted.
	maps.DeleteFunc(files, func(name string, _ digest.Digest) bool {
		return strings.HasPrefix(name, "recorded_outputs/") && strings.HasPrefix(path.Base(name), atomicfile.TempPrefix)
	})
	return files
}

func cleanResult(t *testing.T) map[string]digest.Digest {
	w := recordedWorkspace(t)
	w.assay(evaluateRecorded...)
	return w.experiment()
}

func (w *workspace) wantRecovery(fault string, clean map[string]digest.Digest) {
	w.Helper()
	// Whatever the fault left is whole, or says that it is not.
	if manifest, err := publish.Open(w.path("experiment/evaluation_outputs")); err == nil {
		files := w.tree("experiment/evaluation_outputs")
		for name, sum := range manifest.Commands["evaluate"].Files {
			if files[name] != sum {
				w.Fatalf("after %s the folder is marked done, and %s is wrong", fault, name)
			}
		}
	}
	w.assay(evaluateRecorded...)
	w.wantSame("the run after "+fault, w.experiment(), clean)
}

// killAt kills a run once it has made that many files, which spreads the kills over its whole
// course on a machine of any speed. It reports whether the run was still going.
func (w *workspace) killAt(files int, args ...string) bool {
	count := func() (n int) {
		_ = filepath.WalkDir(w.dir, func(string, fs.DirEntry, error) error {
			n++
			return nil
		})
		return n
	}
	limit, cmd := count()+files, w.command("assay", args...)
	w.must(cmd.Start())
	done := make(chan error)
	go func() { done <- cmd.Wait() }()
	for count() < limit {
		select {
		case <-done:
			return false
		case <-time.After(100 * time.Microsecond):
		}
	}
	_ = cmd.Process.Kill()
	return <-done != nil
}

func TestKilledAtAnyPoint(t *testing.T) {
	t.Parallel()
	clean := cleanResult(t)
	for files := 0; files < len(clean)+60; files += 6 {
		w := recordedWorkspace(t)
		w.killAt(files, evaluateRecorded...)
		w.wantRecovery(fmt.Sprintf("a kill at file %d", files), clean)
	}
}

func TestFullDisk(t *testing.T) {
	t.Parallel()
	clean := cleanResult(t)
	// A limit on the size of files fails writes half way, as a full disk does, and needs no privilege.
	for _, blocks := range []int{0, 1, 4, 10, 20, 40} {
		for _, warmCache := range []bool{false, true} {
			w := recordedWorkspace(t)
			if warmCache {
				w.assay(evaluateRecorded...)
				w.must(os.RemoveAll(w.path("experiment/evaluation_outputs")))
			}
			failed := w.try("sh", "-c", fmt.Sprintf("ulimit -f %d && exec assay %s", blocks, strings.Join(evaluateRecorded, " ")))
			if failed.ExitCode() != 2 || !strings.Contains(failed.stderr, "file too large") || failed.stdout != "" {
				t.Errorf("with %d blocks: %v\n%s%s", blocks, failed.ProcessState, failed.stdout, failed.stderr)
			}
			w.wantRecovery("a full disk", clean)
		}
	}
}

func TestDamagedCache(t *testing.T) {
	t.Parallel()
	w := recordedWorkspace(t)
	w.assay(evaluateRecorded...)
	clean, rng := w.experiment(), rand.New(rand.NewPCG(1, 1))
	damages := []func(name string){
		func(name string) { w.must(os.Remove(w.path(name))) },
		func(name string) { w.must(os.Truncate(w.path(name), 10)) },
		func(name string) {
			w.edit(name, func(data []byte) []byte {
				data[rng.IntN(len(data))] ^= 1
				return data
			})
		},
	}
	for _, share := range []float64{0.2, 0.2, 0.5, 0.5, 1, 1} {
		for _, name := range slices.Sorted(maps.Keys(w.tree(".cache"))) {
			if rng.Float64() < share {
				damages[rng.IntN(len(damages))](path.Join(".cache", name))
			}
		}
		w.must(os.RemoveAll(w.path("experiment/evaluation_outputs")))
		w.wantRecovery("damage to the cache", clean)
	}
}

func TestRunsAtOnceWhileTheCacheIsEmptied(t *testing.T) {
	t.Parallel()
	clean := cleanResult(t)
	for round := range 6 {
		w := recordedWorkspace(t)
		emptying := round%2 == 1
		results := make(chan error)
		const runs = 3
		for range runs {
			go func() {
				output, err := w.command("assay", evaluateRecorded...).CombinedOutput()
				// A run that keeps losing its results may give up as incomplete, and no other way.
				if exit, ok := errors.AsType[*exec.ExitError](err); err == nil || emptying && ok && exit.ExitCode() == 3 {
					results <- nil
				} else {
					results <- fmt.Errorf("%w\n%s", err, output)
				}
			}()
		}
		for pending := runs; pending > 0; {
			select {
			case err := <-results:
				if pending--; err != nil {
					t.Error(err)
				}
			case <-time.After(time.Millisecond):
				if emptying {
					w.assay("cache", "gc", "--all")
				}
			}
		}
		if !emptying {
			w.wantSame("three runs at once", w.experiment(), clean)
		}
		w.wantRecovery("runs at once", clean)
	}
}

// The real recordings are large enough for blobs of their own, which the small one is not.
func TestKilledOnThePublishedData(t *testing.T) {
	t.Parallel()
	prepare := func() *workspace {
		w := newWorkspace(t)
		w.must(os.CopyFS(w.path("experiment"), os.DirFS(refdata.Path(t, "ethibench/experiments/strix-sonnet"))))
		w.must(os.CopyFS(w.path("gt"), os.DirFS(refdata.Path(t, "ethibench/gt"))))
		w.must(os.Symlink(refdata.Path(t, "ethibench/dataset.yaml"), w.path("dataset.yaml")))
		return w
	}
	w := prepare()
	w.assay(evaluateRecorded...)
	clean := w.experiment()
	w = prepare()
	for w.killAt(25, evaluateRecorded...) {
	}
	w.wantRecovery("repeated kills", clean)
}
