package localpg

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
)

// BinDirVariable names the environment variable that picks the folder of Postgres programs.
const BinDirVariable = "UDL_POSTGRES_BIN"

// The supported major versions.
const (
	oldestMajor = 15
	newestMajor = 18
)

// anyMajor asks for whichever supported version is at hand.
const anyMajor = 0

// binaries is a folder that holds postgres and initdb.
type binaries struct {
	dir   string
	major int
}

func (b binaries) program(name string) string { return filepath.Join(b.dir, name) }

func (b binaries) suits(major int) bool {
	if major == anyMajor {
		return b.major >= oldestMajor
	}
	return b.major == major
}

// binaries finds server programs of the major version that wrote the data.
func (c cluster) binaries(ctx context.Context, major int, as account) (binaries, error) {
	if c.BinDir != "" {
		return c.chosenBinaries(ctx, major, as)
	}
	for _, dir := range installFolders(ctx) {
		if found, err := inspect(ctx, dir, as); err == nil && found.suits(major) {
			return found, nil
		}
	}
	c.Logger.Info("Postgres is not installed; downloading it, once")
	found, err := download(ctx, major, as)
	switch {
	case err == nil:
		return found, nil
	case major == anyMajor:
		return binaries{}, fmt.Errorf("no Postgres %d or later is installed, and the download failed (%w); set database_url, or install it with: %s",
			oldestMajor, err, installCommand(major))
	default:
		return binaries{}, fmt.Errorf("the data needs Postgres %d, which is not installed, and the download failed (%w); the data is untouched; install it with: %s",
			major, err, installCommand(major))
	}
}

func (c cluster) chosenBinaries(ctx context.Context, major int, as account) (binaries, error) {
	found, err := inspect(ctx, c.BinDir, as)
	switch {
	case err != nil:
		return binaries{}, fmt.Errorf("%s: %w", BinDirVariable, err)
	case found.suits(major):
		return found, nil
	case major == anyMajor:
		return binaries{}, fmt.Errorf("%s holds Postgres %d, but %d or later is needed", c.BinDir, found.major, oldestMajor)
	default:
		return binaries{}, fmt.Errorf("the data needs Postgres %d, but %s holds Postgres %d; the data is untouched; point %s at version %d, or move the data with pg_upgrade",
			major, c.BinDir, found.major, BinDirVariable, major)
	}
}

var versionPattern = regexp.MustCompile(`\(PostgreSQL\) (\d+)`)

func inspect(ctx context.Context, dir string, as account) (binaries, error) {
	found := binaries{dir: dir}
	if _, err := os.Stat(found.program("initdb")); err != nil {
		return binaries{}, err
	}
	if as.other != nil && !openToAll(dir) {
		return binaries{}, fmt.Errorf("no user but root can enter %s, and Postgres cannot run as root", dir)
	}
	output, err := exec.CommandContext(ctx, found.program("postgres"), "--version").Output()
	if err != nil {
		return binaries{}, fmt.Errorf("run %s: %w", found.program("postgres"), err)
	}
	version := versionPattern.FindSubmatch(output)
	if version == nil {
		return binaries{}, fmt.Errorf("%s gives no version", found.program("postgres"))
	}
	found.major, err = strconv.Atoi(string(version[1]))
	return found, err
}

// installFolders lists the places where Postgres programs may be, the likeliest choice first.
func installFolders(ctx context.Context) []string {
	var folders []string
	if path, err := exec.LookPath("postgres"); err == nil {
		folders = append(folders, filepath.Dir(path))
	}
	if output, err := exec.CommandContext(ctx, "pg_config", "--bindir").Output(); err == nil {
		folders = append(folders, strings.TrimSpace(string(output)))
	}
	for _, pattern := range []string{
		"/usr/lib/postgresql/*/bin",
		"/usr/pgsql-*/bin",
		"/usr/libexec/postgresql*",
		"/opt/homebrew/opt/postgresql*/bin",
		"/usr/local/opt/postgresql*/bin",
		"/home/linuxbrew/.linuxbrew/opt/postgresql*/bin",
		"/Applications/Postgres.app/Contents/Versions/*/bin",
		filepath.Join(downloadFolder(), "postgres-*", "bin"),
	} {
		if matches, err := filepath.Glob(pattern); err == nil {
			slices.Reverse(matches)
			folders = append(folders, matches...)
		}
	}
	return folders
}

// FindClient returns the path of a client program such as psql, which packages often leave off PATH.
func FindClient(ctx context.Context, name string) (string, error) {
	if path, err := exec.LookPath(name); err == nil {
		return path, nil
	}
	for _, dir := range append([]string{os.Getenv(BinDirVariable)}, installFolders(ctx)...) {
		if path, err := exec.LookPath(filepath.Join(dir, name)); err == nil {
			return path, nil
		}
	}
	return "", fmt.Errorf("%s is not installed; install it with: %s", name, installCommand(anyMajor))
}

func installCommand(major int) string {
	switch {
	case runtime.GOOS == "darwin" && major == anyMajor:
		return fmt.Sprintf("brew install postgresql@%d", newestMajor)
	case runtime.GOOS == "darwin":
		return fmt.Sprintf("brew install postgresql@%d", major)
	case hasProgram("dnf"):
		return "sudo dnf install postgresql-server"
	case hasProgram("apk"):
		return "sudo apk add postgresql"
	case major == anyMajor:
		return "sudo apt-get install postgresql"
	default:
		return fmt.Sprintf("sudo apt-get install postgresql-%d", major)
	}
}

func hasProgram(name string) bool {
	_, err := exec.LookPath(name)
	return err == nil
}
