// Package progress shows a bar while slow work goes on, and only on a terminal.
package progress

import (
	"io"
	"os"
	"sync"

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
	drawer      *mpb.Progress
	bar         *mpb.Bar
}

// Expect adds n to the work.
func (b *Bar) Expect(n int64) {
	b.mu.Lock()
	defer b.mu.Unlock()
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
	if b.done++; b.bar != nil {
		b.bar.Increment()
	}
	if b.done == b.total {
		b.remove()
	}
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
