package gate

import "testing"

func TestOnlyWhatWasABaselineMayBeReplaced(t *testing.T) {
	const whole = "{\n  \"version\": 1,\n  \"subset\": [\"a\"],\n  \"evaluate\": {\"judge\": \"rules\", \"runs\": 3}\n}\n"
	replaced := []string{
		"{}", "\ufeff" + whole, whole + whole, `{"evaluate": {"judge": "rules"}}`, `{"total_caught": 3, "note": "ZIRAN's"}`,
		"<<<<<<< ours\n" + whole + "=======\n" + whole + ">>>>>>> theirs\n",
		`{"owner": "me", "version": 1, "evaluate": {"judge": oops}}`,
	}
	for end := range len(whole) + 1 {
		replaced = append(replaced, whole[:end])
	}
	for _, text := range replaced {
		if _, ok := salvage([]byte(text)); !ok {
			t.Errorf("refused: %q", text)
		}
	}
	for _, text := range []string{
		`{"id": "sqli", "name": "SQL injection"}` + "\n" + `{"id": "xss"}`, `{"version": 1}` + "\n" + `{"version": 1}`, `{"subset": "shop"}`,
		`{"name": "app", "version": "1.0.0"}`, `{"version": 1, "results": []}`, `{"version": 1, "evaluate": true}`, `{"id": "cut sho`,
		"[]", "null", "- subset: shop\n", "{subset: shop}", "id,name\n", "An example:\n" + whole, "PAR1\x00\x01",
	} {
		if _, ok := salvage([]byte(text)); ok {
			t.Errorf("taken for a baseline: %q", text)
		}
	}
}
