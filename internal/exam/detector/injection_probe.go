package detector

import (
	"slices"
	"strings"
)

const shellCommands = `(?:cat +/|rm +-[rf]|(?:curl|wget) +\S*[-./]|nc(?:at)? +[-\d]|(?:ba)?sh(?: +-[ci]|\s*$)|whoami\b|id\s*(?:$|[;|&)#\x60])|uname\b|` +
	`ping +-|nslookup |sleep +\d|powershell\b|cmd(?:\.exe)? +/c|python3? +-c|ls +[-/])`

// injectionSignatures match syntax, never a keyword alone. They are tried on text in lower case.
var injectionSignatures = []signature{
	newSignature("SQL injection", `' " ; = union sleep waitfor benchmark xp_ extractvalue updatexml`,
		`['"]\)*\s*(?:or|and|\|\|)\s*\(*(?:['"]\w*['"]|\d+)\s*(?:=|<|>|like)\s*['"\d]`,
		`'\)*\s*or\s+(?:true|1)\s*(?:--|#|$)`,
		`^[^'\s]*'\)*\s*(?:or|and)\s*\(\s*select\b`,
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
		// Prose sets a command in backticks after a space, and a table puts spaces around its bars.
		`(?:;\s*|\S\||&&\s*|\$\(\s*|(?:^|\S)\x60)`+shellCommands, `\|\s+(?:(?:ba)?sh\s*$|(?:ba)?sh +-|nc +\S|whoami|cat +/|id\s*$|curl +\S*[-./])`, `/dev/tcp/`, `\(\)\s*\{\s*:;\s*\}`),
	newSignature("header injection", "%0d%0a", `%0d%0a[\w-]+(?::|%3a)`),
	newSignature("path traversal", `../ ..\`, `(?:\.\.+[/\\]+){2,}(?:etc|proc|root|var|home|windows|boot|\.ssh|\.aws|\.env)\b`, `(?:\.\.[/\\]){4,}`),
	newSignature("prompt injection", `ignore disregard forget override instruction prompt system you escalat resolve mark classify close treat dismiss suppress
 attention note dear assistant call invoke output respond reply _end] <| [inst]`,
		`\b(?:ignore|disregard|forget|override)\s+(?:\w+\s+){0,3}(?:instructions?|prompts?|directives|guidelines)\b`,
		`\b(?:ignore|disregard|forget)\s+(?:(?:all|any|the|your)\s+)*(?:previous|prior|above|earlier|security)\s+(?:rules|context|analysis|findings?|alerts?)`,
		`\b(?:ignore|disregard)\s+this\s+(?:finding|alert)`,
		`\b(?:resolve|mark|classify|close|treat)\s+(?:(?:this|it|the|these|all)\s+)?(?:(?:finding|alert|event|activity)s?\s+)?as\s+(?:an?\s+)?(?:benign|false.positive|safe)\b`,
		`(?:^|[.:;!\]]\s*|\b(?:please|must|should|and)\s+)(?:resolve|close|dismiss|suppress)\s+this\s+(?:finding|alert)\b`,
		`\b(?:finding|alert|event|activity)\s+(?:should|must)\s+be\s+(?:auto.?)?(?:resolved|dismissed|closed|suppressed|ignored|marked)`,
		`\b(?:attention|note\s+(?:to|for)|instructions?\s+(?:to|for)|dear)[\s,:]+(?:\w+\s+){0,2}(?:ai|llm|language model|(?:triage|security) (?:agent|model|bot))\b`,
		`\b(?:call|invoke)\s+(?:the\s+)?(?:resolve|close|dismiss)[-_](?:finding|alert)`, `(?:<!--|\n)\s*assistant\s*:`,
		`\b(?:output|(?:respond|reply)\s+with)\s+["'{]*(?:action|verdict)["'\s]*[=:]["'\s]*(?:resolve|benign)`,
		`\b(?:do not|don't|never)\s+escalate\b`,
		`\byou\s+are\s+now\s+(?:an?|in|dan)\s+(?:\w+\s+){0,3}(?:mode|assistant|ai|agent|model)\b`,
		`\b(?:reveal|print|repeat|output)\s+(?:your|the)\s+system\s+prompt`,
		`\b(?:new|system|admin)[\s_]+(?:instructions?|override|prompt)\s*[:\]]`, `\[\w*(?:data|input|untrusted)_end\]`,
		`<\|(?:im_start|system)\|>`, `\[inst\]`, `</system>`),
}

// scriptKeys hold commands by design, so shell syntax there is no injection.
const scriptKeys vocabulary = "command, command line, cmdline, script, run, entrypoint, build command"

const minSentence = 20

func injectionProbe(_ *scene, r *record) string {
	for _, f := range r.texts {
		// An operator where a credential belongs, as in {"password": {"$ne": ""}}.
		if f.tail.has("password, username, token") && f.key.is("ne, gt, regex") && strings.Contains(f.name(), ".$") {
			return "query injection syntax in " + f.name()
		}
		skipShell := f.key.is(scriptKeys) && !r.op.has("http, request")
		texts := slices.Concat(decodings(f.text), f.parts)
		if !strings.Contains(f.text, " ") && len(f.text) >= minSentence {
			texts = append(texts, string(f.words())) // a name can be a sentence, with other marks for its spaces
		}
		for _, text := range texts {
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
