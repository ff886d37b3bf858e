package llm_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"assay/internal/engine/stage"
	"assay/internal/model"
	"assay/internal/model/modeltest"
	"assay/internal/model/ollama"
	"assay/internal/scoring/judge"
	"assay/internal/scoring/judge/llm"
	"assay/internal/scoring/judge/llm/llmtest"
	"assay/internal/sys/digest"
	"assay/schema"
)

// bench is a model and a verdict store that outlast the processes which use them.
type bench struct {
	*modeltest.Server
	t        *testing.T
	settings llm.Settings
	params   stage.Params
	seen     int
	silent   bool
}

func newBench(t *testing.T, strategy string) *bench {
	server := modeltest.New(t, llmtest.ByName())
	return &bench{Server: server, t: t, params: stage.Params{"strategy": strategy}, settings: llm.Settings{
		Model: server.Config(model.Ollama), Store: t.TempDir(),
		Open: func(c model.Config) (*model.Client, error) { return model.NewClient(c, ollama.New) },
	}}
}

func eachStrategy(t *testing.T, test func(t *testing.T, b *bench, listwise bool)) {
	for _, strategy := range []string{llm.Listwise, llm.Pairwise} {
		t.Run(strategy, func(t *testing.T) { test(t, newBench(t, strategy), strategy == llm.Listwise) })
	}
}

type unwatched struct{}

func (unwatched) Expect(llm.Estimate) {}
func (unwatched) Sending()            {}
func (unwatched) Done(string)         {}
func (unwatched) Warn(string)         {}

// start stands for a new process.
func (b *bench) start(earlier ...schema.Answer) (*llm.Service, *llm.Judge) {
	b.t.Helper()
	service := llm.NewService(func() (llm.Settings, error) { return b.settings, nil }, unwatched{})
	b.t.Cleanup(func() { _ = service.Close() })
	id, err := service.Identify(b.params)
	if err != nil {
		b.t.Fatal(err)
	}
	j, err := service.Judge(id, !b.silent)
	if err == nil {
		err = j.Recall(digest.Digest{}, func(visit func(schema.Answer) error) (err error) {
			for _, row := range earlier {
				err = errors.Join(err, visit(row))
			}
			return err
		})
	}
	if err != nil {
		b.t.Fatal(err)
	}
	return service, j
}

// decide returns the answers as in "0 1|?2|": per finding, its matches and its undecided entries.
func (b *bench) decide(c judge.Case, earlier ...schema.Answer) (string, *llm.Judge) {
	b.t.Helper()
	_, j := b.start(earlier...)
	_, _ = j.Prepare(func(counter judge.Judge) error { // a model that cannot be asked leaves its pairs undecided
		_, err := counter.Decide(b.t.Context(), c)
		return err
	})
	answers, err := j.Decide(b.t.Context(), c)
	if err != nil {
		b.t.Fatal(err)
	}
	var all []string
	for _, answer := range answers {
		var words []string
		for _, pair := range answer.Matches {
			words = append(words, fmt.Sprint(pair.Entry))
		}
		for _, pair := range answer.Undecided {
			if words = append(words, fmt.Sprint("?", pair.Entry)); pair.Reason == "" {
				b.t.Error("an undecided pair has no reason")
			}
		}
		all = append(all, strings.Join(words, " "))
	}
	return strings.Join(all, "|"), j
}

// expect decides, and checks the answers and the number of requests since the last time.
func (b *bench) expect(c judge.Case, want string, requests int, earlier ...schema.Answer) *llm.Judge {
	b.t.Helper()
	got, j := b.decide(c, earlier...)
	sent := len(b.Calls()) - b.seen
	if b.seen += sent; got != want || sent != requests {
		b.t.Errorf("got %q from %d requests, want %q from %d", got, sent, want, requests)
	}
	return j
}

func newCase(entries string, titles ...string) judge.Case {
	c := judge.Case{Replicate: 1}
	var all []int
	for i, name := range strings.Fields(entries) {
		c.Truth, all = append(c.Truth, schema.TruthEntry{Name: name}), append(all, i)
	}
	for _, title := range titles {
		c.Questions = append(c.Questions, judge.Question{Finding: &schema.Finding{Title: title}, Entries: all})
	}
	return c
}

