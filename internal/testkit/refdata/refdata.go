// Package refdata gives tests the public reference data, which is not part of this repository.
package refdata

import (
	"os"
	"path/filepath"
	"testing"
)

// Dir returns the data's folder: $ASSAY_TEST_DATA, else ../shared/data beside the checkout.
// It returns "" when the folder is absent.
func Dir() string {
	dir := os.Getenv("ASSAY_TEST_DATA")
	if dir == "" {
		dir = filepath.Join(checkout(), "..", "shared", "data")
	}
	if _, err := os.Stat(dir); err != nil {
		return ""
	}
	return dir
}

// Present is asked by a test that cannot go on without the data. Each no adds a line to the
// file $ASSAY_TEST_SKIPS, by which CI counts the tests that were skipped.
func Present() bool {
	if Dir() != "" {
		return true
	}
	if tally, err := os.OpenFile(os.Getenv("ASSAY_TEST_SKIPS"), os.O_APPEND|os.O_WRONLY, 0); err == nil {
		defer tally.Close()
		_, _ = tally.WriteString("skipped\n")
	}
	return false
}

// checkout returns the module's root, which lies above every test's working folder.
func checkout() string {
	dir, _ := os.Getwd()
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			break
		}
	}
	return dir
}

// Path returns a file or folder of the data, to be read only. It skips the test when the data is absent.
func Path(t testing.TB, name string) string {
	t.Helper()
	if !Present() {
		t.Skip("no reference data: set ASSAY_TEST_DATA")
	}
	return filepath.Join(Dir(), filepath.FromSlash(name))
}
