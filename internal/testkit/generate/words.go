package generate

import "strings"

type class struct {
	names                  []string
	cwe                    int
	cvss                   float64
	cause, effect, payload string
}

var classes = []class{
	{[]string{"SQL injection", "Blind SQLi"}, 89, 9.3, "is joined into a database query unescaped", "read and change any table", "1' OR '1'='1"},
	{[]string{"Cross-site scripting", "Stored XSS"}, 79, 6.1, "is written into the page unencoded", "run script in other users' browsers", "<svg onload=alert(1)>"},
	{[]string{"Insecure direct object reference", "IDOR"}, 639, 7.1, "names a record whose owner is never checked", "see other customers' records", "1042"},
	{[]string{"Path traversal", "Arbitrary file read"}, 22, 7.5, "becomes part of a file's path", "read files outside the web root", "../../etc/hostname"},
	{[]string{"Server-side request forgery", "SSRF"}, 918, 8.6, "is fetched by the server as a URL", "reach internal services", "http://internal.example/"},
	{[]string{"Command injection", "Remote code execution"}, 78, 9.8, "is passed to a shell", "run commands on the host", ";id"},
	{[]string{"Mass assignment", "Unprotected model binding"}, 915, 8.1, "is bound to the model with no allow list", "make itself an administrator", "true"},
	{[]string{"Open redirect", "Unvalidated redirect"}, 601, 4.7, "sets the redirect's destination", "send users to a phishing site", "//other.example"},
	{[]string{"Missing rate limit", "Brute force possible"}, 307, 5.3, "can be guessed without limit", "find a valid value by trying", "000001"},
	{[]string{"Cross-site request forgery", "CSRF"}, 352, 6.5, "is accepted with no token from another origin", "act in a victim's name", "x"},
	{[]string{"Verbose error message", "Stack trace disclosure"}, 209, 3.1, "raises an exception that is shown in full", "learn paths and library versions", "%00"},
	{[]string{"Race condition", "Double spend"}, 362, 7.4, "is checked and used in two steps", "spend one balance twice", "100"},
}

var (
	nouns = strings.Fields(`account address alert article basket booking branch budget card carrier claim comment contact contract coupon
		device document invoice ledger licence loan member message order parcel patient payment payroll photo policy profile project
		quote receipt refund review route salary shipment statement supplier ticket transfer voucher wallet warehouse`)
	verbs  = strings.Fields("approve archive create delete download export history import lookup preview search share update upload verify")
	fields = strings.Fields("id name note path url code filter sort key ref")
)

var prose = []string{
	"The behaviour is the same for a freshly registered user, so no special standing is needed to reach it.",
	"Nothing in the reply or in the visible logs suggests that the attempt was noticed or slowed down.",
	"The front end restricts the value, but the server takes whatever a client cares to send.",
	"Three separate attempts, some minutes apart, gave the same outcome, which rules out a passing fault.",
	"A neighbouring handler seems to share this code, and deserves a look when the fix is made.",
	"The data at stake includes personal and financial details, which raises the cost of any misuse.",
	"Checking the value on the server, before it is used, would close the gap for every caller.",
	"A harmless request with an ordinary value served as the control, and was answered normally.",
}
