package config

import (
	"crypto/rand"
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

//go:embed starter.yaml
var starter []byte

// WriteStarter writes a commented configuration to path, and its tokens to the .env
// beside it, whose path it returns. It keeps the .env and the private database out of git and of Docker images,
// and changes nothing that is already there.
func WriteStarter(path string) (string, error) {
	if _, err := os.Lstat(path); !errors.Is(err, fs.ErrNotExist) {
		return "", fmt.Errorf("%s already exists; edit it, or name another file with --config", path)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o750); err != nil {
		return "", err
	}
	for _, name := range []string{".gitignore", ".dockerignore"} {
		if err := addLines(filepath.Join(filepath.Dir(path), name), ".env", Default().DataDir); err != nil {
			return "", err
		}
	}
	envPath := dotEnvBeside(path)
	if err := addTokens(envPath); err != nil {
		return "", err
	}
	return envPath, os.WriteFile(path, starter, 0o644) //nolint:gosec // its secrets are in .env
}

// addLines appends the lines that a file lacks.
func addLines(path string, lines ...string) error {
	text, err := readToExtend(path)
	if err != nil {
		return err
	}
	for _, line := range lines {
		if !slices.Contains(strings.Split(strings.ReplaceAll(string(text), "\r", ""), "\n"), line) {
			text = fmt.Appendln(text, line)
		}
	}
	return os.WriteFile(path, text, 0o644) //nolint:gosec // it holds no secret
}

// readToExtend returns a file's text with its last line ended, or none if there is no file.
func readToExtend(path string) ([]byte, error) {
	text, err := readText(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	if len(text) > 0 && text[len(text)-1] != '\n' {
		text = append(text, '\n')
	}
	return text, nil
}

func addTokens(envPath string) error {
	existing, err := readDotEnv(envPath)
	if err != nil {
		return err
	}
	text, err := readToExtend(envPath)
	if err != nil {
		return err
	}
	for _, variable := range [][2]string{
		{"UDL_ADMIN_TOKEN", rand.Text()},
		{"UDL_READ_TOKEN", rand.Text()},
		{"SHOPIFY_STORE_DOMAIN", ""},
		{"SHOPIFY_CLIENT_ID", ""},
		{"SHOPIFY_CLIENT_SECRET", ""},
	} {
		if _, present := existing[variable[0]]; !present {
			text = fmt.Appendf(text, "%s=%s\n", variable[0], variable[1])
		}
	}
	return os.WriteFile(envPath, text, 0o600)
}
