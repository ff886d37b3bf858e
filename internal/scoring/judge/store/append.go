package store

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"assay/internal/sys/atomicfile"
	"assay/internal/sys/fault"
)

// Prepare starts this process's file. Call it before paying for an answer that could not be kept.
func (s *Store) Prepare() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.file == nil && s.broken == nil {
		s.fail(s.create())
	}
	return s.broken
}

func (s *Store) create() error {
	header, err := json.Marshal(headerLine{format, s.judge})
	if err != nil {
		return err
	}
	path := filepath.Join(s.dir, time.Now().UTC().Format("20060102T150405.000")+"-"+rand.Text()+extension)
	if err := atomicfile.WriteDurable(path, append(header, '\n')); err != nil {
		return err
	}
	atomicfile.SyncDir(filepath.Dir(s.dir))
	s.file, err = os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	return err
}

// Add writes a reply, which then outlasts the process. After one failure, such as a full disk, every call fails.
func (s *Store) Add(reply Reply) error {
	if err := s.Prepare(); err != nil {
		return err
	}
	return s.check(s.append(reply, false))
}

// AddDue writes that replies of a new revision are to come. So whoever finds one of them missing
// knows that the older answer is on its way out, and what is left to ask.
func (s *Store) AddDue(replies []Reply) error {
	err := s.Prepare()
	for i := 0; err == nil && i < len(replies); i++ {
		err = s.check(s.append(replies[i], true))
	}
	return err
}

// Sync returns once the replies added so far would outlast the machine too. It holds no lock
// meanwhile, so that the system can serve many callers with one flush.
func (s *Store) Sync() error {
	if err := s.Prepare(); err != nil {
		return err
	}
	return s.check(s.file.Sync())
}

func (s *Store) check(err error) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.fail(err)
	return s.broken
}

func (s *Store) append(reply Reply, due bool) error {
	line := replyLine{reply.Finding, reply.Replicate, reply.Revision, listName(reply.Entries), nil, due, reply.Serving}
	if !due {
		line.Matches = append([]Match{}, reply.Matches...)
	}
	text, err := json.Marshal(line)
	if err != nil {
		return err
	}
	text = bytes.TrimSuffix(text, []byte("}"))

	s.mu.Lock()
	defer s.mu.Unlock()
	var lines bytes.Buffer
	if !s.written[line.Asked] {
		s.written[line.Asked] = true
		if err := json.NewEncoder(&lines).Encode(listLine{line.Asked, reply.Entries}); err != nil {
			return err
		}
	}
	fmt.Fprintf(&lines, "%s%s\n", text, checksum(text))
	_, err = s.file.Write(lines.Bytes())
	return err
}

func (s *Store) fail(err error) {
	if err != nil && s.broken == nil {
		s.broken = fmt.Errorf("cannot keep answers in the verdict store (ASSAY_VERDICTS), so the model is asked no more: %w", fault.Path(s.dir, err))
	}
}

// Close ends this process's file.
func (s *Store) Close() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.file == nil {
		return nil
	}
	return s.file.Close()
}
