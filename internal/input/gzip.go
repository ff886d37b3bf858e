package input

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
)

var errTooPacked = fmt.Errorf("the file unpacks to more than the limit of %d times its size", MaxUnpackRatio)

// Unpack returns the bytes of r, unpacked if they are gzipped.
func Unpack(r io.Reader) *bufio.Reader {
	taken := &counter{r: r}
	raw := bufio.NewReader(taken)
	if magic, _ := raw.Peek(2); string(magic) != "\x1f\x8b" {
		return raw
	}
	rest := &unpacker{taken: taken, raw: raw}
	rest.gzip, rest.err = gzip.NewReader(raw)
	// Unpacking is much faster than parsing, so a look ahead refuses a bomb before any work is done on it.
	start, err := io.ReadAll(io.LimitReader(rest, unpackAllowance+1))
	if errors.Is(err, errTooPacked) {
		start = nil
	}
	return bufio.NewReader(io.MultiReader(bytes.NewReader(start), rest))
}

type counter struct {
	r io.Reader
	n int64
}

func (c *counter) Read(p []byte) (int, error) {
	n, err := c.r.Read(p)
	c.n += int64(n)
	return n, err
}

type unpacker struct {
	taken    *counter
	raw      *bufio.Reader
	gzip     *gzip.Reader
	unpacked int64
	err      error
}

func (u *unpacker) Read(p []byte) (n int, err error) {
	if u.err == nil {
		n, u.err = u.gzip.Read(p)
		u.unpacked += int64(n)
	}
	switch packed := u.taken.n - int64(u.raw.Buffered()); {
	case u.unpacked > MaxUnpacked:
		return 0, fmt.Errorf("the file unpacks to more than the limit of %d GiB", MaxUnpacked>>30)
	case u.unpacked > max(unpackAllowance, MaxUnpackRatio*packed):
		u.err = errTooPacked
		return 0, u.err
	case errors.Is(u.err, io.ErrUnexpectedEOF):
		return n, errors.New("the gzip file is cut off")
	case u.err != nil && !errors.Is(u.err, io.EOF):
		return n, fmt.Errorf("the gzip file cannot be read: %w", u.err)
	}
	return n, u.err
}
