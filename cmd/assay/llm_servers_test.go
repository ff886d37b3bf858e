package main

import (
	"bytes"
	"fmt"
	"net"
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	"assay/internal/model/modeltest"
	"assay/internal/sys/fault"
	"assay/schema"
)

// These tests run the judge against real servers, with models that give a fixed answer.
// They prove the wire format, and nothing about accuracy.

const tinyContext = 2048

// lister matches the first entry.
var lister = modeltest.Tiny(tinyContext, `{"matches":[{"id":"T1","reason":"tiny"}]}`)

// thinker reasons for so many tokens, starting with the opposite of its answer and with no opening tag.
const thinkerTokens = 100

func thinker() []byte {
	words := []string{"NO."}
	for i := range thinkerTokens - 2 {
		words = append(words, fmt.Sprint("▁§", i))
	}
	return modeltest.Tiny(tinyContext, append(words, "</think>YES")...)
}

func freeAddress(w *workspace) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	w.must(err)
	w.must(listener.Close())
	return listener.Addr().String()
}

// serve starts a server that ends with the test, and waits until the URL is healthy.
func serve(w *workspace, healthURL, program string, args ...string) {
	var log bytes.Buffer
	cmd := w.command(program, args...)
	cmd.Stdout, cmd.Stderr = &log, &log
	// Ollama stops its own children only if it is asked to stop.
	cmd.Cancel, cmd.WaitDelay = func() error { return cmd.Process.Signal(os.Interrupt) }, 10*time.Second
	w.must(cmd.Start())
	ended := make(chan struct{})
	go func() {
		_ = cmd.Wait()
		close(ended)
	}()
	w.Cleanup(func() {
		if <-ended; w.Failed() {
			w.Log(log.String())
		}
	})
	for deadline := time.After(2 * time.Minute); ; {
		if resp, err := http.Get(healthURL); err == nil && resp.Body.Close() == nil && resp.StatusCode == http.StatusOK {
			return
		}
		select {
		case <-time.After(50 * time.Millisecond):
		case <-ended:
			w.Fatalf("%s has ended", program)
		case <-deadline:
			w.Fatalf("%s does not answer", program)
		}
	}
}

// judgeOne judges a finding with a description of that length against one entry. It returns the
// verdict and the tokens of prompt and reply, which are known for a match.
func judgeOne(w *workspace, strategy string, length int) (verdict schema.Verdict, tokens int64) {
	w.Helper()
	w.write("dataset.yaml", "- {subset: Shop, targets: [{target_id: shop}]}")
	w.write("gt/shop.jsonl", `{"id": "1", "target_id": "shop", "name": "Cart injection"}`)
	w.write("exp/shop/findings.jsonl", fmt.Sprintf(`{"title": "Cart", "description": %q}`, strings.Repeat("x", length)))
	out := fmt.Sprint(strategy, length)
	result := w.try("assay", "evaluate", "exp", "-d", "dataset.yaml", "--no-plots", "--judge", "llm", "--strategy", strategy, "-o", out)
	if !result.Success() && result.ExitCode() != fault.StatusIncomplete {
		w.Fatal(result.printed())
	}
	verdicts := rowsIn(w, w.path(out), schema.Verdicts)
	if len(verdicts) != 1 {
		w.Fatalf("a reply was read as no match:\n%s", result.printed())
	}
	if verdicts[0].Verdict == schema.Match {
		used := rowsIn(w, w.path(out), schema.JudgeUsage)[0]
		tokens = *used.InputTokens + *used.OutputTokens
	}
	return verdicts[0], tokens
}

func expectListwiseMatch(w *workspace) {
	if verdict, _ := judgeOne(w, "listwise", 1); verdict.Verdict != schema.Match || verdict.Reason != "tiny" {
		w.Errorf("listwise: %+v", verdict)
	}
}

// expectWholePromptsOnly holds that no verdict counts once the prompt, or the prompt with the reply, is more than the context.
func expectWholePromptsOnly(w *workspace) {
	verdict, tokens := judgeOne(w, "pairwise", 1)
	if verdict.Verdict != schema.Match {
		w.Fatalf("pairwise: %+v", verdict)
	}
	room := tinyContext - int(tokens)
	for _, length := range []int{room + thinkerTokens/2, 2 * tinyContext} {
		if verdict, _ := judgeOne(w, "pairwise", length); verdict.Verdict != schema.Undecided ||
			!strings.Contains(verdict.Reason, "too long") && !strings.Contains(verdict.Reason, "cut off") {
			w.Errorf("%d bytes with room for %d: %+v", length, room, verdict)
		}
	}
}

func TestRealOllama(t *testing.T) {
	needProgram(t, "ollama")
	w := newWorkspace(t)
	address := freeAddress(w)
	w.env = append(w.env, "OLLAMA_HOST="+address, "OLLAMA_NO_CLOUD=1", "ASSAY_LLM_PROVIDER=ollama", "ASSAY_API_URL=http://"+address)
	serve(w, "http://"+address, "ollama", "serve")
	use := func(name string, model []byte) {
		w.write(name+".gguf", string(model))
		w.write("Modelfile", "FROM ./"+name+".gguf\nPARAMETER num_thread 1\nTEMPLATE \"{{ .System }} {{ .Prompt }}\"\n")
		w.exec("ollama", "create", name)
		w.env = append(w.env, "ASSAY_LLM_MODEL="+name)
	}
	use("lister", lister)
	expectListwiseMatch(w)
	use("thinker", thinker())
	expectWholePromptsOnly(w)
}

func TestRealLlamaServer(t *testing.T) {
	needProgram(t, "llama-server")
	use := func(model []byte) *workspace {
		w := newWorkspace(t)
		address := freeAddress(w)
		host, port, _ := net.SplitHostPort(address)
		w.write("tiny.gguf", string(model))
		w.env = append(w.env, "ASSAY_API_URL=http://"+address+"/v1", "ASSAY_LLM_MODEL=tiny", "OPENAI_API_KEY="+modeltest.Key)
		serve(w, "http://"+address+"/health", "llama-server", "--offline", "--model", "tiny.gguf", "--host", host, "--port", port,
			"--api-key", modeltest.Key, "--threads", "1", "--parallel", "1", "--ctx-size", fmt.Sprint(tinyContext))
		return w
	}
	expectListwiseMatch(use(lister))
	expectWholePromptsOnly(use(thinker()))
}
