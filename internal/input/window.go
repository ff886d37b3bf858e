package input

import (
	"bytes"
	"io"
	"slices"
)

// window holds a text from the start of the current record on. It gives a streaming parser three things that the
// parser lacks: line numbers, a limit on a record's size, and a way back to the line after a broken record.
// Offsets count from the start of the text.
type window struct {
	r    io.Reader
	err  error  // what ended the reading, io.EOF included
	data []byte // the text from offset base on
	base int64
	mark int64 // the text before this offset is no longer needed
	line int   // the line that mark is on
	next int64 // what Read returns next
}

const chunk = 8 << 10

func newWindow(r io.Reader) *window { return &window{r: r, line: 1} }

func (w *window) end() int64 { return w.base + int64(len(w.data)) }

func (w *window) slice(from, to int64) []byte { return w.data[from-w.base : to-w.base] }

func (w *window) lineAt(offset int64) int {
	return w.line + bytes.Count(w.slice(w.mark, min(max(offset, w.mark), w.end())), []byte{'\n'})
}

// advance moves the mark and returns its line.
func (w *window) advance(offset int64) int {
	w.line, w.mark = w.lineAt(offset), max(offset, w.mark)
	return w.line
}

// fill reads more of the text, and reports whether there was any.
func (w *window) fill() bool {
	if w.err == nil && w.end()-w.mark > MaxRecord {
		w.err = errTooLarge
	}
	if w.err != nil {
		return false
	}
	if cap(w.data)-len(w.data) < chunk {
		kept := copy(w.data, w.slice(w.mark, w.end()))
		w.data, w.base = slices.Grow(w.data[:kept], max(chunk, min(kept, MaxRecord-kept))), w.mark
	}
	var n int
	n, w.err = io.ReadAtLeast(w.r, w.data[len(w.data):len(w.data)+chunk], 1)
	w.data = w.data[:len(w.data)+n]
	return n > 0
}

// at returns the byte at an offset, and false past the end of the text.
func (w *window) at(offset int64) (byte, bool) {
	for offset >= w.end() {
		if !w.fill() {
			return 0, false
		}
	}
	return w.data[offset-w.base], true
}

// ahead returns n bytes from an offset on, or all that are left.
func (w *window) ahead(offset, n int64) []byte {
	w.at(offset + n - 1)
	return w.slice(min(offset, w.end()), min(offset+n, w.end()))
}

// find returns the offset of the next c, or that of the text's end.
func (w *window) find(c byte, from int64) int64 {
	for {
		if _, ok := w.at(from); !ok {
			return w.end()
		}
		if i := bytes.IndexByte(w.slice(from, w.end()), c); i >= 0 {
			return from + int64(i)
		}
		from = w.end()
	}
}

// nextLine returns the offset after the next line end, or that of the text's end.
func (w *window) nextLine(from int64) int64 {
	offset := w.find('\n', from)
	return min(offset+1, w.end())
}

// failure returns what kept the window from reaching the end of the text, if anything did.
func (w *window) failure() error {
	if w.err == io.EOF { //nolint:errorlint // a reader returns io.EOF itself
		return nil
	}
	return w.err
}

func (w *window) Read(p []byte) (int, error) {
	if _, ok := w.at(w.next); !ok {
		return 0, w.err
	}
	n := copy(p, w.slice(w.next, min(w.next+chunk, w.end())))
	w.next += int64(n)
	return n, nil
}
