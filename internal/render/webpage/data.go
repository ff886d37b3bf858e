package webpage

import (
	"io"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"
)

// Data streams a list into the page, for the script to read as data(name).
// fill runs when the page is written, and no item is held.
func Data[T any](name string, fill func(add func(T))) g.Node {
	return h.Script(h.Type("application/json"), h.ID("data-"+name), g.NodeFunc(func(w io.Writer) error {
		// With "<" escaped, no text can close the element.
		encoder := jsontext.NewEncoder(w, jsontext.EscapeForHTML(true), jsontext.AllowInvalidUTF8(true))
		err := encoder.WriteToken(jsontext.BeginArray)
		fill(func(item T) {
			if err == nil {
				err = json.MarshalEncode(encoder, &item)
			}
		})
		if err != nil {
			return err
		}
		return encoder.WriteToken(jsontext.EndArray)
	}))
}

// Items is Data for items at hand.
func Items[T any](name string, items []T) g.Node {
	return Data(name, func(add func(T)) {
		for _, item := range items {
			add(item)
		}
	})
}

// Clip cuts s to about limit bytes, and marks the cut.
func Clip(s string, limit int) string {
	if len(s) <= limit {
		return s
	}
	for limit > 0 && !utf8.RuneStart(s[limit]) {
		limit--
	}
	return strings.TrimSpace(s[:limit]) + " […]"
}
