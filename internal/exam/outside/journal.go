package outside

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"assay/internal/sys/digest"
	"assay/internal/sys/fault"
)

const journalVersion = 1

// Journal is a file with a line per answer, written as it arrives, so that even a killed run can be resumed.
// It is safe for concurrent use. A nil Journal keeps nothing.
type Journal struct {
	path    string
	resume  bool
	earlier map[digest.Digest]json.RawMessage

	mu     sync.Mutex
	file   *os.File
	reused int
	err    error
}

type entry struct {
	Version  int             `json:"version"`
	Question digest.Digest   `json:"question"`
	Answer   json.RawMessage `json:"answer"`
}

// NewJournal returns the journal at path. Unless it resumes, Open forgets what the file held.
func NewJournal(path string, resume bool) *Journal { return &Journal{path: path, resume: resume} }

// Open comes before the first question.
func (j *Journal) Open() error {
	if j == nil {
		return nil
	}
	var text []byte
	var err error
	if j.resume {
		text, err = os.ReadFile(j.path)
	} else {
		err = os.Remove(j.path)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fault.Path(j.path, err)
	}
	j.earlier = map[digest.Digest]json.RawMessage{}
	for line := range bytes.Lines(text) {
		var e entry
		if json.Unmarshal(line, &e) != nil {
			continue // torn by a kill, so its question is asked again
		}
		if e.Version > journalVersion {
			return fault.At(j.path, 0, "version %d needs a newer assay", e.Version)
		}
		j.earlier[e.Question] = e.Answer
	}
	return nil
}

// Recall returns an earlier run's answer.
func Recall[A any](j *Journal, question digest.Digest) (answer A, found bool) {
	if j == nil || json.Unmarshal(j.earlier[question], &answer) != nil {
		return answer, false
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	j.reused++
	return answer, true
}

// Keep adds an answer. Close reports a failure.
func Keep[A any](j *Journal, question digest.Digest, answer A) {
	if j == nil {
		return
	}
	text, answerErr := json.Marshal(answer)
	line, lineErr := json.Marshal(entry{journalVersion, question, text})
	j.mu.Lock()
	defer j.mu.Unlock()
	j.err = cmp.Or(j.err, answerErr, lineErr)
	if j.err == nil {
		j.err = j.write(line)
	}
}

func (j *Journal) write(line []byte) (err error) {
	if j.file == nil {
		if err := os.MkdirAll(filepath.Dir(j.path), 0o777); err != nil {
			return err
		}
		if j.file, err = os.OpenFile(j.path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666); err != nil {
			return err
		}
	}
	_, err = fmt.Fprintf(j.file, "\n%s", line) // the break comes first, in case the last line is torn
	return err
}

// Close returns how many answers were recalled.
func (j *Journal) Close() (reused int, err error) {
	if j.file != nil {
		j.err = cmp.Or(j.err, j.file.Close())
	}
	if j.err != nil {
		return j.reused, fault.Path(j.path, j.err)
	}
	return j.reused, nil
}

// Questions names questions by their content, so that an answer is reused only where nothing has changed.
type Questions map[digest.Digest]int

// Name returns the digest of the parts. Equal parts get another each time, since twin scenarios are each asked.
func (seen Questions) Name(parts ...string) digest.Digest {
	sum := digest.Of(fmt.Appendf(nil, "%q", parts))
	seen[sum]++
	return digest.Of(fmt.Append(nil, sum, seen[sum]))
}
