// Package webpage is the kit for reports that are one offline HTML file: the frame, tables, plots,
// and lists to filter. Figures are plain HTML and need no script.
//
// Users' text goes in through Text, Table or Data, and scripts set it only as text nodes. Behind
// that, a page's security policy forbids all requests, and every script but its own.
//
// # A page with a list
//
// Go writes the figures, the data, and a List in a section of the same id. A count links to its
// rows by naming the list's facets:
//
//	webpage.Page{
//		Kind: "assay exam", Title: name, Warnings: caveats,
//		Sections: []webpage.Section{
//			{ID: "scores", Title: "Scores", Body: g.Group{webpage.Table("grades", groups,
//				webpage.Col("Failed", func(r group) webpage.Cell {
//					return webpage.Cell{Text: markup.Count(r.Failed), Link: webpage.Link("cases", "group", r.Name, "show", "fail")}
//				}))}},
//			{ID: "cases", Title: "Cases", Body: g.Group{webpage.List("cases")}},
//		},
//		Data:   []g.Node{webpage.Items("cases", cases)},
//		Script: script,
//	}.Write(w)
//
// The page's script says what a row is. The kit does the rest:
//
//	const cases = data("cases");
//	list({
//	  id: "cases", noun: ["case", "cases"], hint: "name or reason",
//	  items: () => cases,
//	  key: (c) => c.id, // unique and lasting: it names an open row in the address
//	  facets: [
//	    { name: "show", label: "Result", chips: true, of: (c) => c.result, choices: [["pass", "Passed"], ["fail", "Failed"]] },
//	    { name: "group", label: "Group", of: (c) => c.group }, // a string, a list of strings, or nothing
//	  ],
//	  sorts: [{ name: "name", label: "By name", by: (a, b) => natural(a.name, b.name) }],
//	  line: (c) => ({ tone: c.result, tag: "Failed", title: c.name, note: c.reason, aside: c.group }),
//	  detail: (c) => [["Reason", c.reason], ["Events", c.events.map((e) => ({ title: e.action, text: e.body }))]],
//	});
//
// A search reads all that line and detail return, so both must be quick; text.js describes their content.
// A tone, like a chip's value, is a class of page.css. Declare as a choice any value that a link may name
// though no row has it. The names q, sort, open and rows are the kit's. These parts are optional:
//
//	settings        [{name, label, choices, initial(chosen)}]: menus that choose the items, as items(chosen)
//	about           (chosen) => elements to stand above the rows
//	summary         (items, chosen) => words after the count, such as the mean that it makes, with figures in <b>
//	first           how many rows show at first
//	a facet's note  (chosen) => what to know while it is set
//	a chip's remark (value, items) => words after its count
//
// # The address
//
// All state lives in the address (address.js), so a reload, Back and a shared link show the same.
// For state outside a list, draw in address.watch(scope, (state) => ...) and change it with
// address.set(scope, {name: value}). A link to another page, made with PageLink, gives that page a way back.
//
// Package browsertest opens a page in tests. Its WalkCounts holds every linked count to its rows.
package webpage
