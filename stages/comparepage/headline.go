package comparepage

import (
	"fmt"

	"assay/internal/render/markup"
	"assay/schema"
)

// headline is the result in one plain sentence: what changed, where one pair is at stake, or else who is first and whether that can be relied on.
func (c comparison) headline(tests tests) string {
	if changes := c.remarksOf(schema.RemarkChange); changes != nil {
		return changes[0]
	}
	names := c.contenders()
	if len(names) == 0 {
		return ""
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
