package benchspec

import (
	_ "embed"
	"sync"

	"github.com/BurntSushi/toml"
)

//go:embed catalog.toml
var catalogText string

// A catalog holds SPEChpc's names. It is shared, so its benchmarks are copied before use.
type catalog struct {
	benchmarks map[string]Benchmark
	// metrics gives each suite's metric.
	metrics map[string]string
}

var specCatalog = sync.OnceValue(func() catalog {
	var data struct {
		Suite []struct{ Name, Hundred, Letter, Metric string }
		Code  []struct {
			Number, Name, Exe, Area string
			Language                Language
			Math                    bool
			RefTimes                []float64
		}
	}
	mustDecode(catalogText, &data)
	c := catalog{map[string]Benchmark{}, map[string]string{}}
	for _, suite := range data.Suite {
		c.metrics[suite.Name] = suite.Metric
	}
	for _, code := range data.Code {
		for i, refTime := range code.RefTimes {
			suite := data.Suite[i]
			name := suite.Hundred + code.Number + "." + code.Name + "_" + suite.Letter
			c.benchmarks[name] = Benchmark{Name: name, SPEC: true, Manifest: Manifest{
				Description: code.Area, Suites: []string{suite.Name}, Language: code.Language, Exe: code.Exe, Math: &code.Math,
				Workloads: map[string]Workload{"test": {}, "train": {}, "ref": {RefTime: refTime}},
			}}
		}
	}
	return c
})

// mustDecode reads embedded data, in which a mistake is a fault of the program.
func mustDecode[T any](text string, into *T) {
	if _, err := toml.Decode(text, into); err != nil {
		panic(err)
	}
}

// Cataloged returns the published facts about one of SPEChpc's benchmarks.
func Cataloged(name string) (*Benchmark, bool) {
	b, ok := specCatalog().benchmarks[name]
	if !ok {
		return nil, false
	}
	return &b, true
}
