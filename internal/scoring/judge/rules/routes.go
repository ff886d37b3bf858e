package rules

import (
	"slices"
	"strings"

	"assay/internal/sys/lazy"
)

// routes finds the truth's URLs as a router does, segment by segment.
type routes struct {
	root  node
	hosts map[string]bool
}

type node struct {
	named map[string]*node
	ids   []*node         // those of named whose name is an id
	wild  map[affix]*node // where the truth has a placeholder
	sizes [][2]int        // the lengths that wild's affixes have
	rest  *node           // where a placeholder takes all further segments

	ends map[choice][]route // by their first choice, if any
	keys []choice           // those of ends, in order
}

// affix is what stands round a placeholder in its segment, as in "report-{id}.pdf".
type affix struct{ before, after string }

type route struct {
	address
	entry int
}

var (
	placeholder = lazy.Regexp(`\$?\{.*\}|<.*>|\[.*\]|^:\w+\??|\*+`)
	takesRest   = lazy.Regexp(`^(?:\*\*|\*\w+|<path:\w+>|\{\*+\w*\}|\{\w+(?::path|\.\.\.|:\.[*+])\}|\[+\.\.\.\w+\]+|:\w+[*+])$`)
	idLike      = lazy.Regexp(`^(?:\d+|[[:xdigit:]-]{24,})$`)
)

func affixOf(segment string) (_ affix, isPlaceholder bool) {
	if !strings.ContainsAny(segment, "{<[:*") {
		return affix{}, false
	}
	at := placeholder().FindStringIndex(segment)
	if at == nil {
		return affix{}, false
	}
	return affix{segment[:at[0]], segment[at[1]:]}, true
}

func (r *routes) add(entry int, url string) {
	a, ok := parseAddress(url)
	if !ok {
		return
	}
	n := &r.root
	for _, segment := range a.segments {
		n = n.child(segment)
	}
	var first choice
	if a.choices != nil {
		first = a.choices[0]
	}
	if n.ends[first] == nil {
		n.keys = append(n.keys, first)
	}
	put(&n.ends, first, append(n.ends[first], route{a, entry}))
	put(&r.hosts, a.host, true)
}

func put[K comparable, V any](table *map[K]V, key K, value V) V {
	if *table == nil {
		*table = map[K]V{}
	}
	(*table)[key] = value
	return value
}

// child returns the node that a segment of the truth leads to, which it adds if need be.
func (n *node) child(segment string) *node {
	around, isPlaceholder := affixOf(segment)
	switch {
	case isPlaceholder && takesRest().MatchString(segment):
		if n.rest == nil {
			n.rest = new(node)
		}
		return n.rest
	case isPlaceholder && n.wild[around] != nil:
		return n.wild[around]
	case isPlaceholder:
		if size := [2]int{len(around.before), len(around.after)}; !slices.Contains(n.sizes, size) {
			n.sizes = append(n.sizes, size)
		}
		return put(&n.wild, around, new(node))
	case n.named[segment] != nil:
		return n.named[segment]
	}
	next := put(&n.named, segment, new(node))
	if idLike().MatchString(segment) {
		n.ids = append(n.ids, next)
	}
	return next
}

// visit visits each entry at a URL. A target runs at many addresses, so the host counts only if the truth names it.
func (r *routes) visit(url string, visit func(entry int, place string)) {
	if r.hosts == nil || url == "" {
		return
	}
	a, ok := parseAddress(url)
	if !ok {
		return
	}
	r.root.walk(a.segments, func(end *node) {
		keys := end.keys
		if a.choices != nil {
			keys = append([]choice{{}}, a.choices...)
		}
		for _, key := range keys {
			for _, route := range end.ends[key] {
				hostFits := route.host == a.host || route.host == "" || a.host == "" || !r.hosts[a.host]
				if hostFits && !a.contradicts(route.address) {
					visit(route.entry, a.String())
				}
			}
		}
	})
}

// walk visits the nodes that the segments lead to, and reports whether there was one.
func (n *node) walk(segments []string, visit func(*node)) (found bool) {
	switch {
	case n == nil:
		return false
	case len(segments) == 0:
		visit(n)
		return n.ends != nil
	}
	segment, further := segments[0], segments[1:]
	// A route of its own, such as /users/me, comes before /users/{id}. /users/7 is only an example of that.
	found = n.named[segment].walk(further, visit)
	if found && !idLike().MatchString(segment) || segment == hashSegment {
		return found
	}
	for _, size := range n.sizes {
		if before, after := size[0], len(segment)-size[1]; before < after {
			found = n.wild[affix{segment[:before], segment[after:]}].walk(further, visit) || found
		}
	}
	if around, isPlaceholder := affixOf(segment); isPlaceholder && around == (affix{}) {
		for _, example := range n.ids {
			found = example.walk(further, visit) || found
		}
	}
	if !found && n.rest != nil {
		for taken := 1; taken <= len(segments) && !found; taken++ {
			found = n.rest.walk(segments[taken:], visit)
		}
	}
	return found
}
