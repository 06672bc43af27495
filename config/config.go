// Package config holds the example configs, so that --config finds them by name from any folder.
package config

import "embed"

// Default is used when no config is named and there is no default.cfg.
const Default = "REPORTABLE.cfg"

// Examples holds each example under its file name.
//
//go:embed *.cfg
var Examples embed.FS
