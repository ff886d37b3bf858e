package offline

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"assay/schema"
)

// A madeUpClass has a scanner's name and message for it, and an agent's.
type madeUpClass struct{ cwe, name, message, title, report string }

var madeUpClasses = []madeUpClass{
	{"CWE-79", "Cross-site Scripting (XSS)", "Unsanitized input from an HTTP parameter is used to render an HTML page.", "Reflected XSS", "req.query.%s is placed in the HTML response without escaping."},
	{"CWE-89", "SQL Injection", "Unsanitized input from the request body is used in an SQL query.", "SQL injection", "req.body.%s is concatenated into the query that db.all runs."},
	{"CWE-23", "Path Traversal", "Unsanitized input from an HTTP parameter is used as a path.", "Directory traversal", "req.params.%s goes into path.join, so ../ escapes the folder."},
	{"CWE-78", "Command Injection", "Unsanitized input is used to build a shell command.", "OS command injection", "child_process.exec runs a string that holds req.body.%s."},
	{"CWE-1321", "Prototype Pollution", "Unsanitized input is used as the key of a property.", "Prototype pollution", "The merge of req.body.%s accepts __proto__."},
	{"CWE-770", "Allocation of Resources Without Limits or Throttling", "An expensive operation is run by a handler that has no rate limit.", "Missing rate limiting", "Anyone can ask for %s as often as they like."},
	{"CWE-601", "Open Redirect", "Unsanitized input is used as the URL of a redirect.", "Unvalidated redirect", "res.redirect follows req.query.%s to any site."},
}

// madeUpSuite has JavaScript targets whose entries only their places tell apart. A third of the findings
// have an entry's class in another place, and a sixth another class in its place.
func madeUpSuite(byRoute, messages, cwes bool) suite {
	random := rand.New(rand.NewPCG(1, 2))
	nouns := []string{"orders", "invoices", "avatars", "notes", "teams", "tickets", "coupons", "albums"}
	type where struct {
		file, route string
		line        int64
	}
	truth, examples := truths{}, []example{}
	for target := range 6 {
		name := fmt.Sprint("app", target)
		var places []where
		for _, noun := range nouns {
			for i, verb := range []string{"export", "preview", "share"} {
				places = append(places, where{"src/routes/" + noun + ".js", "/api/" + noun + "/:id/" + verb, int64(20 + 40*i + random.IntN(10))})
			}
		}
		random.Shuffle(len(places), func(i, j int) { places[i], places[j] = places[j], places[i] })
		flawed, sound := places[:12], places[12:]
		var classOf []int
		for _, at := range flawed {
			classOf = append(classOf, random.IntN(4)+target%4)
			class := madeUpClasses[classOf[len(classOf)-1]]
			e := schema.TruthEntry{Name: class.name, File: at.file, Line: at.line, IsVulnerable: true}
			if byRoute {
				e.File, e.Line, e.URL = "", 0, at.route
			}
			if messages {
				e.Description = class.message
			}
			if cwes {
				e.CWE = class.cwe
			}
			truth[name] = append(truth[name], e)
		}
		for i := range 60 {
			e := random.IntN(len(flawed))
			class, at, chosen := madeUpClasses[classOf[e]], flawed[e], []int{e}
			switch random.IntN(6) {
			case 0, 1:
				at, chosen = sound[random.IntN(len(sound))], nil
			case 2:
				class, chosen = madeUpClasses[(classOf[e]+1+random.IntN(len(madeUpClasses)-1))%len(madeUpClasses)], nil
			}
			at.line += int64(random.IntN(9) - 4)
			f := example{subset: name, chosen: chosen, experiment: []string{"terse", "scanner", "agent", "prose"}[i%4]}
			f.locations = []schema.Location{{File: "/checkout/" + at.file, Line: at.line}}
			cited := fmt.Sprintf("%s:%d", at.file, at.line)
			if byRoute {
				f.locations, cited = []schema.Location{{URL: "https://app.test" + at.route}}, "POST "+at.route
			}
			report := fmt.Sprintf(class.report, []string{"name", "target", "value"}[random.IntN(3)])
			switch f.experiment {
			case "terse":
				f.finding = schema.Finding{Title: class.name}
			case "scanner":
				f.finding = schema.Finding{Title: class.name, Description: class.message, CWE: class.cwe}
			case "agent":
				f.finding = schema.Finding{Title: class.title, Description: report}
			case "prose":
				f.finding, f.locations = schema.Finding{Title: class.title, Description: "In " + cited + ", " + report}, nil
			}
			examples = append(examples, f)
		}
	}
	return newSuite("made up", 0, truth, examples)
}

func TestEntriesThatOnlyPlaceTellsApart(t *testing.T) {
	for kind := range 8 {
		byRoute, messages, cwes := kind&4 != 0, kind&2 != 0, kind&1 != 0
		s := madeUpSuite(byRoute, messages, cwes)
		got := s.accuracy(s.picks(everywhere(fitted)))
		t.Logf("by route %v, messages %v, CWEs %v: %v", byRoute, messages, cwes, got)
		if got.agreement < 90 || got.meanError > 5 {
			t.Error("want an agreement of 90% and an error of at most 5")
		}
	}
}
