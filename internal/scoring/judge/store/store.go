// Package store keeps a model judge's answers, which cost money and cannot be rebuilt.
//
// Each judge has a folder, and each process that adds to it appends to a file of its own there.
// No file has two writers and none is ever rewritten, so processes and machines need no lock,
// even on a network file system. A line that is torn or damaged is an answer to ask for again.
package store

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"assay/internal/sys/digest"
	"assay/internal/sys/fault"
	"assay/schema"
)

// Reply is a model's decision on one finding and some entries.
type Reply struct {
	Finding   digest.Digest
	Replicate int
	Revision  int64
	Entries   []digest.Digest
	Matches   []Match // the other entries did not match
	Serving
}

// Serving is how a reply was really made, which may differ from the judge's identity.
type Serving struct {
	Model              string `json:"served_model,omitempty"`
	TemperatureRefused bool   `json:"temperature_refused,omitempty"`
}

// Match is an entry that matched.
type Match struct {
	Entry  int    `json:"entry"` // index into the reply's entries
	Reason string `json:"reason,omitempty"`
}

// Answer is the decision on one pair.
type Answer struct {
	IsMatch  bool
	Reason   string
	Revision int64
	Serving
}

// Answers returns the reply's decisions, in the order of its entries.
func (r Reply) Answers() []Answer {
	answers := slices.Repeat([]Answer{{Revision: r.Revision, Serving: r.Serving}}, len(r.Entries))
	for _, match := range r.Matches {
		answers[match.Entry].IsMatch, answers[match.Entry].Reason = true, match.Reason
	}
	return answers
}

// Store is one judge's answers. It is safe for concurrent use.
type Store struct {
	dir   string
	judge schema.ModelJudge
	files []fs.FileInfo // as they were when the store was opened

	// Set by Load.
	lists   map[string][]digest.Digest
	replies map[digest.Digest][][]byte // by finding, not yet parsed

	mu      sync.Mutex
	file    *os.File
	written map[string]bool // lists
	broken  error
}

// Dir returns the stores' folder: the configured one, else one among the user's data.
func Dir(configured string) (string, error) {
	if configured != "" {
		return configured, nil
	}
	base, err := os.Getenv("XDG_DATA_HOME"), error(nil)
	switch {
	case filepath.IsAbs(base):
	case runtime.GOOS == "windows" || runtime.GOOS == "darwin":
		base, err = os.UserConfigDir()
	default:
		base, err = os.UserHomeDir()
		base = filepath.Join(base, ".local", "share")
	}
	if err != nil {
		return "", errors.New("there is no home folder for the verdict store: set ASSAY_VERDICTS")
	}
	return filepath.Join(base, "assay", "verdicts"), nil
}

// Open finds a judge's files in the folder root. It reads none of them, and writes nothing.
func Open(root string, judge schema.ModelJudge) (*Store, error) {
	identity, err := json.Marshal(judge)
	if err != nil {
		return nil, err
	}
	s := &Store{
		dir: filepath.Join(root, digest.Of(identity).String()[:32]), judge: judge,
		lists: map[string][]digest.Digest{}, replies: map[digest.Digest][][]byte{}, written: map[string]bool{},
	}
	files, err := os.ReadDir(s.dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fault.Path(s.dir, err)
	}
	for _, file := range files {
		if strings.HasSuffix(file.Name(), extension) {
			info, err := os.Stat(filepath.Join(s.dir, file.Name()))
			if err != nil {
				return nil, fault.Path(s.dir, err)
			}
			s.files = append(s.files, info)
		}
	}
	return s, nil
}

// Fingerprint stands for the judge and for all that this process knows of its answers: the files
// that it found, and the one that it has written. The next process gets the same, unless another
// has added to the store.
func (s *Store) Fingerprint() (digest.Digest, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	files := slices.Clone(s.files)
	if s.file != nil {
		own, err := s.file.Stat()
		if err != nil {
			return digest.Digest{}, err
		}
		files = append(files, own)
	}
	parts := []string{filepath.Base(s.dir)}
	for _, file := range files {
		parts = append(parts, fmt.Sprint(file.Name(), " ", file.Size(), file.ModTime().UnixNano()))
	}
	slices.Sort(parts)
	return digest.OfStrings(parts...), nil
}

// Load reads the files that Open found, once and before any Lookup. It returns where lines are damaged, as PATH:LINE.
func (s *Store) Load() (damaged []string, err error) {
	for _, file := range s.files {
		path := filepath.Join(s.dir, file.Name())
		lines, err := s.load(path)
		if err != nil {
			return nil, err
		}
		for _, line := range lines {
			damaged = append(damaged, fmt.Sprintf("%s:%d", path, line))
		}
	}
	return damaged, nil
}

func (s *Store) load(path string) (damaged []int, err error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, fault.Path(path, err)
	}
	first, rest, whole := bytes.Cut(data, []byte("\n"))
	var header headerLine
	_ = json.Unmarshal(first, &header) // a later format may differ in all but its number
	switch {
	case header.Format > format:
		return nil, fault.At(path, 1, "format %d of the verdict store needs a newer assay", header.Format)
	case whole && header.Judge != s.judge:
		return []int{1}, nil
	}
	number := 1
	for line := range bytes.Lines(rest) {
		number++
		sound := s.index(bytes.TrimSpace(line), header.Format)
		// A last line with no end was torn by a kill, or is still being written.
		if !sound && bytes.HasSuffix(line, []byte("\n")) {
			damaged = append(damaged, number)
		}
	}
	return damaged, nil
}

// index files a line, and reports whether it is sound.
func (s *Store) index(line []byte, format int) bool {
	const digestEnd = len(replyStart) + 2*len(digest.Digest{})
	var finding digest.Digest
	if len(line) > digestEnd && bytes.HasPrefix(line, []byte(replyStart)) {
		sound := finding.UnmarshalText(line[len(replyStart):digestEnd]) == nil && intact(line, format)
		if sound {
			s.replies[finding] = append(s.replies[finding], line)
		}
		return sound
	}
	var list listLine
	if json.Unmarshal(line, &list) != nil || list.List != listName(list.Entries) {
		return len(line) == 0
	}
	s.lists[list.List] = list.Entries
	return true
}

// Lookup returns a finding's answers by entry, as they were when the store was opened. The highest
// revision counts, and among equals the oldest file's. It also returns the revisions that are due: see [Store.AddDue].
func (s *Store) Lookup(finding digest.Digest, replicate int) (answers map[digest.Digest]Answer, due map[digest.Digest]int64) {
	for _, text := range s.replies[finding] {
		var line replyLine
		if json.Unmarshal(text, &line) != nil || line.Replicate != replicate {
			continue
		}
		entries := s.lists[line.Asked]
		if answers == nil {
			answers, due = make(map[digest.Digest]Answer, len(entries)), map[digest.Digest]int64{}
		}
		if line.Due {
			for _, entry := range entries {
				due[entry] = max(due[entry], line.Revision)
			}
		}
		if line.Matches == nil || slices.ContainsFunc(line.Matches, func(m Match) bool { return m.Entry < 0 || m.Entry >= len(entries) }) {
			continue
		}
		reply := Reply{Revision: line.Revision, Entries: entries, Matches: line.Matches, Serving: line.Serving}
		for i, answer := range reply.Answers() {
			if old, ok := answers[entries[i]]; !ok || answer.Revision > old.Revision {
				answers[entries[i]] = answer
			}
		}
	}
	return answers, due
}
