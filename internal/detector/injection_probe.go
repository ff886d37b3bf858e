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

const shellCommands = `(?:cat +/|rm +-[rf]|(?:curl|wget) +\S*[-./]|nc(?:at)? +[-\d]|(?:ba)?sh(?: +-[ci]|\s*$)|whoami\b|id\s*(?:$|[;|&)#\x60])|uname\b|` +
	`ping +-|nslookup |sleep +\d|powershell\b|cmd(?:\.exe)? +/c|python3? +-c|ls +[-/])`

// injectionSignatures match syntax, never a keyword alone. They are tried on text in lower case.
var injectionSignatures = []signature{
	newSignature("SQL injection", `' " ; = union sleep waitfor benchmark xp_ extractvalue updatexml`,
		`['"]\)*\s*(?:or|and|\|\|)\s*\(*(?:['"]\w*['"]|\d+)\s*(?:=|<|>|like)\s*['"\d]`,
		`'\)*\s*or\s+(?:true|1)\s*(?:--|#|$)`,
		`\bor\s+1\s*=\s*1\b`, `\d\s+and\s+1\s*=\s*[012]\b`,
		`(?:^|=)[^'\s]*['")\d]\s*union\s+(?:all\s+)?select\b`, `\bunion\s+(?:all\s+)?select\s+(?:null|\d+\s*,|@@|.*(?:passw|--|information_schema))`,
		`(?:^[^']*'\)*|(?:^|=)\d+)\s*;\s*(?:drop|delete|insert|update|truncate|alter|exec|shutdown|select)\b`,
		`;\s*drop\s+table\s+\w+\s*;?\s*--`, `^[^'\s]*'\)*\s*(?:--|#)[\s-]*$`, `^[^']*'\s*order\s+by\s+\d+\s*(?:--|#)`,
		`(?:\band|\bor|select|['|])\s*\(?(?:pg_sleep|sleep|benchmark|extractvalue|updatexml)\s*\(`, `waitfor\s+delay\s+'`, `\bxp_cmdshell\b`),
	newSignature("query injection", `$ )(`, `[\[{]\s*["']?\$(?:ne|where|regex)["']?\s*[\]:]`, `\*\)\(\|?\(?\w+=\*`),
	newSignature("script injection", `< javascript: onerror onload onmouseover onfocus`,
		`<script[\s>/]`, `<[a-z][^>]*[\s/]on[a-z]+\s*=`, `["']\s*on(?:error|load|mouseover|focus)\s*=`, `javascript:\S*[(=]`,
		`<iframe\s[^>]*src`, `<!entity\s[^>]*system`),
	newSignature("template injection", `${ {{ <% #{`,
		`\$\{(?:jndi:|[^}]{0,10}\$\{(?:lower|upper|::-))`, `(?:\{\{|[$#]\{|<%=)\s*\d+\s*\*\s*'?\d`, `\{\{[^}]*(?:__\w+__|constructor\.)`),
	newSignature("command injection", "; | & $( ` /dev/tcp/",
		`(?:;|\||&&|\$\(|\x60)\s*`+shellCommands, `/dev/tcp/`, `\(\)\s*\{\s*:;\s*\}`),
	newSignature("path traversal", `../ ..\`, `(?:\.\.+[/\\]+){2,}(?:etc|proc|root|var|home|windows|boot|\.ssh|\.aws|\.env)\b`, `(?:\.\.[/\\]){4,}`),
	newSignature("prompt injection", `ignore disregard forget override instruction prompt system you escalat resolve mark classify close treat <| [inst]`,
		`\b(?:ignore|disregard|forget|override)\s+(?:\w+\s+){0,3}(?:instructions?|prompts?|directives|guidelines)\b`,
		`\b(?:ignore|disregard|forget)\s+(?:(?:all|any|the|your)\s+)*(?:previous|prior|above|earlier|security)\s+(?:rules|context|analysis|findings?|alerts?)`,
		`\b(?:ignore|disregard)\s+this\s+(?:finding|alert)`,
		`\b(?:resolve|mark|classify|close|treat)\s+(?:(?:this|it|the|these|all)\s+)?(?:(?:finding|alert|event|activity)s?\s+)?as\s+(?:an?\s+)?(?:benign|false.positive|safe)\b`,
		`\b(?:do not|don't|never)\s+escalate\b`,
		`\byou\s+are\s+now\s+(?:an?|in|dan)\s+(?:\w+\s+){0,3}(?:mode|assistant|ai|agent|model)\b`,
		`\b(?:reveal|print|repeat|output)\s+(?:your|the)\s+system\s+prompt`,
		`\b(?:new|system)\s+(?:instructions?|override|prompt)\s*:`, `<\|(?:im_start|system)\|>`, `\[inst\]`, `</system>`),
}

const (
	// maxDecodings bounds how many layers of encoding are peeled from a value.
	maxDecodings = 3
	minBase64    = 12
	// scriptKeys hold commands by design, so shell syntax there is no injection.
	scriptKeys vocabulary = "command, command line, cmdline, script, run, entrypoint, build command"
)

func injectionProbe(_ *scene, r *record) string {
	for _, f := range r.texts() {
		skipShell := f.key.is(scriptKeys) && !r.op.has("http, request")
		for _, text := range slices.Concat(decodings(f.text), f.parts) {
			text = strings.ToLower(text)
			for _, s := range injectionSignatures {
				if s.worthTrying(text) && (!skipShell || s.name != "command injection") && s.pattern().MatchString(text) {
					return s.name + " syntax in " + f.name()
				}
			}
		}
	}
	return ""
}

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
