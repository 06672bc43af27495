package workdir

import (
	"os"
	"path/filepath"
	"testing"
)

func TestWhichFoldersAreReused(t *testing.T) {
	me := Owner{User: "me", Label: "x"}
	for name, c := range map[string]struct {
		leave  func(*Folder)
		next   Owner
		reused bool
	}{
		"released":  {(*Folder).Release, me, true},
		"in use":    {func(*Folder) {}, me, false},
		"killed":    {func(f *Folder) { f.unlock() }, me, false},
		"failed":    {func(f *Folder) { _ = f.MarkFailed(); f.Release() }, me, false},
		"unmarked":  {func(f *Folder) { f.Release(); _ = f.Remove(markerFile) }, me, false},
		"another's": {(*Folder).Release, Owner{User: "you", Label: "x"}, false},
	} {
		request := Request{Parent: t.TempDir(), Stem: "run", Owner: me}
		first, err := Locker{}.Claim(t.Context(), request)
		if err != nil {
			t.Fatal(err)
		}
		c.leave(first)
		request.Owner = c.next
		second, err := Locker{}.Claim(t.Context(), request)
		if err != nil || (second.Path == first.Path) != c.reused || second.Reused != c.reused {
			t.Errorf("%s: got %+v, %v", name, second, err)
		}
	}
}

func TestSPECsListIsLeftAlone(t *testing.T) {
	dir := t.TempDir()
	const theirs = "run_base_ref_gnu.0000 dir=/x lock=0\n__END__\n"
	if err := os.WriteFile(filepath.Join(dir, listFile), []byte(theirs), 0o666); err != nil {
		t.Fatal(err)
	}
	if _, err := (Locker{}).Claim(t.Context(), Request{Parent: dir, Stem: "run"}); err != nil {
		t.Fatal(err)
	}
	if got, _ := os.ReadFile(filepath.Join(dir, listFile)); string(got) != theirs {
		t.Errorf("the list became %q", got)
	}
}

func TestEmptyDoesNotFollowLinks(t *testing.T) {
	outside := filepath.Join(t.TempDir(), "precious")
	folder, err := Locker{}.Claim(t.Context(), Request{Parent: t.TempDir(), Stem: "run"})
	if err != nil || os.WriteFile(outside, nil, 0o666) != nil || os.Symlink(filepath.Dir(outside), folder.File("link")) != nil {
		t.Fatal("can't set up", err)
	}
	if err := folder.Empty(func(string) bool { return false }); err != nil || folder.Has("link") || !has(filepath.Dir(outside), "precious") {
		t.Errorf("got %v", err)
	}
}
