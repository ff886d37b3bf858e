//go:build unix

package program

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

type message struct {
	Text string `json:"text"`
}

func TestRoundTrip(t *testing.T) {
	want := message{"two\nlines <b>"}
	var got message
	if err := (Command{"head -n 1", time.Minute}).Ask(t.Context(), want, &got); err != nil || got != want {
		t.Fatalf("got %q, %v; want %q", got, err, want)
	}
}

func TestProgramNeedNotReadItsInput(t *testing.T) {
	var got message
	err := Command{`echo '{"text":"hi"}'`, time.Minute}.Ask(t.Context(), message{strings.Repeat("x", 1<<20)}, &got)
	if err != nil || got.Text != "hi" {
		t.Fatalf("got %q, %v", got, err)
	}
}

func TestFailures(t *testing.T) {
	for line, want := range map[string]string{
		`echo first >&2; echo why >&2; exit 7`: `failed (exit status 7): "why"`,
		`echo '{}'; exit 1`:                    "exit status 1",
		`./no-such-program`:                    "exit status 127",
		`true`:                                 "printed nothing",
		`printf '\033[2Jhello'`:                `other than one JSON object: "\x1b[2Jhello"`,
		`echo null`:                            "other than one JSON object",
		`echo '{}'; echo '{}'`:                 "other than one JSON object",
		`echo '{"text": 3}'`:                   `wrong type of value (number) at "text"`,
		`yes`:                                  "more than 4 MiB",
	} {
		err := Command{line, time.Minute}.Ask(t.Context(), message{}, new(message))
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", line, err, want)
		}
	}
}

func TestTimeLimit(t *testing.T) {
	err := Command{"sleep 600", 50 * time.Millisecond}.Ask(t.Context(), message{}, new(message))
	if err == nil || !strings.Contains(err.Error(), "did not finish within 50ms") {
		t.Fatalf("got %v", err)
	}
}

// The child holds a named pipe open, so the pipe's end shows that the child is gone.
func TestChildrenAreStoppedToo(t *testing.T) {
	fifo := filepath.Join(t.TempDir(), "fifo")
	if err := syscall.Mkfifo(fifo, 0o600); err != nil {
		t.Fatal(err)
	}
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	done := make(chan error)
	go func() {
		done <- Command{"sleep 600 >'" + fifo + "' & wait", time.Hour}.Ask(ctx, message{}, new(message))
	}()
	pipe, err := os.Open(fifo)
	if err != nil {
		t.Fatal(err)
	}
	defer pipe.Close()
	interrupt()
	if err := <-done; !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want the interruption", err)
	}
	if _, err := io.ReadAll(pipe); err != nil {
		t.Error(err)
	}
}
