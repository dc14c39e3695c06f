package manual_test

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/testkit/apptest"
)

var (
	serverCommand = regexp.MustCompile(`(?m)^udl (demo|serve)\b.*\n\z`)
	guidePort     = regexp.MustCompile(`(localhost|127\.0\.0\.1):(400\d)`)
)

// terminal runs a guide's commands as its reader would, in a folder that looks like the root of a clone.
type terminal struct {
	t *testing.T
	// state holds the folder, variables and functions that one block leaves for the next.
	state string
	home  string
	// addresses gives each port that the guide names a free one.
	addresses map[string]string
}

func newTerminal(t *testing.T) *terminal {
	t.Helper()
	term := &terminal{t: t, state: t.TempDir(), home: t.TempDir(), addresses: map[string]string{}}
	require.NoError(t, os.CopyFS(filepath.Join(term.home, "deploy"), os.DirFS(filepath.Join(root, "deploy"))))
	term.save("folder", term.home)
	term.save("definitions", "")
	return term
}

func (term *terminal) save(name, text string) {
	require.NoError(term.t, os.WriteFile(filepath.Join(term.state, name), []byte(text), 0o600))
}

// run runs a block until a command fails. The outcome's Stdout has both streams, as a terminal shows them.
func (term *terminal) run(script string) apptest.Outcome {
	return apptest.Run(term.t, term.shell(script+`{ export -p; declare -f; } > "$STATE/definitions"; pwd > "$STATE/folder"`))
}

// start runs a block that ends by starting a server. The reader then opens a new terminal in the same folder.
func (term *terminal) start(script string) {
	command := serverCommand.FindString(script)
	setUp := term.run(strings.TrimSuffix(script, command))
	require.Zero(term.t, setUp.Code, "%s\n%s", script, setUp.Stdout)

	ready := "listening"
	if strings.HasPrefix(command, "udl demo") {
		command, ready = strings.TrimSpace(command)+" --listen 127.0.0.1:4000", "The demo is ready"
	}
	server := apptest.Spawn(term.t, term.shell("exec "+command))
	term.t.Cleanup(func() { assert.Zero(term.t, server.Terminate(), command) })
	server.WaitOutput(ready)
	term.save("definitions", "")
}

func (term *terminal) shell(script string) *exec.Cmd {
	script = guidePort.ReplaceAllStringFunc(script, func(address string) string {
		_, port, _ := strings.Cut(address, ":")
		if term.addresses[port] == "" {
			term.addresses[port] = apptest.FreeAddress(term.t)
		}
		return term.addresses[port]
	})
	// The option -a exports every variable, so that "export -p" saves it.
	const resume = `exec 2>&1; set -aeo pipefail; . "$STATE/definitions"; cd "$(cat "$STATE/folder")"` + "\n"
	cmd := exec.CommandContext(context.Background(), "bash", "-c", resume+script)
	cmd.Env = []string{
		"STATE=" + term.state,
		"PATH=" + filepath.Dir(apptest.Binary(term.t)) + ":" + os.Getenv("PATH"),
		"HOME=" + os.Getenv("HOME"),
		"UDL_POSTGRES_BIN=" + os.Getenv("UDL_POSTGRES_BIN"),
		"PSQLRC=" + os.DevNull,
	}
	return cmd
}
