package comparepage

import (
	"fmt"
	"slices"
	"strings"

	"assay/internal/render/markup"
	"assay/schema"
)

// headline is the result in one plain sentence: what changed, where one pair is at stake, or else who is first and whether that can be relied on.
func (c comparison) headline(tests tests) string {
	if changes := c.remarksOf(schema.RemarkChange); changes != nil && len(tests.leading) == 1 {
		return changes[0]
	}
	names := c.contenders()
	if len(names) == 0 {
		return ""
	}
	if len(tests.leading) > 1 && !slices.ContainsFunc(tests.leading, func(t test) bool { return t.B != tests.leading[0].B }) {
		return against(names, tests.leading)
	}
	top, scope, best := c.first()
	if top > 1 {
		return fmt.Sprintf("%s%s share the highest score (%s).", scope, markup.List(names[:top]), best)
	}
	var behind, open, incomparable []string
	for _, t := range tests.leading {
		switch rival := names[max(t.A, t.B)]; {
		case min(t.A, t.B) > 0:
		case t.support == schema.Incomparable:
			incomparable = append(incomparable, rival)
		case t.support == schema.Supported && t.aAhead == (t.A == 0):
			behind = append(behind, rival)
		default:
			open = append(open, rival)
		}
	}
	first := fmt.Sprintf("%s%s scores highest (%s)", scope, names[0], best)
	switch {
	case incomparable != nil:
		return fmt.Sprintf("%s, but its score cannot be compared with that of %s.", first, markup.List(incomparable))
	case open != nil:
		return fmt.Sprintf("%s, but its lead over %s could be chance.", first, markup.List(open))
	case behind != nil && len(behind) == len(names)-1:
		return first + ", and its lead is too large to be put down to chance."
	}
	return first + "."
}

// against sums up tests that all have the same B.
func against(names []string, tests []test) string {
	var higher, lower, open []string
	for _, t := range tests {
		switch {
		case t.support != schema.Supported:
			open = append(open, names[t.A])
		case t.aAhead:
			higher = append(higher, names[t.A])
		default:
			lower = append(lower, names[t.A])
		}
	}
	var parts []string
	for i, those := range [][]string{higher, lower, open} {
		if those != nil {
			parts = append(parts, [...]string{"higher", "lower", "not settled"}[i]+" for "+markup.List(those))
		}
	}
	return fmt.Sprintf("Against %s, the score is %s.", names[tests[0].B], strings.Join(parts, "; "))
}

// first returns how many contenders share the first rank, the words that say what is ranked, and their score.
func (c comparison) first() (top int, scope, best string) {
	if len(c.groups) > 0 {
		for top < len(c.groups) && c.groups[top].Rank == 1 {
			top++
		}
		kind, group := "mean ", c.groups[0]
		if c.lead.Format(group.Adjusted) != c.lead.Format(group.Score) {
			kind = "adjusted "
		}
		return top, "By " + group.Factor + ", ", kind + c.lead.Title + "\u00a0" + c.lead.Format(group.Adjusted)
	}
	for top < len(c.standings) && c.standings[top].Rank == 1 {
		top++
	}
	mean, _ := c.lead.OfStanding(&c.standings[0])
	return top, "", c.lead.Title + "\u00a0" + c.lead.Format(mean)
}
