//go:build !linux

package pin

import "errors"

func bindTo(string) error { return errors.New("only Linux can bind a process to NUMA nodes") }