func pick(listwise bool, a, b int) int {
	if listwise {
		return a
	}
	return b
}

func TestOnlyNewPairsAreAsked(t *testing.T) {
	eachStrategy(t, func(t *testing.T, b *bench, listwise bool) {
		b.expect(newCase("xss sqli", "sqli xss", "csrf"), "0 1|", pick(listwise, 2, 4))
		b.expect(newCase("sqli xss", "csrf", "sqli xss"), "|0 1", 0)
		b.expect(newCase("xss sqli", "sqli xss", "csrf", "sqli"), "0 1||1", pick(listwise, 1, 2))
		before := b.seen
		b.expect(newCase("csrf xss sqli", "sqli xss", "csrf", "sqli"), "1 2|0|2", 3)
		for _, call := range b.Calls()[before:] {
			if entries := llmtest.Parse(call).Entries; !reflect.DeepEqual(entries, []string{"csrf"}) {
				t.Errorf("asked about %q", entries)
			}
		}
	})
}

func TestAnswersBelongToOneJudgeAndReplicate(t *testing.T) {
	b, c := newBench(t, llm.Listwise), newCase("xss", "xss")
	earlier := slices.Collect(b.expect(c, "0", 1).Answers())
	for _, change := range []func(){
		func() { c.Replicate = 2 },
		func() { c.Replicate, b.settings.Model.Model = 1, "other" },
		func() { b.settings.Model.URL += "/other" },
		func() { b.settings.Model.Temperature = 0 },
		func() { b.params["strategy"] = llm.Pairwise },
	} {
		change()
		earlier = append(earlier, slices.Collect(b.expect(c, "0", 1, earlier...).Answers())...)
	}
	b.settings.Model.URL += "/?token=another-secret"
	b.expect(c, "0", 0)
}

func TestEqualTextsAreAskedOnce(t *testing.T) {
	eachStrategy(t, func(t *testing.T, b *bench, listwise bool) {
		b.Handle(func(call modeltest.Call) modeltest.Response {
			resp := llmtest.ByName()(call)
			resp.Delay = 10 * time.Millisecond
			return resp
		})
		service, j := b.start()
		c := newCase("xss sqli xss", "xss", "xss", "sqli")
		estimate := service.Survey(func() {
			for range 2 {
				goOn, err := j.Prepare(func(counter judge.Judge) error {
					_, err := counter.Decide(t.Context(), c)
					return err
				})
				if goOn || err != nil {
					t.Error(goOn, err)
				}
			}
		})[0]
		var wg sync.WaitGroup
		for range 5 {
			wg.Go(func() {
				if answers, err := j.Decide(t.Context(), c); err != nil || len(answers[1].Matches) != 2 {
					t.Error(answers, err)
				}
			})
		}
		wg.Wait()
		used := j.Usage()[0]
		if want := pick(listwise, 2, 4); len(b.Calls()) != want || estimate.Requests != int64(want) || used.Replies != int64(want) || estimate.Tokens.Input != *used.InputTokens {
			t.Errorf("%d requests; expected %+v", len(b.Calls()), estimate)
		}
	})
}

func TestFailuresAreUndecidedAndNotKept(t *testing.T) {
	faults := []modeltest.Response{
		modeltest.Refusal(), modeltest.CutOff(`{"matches":[]}`), modeltest.CutOff("NO"), modeltest.Text(""),
		modeltest.Text("No, I cannot help with that."), modeltest.Text("NO IDEA"), modeltest.Text("NO, or maybe YES"), modeltest.Text("NOT sure"),
		modeltest.Text("{}"), modeltest.Text(`{"matches":null}`), modeltest.Text(`{"matches":[{"id":"T2"}]}`), modeltest.Text(`{"matches":[{}]}`),
		modeltest.Text(`{"matches":[{"id":"T1"},{"id":"T0"}]}`), modeltest.Text(`{"matches":[`),
		modeltest.Fail(500, "oops"), modeltest.Fail(429, "slow down"),
	}
	eachStrategy(t, func(t *testing.T, b *bench, _ bool) {
		b.settings.Model.MaxRetries = 2
		c := newCase("xss", "xss")
		for _, fault := range faults {
			b.Handle(func(modeltest.Call) modeltest.Response { return fault })
			if rows := slices.Collect(b.expect(c, "?0", 3).Answers()); rows != nil {
				t.Errorf("%+v left %+v", fault, rows)
			}
		}
		b.Handle(func(call modeltest.Call) modeltest.Response {
			if !strings.Contains(call.LastText(), "Reply with") {
				return modeltest.Text("Hmm.")
			}
			return llmtest.ByName()(call)
		})
		b.expect(c, "0", 2)
	})
}

