package browsertest

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/chromedp/chromedp"

	"assay/internal/render/markup"
	"assay/internal/stats/column"
)

// Count is a link to a list, and what the list then said.
type Count struct {
	Link    string
	Text    string   // the count that the link shows, or "" for a rate or a name
	Rows    int      // how many the list has
	Figures []string // what it says that they come to: their number, their mean over runs
	Problem string   // any complaint about the address
}

const (
	linksScript = `[...document.querySelectorAll('main a[href*="?"]:not(.list a)')].filter((a) => /^#\w+\?/.test(a.hash)).map((a) => ({
		Link: a.href, Text: (a.textContent || a.title).match(/^([\d,.]+)(?:\s|$)/)?.[1] ?? "" }))`
	// A hidden page needs no layout, which is most of the time.
	followScript = `document.body.hidden = true; %s.map((count) => {
		const a = Object.assign(document.body.appendChild(document.createElement("a")), { href: count.Link });
		a.click();
		a.remove();
		const list = document.getElementById(location.hash.slice(1).split("?")[0] + "-list");
		const Figures = [...list.querySelectorAll(".count b")].map((b) => b.textContent);
		const more = list.querySelector(".more");
		const Rows = more.hidden ? list.querySelectorAll(".row").length : Number(more.textContent.match(/of ([\d,]+)/)[1].replaceAll(",", ""));
		return { ...count, Figures, Rows, Problem: list.querySelector(".problems").textContent };
	})`
)

func (c Count) file() string {
	file, _, _ := strings.Cut(c.Link, "#")
	return file
}

// WalkCounts follows every link to a list, on this page or another, and returns those that are counts.
// The list must know the link's filters, and come to the count that the link shows.
func (b *Browser) WalkCounts() []Count {
	b.t.Helper()
	start, links := evaluate[string](b, `location.href`), evaluate[[]Count](b, "%s", linksScript)
	var counts []Count
	for _, file := range column.Distinct(links, Count.file) {
		if !strings.HasPrefix(evaluate[string](b, `location.href + "#"`), file+"#") {
			b.checkPage()
			b.do(chromedp.Navigate(file))
		}
		onFile := slices.DeleteFunc(slices.Clone(links), func(c Count) bool { return c.file() != file })
		slices.SortFunc(onFile, func(a, b Count) int { return cmp.Or(cmp.Compare(a.Link, b.Link), cmp.Compare(b.Text, a.Text)) })
		onFile = slices.CompactFunc(onFile, func(a, b Count) bool { return a.Link == b.Link && a.Text == b.Text })
		for i := range onFile {
			onFile[i].Link = strings.TrimPrefix(onFile[i].Link, file)
		}
		list, _ := json.Marshal(onFile)
		for _, c := range evaluate[[]Count](b, followScript, list) {
			if c.Problem != "" || c.Text != "" && !slices.Contains(c.Figures, c.Text) || c.Figures[0] != markup.Count(float64(c.Rows)) {
				b.t.Errorf("a link to %s does not lead to what it counted: %+v", file, c)
			}
			if c.Text != "" {
				counts = append(counts, c)
			}
		}
	}
	b.checkPage()
	b.do(chromedp.Navigate("about:blank"))
	b.do(chromedp.Navigate(start))
	return counts
}

// ExpectFits holds the page to the width of the window, with no text under 11 pixels, in plots either.
func (b *Browser) ExpectFits() {
	b.t.Helper()
	b.ExpectTrue(`document.documentElement.scrollWidth <= innerWidth`)
	small := evaluate[[]string](b, `[...document.querySelectorAll("main *")].filter((node) => node.textContent && node.getClientRects().length &&
		parseFloat(getComputedStyle(node).fontSize) * (node.getScreenCTM?.().a ?? 1) < 10.99).map((node) => node.textContent)`)
	if len(small) > 0 {
		b.t.Errorf("%d texts are under 11 px, such as %q", len(small), small[0])
	}
}
