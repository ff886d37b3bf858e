package findings

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"io"
	"iter"

	"github.com/klauspost/compress/s2"

	"assay/internal/input"
)

// spool keeps records for later. They are much alike, so compressed they take a small part of their size.
// It reads only what it wrote, in memory, so nothing in it can fail.
type spool struct {
	packed bytes.Buffer
	writer *s2.Writer
}

func (s *spool) add(line int, value input.Value) {
	if s.writer == nil {
		s.writer = s2.NewWriter(&s.packed, s2.WriterConcurrency(1), s2.WriterBlockSize(256<<10))
	}
	header := binary.AppendUvarint(binary.AppendUvarint(nil, uint64(line)), uint64(len(value)))
	_, _ = s.writer.Write(append(header, value...))
}

// all yields each record with its line.
func (s *spool) all() iter.Seq2[int, input.Value] {
	return func(yield func(int, input.Value) bool) {
		if s.writer == nil {
			return
		}
		_ = s.writer.Close()
		unpacked := bufio.NewReader(s2.NewReader(&s.packed))
		for {
			line, err := binary.ReadUvarint(unpacked)
			if err != nil {
				return
			}
			size, _ := binary.ReadUvarint(unpacked)
			value := make([]byte, size)
			_, _ = io.ReadFull(unpacked, value)
			if !yield(int(line), input.Value(value)) {
				return
			}
		}
	}
}
