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
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"

	"assay/internal/sys/digest"
	"assay/internal/sys/fault"
	"assay/schema"
)

const (
	format    = 1
	extension = ".jsonl"

	// A reply's line starts with this and the finding's digest, so loading need not parse it.
	replyStart = `{"finding":"`
)

// The three kinds of line. A file starts with a header, and names each list of entries once.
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
		Matches   []Match       `json:"matches"`
	}
)

// Reply is a model's decision on one finding and some entries.
type Reply struct {
	Finding   digest.Digest
	Replicate int
	Revision  int64
	Entries   []digest.Digest
	Matches   []Match // the other entries did not match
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
}

// Answers returns the reply's decisions, in the order of its entries.
func (r Reply) Answers() []Answer {
	answers := make([]Answer, len(r.Entries))
	for i := range answers {
		answers[i].Revision = r.Revision
	}
	for _, match := range r.Matches {
		answers[match.Entry].IsMatch, answers[match.Entry].Reason = true, match.Reason
	}
	return answers
}

// Store is one judge's answers. It is safe for concurrent use.
type Store struct {
	dir   string
	judge schema.ModelJudge

	// What was there when the store was opened.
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

// Open loads a judge's answers from the folder root. It writes nothing.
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
			if err := s.load(filepath.Join(s.dir, file.Name())); err != nil {
				return nil, err
			}
		}
	}
	return s, nil
}

func (s *Store) load(path string) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return fault.Path(path, err)
	}
	first, rest, _ := bytes.Cut(data, []byte("\n"))
	var header headerLine
	_ = json.Unmarshal(first, &header) // a later format may differ in all but its number
	if header.Format > format {
		return fault.At(path, 1, "format %d of the verdict store needs a newer assay", header.Format)
	}
	if header.Judge != s.judge {
		return nil
	}
	const digestEnd = len(replyStart) + 2*len(digest.Digest{})
	for line := range bytes.Lines(rest) {
		var finding digest.Digest
		if len(line) > digestEnd && bytes.HasPrefix(line, []byte(replyStart)) && finding.UnmarshalText(line[len(replyStart):digestEnd]) == nil {
			s.replies[finding] = append(s.replies[finding], line)
			continue
		}
		var list listLine
		if json.Unmarshal(line, &list) == nil && list.List == listName(list.Entries) {
			s.lists[list.List] = list.Entries
		}
	}
	return nil
}

// Lookup returns a finding's answers by entry, as they were when the store was opened.
// The highest revision counts, and among equals the oldest file's.
func (s *Store) Lookup(finding digest.Digest, replicate int) map[digest.Digest]Answer {
	found := map[digest.Digest]Answer{}
	for _, text := range s.replies[finding] {
		var line replyLine
		if json.Unmarshal(text, &line) != nil || line.Replicate != replicate || !s.whole(line) {
			continue
		}
		reply := Reply{Revision: line.Revision, Entries: s.lists[line.Asked], Matches: line.Matches}
		for i, answer := range reply.Answers() {
			if old, ok := found[reply.Entries[i]]; !ok || answer.Revision > old.Revision {
				found[reply.Entries[i]] = answer
			}
		}
	}
	return found
}

func (s *Store) whole(line replyLine) bool {
	for _, match := range line.Matches {
		if match.Entry < 0 || match.Entry >= len(s.lists[line.Asked]) {
			return false
		}
	}
	return line.Matches != nil
}

func listName(entries []digest.Digest) string {
	var all []byte
	for _, entry := range entries {
		all = append(all, entry[:]...)
	}
	return digest.Of(all).String()[:24]
}
