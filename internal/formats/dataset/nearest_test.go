package dataset

import (
	"fmt"
	"testing"
)

func TestNearestAmongFewAndMany(t *testing.T) {
	for _, n := range []int{50, 5000} {
		ids := make([]string, n)
		for i := range ids {
			ids[i] = fmt.Sprintf("App-%d", n-i)
		}
		for name, want := range map[string]string{"app-42": "App-42", "APP-7": "App-7"} {
			if got := NearestAmong(ids)(name); got != want {
				t.Errorf("of %d ids, the nearest to %q is %q, want %q", n, name, got, want)
			}
		}
	}
}
