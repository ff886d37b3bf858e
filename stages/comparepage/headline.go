package comparepage

import (
	"fmt"

	"assay/internal/render/markup"
	"assay/schema"
)

// headline is the result in one sentence, with no statistics: who is first, and whether that can be relied on.
func (c comparison) headline(tests tests) string {
	var top []string
	for _, s := range c.standings {
		if s.Rank == 1 {
			top = append(top, s.Experiment)
		}
	}
	if len(top) == 0 {
		return ""
	}
	mean, _ := c.lead.OfStanding(&c.standings[0])
	best := c.lead.Title + " " + c.lead.Format(mean)
	if len(top) > 1 {
		return fmt.Sprintf("%s share the highest score (%s).", markup.List(top), best)
	}
	rivals := map[schema.Support][]string{}
	for _, t := range tests.rows {
		if t.A == 0 && t.Metric == c.lead.Title {
			rivals[t.support] = append(rivals[t.support], c.standings[t.B].Experiment)
		}
	}
	first := fmt.Sprintf("%s scores highest (%s)", top[0], best)
	switch {
	case rivals[schema.Incomparable] != nil:
		return fmt.Sprintf("%s, but its score cannot be compared with that of %s.", first, markup.List(rivals[schema.Incomparable]))
	case rivals[schema.Unsettled] != nil || rivals[schema.Untestable] != nil:
		return fmt.Sprintf("%s, but its lead over %s could be chance.", first, markup.List(append(rivals[schema.Unsettled], rivals[schema.Untestable]...)))
	case rivals[schema.Supported] != nil:
		return first + ", and its lead is too large to be put down to chance."
	}
	return first + "."
}
