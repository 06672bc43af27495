package flags

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func compile(cc, optimize, portability string) []Step {
	return []Step{{Name: "COMP", Variables: []Variable{
		{CompilerRole, "CC", cc}, {OptimizationRole, "OPTIMIZE", optimize}, {PortabilityRole, "CPORTABILITY", portability},
	}}}
}

func document(body string) File {
	return File{"user.xml", "<?xml version=\"1.0\"?>\n<flagsdescription>\n" + body + "\n</flagsdescription>\n"}
}

func load(t testing.TB, files ...File) *Catalog {
	t.Helper()
	catalog, problems := Load(files)
	if len(problems) > 0 {
		t.Fatal(problems)
	}
	return catalog
}

// classes abbreviates each use to three letters of its class, and its text.
func classes(uses []Use) string {
	var parts []string
	for _, use := range uses {
		parts = append(parts, string(use.Class[:3])+":"+use.Text)
	}
	return strings.Join(parts, "|")
}

func TestBuiltinDescriptions(t *testing.T) {
	for _, c := range []struct{ cc, optimize, portability, want string }{
		{"/opt/x-1/bin/x86_64-linux-gnu-gcc-13 -m64", "", "", "com:/opt/x-1/bin/x86_64-linux-gnu-gcc-13|opt:-m64"},
		{"mpicc.openmpi clang++-17 gcc13 flang-new mpif90.mpich mpiicx", "", "", "com:mpicc.openmpi|com:clang++-17|com:gcc13|com:flang-new|com:mpif90.mpich|com:mpiicx"},
		{"zorkcc gcc-wrapper.sh /gcc/zork", "gcc", "", "unk:zorkcc|unk:gcc-wrapper.sh|unk:/gcc/zork|unk:gcc"},
		{"", "-O3 -march=native -fno-tree-vectorize -mno-avx512f -flto=8", "", "opt:-O3|opt:-march=native|opt:-fno-tree-vectorize|opt:-mno-avx512f|opt:-flto=8"},
		{"", "-fzork -mzork -Ozork -fno-zork -ffast-mathx -march= -gzork", "", "unk:-fzork|unk:-mzork|unk:-Ozork|unk:-fno-zork|unk:-ffast-mathx|unk:-march=|unk:-gzork"},
		{"", "-mllvm -x=1 --param a=2 -I /a -g3 -Wall -Wl,-z,now /l/libx.a", "", "opt:-mllvm -x=1|opt:--param a=2|oth:-I /a|oth:-g3|oth:-Wall|opt:-Wl,-z,now|opt:/l/libx.a"},
		{"", `-DA="b c" -lm -lmpi -DSPEC_OPENMP -std=c99`, "-std=c99 -DSPEC_LP64", `opt:-DA="b c"|man:-lm|opt:-lmpi|man:-DSPEC_OPENMP|opt:-std=c99|por:-std=c99|por:-DSPEC_LP64`},
	} {
		if got := classes(load(t).Classify(compile(c.cc, c.optimize, c.portability))); got != c.want {
			t.Errorf(" got %s\nwant %s", got, c.want)
		}
	}
}

func TestEachBuiltinSpellingFindsItsOwnDescription(t *testing.T) {
	entries := compilerEntries()
	for i, e := range entries {
		for _, spelling := range e.spellings {
			text := strings.NewReplacer("*", "q", "#", "2", "@", " q").Replace(spelling)
			if found, length := findEntry(entries, text, true); found != &entries[i] || length != len(text) || e.description == "" {
				t.Errorf("%s is described by %v", text, found)
			}
		}
	}
}

