package labels

import (
	"io"

	"assay/internal/formats/findings"
	"assay/internal/input"
	"assay/internal/sys/fault"
)

// parseFindings returns the findings by uuid.
func parseFindings(name string, r io.Reader, warn func(*fault.Input)) (map[string]findings.Finding, error) {
	byUUID := map[string]findings.Finding{}
	for f, err := range findings.Read(name, r, warn) {
		switch first, repeated := byUUID[f.UUID]; {
		case err != nil:
			return nil, err
		case f.UUID == "":
			return nil, fault.At(name, f.Line, "the finding has no uuid, which ties it to its label")
		case repeated:
			return nil, fault.At(name, f.Line, "the uuid %s is also on line %d", input.Quote(f.UUID), first.Line)
		}
		byUUID[f.UUID] = f
	}
	return byUUID, nil
}
