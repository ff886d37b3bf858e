package detector

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"assay/internal/sys/lazy"
)

// This file tells config-drift which way a setting moved.

const (
	settingKeys vocabulary = "config key, setting, setting name, property, property name, parameter, attribute, field, key, flag"
	beforeWords vocabulary = "old, previous, prev, prior, before, from, original"
	afterWords  vocabulary = "new, after, to, current, updated"
	// fillerWords are all that a key such as new_value holds; the setting is then named elsewhere.
	fillerWords vocabulary = "value, state, status, enabled, day, setting"
	negators    vocabulary = "disabl*, block, blocked, deny, restrict*, prevent*, no, skip*, ignore"

	moreIsSafer vocabulary = "retention, retain*, min, minimum, tls, review*, approv*, history, backup, daily quota, daily cap, default ttl, time to live"
	lessIsSafer vocabulary = "lifetime, session timeout, session duration, max age, lockout threshold, max attempt"

	// Beyond on and off, a safeguard may have a full mode and a lesser one.
	fullModes   vocabulary = "allow, allowed, continuous, locked, prevention, enforce, standard, premium"
	lesserModes vocabulary = "deny, denied, free, periodic, unlocked, detection, report only, audit, enabled for reporting but not enforced"

	// shortRetention, in days, is a weakening even when the earlier value is not logged.
	shortRetention = 3
)

type direction int

const (
	weaker   direction = -1
	unclear  direction = 0
	stronger direction = 1
)

var (
	amountPattern = lazy.Regexp(`(\d+(?:[._]\d+)?) ?([hdwmy]?)`)
	// arrowPattern reads "retention 90d -> 7d" and "retention cut from 90 days to 7 days".
	arrowPattern = lazy.Regexp(`([^,;]*?)(\d[\w.]*(?: (?:day|week|month|year)s?)?|true|false|enabled|disabled|continuous|locked) ?(?:->|→|=>|to) ?([\w.]+(?: (?:day|week|month|year)s?)?)`)
	daysPerUnit  = map[string]float64{"": 1, "h": 1.0 / 24, "d": 1, "w": 7, "m": 30, "y": 365}
)

// change is one setting's values. The earlier one may be unknown.
type change struct {
	name          string
	subject       words
	before, after string
}

// settingChange returns the first setting that a record weakens. Failing that, it says whether any was strengthened.
func settingChange(r *record) (name string, overall direction) {
	for _, c := range changes(r) {
		switch c.direction() {
		case weaker:
			return c.name, weaker
		case stronger:
			// A setting that is merely on may be the bystander of a deletion.
			if c.before != "" || !r.op.has(removeVerbs) && c.subject.has(negators) {
				overall = stronger
			}
		}
	}
	return "", overall
}

func changes(r *record) []change {
	// Without a field that names the setting, the operation does.
	unnamed := change{name: r.fields.first(settingKeys)}
	unnamed.subject = split(unnamed.name)
	if !unnamed.subject.has(safeguards + "," + exposures + "," + moreIsSafer + "," + lessIsSafer + "," + networkRules) {
		unnamed = change{name: r.Type, subject: split(r.Type)}
		if !unnamed.subject.has("local auth*") {
			unnamed.subject = r.op.without("disable, disabled")
		}
	}
	configures := r.op.has(changeVerbs) || r.op.has("config, setting, policy")

	var found []change
	for _, f := range r.fields {
		marked := f.path.has(afterWords)
		if f.path.has(beforeWords) || !marked && !configures {
			continue
		}
		rest := f.path.without(afterWords)
		c := change{name: f.name(), subject: rest}
		switch {
		case rest.without(fillerWords) == "" && (marked || !f.key.is("status")):
			c = unnamed
		case f.path.has(sessionFacts), !marked && f.key.is("mfa, auth, sso"):
			continue
		}
		c.after = f.text
		if i := slices.IndexFunc(r.fields, func(old field) bool {
			return old.path.has(beforeWords) && old.path.without(beforeWords) == rest
		}); i >= 0 {
			c.before = r.fields[i].text
		}
		found = append(found, c)
	}
	for _, match := range arrowPattern().FindAllStringSubmatch(fold(r.fields.first(summaryKeys)), -1) {
		if subject := split(match[1]); subject.has(moreIsSafer) || subject.has(lessIsSafer) {
			found = append(found, change{unnamed.name, subject, match[2], match[3]})
		}
	}
	return found
}

// sessionFacts describe the caller, not the resource: mfa_used=false changes nothing.
const sessionFacts vocabulary = "used, satisfied, authenticated, verified, present, session context, user identity, ip, tls detail"

func (c change) direction() direction {
	before, after := split(c.before), split(c.after)
	if before == after || c.subject.has(harmlessWords) {
		return unclear
	}
	was, hadAmount := amount(c.before)
	is, hasAmount := amount(c.after)
	switch {
	case hadAmount && hasAmount && c.subject.has(lessIsSafer):
		return sign(is < was)
	case hadAmount && hasAmount && c.subject.has(moreIsSafer):
		return sign(is > was)
	case hasAmount && is > 0 && is <= shortRetention && c.subject.has("retention"), before != "" && after == "" && c.subject.has(networkRules):
		return weaker
	case c.subject.has("visibility, acl") && after.has("public"), c.subject.has("default action") && after.is("allow"):
		return weaker
	}
	on := after.is(onWords + "," + fullModes)
	if !on && !after.is(offWords+","+lesserModes) {
		return unclear
	}
	on = on != c.subject.has(negators+", access block")
	switch {
	case c.subject.has(exposures):
		return sign(!on)
	case c.subject.has(safeguards):
		return sign(on)
	}
	return unclear
}

func sign(safer bool) direction {
	if safer {
		return stronger
	}
	return weaker
}

// amount reads the first number of a value such as 90, "P7D", "1 year" or "TLS1_2". Spans of time come out in days.
func amount(text string) (float64, bool) {
	if text == "-1" || split(text).is("unlimited, forever, indefinite") {
		return math.MaxFloat64, true
	}
	match := amountPattern().FindStringSubmatch(fold(text))
	if match == nil {
		return 0, false
	}
	n, err := strconv.ParseFloat(strings.Replace(match[1], "_", ".", 1), 64)
	return n * daysPerUnit[match[2]], err == nil
}
