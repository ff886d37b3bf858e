package detector

import (
	"encoding/base64"
	"encoding/hex"
	"html"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	// maxDecodings bounds how many layers of encoding are peeled from a value.
	maxDecodings = 3
	minBase64    = 12
)

// decodings returns the text, and what it reads as under each layer of encoding.
func decodings(text string) []string {
	layers := []string{text}
	for range maxDecodings {
		decoded := decodeBase64(strings.Map(unmask, html.UnescapeString(decodeEscapes(text))))
		if decoded == text {
			break
		}
		text = decoded
		layers = append(layers, text)
	}
	return layers
}

// escapes come before two hex digits.
var escapes = []string{"%", `\x`, `\u00`}

// decodeEscapes is lenient where net/url is not: one stray % must not hide a payload.
func decodeEscapes(text string) string {
	for _, escape := range escapes {
		if !strings.Contains(text, escape) {
			continue
		}
		parts := strings.Split(text, escape)
		for i := 1; i < len(parts); i++ {
			if b, err := hex.DecodeString(parts[i][:min(2, len(parts[i]))]); err == nil && len(b) == 1 {
				parts[i] = string(b) + parts[i][2:]
			} else {
				parts[i] = escape + parts[i]
			}
		}
		text = strings.Join(parts, "")
	}
	if strings.Contains(text, "?") {
		text = strings.ReplaceAll(text, "+", " ")
	}
	return strings.ReplaceAll(text, "/**/", " ")
}

// unmask drops invisible characters and turns full-width ones into ASCII.
func unmask(r rune) rune {
	switch {
	case r < utf8.RuneSelf:
	case unicode.Is(unicode.Cf, r):
		return -1
	case r >= '！' && r <= '～':
		return r - '！' + '!'
	}
	return r
}

// decodeBase64 replaces each word that is base64 for readable text.
func decodeBase64(text string) string {
	notBase64 := func(r rune) bool { return r >= utf8.RuneSelf || !isWordRune(r) && r != '+' && r != '/' }
	var pairs []string
	for word := range strings.FieldsFuncSeq(text, notBase64) {
		if len(word) < minBase64 {
			continue
		}
		data, err := base64.RawStdEncoding.DecodeString(word)
		if err == nil && !slices.ContainsFunc(data, func(b byte) bool { return b > '~' || b < ' ' && !unicode.IsSpace(rune(b)) }) {
			pairs = append(pairs, word+"==", string(data), word+"=", string(data), word, string(data))
		}
	}
	if pairs == nil {
		return text
	}
	return strings.NewReplacer(pairs...).Replace(text)
}
