package cfgparse

import (
	"cmp"
	"encoding/binary"
	"maps"
	"os"
	"os/user"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/runhpc/runhpc/cfgparse/option"
	"github.com/runhpc/runhpc/internal/textfile"
)

var predefinedNames = []string{
	"config_nesting_level", "configfile", "current_config_file", "endian", "hostname",
	"parent_config_file", "runcpu", "runhpc", "top_config_file",
}

// predefined gives a macro that exists without being defined, or nil.
func (m *macros) predefined(name string) *macro {
	if text, ok := m.aboutTheConfig(name); ok {
		return &macro{Define: Define{name, text, true}}
	}
	found, asked := m.outside[name]
	if !asked {
		if text, ok := m.aboutTheHost(name); ok {
			found = &macro{Define: Define{name, text, true}}
		}
		m.outside[name] = found
	}
	return found
}

func (m *macros) aboutTheConfig(name string) (string, bool) {
	switch name {
	case "configfile":
		return m.input.Config.Name, true
	case "top_config_file":
		return cmp.Or(m.input.Config.Path, m.input.Config.Name), true
	case "current_config_file":
		return m.open[len(m.open)-1], true
	case "parent_config_file":
		if len(m.open) < 2 {
			return "", true
		}
		return m.open[len(m.open)-2], true
	case "config_nesting_level":
		return strconv.Itoa(len(m.open) - 1), true
	case "endian":
		return endian(), true
	case "runcpu", "runhpc":
		return m.input.CommandLine, true
	}
	return "", false
}

func (m *macros) aboutTheHost(name string) (string, bool) {
	if variable, ok := strings.CutPrefix(name, option.EnvPrefix); ok {
		text, set := m.environ()[variable]
		return text, set
	}
	if m.input.HostMacro != nil {
		if text, ok := m.input.HostMacro(name); ok {
			return text, true
		}
	}
	if name == "hostname" {
		text, err := os.Hostname()
		return text, err == nil
	}
	return "", false
}

func (m *macros) environ() map[string]string {
	if m.environment == nil {
		m.environment = map[string]string{}
		for _, pair := range m.input.Environ {
			name, value, _ := strings.Cut(pair, "=")
			m.environment[name] = value
		}
	}
	return m.environment
}

// MacrosRead lists the environment and host macros whose values the config read, by name and without passwords.
func (c *Config) MacrosRead() []Define {
	var read []Define
	for _, name := range slices.Sorted(maps.Keys(c.macros.outside)) {
		if found := c.macros.outside[name]; found != nil {
			// The name is what marks the value of a proxy variable as an address.
			value := strings.TrimPrefix(textfile.Redact(name+"="+found.Value), name+"=")
			read = append(read, Define{name, value, true})
		}
	}
	return read
}

// builtin gives a variable that exists without being set: an option's default, or a fact such as $[top].
func (c *Config) builtin(name string) (string, bool) {
	switch name {
	case "top":
		return c.input.Top, true
	case "configfile":
		return c.input.Config.Name, true
	case "configpath":
		if path, err := filepath.Abs(c.input.Config.Path); err == nil && c.input.Config.Path != "" {
			return path, true
		}
		return c.input.Config.Path, true
	case "username", "realuser":
		return c.username(), true
	case "uid":
		return strconv.Itoa(os.Getuid()), true
	case "OS":
		return "unix", true
	case "os_exe_ext":
		return "", true
	case "endian":
		return endian(), true
	case "dirprot":
		return strconv.Itoa(0o777), true
	case "flag_url_base":
		return "http://www.spec.org/auto/hpc2021/flags/", true
	}
	if o, ok := option.Lookup(name); ok {
		return o.Default, true
	}
	return "", false
}

func (c *Config) username() string {
	for _, pair := range c.input.Environ {
		if name, ok := strings.CutPrefix(pair, "USER="); ok && name != "" {
			return name
		}
	}
	if current, err := user.Current(); err == nil {
		return current.Username
	}
	return strconv.Itoa(os.Getuid())
}

func endian() string {
	if binary.NativeEndian.Uint16([]byte{1, 0}) == 1 {
		return "12345678"
	}
	return "87654321"
}
