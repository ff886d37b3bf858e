package findings

import (
	"encoding/binary"
	"errors"
	"io"

	flatbuffers "github.com/google/flatbuffers/go"

	"assay/internal/input"
)

// The Arrow library allocates by the counts in a file's metadata before it checks them, and running out of memory
// cannot be recovered from. So this file checks those counts first. An offset out of range panics, as in the library.

// The positions of members in Arrow's flatbuffer tables.
const (
	footerSchema, footerDictionaries, footerBatches = 1, 2, 3
	messageKind, messageHeader, messageBodySize     = 1, 2, 3
	messageMetadata                                 = 4
	schemaFields, schemaMetadata                    = 1, 2
	fieldChildren, fieldMetadata                    = 5, 6
	dictionaryData                                  = 1
	batchBuffers, batchViewCounts                   = 2, 4

	kindSchema, kindDictionary, kindBatch = 1, 2, 3
)

var errArrowCount = errors.New("its metadata holds an impossible count")

func checkArrowStream(content *io.SectionReader) (err error) {
	for offset := int64(0); offset < content.Size() && err == nil; {
		offset, err = checkArrowMessage(content, offset)
	}
	return err
}

func checkArrowFile(content *io.SectionReader) error {
	end := content.Size() - int64(len(arrowFileMagic)) - 4
	size, err := readSize(content, end)
	if err != nil {
		return err
	}
	footer, err := readFlat(content, end-size, size)
	if err != nil {
		return err
	}
	err = checkArrowSchema(footer.child(footerSchema))
	const blockSize = 24
	for _, member := range []int{footerDictionaries, footerBatches} {
		for i := 0; i < footer.count(member) && err == nil; i++ {
			_, err = checkArrowMessage(content, footer.GetInt64(footer.element(member, i, blockSize)))
		}
	}
	return err
}

// checkArrowMessage returns the offset of the next message.
func checkArrowMessage(content *io.SectionReader, offset int64) (int64, error) {
	size, err := readSize(content, offset)
	if size == 0xffffffff { // a marker, which writers before 2019 leave out
		offset += 4
		size, err = readSize(content, offset)
	}
	if size == 0 || err != nil {
		return content.Size(), err
	}
	message, err := readFlat(content, offset+4, size)
	if err != nil {
		return 0, err
	}
	body := message.GetInt64Slot(slot(messageBodySize), 0)
	if body < 0 || body > content.Size() || message.count(messageMetadata) > input.MaxFields {
		return 0, errArrowCount
	}
	switch header := message.child(messageHeader); message.GetByteSlot(slot(messageKind), 0) {
	case kindSchema:
		err = checkArrowSchema(header)
	case kindDictionary:
		err = checkArrowBatch(header.child(dictionaryData))
	case kindBatch:
		err = checkArrowBatch(header)
	}
	return offset + 4 + size + body, err
}

func checkArrowSchema(schema flat) error {
	budget := input.MaxFields
	var fits func(parent flat, children, metadata, depth int) bool
	fits = func(parent flat, children, metadata, depth int) bool {
		budget -= parent.count(children) + parent.count(metadata)
		ok := budget >= 0 && depth <= input.MaxDepth
		for i := 0; ok && i < parent.count(children); i++ {
			ok = fits(parent.at(parent.element(children, i, 4)), fieldChildren, fieldMetadata, depth+1)
		}
		return ok
	}
	if !fits(schema, schemaFields, schemaMetadata, 0) {
		return errArrowCount
	}
	return nil
}

func checkArrowBatch(batch flat) error {
	for i := range batch.count(batchViewCounts) {
		if batch.GetUint64(batch.element(batchViewCounts, i, 8)) > uint64(min(batch.count(batchBuffers), len(batch.Bytes))) {
			return errArrowCount
		}
	}
	return nil
}

func readSize(content io.ReaderAt, offset int64) (int64, error) {
	var size [4]byte
	if _, err := content.ReadAt(size[:], offset); err != nil {
		return 0, io.ErrUnexpectedEOF
	}
	return int64(binary.LittleEndian.Uint32(size[:])), nil
}

// flat is a table in a flatbuffer.
type flat struct{ flatbuffers.Table }

func readFlat(content io.ReaderAt, offset, size int64) (flat, error) {
	if size > input.MaxRecord {
		return flat{}, errArrowCount
	}
	root := flat{flatbuffers.Table{Bytes: make([]byte, size)}}
	if _, err := content.ReadAt(root.Bytes, offset); err != nil {
		return flat{}, io.ErrUnexpectedEOF
	}
	return root.at(0), nil
}

func slot(member int) flatbuffers.VOffsetT { return flatbuffers.VOffsetT(4 + 2*member) }

func (f flat) offset(member int) flatbuffers.UOffsetT {
	return flatbuffers.UOffsetT(f.Offset(slot(member)))
}

func (f flat) at(pointer flatbuffers.UOffsetT) flat {
	return flat{flatbuffers.Table{Bytes: f.Bytes, Pos: f.Indirect(pointer)}}
}

func (f flat) child(member int) flat { return f.at(f.Pos + f.offset(member)) }

func (f flat) count(member int) int {
	if f.offset(member) == 0 {
		return 0
	}
	return f.VectorLen(f.offset(member))
}

func (f flat) element(member, index, size int) flatbuffers.UOffsetT {
	return f.Vector(f.offset(member)) + flatbuffers.UOffsetT(index*size)
}
