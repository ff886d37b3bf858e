package markup

import (
	"fmt"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

var latexSymbols = map[rune]string{
	'\\': `\textbackslash{}`, '{': `\{`, '}': `\}`, '$': `\$`, '&': `\&`, '#': `\#`, '%': `\%`, '_': `\_`,
	'^': `\textasciicircum{}`, '~': `\textasciitilde{}`, '<': `\textless{}`, '>': `\textgreater{}`, '|': `\textbar{}`,
	'"': `\texttt{\char34}`, '`': "{`}", '\'': `{'}`,
	'[': `{[}`, ']': `{]}`, '*': `{*}`, // after \\ they would be read as its arguments
	'±': `$\pm$`, '×': `$\times$`, '−': `$-$`, '≥': `$\geq$`, '≤': `$\leq$`, 'Δ': `$\Delta$`,
	'–': `\textendash{}`, '—': `\textemdash{}`, '…': `\dots{}`,
	'ß': `\ss{}`, 'æ': `\ae{}`, 'Æ': `\AE{}`, 'œ': `\oe{}`, 'Œ': `\OE{}`, 'ø': `\o{}`, 'Ø': `\O{}`, 'ł': `\l{}`, 'Ł': `\L{}`,
}

// latexAccents maps combining marks to the accent commands that every font encoding has.
var latexAccents = map[rune]byte{
	0x300: '`', 0x301: '\'', 0x302: '^', 0x303: '~', 0x304: '=', 0x306: 'u',
	0x307: '.', 0x308: '"', 0x30a: 'r', 0x30b: 'H', 0x30c: 'v', 0x327: 'c',
}

// LaTeX returns s as ASCII that pdflatex sets with no package loaded.
// A character that its fonts lack is spelled out, as [U+4E2D].
func LaTeX(s string) string {
	var b strings.Builder
	var previous rune
	for _, r := range norm.NFC.String(Terminal(s)) {
		switch symbol, special := latexSymbols[r]; {
		case special:
			b.WriteString(symbol)
		case r == '-' && previous == '-':
			b.WriteString("{}-")
		case r <= unicode.MaxASCII:
			b.WriteRune(r)
		default:
			b.WriteString(latexLetter(r))
		}
		previous = r
	}
	return b.String()
}

func latexLetter(r rune) string {
	parts := []rune(norm.NFD.String(string(r)))
	if len(parts) == 2 && parts[0] <= unicode.MaxASCII && unicode.IsLetter(parts[0]) {
		if accent, ok := latexAccents[parts[1]]; ok {
			return fmt.Sprintf(`\%c{%c}`, accent, parts[0])
		}
	}
	return fmt.Sprintf("{[}U+%04X{]}", r)
}
