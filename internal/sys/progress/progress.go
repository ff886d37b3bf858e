// Package progress shows a bar while slow work goes on, and only on a terminal.
package progress

import (
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"
	"golang.org/x/term"
)

// Bar counts work. It is safe for concurrent use.
type Bar struct {
	Out   io.Writer
	Label string

	mu          sync.Mutex
	total, done int64
	start       time.Time
	drawer      *mpb.Progress
	bar         *mpb.Bar
}

// Expect adds n to the work.
func (b *Bar) Expect(n int64) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.total == 0 {
		b.start = time.Now()
	}
	if b.total += n; b.bar != nil {
		b.bar.SetTotal(b.total, false)
	}
}

// Show draws the bar, if work is left.
func (b *Bar) Show() {
	b.mu.Lock()
	defer b.mu.Unlock()
	if file, ok := b.Out.(*os.File); b.bar != nil || !ok || b.done >= b.total || !term.IsTerminal(int(file.Fd())) {
		return
	}
	b.drawer = mpb.New(mpb.WithOutput(b.Out), mpb.WithWidth(40))
	b.bar = b.drawer.AddBar(0,
		mpb.PrependDecorators(decor.CountersNoUnit(b.Label+" %d/%d")),
		mpb.AppendDecorators(decor.AverageETA(decor.ET_STYLE_GO), decor.Name(" left")))
	b.bar.SetTotal(b.total, false)
	b.bar.SetCurrent(b.done)
}

// Done counts one piece of work. The last one removes the bar.
func (b *Bar) Done() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.count()
}

func (b *Bar) count() {
	if b.done++; b.bar != nil {
		b.bar.Increment()
	}
	if b.done == b.total {
		b.remove()
	}
}

// Report is Done for work so slow that, where no bar is drawn, each piece is worth a line.
func (b *Bar) Report(outcome string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if done := b.done + 1; b.bar == nil {
		left := time.Since(b.start) / time.Duration(done) * time.Duration(b.total-done)
		fmt.Fprintf(b.Out, "[%d/%d, %s left] %s\n", done, b.total, left.Round(time.Second), outcome)
	}
	b.count()
}

// Close removes the bar of work that ended early.
func (b *Bar) Close() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.remove()
}

func (b *Bar) remove() {
	if b.bar != nil {
		b.bar.Abort(true)
		b.drawer.Wait()
		b.bar = nil
	}
}
