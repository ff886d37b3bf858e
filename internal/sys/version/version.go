// Package version names this build.
package version

// Version is set by the release script.
var Version = "0.2.0"