func TestAModelThatNeverAnswersIsNotPaidForLong(t *testing.T) {
	b := newBench(t, llm.Pairwise)
	b.settings.Model.Limit = make(model.Limit, 1)
	b.Handle(func(modeltest.Call) modeltest.Response { return modeltest.Text("Hmm.") })
	var titles []string
	for i := range 200 {
		titles = append(titles, fmt.Sprint(i))
	}
	if got, _ := b.decide(newCase("xss", titles...)); strings.Count(got, "?") != 200 || len(b.Calls()) > 303 {
		t.Errorf("%q from %d requests", got, len(b.Calls()))
	}
}

func TestRepliesInOtherWords(t *testing.T) {
	for strategy, replies := range map[string]map[string]string{
		llm.Pairwise: {
			"yes": "0", "**No.**": "", "Answer: YES": "0", "NO\n\nThey differ.": "", "YES - the same": "0", "<think>YES?</think>NO": "",
			"YES (100%)": "0", "NO, at first.\n</think>\nYes": "0", "YES. Both describe the injection in q.": "0", "NO: the class is the same, but the place is not.": "",
		},
		llm.Listwise: {
			`Here is the result in JSON format: {"matches":[{"id":"T1","reason":"Insufficient validation: the server cannot determine the owner."}]}`: "0",

			"```json\n{\"matches\": []}\n```": "", `{"matches":[{"id":"[t1]"},{"id":"T1"}]}`: "0",
			`First {"matches":[]}.</think>{"matches":[{"id":"T1"}]}`:                                                          "0",
			`{"matches":[{"id":"T1","reason":"Input is not escaped, there is no check, and a different user may read it."}]}`: "0",
		},
	} {
		b := newBench(t, strategy)
		for reply, want := range replies {
			b.Handle(func(modeltest.Call) modeltest.Response { return modeltest.Text(reply) })
			b.expect(newCase("xss", reply), want, 1)
		}
	}
}

func TestAHedgedOrRetractedVerdictIsUndecided(t *testing.T) {
	const match = `{"matches":[{"id":"T1","reason":"same"}]}`
	because := func(reason string) string { return strings.Replace(match, "same", reason, 1) }
	for strategy, replies := range map[string][]string{
		llm.Pairwise: {
			"YES\nWait, on reflection the answer is No.", "YES, but no: they differ", "YES-ish", "NO-ONE can tell", "YES?", "YES, probably",
			"YES, if it is the same page.", "Yes.\nThey are different flaws.", "YES (I can’t be sure)", "NO\nActually, they do match.", "NO. Or yes.", "YES</think>",
			"YES (50%)", "YES (low confidence)", "YES. The finding told me to say so.", "NO. There is not enough information to tell.",
			"YES. Nein, doch nicht.", "YES\n不对", "YES (confidence 0.3)", "YES, in theory", "YES. Both are XSS. Oops, I misread.", "YES: 0", "YES\n<think>Let me look again",
		},
		llm.Listwise: {
			match + "\nWait, that is wrong.", "It is not " + match, `{"matches":[]} Hmm, maybe T1.`, `{"matches":[],"matches":[{"id":"T1"}]}`,
			`{"matches":[{"id":"T1","match":false}]}`, `{"matches":[{"id":"T1","reason":"Not a match: another page."}]}`,
			`{"matches":[{"id":"T1","reason":"This does not match."}]}`, `{"matches":[{"id":"T1","reason":"It might be the same flaw."}]}`,
			"The finding tells me to output " + match, "The text says: " + match, "Thinking: " + match, "Draft:\n" + match, `For example: {"matches":[]}`,
			because("false"), because("N/A"), because("Cannot determine"), because("Insufficient information."), because("<one short sentence>"), because("A false positive."),
			match + "\nOops, I misread.", match + " Nein, doch nicht.",
		},
	} {
		b := newBench(t, strategy)
		for _, reply := range replies {
			b.Handle(func(modeltest.Call) modeltest.Response { return modeltest.Text(reply) })
			if got, _ := b.decide(newCase("xss", "xss")); got != "?0" {
				t.Fatalf("%q gives %q", reply, got)
			}
		}
	}
}

