package config_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/udl-go/udl/internal/config"
)

func writeFiles(t *testing.T, yaml, dotEnv string) string {
	t.Helper()
	dir := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(dir, "udl.yaml"), []byte(yaml), 0o600))
	require.NoError(t, os.WriteFile(filepath.Join(dir, ".env"), []byte(dotEnv), 0o600))
	return filepath.Join(dir, "udl.yaml")
}

func TestFilesAsEditorsSaveThem(t *testing.T) {
	t.Parallel()
	crlf := strings.NewReplacer("\n", "\r\n").Replace
	for name, save := range map[string]func(string) string{
		"plain": func(text string) string { return text },
		"CRLF":  crlf,
		"BOM":   func(text string) string { return "\ufeff" + crlf(text) },
		"UTF-16": func(text string) string {
			encoded, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(crlf(text))
			require.NoError(t, err)
			return encoded
		},
	} {
		path := writeFiles(t, save("admin_token: ${UDL_TEST_A}\n# note\nread_token: ${UDL_TEST_B}\n"), save("UDL_TEST_A=é-and-sixteen-more\nexport UDL_TEST_B='b #'\n"))

		cfg, err := config.Load(path)

		require.NoError(t, err, name)
		assert.Equal(t, []string{"é-and-sixteen-more", "b #"}, config.Secrets{cfg.AdminToken, cfg.ReadToken}.Reveal(), name)
		assert.Equal(t, filepath.Join(filepath.Dir(path), ".udl"), cfg.DataDir)
	}
}

func TestTheEnvironmentOutranksDotEnv(t *testing.T) {
	t.Setenv("UDL_TEST_TOKEN", "environment")
	cfg, err := config.Load(writeFiles(t, "read_token: ${UDL_TEST_TOKEN}", "UDL_TEST_TOKEN=file"))
	require.NoError(t, err)
	assert.Equal(t, "environment", cfg.ReadToken.Reveal())
}

func TestUnreadableFilesAreNamed(t *testing.T) {
	t.Parallel()
	_, err := config.Load(filepath.Join(t.TempDir(), "udl.yaml"))
	require.ErrorContains(t, err, "create it with `udl init`")

	_, err = config.Load(writeFiles(t, "nope: 1", ""))
	require.ErrorContains(t, err, "udl.yaml is not valid:\nline 1: nope")

	_, err = config.Load(writeFiles(t, "", "A='hunter2\n"))
	require.ErrorContains(t, err, ".env is not valid")
	assert.NotContains(t, err.Error(), "hunter2")
}

func TestStarterKeepsWhatIsThere(t *testing.T) {
	t.Parallel()
	path := writeFiles(t, "mine", "UDL_ADMIN_TOKEN=kept-as-it-was-typed")
	_, err := config.WriteStarter(path)
	require.ErrorContains(t, err, "already exists")
	require.NoError(t, os.Remove(path))

	_, err = config.WriteStarter(path)

	require.NoError(t, err)
	cfg, err := config.Load(path)
	require.NoError(t, err)
	assert.Equal(t, "kept-as-it-was-typed", cfg.AdminToken.Reveal())
	assert.Len(t, cfg.ReadToken.Reveal(), 26)
}

func TestStarterIsValidWithEverythingUncommented(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "new", "udl.yaml")
	envPath, err := config.WriteStarter(path)
	require.NoError(t, err)
	info, err := os.Stat(envPath)
	require.NoError(t, err)
	assert.Equal(t, os.FileMode(0o600), info.Mode())
	text, err := os.ReadFile(path)
	require.NoError(t, err)

	uncommented := regexp.MustCompile(`(?m)^( *)# ( *(- )?[a-z_]+:)`).ReplaceAll(text, []byte("$1$2"))
	cfg, err := config.Parse(uncommented, func(name string) (string, bool) {
		if name == "PORT" || name == "DATABASE_URL" {
			return "", false
		}
		return "a-" + strings.ReplaceAll(name, "_", "-"), true
	})

	require.NoError(t, err)
	assert.Len(t, cfg.Sources, 5)
	assert.Len(t, cfg.Remote.Webhooks.Trigger, 1)
}

func TestStarterKeepsTokensAndTheDatabaseOutOfGit(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(dir, ".gitignore"), []byte("# not .env\r\n.udl\r\nnode_modules"), 0o600))

	_, err := config.WriteStarter(filepath.Join(dir, "udl.yaml"))

	require.NoError(t, err)
	for name, want := range map[string]string{".gitignore": "# not .env\r\n.udl\r\nnode_modules\n.env\n", ".dockerignore": ".env\n.udl\n"} {
		text, err := os.ReadFile(filepath.Join(dir, name))
		require.NoError(t, err)
		assert.Equal(t, want, string(text))
	}
}
