package rules

import (
	"cmp"
	"slices"
)

// lineTolerance is how far from an entry's lines a finding may point.
const lineTolerance = 10

// file is a file of the truth, with its entries.
type file struct {
	name     string
	anywhere []int  // the entries without a line
	spans    []span // a search tree: by first line, with the root of any stretch in its middle
}

type span struct {
	entry       int
	first, last int64
	reach       int64 // the last line of any span in the stretch that this one is the root of
}

func (f *file) add(entry int, first, last int64) {
	if first == 0 {
		f.anywhere = append(f.anywhere, entry)
	} else {
		f.spans = append(f.spans, span{entry: entry, first: first - lineTolerance, last: max(first, last) + lineTolerance})
	}
}

func (f *file) finish() {
	slices.SortStableFunc(f.spans, func(a, b span) int { return cmp.Compare(a.first, b.first) })
	setReach(f.spans)
}

func setReach(spans []span) int64 {
	if len(spans) == 0 {
		return 0
	}
	middle := len(spans) / 2
	spans[middle].reach = max(spans[middle].last, setReach(spans[:middle]), setReach(spans[middle+1:]))
	return spans[middle].reach
}

func (f *file) visitNear(line int64, visit func(entry int)) {
	for _, entry := range f.anywhere {
		visit(entry)
	}
	if line > 0 {
		visitSpans(f.spans, line, visit)
	}
}

func visitSpans(spans []span, line int64, visit func(entry int)) {
	middle := len(spans) / 2
	if len(spans) == 0 || spans[middle].reach < line {
		return
	}
	visitSpans(spans[:middle], line, visit)
	if root := spans[middle]; root.first <= line {
		if line <= root.last {
			visit(root.entry)
		}
		visitSpans(spans[middle+1:], line, visit)
	}
}
