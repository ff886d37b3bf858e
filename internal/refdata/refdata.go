// Package refdata gives tests the public reference data, which is not part of this repository.
package refdata

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"
)

// Dir returns the data's folder: $ASSAY_TEST_DATA, else ../shared/data beside the checkout.
// It returns "" when the folder is absent.
func Dir() string {
	dir := os.Getenv("ASSAY_TEST_DATA")
	if dir == "" {
		_, here, _, _ := runtime.Caller(0)
		dir = filepath.Join(filepath.Dir(here), "..", "..", "..", "shared", "data")
	}
	if _, err := os.Stat(dir); err != nil {
		return ""
	}
	return dir
}

// Path returns a file or folder of the data, to be read only. It skips the test when the data is absent.
func Path(t testing.TB, name string) string {
	t.Helper()
	dir := Dir()
	if dir == "" {
		t.Skip("no reference data: set ASSAY_TEST_DATA")
	}
	return filepath.Join(dir, filepath.FromSlash(name))
}
