// Package browsertest opens a report in headless Chromium and uses it as a reader would.
package browsertest

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
)

// Hostile is text that would run, load or hide something if a page took it for markup.
const Hostile = `</script><!--<script>window.injected=1</script><img src=x onerror="window.injected=1"> **a** \input{b} &amp;`

// Browser is an open page. Its methods fail the test on any error.
type Browser struct {
	t   *testing.T
	ctx context.Context
}

// Open shows the page from a file. Without a browser on PATH it skips the test, or in CI fails it.
func Open(t *testing.T, page []byte) *Browser {
	t.Helper()
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(find(t)), chromedp.WindowSize(1280, 800), chromedp.DisableGPU, chromedp.WSURLReadTimeout(time.Minute),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), // root cannot start it otherwise
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND"))
	file := filepath.Join(t.TempDir(), "report.html")
	if err := os.WriteFile(file, page, 0o600); err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithTimeout(context.Background(), 3*time.Minute)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewExecAllocator(ctx, options...)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewContext(ctx)
	t.Cleanup(cancel)

	b := &Browser{t, ctx}
	b.do(chromedp.Navigate("file:///" + strings.TrimPrefix(filepath.ToSlash(file), "/")))
	t.Cleanup(func() {
		if evaluate[bool](b, `!!window.injected || document.images.length > 0 || document.querySelectorAll("script:not([type])").length !== 1`) {
			t.Error("a text was taken for markup")
		}
	})
	return b
}

func find(t *testing.T) string {
	for _, name := range []string{"chromium", "chromium-browser", "google-chrome"} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	if os.Getenv("CI") != "" {
		t.Fatal("chromium is not on PATH")
	}
	t.Skip("chromium is not on PATH")
	return ""
}

func (b *Browser) do(action chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	if err := chromedp.Do(b.ctx, action); err != nil {
		b.t.Fatal(err)
	}
}

func evaluate[T any](b *Browser, script string, args ...any) T {
	b.t.Helper()
	result, err := chromedp.Run(b.ctx, chromedp.Evaluate[T](fmt.Sprintf(script, args...)))
	if err != nil {
		b.t.Fatal(err)
	}
	return result
}

// Click clicks the first element that the CSS selector matches, with the mouse.
func (b *Browser) Click(selector string) {
	b.t.Helper()
	if len(b.texts(selector)) == 0 {
		b.t.Fatalf("nothing matches %s", selector)
	}
	evaluate[bool](b, `!document.querySelector(%q).scrollIntoView({block: "center"})`, selector) // clear of the navigation bar
	b.do(chromedp.Click(chromedp.CSS(selector)))
}

// Search types into the search box.
func (b *Browser) Search(words string) {
	b.t.Helper()
	b.do(chromedp.SendKeys(chromedp.CSS(`[name=q]`), words))
}

// Choose picks a choice of a menu by its label.
func (b *Browser) Choose(menu, label string) {
	b.t.Helper()
	evaluate[bool](b, `{
		const menu = document.querySelector("[name=%s]");
		menu.value = [...menu.options].find((option) => option.text === %q).value;
		menu.dispatchEvent(new Event("change"));
	}`, menu, label)
}

// Back presses the back button.
func (b *Browser) Back() {
	b.t.Helper()
	evaluate[bool](b, `!history.back()`)
}

func (b *Browser) texts(selector string) []string {
	b.t.Helper()
	return evaluate[[]string](b, `[...document.querySelectorAll(%q)].map((node) => node.innerText)`, selector)
}

// Expect waits until the elements that the selector matches have exactly these texts.
func (b *Browser) Expect(selector string, want ...string) {
	b.t.Helper()
	b.await(selector, want, func(got []string) bool { return slices.Equal(got, want) })
}

// ExpectWithin waits until the elements that the selector matches hold each of these texts.
func (b *Browser) ExpectWithin(selector string, want ...string) {
	b.t.Helper()
	b.await(selector, want, func(got []string) bool {
		return !slices.ContainsFunc(want, func(part string) bool { return !strings.Contains(strings.Join(got, "\n"), part) })
	})
}

func (b *Browser) await(selector string, want []string, ok func(got []string) bool) {
	b.t.Helper()
	for deadline := time.Now().Add(10 * time.Second); !ok(b.texts(selector)); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			b.t.Fatalf("%s shows %q, want %q", selector, b.texts(selector), want)
		}
	}
}
