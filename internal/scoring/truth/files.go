package truth

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"assay/internal/engine/artifact"
	"assay/internal/formats/dataset"
	"assay/internal/input"
	"assay/internal/scoring/override"
	"assay/internal/sys/fault"
)

// IsFile reports whether a file in the truth's folder is read as truth without being named by gt_file.
func IsFile(name string) bool {
	return input.HasExtension(name, ".jsonl", ".ndjson", ".json", ".csv", ".tsv") && !isHousekeeping(name)
}

// plainBase returns a file's own name in lower case, less any ".gz".
func plainBase(name string) string {
	return strings.TrimSuffix(strings.ToLower(path.Base(name)), ".gz")
}

func isHousekeeping(name string) bool {
	base := plainBase(name)
	return slices.ContainsFunc(strings.Split(name, "/"), input.Stray) || base == "metadata.json" || base == override.FileName
}

// IsAside reports whether a file in the truth's folder is plainly not meant as truth.
func IsAside(name string) bool {
	stem := strings.TrimSuffix(plainBase(name), input.Extension(name))
	return isHousekeeping(name) || !IsFile(name) && slices.Contains([]string{"readme", "license", "licence", "notice"}, stem)
}

// NameOf returns the name by which Load knows the file that a gt_file names.
func NameOf(gtFile string) string { return strings.TrimPrefix(path.Clean("/"+gtFile), "/") }

// find returns the name of the one file that gtFile means. By hand, files come without their folders.
func find(gtFile string, files []artifact.File) (string, error) {
	want := NameOf(gtFile)
	var similar []string
	for _, file := range files {
		if file.Name == want {
			return want, nil
		}
		if strings.HasSuffix(want, "/"+file.Name) || strings.HasSuffix(file.Name, "/"+want) {
			similar = append(similar, file.Name)
		}
	}
	if len(similar) != 1 {
		return "", fmt.Errorf("gt_file %q is not exactly one of the truth's files", gtFile)
	}
	return similar[0], nil
}

// readDataset reads the files of a plain dataset: each target's gt_file, and for the other targets the whole folder.
func (l *loader) readDataset(datasetName string, files []artifact.File) error {
	gtFileOf, owners, found := map[string]string{}, map[string][]string{}, map[string]string{}
	for _, file := range files {
		if file.Name != "" && file.Name == NameOf(file.Name) {
			found[file.Name] = file.Name // the usual spelling needs no search
		}
	}
	for _, subset := range l.subsets {
		for _, target := range subset.Targets {
			if target.GTFile != "" && found[target.GTFile] == "" {
				name, err := find(target.GTFile, files)
				if err != nil {
					return fault.At(datasetName, target.Line, "%v", err)
				}
				found[target.GTFile] = name
			}
			name := found[target.GTFile]
			gtFileOf[target.ID] = name
			owners[name] = append(owners[name], target.ID)
		}
	}
	read := func(file artifact.File) error {
		entries, err := l.parseFile(file, dataset.ParseTruth)
		if err != nil {
			return err
		}
		for i := range entries {
			if entry := &entries[i]; entry.Target == "" {
				entry.Target = cmp.Or(l.onlyTarget(entry.Subset, owners[file.Name]), l.folderTarget(file.Name), l.fileTarget(file.Name))
			}
		}
		return l.add(file.Name, slices.DeleteFunc(entries, func(e dataset.Entry) bool {
			return gtFileOf[e.Target] != "" && gtFileOf[e.Target] != file.Name && path.Base(file.Name) != AddedFile
		}))
	}
	var below []artifact.File
	for _, file := range files {
		switch named := path.Base(file.Name) == AddedFile || owners[file.Name] != nil; {
		case !named && (owners[""] == nil || !IsFile(file.Name)):
			l.passOver(file.Name, datasetName)
		case !named && strings.Contains(file.Name, "/"):
			below = append(below, file)
		default:
			if err := read(file); err != nil {
				return err
			}
		}
	}
	return l.readBelow(below, owners[""], read)
}