const userFlags = `
<flag name="eat" class="compiler" regexp="\S+/(xcc)(?=\s|$)"><include text="$1"/><display enable="NO"/></flag>
<flag name="xcc" class="compiler" regexp="xcc\b"/>
<flag name="ycc" class="compiler" regexp="ycc\b"/>
<flag name="only" class="optimization" compilers="zcc, xcc" regexp="(?:^|(?&lt;=\s))-only"/>
<flag name="F-fast" class="optimization">Fast &reg;.<include flag="level" flagtext="-O4"/></flag>
<flag name="level" class="optimization" regexp="-O([^P\s]+)"><![CDATA[<b>Level $1, \$1</b>]]><include flag="F-fast"/><include flag="vec"/></flag>
<flag name="vec" class="optimization"><example>-vec=all</example><p>In <i>XML</i><br/></p></flag>
<flag name="f-Case" class="other"/>
<flag name="F-DORDER:1234" class="portability"/>
<flag name="split" class="other" regexp="-OPT:(\w+):(\S+)"><include text="-OPT:$1"/><include text="-OPT:$2"/><display enable="0"/></flag>
<flag name="opt" class="optimization" regexp="-OPT:\w+"/>
<flag name="either" class="other" regexp="-a1|-b1"/>
<flag name="maybe" class="other" regexp="-cd?2"/>
<flag name="cheat" class="forbidden"/>
<flag name="shy" class="other"><display enable="0"/></flag>`

func TestUserDescriptions(t *testing.T) {
	catalog := load(t, document(userFlags))
	for _, c := range []struct{ cc, optimize, want string }{
		{"/opt/bin/xcc", "-only", "com:xcc|opt:-only"},
		{"ycc", "-only", "com:ycc|unk:-only"},
		{"gcc", "-march=native -lm -DSPEC -DSPEC_X -DX", "unk:gcc|unk:-march=native|man:-lm|man:-DSPEC|opt:-DSPEC_X|unk:-DX"},
		{"", "-fast -fast=2 -fast(a,b) -faster /CASE", "opt:-fast|opt:-fast=2|opt:-fast(a,b)|unk:-faster|oth:/CASE"},
		{"", "-DORDER=1234 -DORDER=4321", "por:-DORDER=1234|unk:-DORDER=4321"},
		{"", "é -OPT:a:b:c -b1 -c2 -cheat -shy", "unk:é|opt:-OPT:a|opt:-OPT:b|opt:-OPT:c|oth:-b1|oth:-c2|for:-cheat|oth:-shy"},
	} {
		if got := classes(catalog.Classify(compile(c.cc, c.optimize, ""))); got != c.want {
			t.Errorf(" got %s\nwant %s", got, c.want)
		}
	}
	preprocess := Step{"FPP", "", []Variable{{OptimizationRole, "OPTIMIZE", "-only"}}}
	if got := classes(catalog.Classify(append([]Step{preprocess}, compile("xcc", "", "")...))); got != "opt:-only|com:xcc" {
		t.Errorf("preprocessing does not take the main compiler: %s", got)
	}
}

func TestDescriptionsAndImpliedFlags(t *testing.T) {
	want := []Use{{
		Text: "-O<3>", Variable: "CPORTABILITY", Step: "COMP", Class: Optimization, Name: "level", Source: "user.xml",
		Description: "<b>Level &lt;3&gt;, $1</b>", Misplaced: true,
		Implied: []Use{
			{Text: "F-fast", Variable: "CPORTABILITY", Class: Optimization, Name: "F-fast", Source: "user.xml", Description: "<p>Fast ®.</p>"},
			{Text: "-vec=all", Variable: "CPORTABILITY", Class: Optimization, Name: "vec", Source: "user.xml", Description: "<p>In <i>XML</i><br></p>"},
		},
	}}
	if diff := cmp.Diff(want, load(t, document(userFlags)).Classify(compile("", "", "-O<3>"))); diff != "" {
		t.Error(diff)
	}
}

