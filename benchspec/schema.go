package benchspec

import (
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/runhpc/runhpc/internal/diag"
)

var manifestType = reflect.TypeFor[Manifest]()

// conforms reports each unknown key and wrong type in a decoded TOML value that is meant for want.
func (v *validator) conforms(at key, value any, want reflect.Type) {
	if want.Kind() == reflect.Pointer {
		want = want.Elem()
	}
	got := reflect.ValueOf(value)
	if !fits(got.Kind(), want.Kind()) || got.Kind() == reflect.Struct {
		v.fail(at, "%s must be %s, not %s", at.name(), describe(want), describe(got.Type())).Hint = typeHint(at, got.Kind(), want)
		return
	}
	switch want.Kind() {
	case reflect.Slice:
		for i := range got.Len() {
			v.conforms(at.with(strconv.Itoa(i)), got.Index(i).Interface(), want.Elem())
		}
	case reflect.Map, reflect.Struct:
		table, _ := value.(map[string]any)
		for _, name := range slices.Sorted(maps.Keys(table)) {
			v.conformsIn(at.with(name), table[name], want)
		}
	}
}

func (v *validator) conformsIn(at key, value any, table reflect.Type) {
	if v.full() {
		return
	}
	if table.Kind() == reflect.Map {
		v.conforms(at, value, table.Elem())
		return
	}
	name, fields := at[len(at)-1], fieldsOf(table)
	if field, ok := fields[name]; ok {
		v.conforms(at, value, field)
		return
	}
	known := slices.Sorted(maps.Keys(fields))
	hint := diag.DidYouMean(name, known)
	if _, isTopLevel := fieldsOf(manifestType)[name]; isTopLevel {
		hint = "move it above the first [table]"
	} else if hint == "" {
		hint = "the keys here are " + strings.Join(known, ", ")
	}
	v.fail(at, "unknown key %q", name).Hint = hint
}

func fieldsOf(table reflect.Type) map[string]reflect.Type {
	fields := map[string]reflect.Type{}
	for _, field := range reflect.VisibleFields(table) {
		if name, _, _ := strings.Cut(field.Tag.Get("toml"), ","); name != "" && name != "-" {
			fields[name] = field.Type
		}
	}
	return fields
}

func fits(got, want reflect.Kind) bool {
	switch want {
	case reflect.Struct:
		return got == reflect.Map
	case reflect.Int:
		return got == reflect.Int64
	case reflect.Float64:
		return got == reflect.Float64 || got == reflect.Int64
	}
	return got == want
}

func describe(t reflect.Type) string {
	switch t.Kind() {
	case reflect.String:
		return "text in quotes"
	case reflect.Bool:
		return "true or false"
	case reflect.Int, reflect.Int64:
		return "a whole number"
	case reflect.Float64:
		return "a number"
	case reflect.Slice:
		return "a list"
	}
	if t.PkgPath() == "time" {
		return "a date"
	}
	return "a table"
}

func typeHint(at key, got reflect.Kind, want reflect.Type) string {
	switch {
	case want.Kind() != reflect.Slice:
		return ""
	case got == reflect.Map:
		return "write its heading with double brackets"
	case want.Elem().Kind() == reflect.String:
		return "write " + at.name() + ` = ["one", "another"]`
	}
	return ""
}
