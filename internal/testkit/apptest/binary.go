package apptest

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/gofrs/flock"
	"github.com/stretchr/testify/require"
)

var builtBinary = sync.OnceValues(build)

// Binary returns the path of udl, built from this checkout.
func Binary(t testing.TB) string {
	t.Helper()
	path, err := builtBinary()
	require.NoError(t, err)
	return path
}

// build keeps one program for each checkout, so that the go command links it again only after a change.
func build() (string, error) {
	ctx := context.Background()
	module, err := exec.CommandContext(ctx, "go", "list", "-m", "-f", "{{.Dir}}").Output()
	if err != nil {
		return "", fmt.Errorf("find the checkout: %w", err)
	}
	root := strings.TrimSpace(string(module))
	checkout := sha256.Sum256(module)
	folder := filepath.Join(os.TempDir(), fmt.Sprintf("udl-binary-%d-%x", os.Geteuid(), checkout[:4]))
	if err := os.MkdirAll(folder, 0o755); err != nil {
		return "", err
	}
	lock := flock.New(filepath.Join(folder, "lock"))
	if err := lock.Lock(); err != nil {
		return "", err
	}
	path := filepath.Join(folder, "udl")
	cmd := exec.CommandContext(ctx, "go", "build", "-buildvcs=false", "-ldflags=-s -w", "-o", path, "./cmd/server")
	cmd.Dir = root
	if output, err := cmd.CombinedOutput(); err != nil {
		return "", errors.Join(fmt.Errorf("build udl: %w\n%s", err, output), lock.Unlock())
	}
	return path, lock.Unlock()
}
