package scenario

import (
	"io"

	"go.yaml.in/yaml/v3"

	"assay/internal/fault"
)

func decode(name string, r io.Reader, f *file) error {
	if err := yaml.NewDecoder(r).Decode(f); err != nil {
		return fault.At(name, 0, "%v", err)
	}
	return nil
}
