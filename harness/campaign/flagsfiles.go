package campaign

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/google/renameio/v2"

	"github.com/runhpc/runhpc/flags"
	"github.com/runhpc/runhpc/harness/plan"
	"github.com/runhpc/runhpc/internal/diag"
	"github.com/runhpc/runhpc/internal/textfile"
)

// errNotFetched is for a URL that only the network could supply.
var errNotFetched = errors.New("it is not on this machine, and was not fetched")

// readFlagsFiles gives the files that can be had, and a warning for each that
// can't. It looks in besideDir, which may be "", before the usual places.
func (c *Caller) readFlagsFiles(ctx context.Context, names []plan.Located, besideDir string, network plan.Network) ([]flags.File, diag.List) {
	var files []flags.File
	var problems diag.List
	for _, name := range names {
		if name.Text == "noflags" {
			return nil, nil
		}
		shown := textfile.Redact(name.Text)
		text, err := c.readFlagsFile(ctx, name.Text, besideDir, network)
		if err != nil {
			problems.Add(diag.Warnf(name.At, "can't read the flags file %s: %s", shown, textfile.Redact(err.Error())).
				WithHint("put it beside the config, or mend the result later with `runhpc report --flagsurl FILE`"))
			continue
		}
		files = append(files, flags.File{Name: shown, Text: text})
	}
	return files, problems
}

func (c *Caller) readFlagsFile(ctx context.Context, name, besideDir string, network plan.Network) (string, error) {
	address, err := url.Parse(name)
	remote := err == nil && (address.Scheme == "http" || address.Scheme == "https")
	local := strings.TrimPrefix(name, "file://")
	candidates := []string{c.absolute(local), filepath.Join(c.top(), local), filepath.Join(cmp.Or(besideDir, c.Dir), local)}
	base, cached := filepath.Base(local), ""
	if remote {
		base, candidates = path.Base(address.Path), nil
		cached = c.cachePath(address)
	}
	for _, dir := range []string{besideDir, filepath.Join(c.top(), "config", "flags"), filepath.Join(c.Dir, "config", "flags")} {
		if dir != "" {
			candidates = append(candidates, filepath.Join(dir, base))
		}
	}
	for _, candidate := range append(candidates, cached) {
		if isFile(candidate) {
			return textfile.Read(candidate)
		}
	}
	switch {
	case !remote:
		return "", errors.New("there is no such file")
	case network.Offline:
		return "", errNotFetched
	}
	text, err := fetch(ctx, name, network)
	if _, problems := flags.Load([]flags.File{{Name: name, Text: text}}); err == nil && problems.HasErrors() {
		err = errors.New("what the server sent is not a flags file")
	}
	// Without the cache, the next run merely fetches again.
	if err == nil && cached != "" && os.MkdirAll(filepath.Dir(cached), 0o777) == nil {
		_ = renameio.WriteFile(cached, []byte(text), 0o666)
	}
	return text, err
}

// cachePath keeps apart the files of one name at different addresses. It is "" where there is no cache.
func (c *Caller) cachePath(address *url.URL) string {
	dir, err := os.UserCacheDir()
	if err != nil {
		return ""
	}
	return filepath.Join(dir, "runhpc", "flags", url.QueryEscape(address.Host+address.RequestURI()))
}

func fetch(ctx context.Context, address string, network plan.Network) (string, error) {
	transport := &http.Transport{Proxy: http.ProxyFromEnvironment}
	if proxy := network.Proxy; proxy == "none" {
		transport.Proxy = nil
	} else if proxy != "" {
		if !strings.Contains(proxy, "://") {
			proxy = "http://" + proxy
		}
		transport.Proxy = func(*http.Request) (*url.URL, error) { return url.Parse(proxy) }
	}
	defer transport.CloseIdleConnections()
	ctx, cancel := context.WithTimeout(ctx, network.Timeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return "", err
	}
	response, err := (&http.Client{Transport: transport}).Do(request)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return "", fmt.Errorf("the server answered %s", response.Status)
	}
	data, err := io.ReadAll(http.MaxBytesReader(nil, response.Body, textfile.MaxSize))
	return textfile.Decode(data), err
}