func TestFaultyFiles(t *testing.T) {
	slow := "-" + strings.Repeat("a", 60) + "!"
	for _, c := range []struct {
		file           File
		optimize, want string
	}{
		{File{"user.xml", "<html>404</html>"}, "", "not a flags file"},
		{File{"user.xml", "<flagsdescription>\n<flag"}, "", "user.xml:2:1: can't read"},
		{document(strings.Repeat("<a>", 200)), "", "nested deeper"},
		{document(`<flg/>`), "", "user.xml:3:1: <flg> is not part"},
		{document(`<flag name="x" class="fast"/>`), "", `"fast" is not a class`},
		{document(`<flag name="x" class="mandatory"/>`), "", "reserved"},
		{document(`<flag name="x" class="other" regexp="-x("/>`), "-x", "flag x is ignored"},
		{document(`<flag name="x" class="other"><include flag="y"/></flag>`), "-x", "no file describes"},
		{document(`<flag name="x" class="other"><include text="-x"/></flag>`), "-x", "never comes to an end"},
		{document(`<flag name="x" class="other" regexp="(-\S+)"><include text="$1$1"/></flag>`), "-x", "never comes to an end"},
		{document(`<flag name="x" class="other" regexp="-(a|aa|\w\w\w)+\1$"/>`), slow, "took longer"},
		{document(strings.Repeat(`<flag name="x" class="other" regexp="-(a|aa|\w\w\w)+\1$"/>`, 100)), slow, "no more flags are matched"},
		{document(strings.Repeat(`<flag name="x" class="other" regexp="-x"><include text="-x"/></flag>`, 20) + `<flag name="y" class="other" regexp="-y"><include text="-z"/></flag>`), "-x -y", "flag y is ignored"},
		{document(strings.Repeat(" ", maxSize)), "", "larger than the limit of 2 MiB"},
		{document(""), strings.Repeat("-x ", maxValueLength), "longer than the limit"},
	} {
		catalog, problems := Load([]File{c.file})
		catalog.Classify(compile("", c.optimize, ""))
		if got := fmt.Sprint(problems, catalog.Problems()); !strings.Contains(got, c.want) {
			t.Errorf("%.100s: got %s, want %s", c.file.Text, got, c.want)
		}
	}
}

func TestProseInAnyEncoding(t *testing.T) {
	const text = `<?xml version="1.0" encoding="ISO-8859-1"?><flagsdescription><filename>my site.xml</filename><title>Café</title>
		<header>Top</header><header class="other">Not shown</header><firmware><![CDATA[<b>SMT</b>]]></firmware></flagsdescription>`
	want := []Document{{"f", "my_site", "Café", "", "<p>Top</p>", []Prose{{"firmware", "Firmware Settings", "<b>SMT</b>"}}}}
	for _, text := range []string{text, "\ufeff" + text, strings.ReplaceAll(text, "é", "\xe9")} {
		if diff := cmp.Diff(want, load(t, File{"f", text}).Documents()); diff != "" {
			t.Error(diff)
		}
	}
}

func TestRealFiles(t *testing.T) {
	files := samples(t, "flags/*.xml")
	joined := ""
	for _, file := range files {
		joined += file.Text
	}
	for _, form := range [][]File{files, Split(joined), {{"joined", joined}}} {
		catalog := load(t, form...)
		for _, r := range catalog.rules {
			catalog.compile(r)
		}
		if len(catalog.Documents()) != len(files) || len(catalog.rules) < 100 || len(catalog.Problems()) > 0 {
			t.Errorf("%d documents, %d flags, %v", len(catalog.Documents()), len(catalog.rules), catalog.Problems())
		}
	}
	for i, file := range Split(joined) {
		if file.Text != files[i].Text {
			t.Errorf("%s came back changed", files[i].Name)
		}
	}
}

func FuzzClassify(f *testing.F) {
	f.Add(document(userFlags).Text, "/bin/xcc", "-fast -OPT:a:b 'a b' \\")
	f.Add("", "mpicc.mpich", "-O2 -I")
	f.Add(document(`<flag name="a" class="other" regexp="-(?i)(a|b{1,3})+[^\s]*?\1(?=\s|$)">$1</flag>`).Text, "cc", "-abb -Aa é")
	f.Fuzz(func(t *testing.T, text, cc, optimize string) {
		catalog, _ := Load(Split(text))
		steps := compile(cc, optimize, "")
		Reduce(catalog, []Built{{Tune: "base", Steps: steps}})
		var listed strings.Builder
		for _, use := range catalog.Classify(steps) {
			listed.WriteString(use.Text)
		}
		squeeze := func(text string) string { return strings.Join(strings.Fields(string([]rune(text))), "") }
		if !strings.Contains(text, "include") && squeeze(listed.String()) != squeeze(cc)+squeeze(optimize) {
			t.Errorf("the uses make up %q", listed.String())
		}
	})
}
