package findings

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"assay/internal/input"
)

// sarifArtifact is an artifactLocation.
type sarifArtifact struct {
	URI, URIBaseID string
	Index          *int
}

type sarifLocation struct {
	PhysicalLocation struct {
		ArtifactLocation sarifArtifact
		FileLocation     sarifArtifact // its name in the drafts
		Region           struct {
			StartLine int64
			Snippet   sarifMessage
		}
		ContextRegion struct{ StartLine int64 }
	}
	LogicalLocations []struct{ Name, FullyQualifiedName string }
	Message          sarifMessage
}

func (l sarifLocation) logicalName() string {
	if len(l.LogicalLocations) == 0 {
		return ""
	}
	return cmp.Or(l.LogicalLocations[0].FullyQualifiedName, l.LogicalLocations[0].Name)
}

// readSarifArtifacts passes over the artifacts' contents, which can be whole files.
func readSarifArtifacts(stream *input.Stream) (artifacts []sarifArtifact, err error) {
	for range stream.Elements() {
		var artifact sarifArtifact
		for key := range stream.Members() {
			if !input.SameKey(key, "location") {
				continue
			}
			if err := stream.Decode(&artifact); err != nil {
				return nil, err
			}
		}
		artifacts = append(artifacts, artifact)
	}
	return artifacts, nil
}

// locations leaves out related locations and code flows, which explain a result and are not where it is.
func (run *sarifRun) locations(result *sarifResult) []Location {
	var locations []Location
	for _, location := range result.Locations {
		locations = append(locations, run.place(location))
	}
	if locations = distinct(locations); locations == nil {
		locations = []Location{run.resolve(result.AnalysisTarget, 0)}
	}
	if !slices.ContainsFunc(locations, func(l Location) bool { return l.URL != "" }) {
		locations[0].URL = strings.TrimSpace(result.WebRequest.Target)
	}
	return locations
}

func (run *sarifRun) place(location sarifLocation) Location {
	physical := location.PhysicalLocation
	return run.resolve(cmp.Or(physical.ArtifactLocation, physical.FileLocation), cmp.Or(physical.Region.StartLine, physical.ContextRegion.StartLine))
}

// resolve gives a path from the outermost base, which is the root of the checkout on the machine that scanned.
func (run *sarifRun) resolve(artifact sarifArtifact, line int64) Location {
	if listed := at(run.artifacts, artifact.Index); listed != nil && artifact.URI == "" {
		artifact = *listed
	}
	uri, root := strings.TrimSpace(artifact.URI), ""
	if isWebURL(uri) {
		return Location{URL: uri}
	}
	const mostBases = 16 // they may form a loop
	for range mostBases {
		base, known := run.bases[artifact.URIBaseID]
		if !known || uri == "" || base.URI == "" || isAbsolute(uri) {
			break
		}
		if isAbsolute(base.URI) {
			root = strings.TrimSuffix(base.URI, "/") + "/"
			break
		}
		uri, artifact = strings.TrimSuffix(base.URI, "/")+"/"+uri, base
	}
	location := inFile(filePath(uri), line)
	if isWebURL(root) {
		location.URL = root + uri
	}
	return location
}

func isAbsolute(uri string) bool {
	return strings.HasPrefix(uri, "/") || strings.Contains(uri, ":/")
}

func filePath(uri string) string {
	if rest, ok := strings.CutPrefix(uri, "file:"); ok {
		uri = strings.TrimPrefix(strings.TrimPrefix(rest, "//localhost"), "//")
		if len(uri) > 2 && uri[0] == '/' && uri[2] == ':' {
			uri = uri[1:] // a Windows drive
		}
	}
	if unescaped, err := url.PathUnescape(uri); err == nil {
		uri = strings.ToValidUTF8(unescaped, "\ufffd")
	}
	return strings.TrimPrefix(uri, "./")
}
