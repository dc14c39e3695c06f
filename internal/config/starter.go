package config

import (
	"crypto/rand"
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

//go:embed starter.yaml
var starter []byte

// WriteStarter writes a commented configuration to path, and its tokens to the .env
// beside it, whose path it returns. It changes nothing that is already there.
func WriteStarter(path string) (string, error) {
	if _, err := os.Lstat(path); !errors.Is(err, fs.ErrNotExist) {
		return "", fmt.Errorf("%s already exists; edit it, or name another file with --config", path)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o750); err != nil {
		return "", err
	}
	envPath := dotEnvBeside(path)
	if err := addTokens(envPath); err != nil {
		return "", err
	}
	return envPath, os.WriteFile(path, starter, 0o644) //nolint:gosec // its secrets are in .env
}

func addTokens(envPath string) error {
	existing, err := readDotEnv(envPath)
	if err != nil {
		return err
	}
	text, err := readText(envPath)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if len(text) > 0 && text[len(text)-1] != '\n' {
		text = append(text, '\n')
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
