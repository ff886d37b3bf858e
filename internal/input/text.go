package input

import (
	"bytes"
	"encoding/binary"
	"io"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
	"golang.org/x/text/transform"

	"assay/internal/sys/fault"
)

// Text is a file's content as valid UTF-8, with "\n" line ends and no byte-order mark.
type Text struct {
	r     io.Reader
	ahead []byte // what Head has read and Read has not yet returned
	err   error  // what ended Head's reading

	// For Doubts.
	cleaner          cleaner
	passedOver, lone oddRows
	hasFullerRow     bool
}

// Open returns the text of r, which may be gzipped, and in UTF-8, UTF-16, UTF-32 or Windows-1252.
// The readers of this package open their input themselves; opening a Text again costs nothing.
func Open(r io.Reader) *Text {
	if text, ok := r.(*Text); ok {
		return text
	}
	raw := Unpack(r)
	head, _ := raw.Peek(64) // an error comes back with the first read
	r = raw
	if wide := wideDecoder(head); wide != nil {
		r = transform.NewReader(r, wide)
	}
	text := new(Text)
	text.r = transform.NewReader(r, &text.cleaner)
	return text
}

// Head returns the next n bytes, or all that are left, without consuming them.
func (t *Text) Head(n int) ([]byte, error) {
	if missing := n - len(t.ahead); missing > 0 && t.err == nil {
		buffer := bytes.NewBuffer(t.ahead)
		_, t.err = buffer.ReadFrom(io.LimitReader(t.r, int64(missing)))
		t.ahead = buffer.Bytes()
	}
	return t.ahead[:min(n, len(t.ahead))], t.err
}

func (t *Text) Read(p []byte) (int, error) {
	if len(t.ahead) > 0 {
		n := copy(p, t.ahead)
		t.ahead = t.ahead[n:]
		return n, nil
	}
	if t.err != nil {
		return 0, t.err
	}
	return t.r.Read(p)
}

// ReadAll returns the whole text of a file of at most limit bytes.
func ReadAll(name string, r io.Reader, limit int) ([]byte, error) {
	data, err := Open(r).Head(limit + 1)
	if err == nil && len(data) > limit {
		return nil, fault.At(name, 0, "the file is larger than the limit of %d MiB", limit>>20)
	}
	return data, Place(name, 0, err)
}

// wideDecoder tells UTF-16 and UTF-32 by their byte-order mark, or by the zero bytes of two ASCII characters.
func wideDecoder(head []byte) transform.Transformer {
	starts := func(prefix string) bool { return bytes.HasPrefix(head, []byte(prefix)) }
	zeros := func(odd int) bool {
		return len(head) >= 4 && head[odd] == 0 && head[odd+2] == 0 && head[1-odd] != 0 && head[3-odd] != 0
	}
	switch {
	case starts("\xff\xfe\x00\x00"):
		return utf32.UTF32(utf32.LittleEndian, utf32.IgnoreBOM).NewDecoder()
	case starts("\x00\x00\xfe\xff"):
		return utf32.UTF32(utf32.BigEndian, utf32.IgnoreBOM).NewDecoder()
	case starts("\xff\xfe") || zeros(1):
		return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewDecoder()
	case starts("\xfe\xff") || zeros(0):
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM).NewDecoder()
	}
	return nil
}

// cleaner keeps valid UTF-8 and reads every other byte as Windows-1252, so a file may even mix the two.
// It turns CRLF and CR into LF, and drops a byte-order mark at the start of any line: files get concatenated.
type cleaner struct {
	atLineStart, afterCR bool
	lines                int // that have ended
	guessedAt            int // the first line that is not UTF-8
}

func (c *cleaner) Reset() { *c = cleaner{atLineStart: true} }

func (c *cleaner) Transform(dst, src []byte, atEOF bool) (written, read int, err error) {
	defer func() { c.lines += bytes.Count(dst[:written], []byte{'\n'}) }()
	for read < len(src) {
		rest, room := src[read:], dst[written:]
		if len(room) < utf8.UTFMax {
			return written, read, transform.ErrShortDst
		}
		if n := plainPrefix(rest[:min(len(rest), len(room))]); n > 0 && !c.afterCR {
			copy(room, rest[:n])
			written, read, c.atLineStart = written+n, read+n, rest[n-1] == '\n'
			continue
		}
		if !atEOF && !utf8.FullRune(rest) {
			return written, read, transform.ErrShortSrc
		}
		char, size := utf8.DecodeRune(rest)
		read += size
		dropped := char == '\n' && c.afterCR || char == '\ufeff' && c.atLineStart
		c.afterCR = char == '\r'
		switch {
		case dropped:
			continue
		case char == '\r':
			char = '\n'
		case char == utf8.RuneError && size == 1:
			char = charmap.Windows1252.DecodeByte(rest[0])
			if c.guessedAt == 0 {
				c.guessedAt = c.lines + bytes.Count(dst[:written], []byte{'\n'}) + 1
			}
		}
		written += utf8.EncodeRune(room, char)
		c.atLineStart = char == '\n'
	}
	return written, read, nil
}

// plainPrefix counts the leading bytes that need no change.
func plainPrefix(text []byte) int {
	const ones = 0x0101010101010101
	n := 0
	// Eight at a time, while none has its top bit set or is CR.
	for ; n+8 <= len(text); n += 8 {
		if word := binary.LittleEndian.Uint64(text[n:]); (word|((word^(ones*'\r'))-ones))&(ones*utf8.RuneSelf) != 0 {
			break
		}
	}
	for n < len(text) && text[n] < utf8.RuneSelf && text[n] != '\r' {
		n++
	}
	return n
}
