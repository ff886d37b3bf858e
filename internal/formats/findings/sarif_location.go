package findings

import (
	"cmp"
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
	LogicalLocations []sarifLogical
	Message          sarifMessage
}

// These three stand in a result, or in a list of the run to which the result gives an index.
type (
	sarifLogical struct {
		Name, FullyQualifiedName string
		Index, ParentIndex       *int
	}
	sarifRequest struct {
		Target string
		Index  *int
	}
	sarifFlowStep struct {
		Location *sarifLocation
		Index    *int
	}
)

// mostLinks ends a chain of bases or parents, which may form a loop.
const mostLinks = 16

func (run *sarifRun) logicalName(location sarifLocation) string {
	if len(location.LogicalLocations) == 0 {
		return ""
	}
	logical := &location.LogicalLocations[0]
	if listed := at(run.logical, logical.Index); listed != nil && logical.FullyQualifiedName == "" {
		logical = listed
	}
	var names []string
	for ; logical != nil && len(names) < mostLinks; logical = at(run.logical, logical.ParentIndex) {
		names = append(names, cmp.Or(logical.FullyQualifiedName, logical.Name))
		if logical.FullyQualifiedName != "" {
			break
		}
	}
	slices.Reverse(names)
	return strings.Join(names, ".")
}

// flow returns the first path by which data reaches the result.
func (run *sarifRun) flow(result *sarifResult) (steps []sarifLocation) {
	if len(result.CodeFlows) == 0 || len(result.CodeFlows[0].ThreadFlows) == 0 {
		return nil
	}
	for _, step := range result.CodeFlows[0].ThreadFlows[0].Locations {
		if listed := at(run.flowSteps, step.Index); listed != nil && step.Location == nil {
			step = *listed
		}
		if step.Location != nil {
			steps = append(steps, *step.Location)
		}
	}
	return steps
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

// locations leaves out related locations, which explain a result and are not where it is.
func (run *sarifRun) locations(result *sarifResult) []Location {
	var locations []Location
	said := "" // a web scanner may give the URL as a location's message
	for _, location := range result.Locations {
		locations = append(locations, run.place(location))
		said = cmp.Or(said, location.Message.Text)
	}
	if matched := result.Properties.MatchedAt.Word(); matched != "" || strings.EqualFold(run.driver.name, "nuclei") {
		if place := cmp.Or(matched, said); input.IsWebURL(place) || !strings.Contains(place, "/") && input.URL(place) != "" {
			return []Location{atURL(place)} // the file is the template that matched
		} else if places := parsePlace(place); places != nil {
			return places
		}
	}
	if locations = distinct(locations); locations == nil {
		locations = []Location{run.impliedPlace(result)}
	}
	if !slices.ContainsFunc(locations, func(l Location) bool { return l.URL != "" }) {
		request := result.WebRequest
		if listed := at(run.requests, request.Index); listed != nil && request.Target == "" {
			request = *listed
		}
		if locations[0].File == "" {
			request.Target = cmp.Or(request.Target, result.Properties.URL.Word(), result.Properties.Endpoint.Word())
			if input.IsWebURL(said) {
				request.Target = cmp.Or(request.Target, said)
			}
		}
		locations[0].URL = input.URL(request.Target)
	}
	return locations
}

// impliedPlace stands in for a result's locations: the file that was analysed, the end of its flow, or the top of its stack.
func (run *sarifRun) impliedPlace(result *sarifResult) Location {
	place := run.resolve(result.AnalysisTarget, 0)
	if flow := run.flow(result); flow != nil {
		place = cmp.Or(place, run.place(flow[len(flow)-1]))
	}
	for _, stack := range result.Stacks {
		for _, frame := range stack.Frames { // the innermost comes first
			if frame.Location != nil {
				place = cmp.Or(place, run.place(*frame.Location))
			}
		}
	}
	return place
}

func (run *sarifRun) place(location sarifLocation) Location {
	physical := location.PhysicalLocation
	line := cmp.Or(physical.Region.StartLine, physical.ContextRegion.StartLine)
	return run.resolve(cmp.Or(physical.ArtifactLocation, physical.FileLocation), line)
}

// resolve gives a path from the outermost base, and that base as its root.
func (run *sarifRun) resolve(artifact sarifArtifact, line int64) Location {
	if listed := at(run.artifacts, artifact.Index); listed != nil && (artifact.URI == "" || artifact.URI == listed.URI && artifact.URIBaseID == "") {
		artifact = sarifArtifact{URI: listed.URI, URIBaseID: cmp.Or(listed.URIBaseID, artifact.URIBaseID)}
	}
	uri, root := strings.TrimSpace(artifact.URI), ""
	if input.IsWebURL(uri) {
		return atURL(uri)
	}
	for range mostLinks {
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
	location := inFile(input.FileOfURI(uri), line)
	switch folder := input.FileOfURI(root); {
	case input.IsWebURL(root):
		location.URL = root + uri
	case location.File != "" && folder != "/":
		location.Root = folder
	}
	return location
}

func isAbsolute(uri string) bool {
	return strings.HasPrefix(uri, "/") || strings.Contains(uri, ":/") || strings.Contains(uri, `:\`)
}
