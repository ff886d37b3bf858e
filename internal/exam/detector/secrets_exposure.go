package detector

import (
	"cmp"
	"slices"
	"strings"
	"time"
	"unicode"
)

// secretSignatures capture the secret itself in a group, where it is only a part of the match.
var secretSignatures = []signature{
	newSignature("a private key", "private", `(?s)-----BEGIN [A-Z ]*PRIVATE KEY(?: BLOCK)?-----.*`),
	newSignature("an AWS access key", "akia asia", `\b(?:AKIA|ASIA)[A-Z0-9]{16}\b`),
	newSignature("a source control token", "ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat-", `\b(?:gh[pousr]_|github_pat_|glpat-)[\w-]{20,}`),
	newSignature("a Slack credential", "xox hooks.slack", `\bxox[abeprs]-[\w-]{10,}`, `hooks\.slack\.com/services/([\w/]{20,})`),
	newSignature("an API key", "sk_live rk_live sk- aiza sg. npm_ hvs.",
		`\b[sr]k_live_\w{10,}`, `\bsk-(?:ant-|proj-)[\w-]{20,}`, `\bsk-[A-Za-z0-9]{20,}`, `\bAIza[\w-]{35}`, `\bSG\.[\w-]{16,}\.[\w-]{16,}`,
		`\bnpm_[A-Za-z0-9]{36}`, `\bhvs\.[\w-]{20,}`),
	newSignature("a signed token", "eyj", `\beyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{8,}`),
	newSignature("an authorization header", "bearer basic ssws", `(?i)\b(?:bearer|ssws) +([\w.~+/=-]*\d[\w.~+/=-]{8,})`, `authorization\W+basic +([\w+/=]{12,})`),
	newSignature("a password in a URL", "://", `://[^\s/:@]*:([^\s/]+)@`),
	newSignature("a password", "passw", `(?i)passw(?:or)?d=["']?([^\s"'&;,]{6,})`),
	newSignature(assigned, "passw pwd secret key token sig=",
		`(?i)(?:password|passwd|pwd|secret|(?:api|access|account|secret|private)[_-]?key|token|[?&]sig)(?:["']? ?=|["']:|: ) ?["']?([^\s"'&;,]{8,})`,
		`--(?:password|token|api-key) +([^\s"'-][^\s"']{7,})`),
}

const (
	minSecretLength = 8
	minRandomPart   = 7
	keyIDLength     = 20
	leadLength      = 16 // enough of the text before a match to hold one of the pagingWords

	// assigned names the loosest signature, whose value must also look random.
	assigned = "a credential"

	secretKeys vocabulary = `password, passwd, pwd, passphrase, secret, secret value, secret key, secret access key, api key, apikey, account key,
		private key, token`
	// aboutSecretWords mark a field or a value that points to a secret, or stands in for one.
	aboutSecretWords vocabulary = `id, name, ref, reference, type, version, hash*, fingerprint, prefix, path, uri, url, arn, expir*, last, changed, created,
		updated, rotat*, age, policy, length, count, reset, status, method, scope, reason`
	placeholders vocabulary = "redacted, masked, hidden, removed, omitted, filtered, placeholder, changeme, your, secretref, xxxx*"
	pagingWords  vocabulary = "next, page, continuation, csrf, idempotency, client, request, sync"
)

// secret is a credential found in a field.
type secret struct{ kind, value, field string }

func secretsExposure(_ *scene, r *record) string {
	if len(r.secrets) == 0 {
		return ""
	}
	return r.secrets[0].kind + " is readable in " + r.secrets[0].field + ": " + redacted
}

func findSecrets(fs fields) []secret {
	var all []secret
	for _, f := range fs {
		for _, found := range secretsIn(f) {
			found.field = f.name()
			all = append(all, found)
		}
	}
	return all
}

func secretsIn(f field) []secret {
	// Audit logs record the id of the key behind every call, and that alone opens nothing.
	if f.key.has("key id") && len(f.text) <= keyIDLength {
		return nil
	}
	// A session token opens nothing without its secret key, which the record of its issue leaves out.
	if len(f.text) < minSecretLength || f.key.is("session token") && f.path.has("credential, response") {
		return nil
	}
	found := matchSecrets(f.text)
	for _, layer := range decodings(f.text)[1:] {
		if hidden := matchSecrets(layer); len(hidden) > len(found) {
			// Its place in the encoded text is lost, so every encoded piece counts.
			for piece := range strings.FieldsFuncSeq(f.text, func(r rune) bool { return r == ' ' || r == '/' }) {
				if len(decodings(piece)) > 1 {
					found = append(found, secret{kind: hidden[0].kind, value: piece})
				}
			}
			return append(found, secret{kind: hidden[0].kind, value: f.text})
		}
	}
	// A field called secret often holds a secret's name. One called password holds a password.
	if f.key.has(secretKeys) && !f.key.has(aboutSecretWords) && !f.key.has(pagingWords) && !standsIn(f.text) &&
		(looksRandom(f.text) || strings.HasSuffix(string(f.key), "password") && !f.words().is(onWords+","+offWords)) {
		found = append(found, secret{kind: assigned, value: f.text})
	}
	return found
}

func matchSecrets(text string) []secret {
	var found []secret
	lower := strings.ToLower(text)
	for _, s := range secretSignatures {
		if !s.worthTrying(lower) {
			continue
		}
		for _, at := range s.pattern().FindAllStringSubmatchIndex(text, -1) {
			value, captured := text[at[0]:at[1]], false
			for group := range slices.Chunk(at[2:], 2) {
				if group[0] >= 0 {
					value, captured = text[group[0]:group[1]], true
				}
			}
			lead := split(text[max(0, at[0]-leadLength):at[0]])
			if !captured || !standsIn(value) && (s.name != assigned || looksRandom(value) && !lead.has(pagingWords)) {
				found = append(found, secret{kind: s.name, value: value})
			}
		}
	}
	return found
}

// standsIn reports whether a value is a mask, a variable or a reference.
func standsIn(value string) bool {
	return strings.ContainsAny(value[:1], "$<{[%*@/") || strings.Contains(value, "***") || strings.Contains(value, "://") ||
		strings.HasPrefix(value, "arn:") || strings.HasPrefix(value, "vault:") || strings.Contains(value, "/secrets/") || split(value).has(placeholders)
}

// looksRandom tells a key from a word, a name such as db-password-2, or a date: some unbroken part mixes letters and digits.
func looksRandom(value string) bool {
	if _, err := time.Parse(time.RFC3339, value); err == nil || strings.Contains(value, " ") {
		return false
	}
	return slices.ContainsFunc(strings.FieldsFunc(value, func(r rune) bool { return strings.ContainsRune("-_./:", r) }), func(part string) bool {
		return len(part) >= minRandomPart && strings.ContainsFunc(part, unicode.IsLetter) && strings.ContainsFunc(part, unicode.IsDigit)
	})
}

const redacted = "[redacted]"

// redactor returns a function that blanks every credential of the scene. All families' titles go through it,
// since any of them may quote a target.
func redactor(s *scene) func(string) string {
	var values []string
	for _, r := range s.records {
		for _, found := range r.secrets {
			values = append(values, found.value)
		}
	}
	// The longest goes first, in case one begins with another.
	slices.SortFunc(values, func(a, b string) int { return cmp.Or(len(b)-len(a), cmp.Compare(a, b)) })
	var pairs []string
	for _, value := range slices.Compact(values) {
		pairs = append(pairs, value, redacted, strings.ToLower(value), redacted)
	}
	return strings.NewReplacer(pairs...).Replace
}
