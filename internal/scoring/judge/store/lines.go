package store

import (
	"bytes"
	"fmt"
	"hash/crc32"

	"assay/internal/sys/digest"
	"assay/schema"
)

const (
	// Format 2 added the checksum, how a reply was served, and revisions that are due.
	format    = 2
	extension = ".jsonl"

	// A reply's line starts with this and the finding's digest, so loading need not parse it.
	replyStart = `{"finding":"`

	// It ends with the CRC-32 of all that comes before this.
	checksumStart = `,"crc":"`
)

// The three kinds of line. A file starts with a header, and names each list of entries once, by its digest.
type (
	headerLine struct {
		Format int               `json:"assay_verdicts"`
		Judge  schema.ModelJudge `json:"judge"`
	}
	listLine struct {
		List    string          `json:"list"`
		Entries []digest.Digest `json:"entries"`
	}
	replyLine struct {
		Finding   digest.Digest `json:"finding"`
		Replicate int           `json:"replicate"`
		Revision  int64         `json:"revision,omitempty"`
		Asked     string        `json:"asked"`
		Matches   []Match       `json:"matches,omitzero"`
		Due       bool          `json:"due,omitempty"` // the reply is still to come
		Serving
	}
)

func listName(entries []digest.Digest) string {
	all := make([]byte, 0, len(entries)*len(digest.Digest{}))
	for _, entry := range entries {
		all = append(all, entry[:]...)
	}
	return digest.Of(all).String()[:24]
}

// checksum returns the end of a reply's line.
func checksum(start []byte) string {
	return fmt.Sprintf(`%s%08x"}`, checksumStart, crc32.ChecksumIEEE(start))
}

func intact(line []byte, format int) bool {
	at := bytes.LastIndex(line, []byte(checksumStart))
	if at < 0 {
		return format == 1
	}
	return string(line[at:]) == checksum(line[:at])
}
