package config

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"reflect"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/parser"
	"github.com/joho/godotenv"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Env looks a variable up, as os.LookupEnv does.
type Env func(name string) (string, bool)

// Load reads a configuration file. Variables come from the environment, then from
// the .env beside the file, and a relative data_dir is taken from the file's folder.
func Load(path string) (*Config, error) {
	text, err := readText(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%w; create it with `udl init`, name another with --config, or try `udl demo`", err)
	}
	if err != nil {
		return nil, err
	}
	dotEnv, err := readDotEnv(dotEnvBeside(path))
	if err != nil {
		return nil, err
	}
	cfg, err := Parse(text, func(name string) (string, bool) {
		if value, ok := os.LookupEnv(name); ok {
			return value, true
		}
		value, ok := dotEnv[name]
		return value, ok
	})
	if err != nil {
		return nil, fmt.Errorf("%s is not valid:\n%w", path, err)
	}
	if !filepath.IsAbs(cfg.DataDir) {
		cfg.DataDir = filepath.Join(filepath.Dir(path), cfg.DataDir)
	}
	return cfg, nil
}

// Parse reads a configuration from YAML text. A nil env has no variables.
func Parse(text []byte, env Env) (*Config, error) {
	if env == nil {
		env = func(string) (string, bool) { return "", false }
	}
	d := newDecoder(env)
	root, err := parseDocument(d.variables.mask(text))
	if err != nil {
		return nil, err
	}
	cfg := Default()
	d.decode(root, reflect.ValueOf(cfg).Elem(), "")
	if err := d.err(); err != nil {
		return nil, err
	}
	cfg.applyPlatformVariables(env, d.problems)
	cfg.settle(d.problems)
	if err := d.err(); err != nil {
		return nil, err
	}
	return cfg, nil
}

// applyPlatformVariables honours the two variables that hosting platforms set.
func (c *Config) applyPlatformVariables(env Env, p *problems) {
	switch url, _ := env("DATABASE_URL"); c.DatabaseURL {
	case "":
		c.DatabaseURL = Secret(url)
	case PrivateDatabase:
		c.DatabaseURL = ""
	}
	if port, _ := env("PORT"); port != "" && !p.written("listen") {
		// A platform's router needs every interface, but a stray PORT must not expose an unguarded server.
		host := "127.0.0.1"
		if c.Public || c.ReadToken != "" {
			host = ""
		}
		c.Listen = net.JoinHostPort(host, port)
	}
}

func parseDocument(text []byte) (ast.Node, error) {
	file, err := parser.ParseBytes(bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")), 0)
	if syntax, ok := errors.AsType[yaml.Error](err); ok {
		// The full message quotes the lines around the fault, secrets included.
		return nil, fmt.Errorf("line %d: not valid YAML: %s", syntax.GetToken().Position.Line, syntax.GetMessage())
	}
	if err != nil {
		return nil, fmt.Errorf("not valid YAML: %w", err)
	}
	var root ast.Node = &ast.NullNode{}
	documents := 0
	for _, document := range file.Docs {
		if document.Body != nil && document.Body.Type() != ast.DirectiveType {
			root = document.Body
			documents++
		}
	}
	if documents > 1 {
		return nil, fmt.Errorf("line %d: a second YAML document starts here; remove the --- before it", root.GetToken().Position.Line)
	}
	return root, nil
}

func dotEnvBeside(path string) string { return filepath.Join(filepath.Dir(path), ".env") }

// readDotEnv returns no variables for a file that does not exist.
func readDotEnv(path string) (map[string]string, error) {
	text, err := readText(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	values, err := godotenv.UnmarshalBytes(text)
	if err != nil {
		// The parser's message quotes the rest of the file.
		return nil, fmt.Errorf("%s is not valid: each line must be NAME=value or a # comment, with its quotes closed", path)
	}
	return values, nil
}

func readText(path string) ([]byte, error) {
	raw, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), raw)
	if err != nil {
		return nil, fmt.Errorf("read %s: %w", path, err)
	}
	return text, nil
}
