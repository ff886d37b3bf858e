package main

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestReview runs testdata/review/*.txtar, which edit review files as a person would:
//
//	decide FILE TEXT DECISION  give the decision to the first group that holds TEXT
//	edit FILE OLD NEW          replace the first match of a regular expression
func TestReview(t *testing.T) {
	params := withModel(t, scriptParams("testdata/review"))
	params.Cmds["decide"] = func(ts *testscript.TestScript, _ bool, args []string) {
		const start = "\n  - decision:"
		parts := strings.Split(ts.ReadFile(args[0]), start)
		for i := 1; i < len(parts); i++ {
			if group, _, _ := strings.Cut(parts[i], "\n\n"); strings.Contains(group, args[1]) {
				parts[i] = " " + args[2] + parts[i][strings.IndexByte(parts[i], '\n'):]
				ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(strings.Join(parts, start)), 0o666))
				return
			}
		}
		ts.Fatalf("no group holds %q", args[1])
	}
	params.Cmds["edit"] = func(ts *testscript.TestScript, _ bool, args []string) {
		text := ts.ReadFile(args[0])
		at := regexp.MustCompile(args[1]).FindStringIndex(text)
		if at == nil {
			ts.Fatalf("nothing matches %q", args[1])
		}
		ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(text[:at[0]]+args[2]+text[at[1]:]), 0o666))
	}
	testscript.Run(t, params)
}
