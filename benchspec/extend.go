package benchspec

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"reflect"
	"strings"
	"sync"

	"github.com/BurntSushi/toml"

	"github.com/runhpc/runhpc/benchspec/builtin"
	"github.com/runhpc/runhpc/internal/diag"
	"github.com/runhpc/runhpc/internal/textfile"
)

const (
	// sharedWorkload holds what every workload has.
	sharedWorkload = "all"
	// builtinPrefix starts the name of a file that ships with runhpc.
	builtinPrefix = "builtin:"
	// maxExtends bounds a chain of files, and so ends a circle.
	maxExtends = 8
)

// A layer is one file's keys. It does not change once it is read.
type layer struct {
	Manifest
	// written tells a key that is set to nothing from one that is absent.
	written  map[string]bool
	problems diag.List
}

func writtenKeys(meta toml.MetaData) map[string]bool {
	written := map[string]bool{}
	for _, k := range meta.Keys() {
		written[key(k).id()] = true
	}
	return written
}

// bases holds each extended file by its name and text, since many manifests share one.
var bases sync.Map

func readBase(file folder) (*layer, error) {
	var data []byte
	var err error
	if file.embedded != nil {
		data, err = fs.ReadFile(file.embedded, file.path)
	} else if info, statErr := os.Stat(file.path); statErr == nil && !info.Mode().IsRegular() {
		// Opening a pipe would wait for ever.
		err = fmt.Errorf("%s is not a plain file", file.path)
	} else {
		data, err = textfile.ReadBytes(file.path)
	}
	if err != nil {
		return nil, err
	}
	read, _ := bases.LoadOrStore([2]string{file.String(), string(data)}, sync.OnceValue(func() *layer {
		v := validator{Benchmark: &Benchmark{At: diag.Place{File: file.String()}}}
		meta := v.decode(textfile.Decode(data))
		return &layer{v.Manifest, writtenKeys(meta), v.Problems}
	}))
	return read.(func() *layer)(), nil
}

// inherit completes a manifest from the files that it extends, and each workload from the shared one.
func (v *validator) inherit(meta toml.MetaData) {
	if _, shares := v.Workloads[sharedWorkload]; v.Extends == "" && !shares {
		return
	}
	written, dir := writtenKeys(meta), v.home
	for name, depth := v.Extends, 0; name != ""; depth++ {
		if depth == maxExtends {
			v.fail(key{"extends"}, "the files extend each other in a circle, or more than %d deep", maxExtends)
			return
		}
		file := dir.sub(name)
		if rest, isBuiltin := strings.CutPrefix(name, builtinPrefix); isBuiltin {
			file = folder{builtin.FS, path.Clean(rest)}
		}
		base, err := readBase(file)
		if err != nil {
			v.fail(key{"extends"}, "can't read the file to extend: %v", err)
			return
		}
		if v.Problems.Add(base.problems...); len(base.problems) > 0 {
			return
		}
		v.Manifest = merger{written: written}.merge(nil, reflect.ValueOf(base.Manifest), reflect.ValueOf(v.Manifest)).Interface().(Manifest)
		maps.Copy(written, base.written)
		name, dir = base.Extends, file.sub("..")
	}
	v.shareWorkload(written)
}

func (v *validator) shareWorkload(written map[string]bool) {
	shared, shares := v.Workloads[sharedWorkload]
	if !shares {
		return
	}
	complete := map[string]Workload{}
	for size, w := range v.Workloads {
		if size != sharedWorkload {
			complete[size] = merger{written, true}.merge(key{"workload", size}, reflect.ValueOf(shared), reflect.ValueOf(w)).Interface().(Workload)
		}
	}
	v.Workloads = complete
}

// A merger lays one value over another, table by table, and changes neither.
type merger struct {
	// written has the keys of the upper value.
	written map[string]bool
	// joinLists adds an upper list to the lower one, which it otherwise replaces.
	joinLists bool
}

func (m merger) merge(at key, under, over reflect.Value) reflect.Value {
	switch kind := over.Kind(); {
	case under.IsZero():
		return over
	case kind == reflect.Struct:
		merged := reflect.New(over.Type()).Elem()
		for i := range over.NumField() {
			inner := at
			if field := over.Type().Field(i); !field.Anonymous {
				inner = at.with(field.Tag.Get("toml"))
			}
			merged.Field(i).Set(m.merge(inner, under.Field(i), over.Field(i)))
		}
		return merged
	case kind == reflect.Map:
		return m.mergeMaps(at, under, over)
	case kind == reflect.Pointer && over.Elem().Kind() == reflect.Struct:
		return m.merge(at, under.Elem(), over.Elem()).Addr()
	case kind == reflect.Slice && m.joinLists:
		return reflect.AppendSlice(under.Slice3(0, under.Len(), under.Len()), over)
	case !over.IsZero() || m.written[at.id()]:
		return over
	}
	return under
}

func (m merger) mergeMaps(at key, under, over reflect.Value) reflect.Value {
	merged := reflect.MakeMap(over.Type())
	for name, value := range under.Seq2() {
		merged.SetMapIndex(name, value)
	}
	for name, value := range over.Seq2() {
		if lower := under.MapIndex(name); lower.IsValid() {
			value = m.merge(at.with(name.String()), lower, value)
		}
		merged.SetMapIndex(name, value)
	}
	return merged
}
