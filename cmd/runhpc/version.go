package main

import "runtime/debug"

// commit is set by the linker in release builds.
var commit string

// version names the program and the commit that it was built from.
func version() string {
	const shortHash = 12
	revision, modified := commit, ""
	if info, ok := debug.ReadBuildInfo(); ok && revision == "" {
		for _, setting := range info.Settings {
			switch {
			case setting.Key == "vcs.revision":
				revision = setting.Value[:min(len(setting.Value), shortHash)]
			case setting.Key == "vcs.modified" && setting.Value == "true":
				modified = "-modified"
			}
		}
	}
	if revision == "" {
		return "runhpc (commit unknown)"
	}
	return "runhpc (commit " + revision + modified + ")"
}
