// Package adapterfile carries an adapter to a stage among the files that it is to read.
// So its text is in the stage's key and in the manifest, and any graph that has those files has their adapter.
package adapterfile

import (
	"slices"
	"strings"

	"assay/internal/engine/artifact"
	"assay/internal/formats/adapter"
)

// A hidden folder, which no listing of a user's files includes.
const folder = ".adapters/"

// Of returns an adapter as one file, or none for nil.
func Of(kind adapter.Kind, a *adapter.Adapter) []artifact.File {
	if a == nil {
		return nil
	}
	return []artifact.File{artifact.FromBytes(folder+string(kind)+"/"+a.Name, []byte(a.Text))}
}

// Take returns the adapter of a kind that is among the files, or nil, and the other files.
func Take(kind adapter.Kind, files []artifact.File) (*adapter.Adapter, []artifact.File, error) {
	for i, file := range files {
		if name, ok := strings.CutPrefix(file.Name, folder+string(kind)+"/"); ok {
			text, err := file.Bytes()
			if err != nil {
				return nil, nil, err
			}
			found, err := adapter.New(name, string(text))
			return found, slices.Concat(files[:i], files[i+1:]), err
		}
	}
	return nil, files, nil
}