// readBelow reads the files in sub-folders. Where the targets all have truth without them, those may
// as well hold evidence or earlier versions, so a file that does not fit in is left out with a warning.
func (l *loader) readBelow(files []artifact.File, targets []string, read func(artifact.File) error) error {
	needed := slices.ContainsFunc(targets, func(id string) bool { return l.FileOf[id] == "" })
	for _, file := range files {
		entries, warnings := len(l.Entries), len(l.Warnings)
		err := read(file)
		if misfit, ok := errors.AsType[*fault.Input](err); ok && !needed {
			for _, entry := range l.Entries[entries:] {
				delete(l.SourceOf, entry.TruthID)
			}
			l.Entries = l.Entries[:entries]
			l.Warnings = append(l.Warnings[:warnings], fault.At(file.Name, misfit.Line, "the file is not read as truth: %s", misfit.Cause))
		} else if err != nil {
			return err
		}
	}
	return nil
}

func (l *loader) passOver(name, datasetName string) {
	switch {
	case IsAside(name) || name == path.Base(datasetName):
	case IsFile(name):
		l.warn(name, 0, "is not read: every target has a gt_file, and none names this one")
	default:
		l.warn(name, 0, "is not read: truth is read from .jsonl, .ndjson, .json, .csv and .tsv files")
	}
}

// onlyTarget returns the one target that an entry without any can belong to, or "". Owners are the targets that name its file.
func (l *loader) onlyTarget(subsetName string, owners []string) string {
	switch subset := l.named[subsetName]; {
	case subset != nil && len(subset.Targets) == 1:
		return subset.Targets[0].ID
	case len(owners) == 1 && (subset == nil || l.subsetOf[owners[0]].Name == subsetName):
		return owners[0]
	case subsetName == "" && len(l.ids) == 1:
		return l.ids[0]
	}
	return ""
}

// folderTarget returns the target that a file's folder is named after, or "".
func (l *loader) folderTarget(name string) string {
	for dir := path.Dir(name); dir != "." && dir != "/"; dir = path.Dir(dir) {
		for _, id := range []string{dir, path.Base(dir)} {
			if l.subsetOf[id] != nil {
				return id
			}
		}
	}
	return ""
}

// fileTarget returns the target that a file is named after, or "". One in a sub-folder may be an earlier version, and names none.
func (l *loader) fileTarget(name string) string {
	stem := strings.TrimSuffix(name, ".gz")
	stem = strings.TrimSuffix(stem, path.Ext(stem))
	if strings.Contains(name, "/") || l.subsetOf[stem] == nil {
		return ""
	}
	return stem
}

// parseFile also warns of the columns that nothing reads.
func (l *loader) parseFile(file artifact.File, parse parser) ([]dataset.Entry, error) {
	entries, err := artifact.Parse(file, func(name string, r io.Reader) ([]dataset.Entry, error) {
		text := input.Open(r)
		entries, err := parse(name, text)
		l.Warnings = append(l.Warnings, text.Doubts(name)...)
		return entries, err
	})
	var unread []string
	seen := map[string]bool{}
	for _, entry := range entries {
		if entry.Doubt != "" {
			l.warn(file.Name, entry.SourceLine, "%s", entry.Doubt)
		}
		for _, key := range entry.Unread {
			if !seen[key] {
				seen[key] = true
				unread = append(unread, key)
			}
		}
	}
	if unread != nil {
		l.warn(file.Name, 0, "has columns that nothing reads, which are kept in extra: %s; those that are read are %s",
			dataset.QuoteKeys(unread), dataset.TruthKeys)
	}
	return entries, err
}

// add takes a file's entries.
func (l *loader) add(name string, entries []dataset.Entry) error {
	unknown := map[string]bool{}
	for _, entry := range entries {
		subset := l.subsetOf[entry.Target]
		switch first, repeated := l.SourceOf[entry.TruthID]; {
		case entry.Target == "":
			return fault.At(name, entry.SourceLine, "the entry has no target_id; add one, or name this file as the gt_file of its target")
		case subset == nil && unknown[entry.Target]:
		case subset == nil:
			unknown[entry.Target] = true
			l.warn(name, entry.SourceLine,
				"the dataset has no target %q, so its entries are left out; the nearest is %q", entry.Target, l.nearest(entry.Target))
		case repeated:
			return fault.At(name, entry.SourceLine, "truth id %q is repeated; it is first at %s:%d", entry.TruthID, first.File, first.Line)
		default:
			l.SourceOf[entry.TruthID] = Source{name, entry.SourceLine}
			entry.Subset, l.FileOf[entry.Target] = subset.Name, cmp.Or(l.FileOf[entry.Target], name)
			l.Entries = append(l.Entries, entry.TruthEntry)
		}
	}
	return nil
}
