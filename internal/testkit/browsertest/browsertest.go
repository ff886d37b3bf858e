// Package browsertest opens a report in headless Chromium and uses it as a reader would.
package browsertest

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/page"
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
	b := Start(t)
	b.Show(page)
	return b
}

// Start returns a browser with no page yet. Starting one is slow: use it for many pages.
func Start(t *testing.T) *Browser {
	t.Helper()
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(find(t)), chromedp.WindowSize(1280, 800), chromedp.DisableGPU, chromedp.WSURLReadTimeout(time.Minute),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0),         // root cannot start it otherwise
		chromedp.Flag("disable-ipc-flooding-protection", true), // WalkCounts changes the address faster than a reader could
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND"))
	ctx, cancel := context.WithTimeout(context.Background(), 8*time.Minute)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewExecAllocator(ctx, options...)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewContext(ctx)
	t.Cleanup(cancel)

	b := &Browser{t, ctx}
	b.do(chromedp.Func(func(ctx context.Context, _ *chromedp.Target) error {
		_, err := chromedp.Call(ctx, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{
			Source: `addEventListener("error", (event) => { window.failed = event.error?.stack ?? event.message; })`,
		})
		return err
	}))
	t.Cleanup(b.checkPage)
	return b
}

// checkPage fails the test if the page's script has thrown, or has taken a text for markup.
func (b *Browser) checkPage() {
	b.t.Helper()
	if evaluate[bool](b, `!!window.injected || document.images.length > 0 || document.querySelectorAll("script:not([type])").length > 1`) {
		b.t.Error("a text was taken for markup")
	}
	if failure := evaluate[string](b, `window.failed ?? ""`); failure != "" {
		b.t.Errorf("the page's script failed: %s", failure)
	}
}

// Show leaves the page that is open for this one.
func (b *Browser) Show(page []byte) {
	b.t.Helper()
	file := filepath.Join(b.t.TempDir(), "report.html")
	if err := os.WriteFile(file, page, 0o600); err != nil {
		b.t.Fatal(err)
	}
	b.Visit(file, "")
}

// Visit loads a file afresh, at an address such as "#findings?show=fp", as someone would who was sent the link.
func (b *Browser) Visit(file, hash string) {
	b.t.Helper()
	b.checkPage()
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(file), "/")}
	b.do(chromedp.Navigate("about:blank"))
	b.do(chromedp.Navigate(address.String() + hash))
}

// Hash returns the address from its "#" on.
func (b *Browser) Hash() string {
	b.t.Helper()
	return evaluate[string](b, `location.hash`)
}

// Reload presses the reload button.
func (b *Browser) Reload() {
	b.t.Helper()
	b.checkPage()
	b.do(chromedp.Reload())
}

// Resize sets the width of the window, in pixels.
func (b *Browser) Resize(width int64) {
	b.t.Helper()
	b.do(chromedp.EmulateViewport(width, 800))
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
	b.ExpectTrue(`document.readyState === "complete"`) // the last click may have led to another page
	if len(b.texts(selector)) == 0 {
		b.t.Fatalf("nothing matches %s", selector)
	}
	// The centre of the window is clear of the navigation bar and of a pinned column.
	at := evaluate[[2]float64](b, `{
		const node = document.querySelector(%q);
		node.scrollIntoView({block: "center", inline: "center"});
		const box = node.getClientRects()[0];
		[box.x + box.width / 2, box.y + box.height / 2];
	}`, selector)
	b.do(chromedp.MouseClickXY(at[0], at[1]))
}

// Search types into the search box of a section's list, over what it holds.
func (b *Browser) Search(section, words string) {
	b.t.Helper()
	evaluate[bool](b, `{ const box = document.querySelector("#%s [name=q]"); box.focus(); !box.select(); }`, section)
	b.do(chromedp.KeyEvent(words))
}

// Choose picks a choice, by its value, of a menu in a section's list.
func (b *Browser) Choose(section, menu, value string) {
	b.t.Helper()
	evaluate[bool](b, `{
		const menu = document.querySelector("#%s select[name=%s]");
		menu.value = [...menu.options].find((option) => option.value === %q).value;
		menu.dispatchEvent(new Event("change"));
	}`, section, menu, value)
}

// Back presses the back button.
func (b *Browser) Back() {
	b.t.Helper()
	evaluate[bool](b, `!history.back()`)
}

const textsScript = `[...document.querySelectorAll(%q)].map((node) => node.innerText)`

func (b *Browser) texts(selector string) []string {
	b.t.Helper()
	return evaluate[[]string](b, textsScript, selector)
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
	if !eventually(b, ok, textsScript, selector) {
		b.t.Fatalf("%s shows %q, want %q", selector, b.texts(selector), want)
	}
}

// ExpectTrue waits until a JavaScript expression holds.
func (b *Browser) ExpectTrue(expression string) {
	b.t.Helper()
	if !eventually(b, func(holds bool) bool { return holds }, "%s", expression) {
		b.t.Fatalf("does not hold: %s", expression)
	}
}

// ExpectInView waits until the top of the first element that the selector matches is in the window.
func (b *Browser) ExpectInView(selector string) {
	b.t.Helper()
	b.ExpectTrue(fmt.Sprintf(`{ const box = document.querySelector(%q)?.getBoundingClientRect(); !!box && box.top >= 0 && box.top < innerHeight && box.left >= 0 && box.right <= innerWidth; }`, selector))
}

// eventually tries again after an error too, which is what a page gives while it is being left.
func eventually[T any](b *Browser, ok func(T) bool, script string, args ...any) bool {
	for deadline := time.Now().Add(30 * time.Second); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		if got, err := chromedp.Run(b.ctx, chromedp.Evaluate[T](fmt.Sprintf(script, args...))); err == nil && ok(got) {
			return true
		}
	}
	return false
}
