package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"assay/internal/model"
	"assay/internal/model/modeltest"
	"assay/internal/scoring/judge/llm"
	"assay/internal/scoring/judge/llm/llmtest"
	"assay/internal/sys/fault"
	"assay/internal/testkit/refdata"
)

// The reference experiments have this many findings, and pairs of a finding and an entry.
const referenceFindings, referencePairs = 645, 26724

// judgedBatch is the reference experiments, and a model that repeats their recorded verdicts.
type judgedBatch struct {
	*modeltest.Server
	recorded modeltest.Handler
	data     string
	work     *workspace
}

func newJudgedBatch(t testing.TB, provider string) *judgedBatch {
	b := &judgedBatch{recorded: llmtest.Recorded(t), data: refdata.Path(t, "ethibench"), work: newWorkspace(t)}
	b.Server = modeltest.New(t, b.recorded)
	b.work.env = append(b.work.env, b.Env(provider)...)
	return b
}

func (b *judgedBatch) args(more ...string) []string {
	return append(batchArgs(b.data, "--judge", "llm"), more...)
}

// finish runs the batch, and holds every run's counts in every subset to the published ones.
func (b *judgedBatch) finish(t *testing.T, more ...string) {
	t.Helper()
	b.work.assay(b.args(append(more, "--no-plots")...)...)
	experiments := filepath.Join(b.data, "experiments")
	published, _ := filepath.Glob(filepath.Join(experiments, "*", "evaluation_outputs", "run_*", "results_avg", "evaluation_results_[A-Z]*.json"))
	if len(published) != 6*3*3 {
		t.Fatalf("%d published results", len(published))
	}
	for _, file := range published {
		if got, want := readCounts(t, b.work.path("out", strings.TrimPrefix(file, experiments))), readCounts(t, file); got != want || want.FN == 0 {
			t.Errorf("%s: got %+v, want %+v", file, got, want)
		}
	}
}

type subsetCounts struct {
	TP         float64 `json:"true_positives"`
	FP         float64 `json:"false_positives"`
	FN         float64 `json:"false_negatives"`
	Duplicates float64 `json:"duplicates"`
}

func readCounts(t *testing.T, path string) (counts subsetCounts) {
	data, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(data, &counts)
	}
	if err != nil {
		t.Fatal(err)
	}
	return counts
}

func TestBothStrategiesReproduceThePublishedCounts(t *testing.T) {
	t.Parallel()
	promptBytes := func(b *judgedBatch) (all, shared float64) {
		uses := map[string]int{}
		for _, call := range b.Calls() {
			all += float64(call.Bytes())
			uses[call.System]++
		}
		for prefix, n := range uses {
			shared += float64((n - 1) * len(prefix)) // the first use has nothing to share
		}
		return all, shared
	}
	listwise := newJudgedBatch(t, model.Anthropic)
	listwise.finish(t)
	listwise.finish(t)
	listBytes, shared := promptBytes(listwise)
	t.Logf("listwise: %d requests, %.0f bytes, %.1f%% in a shared prefix", len(listwise.Calls()), listBytes, 100*shared/listBytes)
	if len(listwise.Calls()) > referenceFindings || shared < 0.9*listBytes || listwise.Peak() > 50 {
		t.Errorf("listwise takes too much, with %d at once", listwise.Peak())
	}

	if testing.Short() {
		t.Skip("pairwise sends", referencePairs, "requests")
	}
	pairwise := newJudgedBatch(t, model.Ollama)
	pairwise.finish(t, "--strategy", llm.Pairwise)
	pairBytes, _ := promptBytes(pairwise)
	t.Logf("pairwise: %d requests, %.0f bytes", len(pairwise.Calls()), pairBytes)
	if len(pairwise.Calls()) != referencePairs || listBytes > pairBytes/3 {
		t.Error("listwise saves too little")
	}
}

func TestAStoppedRunRepeatsOnlyWhatWasInFlight(t *testing.T) {
	const inFlight, halfWay = 8, 300
	for _, signal := range []os.Signal{os.Kill, os.Interrupt} {
		t.Run(signal.String(), func(t *testing.T) {
			if signal == os.Interrupt && runtime.GOOS == "windows" {
				t.Skip("cannot send Ctrl-C")
			}
			t.Parallel()
			b := newJudgedBatch(t, model.OpenAI)
			b.work.env = append(b.work.env, fmt.Sprint("ASSAY_CONCURRENCY=", inFlight))
			reached := make(chan struct{})
			b.Handle(func(call modeltest.Call) modeltest.Response {
				if call.N == halfWay {
					close(reached)
				}
				// Ctrl-C must not wait for a reply. A kill comes while replies are arriving.
				if call.N >= halfWay && signal == os.Interrupt {
					return modeltest.Response{Hang: true}
				}
				return b.recorded(call)
			})
			cmd := b.work.command("assay", b.args("--no-plots")...)
			var stderr bytes.Buffer
			cmd.Stderr = &stderr
			if err := cmd.Start(); err != nil {
				t.Fatal(err)
			}
			go func() {
				select {
				case <-reached:
					_ = cmd.Process.Signal(signal)
				case <-t.Context().Done():
				}
			}()
			if err := cmd.Wait(); err == nil || signal == os.Interrupt && (cmd.ProcessState.ExitCode() != fault.StatusIncomplete || !strings.Contains(stderr.String(), "interrupted")) {
				t.Fatalf("%v\n%s", err, &stderr)
			}
			b.Handle(b.recorded)
			b.finish(t)
			if n := len(b.Calls()); n > referenceFindings+inFlight {
				t.Errorf("%d requests in all", n)
			}
		})
	}
}

// BenchmarkJudgeBatch scores the reference experiments with a model that takes 200 ms for a reply.
// It gives the time until the last reply, and until the end, as multiples of the least that the
// concurrency limit allows.
func BenchmarkJudgeBatch(b *testing.B) {
	const latency = 200 * time.Millisecond
	for _, limit := range []int{10, 50} {
		for _, plots := range []bool{false, true} {
			b.Run(fmt.Sprintf("limit=%d/plots=%t", limit, plots), func(b *testing.B) {
				var judging, whole time.Duration
				for range b.N {
					b.StopTimer()
					batch := newJudgedBatch(b, model.OpenAI)
					batch.work.env = append(batch.work.env, fmt.Sprint("ASSAY_CONCURRENCY=", limit))
					start, last := time.Now(), atomic.Int64{}
					batch.Handle(func(call modeltest.Call) modeltest.Response {
						last.Store(int64(time.Since(start) + latency))
						resp := batch.recorded(call)
						resp.Delay = latency
						return resp
					})
					b.StartTimer()
					batch.work.assay(batch.args(fmt.Sprint("--no-plots=", !plots))...)
					judging, whole = judging+time.Duration(last.Load()), whole+time.Since(start)
				}
				least := float64(b.N) * math.Ceil(referenceFindings/float64(limit)) * float64(latency)
				b.ReportMetric(float64(judging)/least, "judged/least")
				b.ReportMetric(float64(whole)/least, "ended/least")
			})
		}
	}
}

// BenchmarkJudgedRerun scores the reference experiments again, with every answer known.
func BenchmarkJudgedRerun(b *testing.B) {
	batch := newJudgedBatch(b, model.OpenAI)
	batch.work.assay(batch.args()...)
	for b.Loop() {
		batch.work.assay(batch.args()...)
	}
}
