package main

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"assay/internal/model"
	"assay/internal/model/modeltest"
	"assay/internal/scoring/judge/llm/llmtest"
)

var repository = os.DirFS("../..")

// sources returns the text of the repository's files that fit a pattern, by path. Test data is left out.
func (w *workspace) sources(pattern string) map[string]string {
	texts, wanted := map[string]string{}, regexp.MustCompile(pattern)
	w.must(fs.WalkDir(repository, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && slices.Contains([]string{".git", ".tools", "dist", "testdata"}, entry.Name()):
			return fs.SkipDir
		case entry.IsDir() || !wanted.MatchString(name):
			return nil
		}
		text, err := fs.ReadFile(repository, name)
		texts[name] = string(text)
		return err
	}))
	return texts
}

func (w *workspace) docs() map[string]string {
	return w.sources(`^(README|docs/.*|examples/.*README)\.md$`)
}

func codeBlocks(page, language string) (blocks []string) {
	for _, match := range regexp.MustCompile("(?s)```"+language+"\n(.*?)```").FindAllStringSubmatch(page, -1) {
		blocks = append(blocks, match[1])
	}
	return blocks
}

// TestGuides runs each page's sh blocks in order, as a reader would at the root of a clone.
func TestGuides(t *testing.T) {
	t.Parallel()
	for name, page := range newWorkspace(t).docs() {
		if name != "README.md" && path.Dir(name) != "docs/guides" {
			continue
		}
		t.Run(path.Base(name), func(t *testing.T) {
			t.Parallel()
			w := newWorkspace(t)
			w.must(os.CopyFS(w.path("examples"), os.DirFS("../../examples")))
			blocks := slices.DeleteFunc(codeBlocks(page, "sh"), func(block string) bool { return strings.HasPrefix(block, "go ") })
			if len(blocks) == 0 {
				t.Fatal("the page has no commands")
			}
			var printed string
			for _, block := range blocks {
				t.Run("", func(t *testing.T) {
					own := *w
					own.TB = t
					prepareFor(t, &own, block)
					printed += own.exec("bash", "-euo", "pipefail", "-c", block).stdout
				})
			}
			for _, shown := range codeBlocks(page, "text") {
				says(t, printed, slices.Collect(strings.Lines(shown))...)
			}
		})
	}
}

// prepareFor does what a guide leaves to its reader before a block, or skips the block for want of a program.
func prepareFor(t *testing.T, w *workspace, block string) {
	needProgram(t, "bash")
	// A block that reads what a program made needs that program too.
	for word, program := range map[string]string{"duckdb ": "duckdb", "python3 ": "python3", "experiments/v1": "bandit", " mine ": "python3"} {
		if strings.Contains(block, word) {
			needProgram(t, program)
		}
	}
	switch {
	case strings.Contains(block, "python.yaml"):
		needPython(t, "pandas, pyarrow")
	case strings.Contains(block, "--judge llm"):
		w.env = slices.Concat(w.env, modeltest.New(t, llmtest.ByName()).Env(model.OpenAI))
	case strings.Contains(block, "audit --apply"):
		labelAll(w, "audit", "[]")
	}
}

var (
	fenced  = regexp.MustCompile("(?s)```.*?```")
	heading = regexp.MustCompile(`(?m)^#+ (.*)`)
	notSlug = regexp.MustCompile(`[^\w -]`)
)

// hasAnchor tells whether GitHub gives one of the page's headings that id.
func hasAnchor(page, anchor string) bool {
	return slices.ContainsFunc(heading.FindAllStringSubmatch(fenced.ReplaceAllString(page, ""), -1), func(match []string) bool {
		return strings.ReplaceAll(notSlug.ReplaceAllString(strings.ToLower(match[1]), ""), " ", "-") == anchor
	})
}

func TestLinksToTheDocsResolve(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t)
	pages, reached := w.docs(), map[string]bool{}
	check := func(from, file, anchor string) {
		if _, err := fs.Stat(repository, file); err != nil {
			t.Errorf("%s: %v", from, err)
		} else if anchor != "" && !hasAnchor(pages[file], anchor) {
			t.Errorf("%s: %s has no heading #%s", from, file, anchor)
		}
	}
	link := regexp.MustCompile(`\]\(([^):#]*)#?([^):]*)\)`) // a colon makes it a URL
	for name, page := range pages {
		for _, match := range link.FindAllStringSubmatch(fenced.ReplaceAllString(page, ""), -1) {
			file := name
			if match[1] != "" {
				file = path.Join(path.Dir(name), match[1])
			}
			check(name, file, match[2])
			reached[file] = reached[file] || name == "README.md"
		}
	}
	for name := range pages {
		if strings.HasPrefix(name, "docs/") && !reached[name] {
			t.Errorf("the README does not link to %s", name)
		}
	}

	mention := regexp.MustCompile(`[^\w/](docs/[\w/-]+\.(?:md|png))#?([\w-]*)`)
	for name, text := range w.sources(`^(cmd|internal|stages|schema|pipelines|scripts|examples|\.ci)/`) {
		for _, match := range mention.FindAllStringSubmatch(text, -1) {
			check(name, match[1], match[2])
		}
	}
	copied := regexp.MustCompile(`cp -R (.*) "`).FindStringSubmatch(w.sources(`^scripts/release$`)["scripts/release"])
	if copied == nil {
		t.Fatal("scripts/release copies no docs")
	}
	for file := range strings.FieldsSeq(copied[1]) {
		check("scripts/release", file, "")
	}
}
