package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"assay/internal/testkit/refdata"
)

func TestMain(m *testing.M) {
	testscript.Main(withoutSettings{m}, map[string]func(){"assay": main})
}

// withoutSettings drops the caller's keys and settings before the tests run, so that even a
// command run in this process cannot reach a real model.
type withoutSettings struct{ *testing.M }

func (m withoutSettings) Run() int {
	setting := regexp.MustCompile(`^(ASSAY|ETHIBENCH|MALLCOP|ZIRAN)_|_API_KEY$`)
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); setting.MatchString(name) && !strings.HasPrefix(name, "ASSAY_TEST_") {
			_ = os.Unsetenv(name)
		}
	}
	return m.M.Run()
}

// TestScripts runs testdata/script/*.txtar against the real binary. Each script has its own
// cache and verdict store and none of the caller's variables, so no key can reach it.
func TestScripts(t *testing.T) {
	testscript.Run(t, scriptParams("testdata/script"))
}

// scriptParams gives scripts $REPO (the checkout), $DATA (the reference data), the
// condition [data], and the commands below.
func scriptParams(dir string) testscript.Params {
	return testscript.Params{
		Dir:                 dir,
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			repo, err := filepath.Abs("../..")
			env.Setenv("REPO", repo)
			env.Setenv("DATA", refdata.Dir())
			env.Setenv("HOME", env.WorkDir)
			env.Setenv("ASSAY_CACHE", filepath.Join(env.WorkDir, ".cache"))
			env.Setenv("ASSAY_VERDICTS", filepath.Join(env.WorkDir, ".verdicts"))
			return err
		},
		Condition: func(name string) (bool, error) {
			if name != "data" {
				return false, errors.New("unknown condition")
			}
			return refdata.Present(), nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits":   cmdExits,
			"copydir": cmdCopyDir,
		},
	}
}

// exits STATUS PROGRAM ARGS... is exec for a given exit status.
func cmdExits(ts *testscript.TestScript, _ bool, args []string) {
	want, err := strconv.Atoi(args[0])
	ts.Check(err)
	got := 0
	if err := ts.Exec(args[1], args[2:]...); err != nil {
		exit, ok := errors.AsType[*exec.ExitError](err)
		if !ok {
			ts.Fatalf("%v", err)
		}
		got = exit.ExitCode()
	}
	if got != want {
		ts.Fatalf("exit status %d, want %d", got, want)
	}
}

// copydir FROM TO makes a writable copy of a folder.
func cmdCopyDir(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(os.CopyFS(ts.MkAbs(args[1]), os.DirFS(ts.MkAbs(args[0]))))
}