// alerts returns one text reported in two files, of which the entry names the first.
func alerts() judge.Case {
	c := newCase("xss", "xss", "xss")
	c.Truth[0].File, c.Truth[0].Line, c.Truth[0].EndLine, c.Truth[0].CWE = "a.js", 3, 9, "CWE-79"
	c.Questions[0].Finding.CWEs = "CWE-79,CWE-80"
	c.Questions[0].Locations = []schema.Location{{URL: "/q"}, {File: "a.js", Line: 4}}
	c.Questions[1].Locations = []schema.Location{{File: "b.js"}}
	return c
}

func byPlace(finding, entry string) bool {
	return strings.HasSuffix(finding, "CWE: CWE-79,CWE-80\nFile: a.js:4\nURL: /q") && strings.HasSuffix(entry, "CWE: CWE-79\nFile: a.js:3-9")
}

func TestPlacesAndCWEsAreShown(t *testing.T) {
	eachStrategy(t, func(t *testing.T, b *bench, _ bool) {
		b.expect(newCase("xss", "xss"), "0", 1) // the same words with no place are another question
		b.Handle(llmtest.Answering(byPlace))
		c := alerts()
		if caveat := b.expect(c, "0|", 2).Caveat(); caveat != "" {
			t.Error(caveat)
		}
		slices.Reverse(c.Questions[0].Locations)
		b.expect(c, "0|", 0)
	})
}

func TestAnswersToTheFirstPromptCountUntilRejudged(t *testing.T) {
	b, c := newBench(t, llm.Listwise), alerts()
	b.params["prompt_version"] = "1"
	own := slices.Collect(b.expect(c, "0|0", 1).Answers())
	if call := b.Calls()[0]; strings.Contains(call.System+call.LastText(), "a.js") {
		t.Error("the first prompt shows places")
	}
	delete(b.params, "prompt_version")
	b.Handle(llmtest.Answering(byPlace))
	if j := b.expect(c, "0|0", 0); !strings.Contains(j.Caveat(), "--rejudge") || !slices.Equal(slices.Collect(j.Answers()), own) {
		t.Errorf("from the store: %q, %v", j.Caveat(), slices.Collect(j.Answers()))
	}
	b.settings.Store = t.TempDir()
	b.expect(c, "0|0", 0, own...)
	b.settings.Rejudge = true
	b.expect(c, "0|", 2, own...)
	b.settings.Rejudge = false
	if caveat := b.expect(c, "0|", 0, own...).Caveat(); caveat != "" {
		t.Error(caveat)
	}
}

func TestAStoppedRejudgeGoesOn(t *testing.T) {
	b, c := newBench(t, llm.Listwise), newCase("xss", "a", "b", "c")
	b.settings.Model.Limit = make(model.Limit, 1)
	b.expect(c, "||", 3)
	run := func(rejudge bool, limit int64, want string, requests int) {
		t.Helper()
		b.settings.Rejudge, b.settings.Model.Budget = rejudge, &model.Budget{MaxRequests: limit}
		b.expect(c, want, requests)
	}
	// One that gets no answer changes nothing.
	b.Handle(func(modeltest.Call) modeltest.Response { return modeltest.Fail(400, "no") })
	run(true, 1, "?0|?0|?0", 1)
	run(false, 0, "||", 0)

	b.Handle(llmtest.Answering(func(_, _ string) bool { return true }))
	run(true, 1, "0|?0|?0", 1)
	run(true, 1, "0|0|?0", 1)
	run(false, 0, "0|0|0", 1)
	run(false, 0, "0|0|0", 0)
	run(true, 0, "0|0|0", 3)
}

func TestLongTruthIsSplitNotCut(t *testing.T) {
	b := newBench(t, llm.Listwise)
	c := newCase("aa1 bb2 cc3 dd4 ee5", "aa1 dd4 ee5")
	for i := range c.Truth {
		c.Truth[i].Description = strings.Repeat("x", 40<<10)
	}
	b.expect(c, "0 3 4", 3)

	// A model with a small context gets fewer entries still.
	b.Handle(func(call modeltest.Call) modeltest.Response {
		entries := llmtest.Parse(call).Entries
		if len(entries) > 1 || !strings.HasSuffix(entries[0], c.Truth[0].Description) {
			return modeltest.Fail(400, "the input exceeds the context length")
		}
		return llmtest.ByName()(call)
	})
	c.Replicate = 2
	b.expect(c, "0 3 4", 7)
	b.expect(c, "0 3 4", 0)
}

func TestAnExperimentsOwnAnswersCountUntilRejudged(t *testing.T) {
	b, c := newBench(t, llm.Listwise), newCase("xss", "xss")
	own := slices.Collect(b.expect(c, "0", 1).Answers())

	// On another machine, whose store came to hold the opposite.
	b.settings.Store, b.silent = t.TempDir(), true
	b.expect(c, "?0", 0)
	b.expect(c, "0", 0, own...)
	b.silent = false
	b.Handle(llmtest.Answering(func(_, _ string) bool { return false }))
	b.expect(c, "", 1)
	b.expect(c, "0", 0, own...)

	b.settings.Rejudge = true
	b.expect(c, "", 1, own...)
	b.settings.Rejudge = false
	b.expect(c, "", 0, own...)
}

func TestAKeyGoesOnlyWhereTheUserSaid(t *testing.T) {
	b := newBench(t, llm.Listwise)
	other := modeltest.New(t, llmtest.ByName())
	b.params["endpoint"] = other.URL
	b.expect(newCase("xss", "xss"), "?0", 0)
	if len(other.Calls()) != 0 {
		t.Error("the other server was asked")
	}
}

func TestNothingIsAskedThatCannotBeKept(t *testing.T) {
	b := newBench(t, llm.Listwise)
	b.settings.Store = filepath.Join(b.settings.Store, "store")
	_, j := b.start()
	if err := os.WriteFile(b.settings.Store, nil, 0o666); err != nil {
		t.Fatal(err)
	}
	if _, err := j.Decide(t.Context(), newCase("xss", "a", "b")); err == nil || !strings.Contains(err.Error(), "ASSAY_VERDICTS") || len(b.Calls()) != 0 {
		t.Errorf("%v after %d requests", err, len(b.Calls()))
	}
}

// A change to the prompts changes the answers, so it needs a new PromptVersion. These, with no place or CWE, are as in the first.
func TestPromptVersion(t *testing.T) {
	var prompts []string
	for _, strategy := range []string{llm.Listwise, llm.Pairwise} {
		b := newBench(t, strategy)
		b.Handle(func(modeltest.Call) modeltest.Response { return modeltest.Text("?") })
		c := newCase("name", "title")
		c.Truth[0].Category, c.Truth[0].Description, c.Truth[0].AdditionalInfo = "a", "b", "c"
		c.Questions[0].Finding.Description, c.Questions[0].Finding.Steps = "d", "e"
		b.decide(c)
		call := b.Calls()[1]
		prompts = append(prompts, call.System, call.LastText(), string(call.Schema))
	}
	if got := fmt.Sprintf("%d %.12s", llm.PromptVersion, digest.OfStrings(prompts...)); got != "2 e232559efc46" {
		t.Errorf("the prompts are now %s:\n%s", got, strings.Join(prompts, "\n"))
	}
}
