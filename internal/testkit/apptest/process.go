package apptest

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/config"
)

// Process is the built binary, running. It is killed when the test ends.
type Process struct {
	Stdout *Output
	Stderr *Output

	t      testing.TB
	cmd    *exec.Cmd
	exited chan struct{}
}

// Command prepares the built binary to run in a folder, shielded from the developer's own settings.
func Command(t testing.TB, dir string, args ...string) *exec.Cmd {
	t.Helper()
	cmd := exec.CommandContext(context.Background(), Binary(t), args...)
	cmd.Dir = dir
	cmd.Env = append(os.Environ(), "DATABASE_URL=", "PORT=")
	return cmd
}

// Spawn starts a command.
func Spawn(t testing.TB, cmd *exec.Cmd) *Process {
	t.Helper()
	name := fmt.Sprint(cmd.Args[1:])
	p := &Process{Stdout: newOutput(t, name), Stderr: newOutput(t, name), t: t, cmd: cmd, exited: make(chan struct{})}
	cmd.Stdout, cmd.Stderr = p.Stdout, p.Stderr
	require.NoError(t, cmd.Start())
	go func() {
		// The outcome is read from ProcessState.
		_ = cmd.Wait()
		close(p.exited)
	}()
	t.Cleanup(p.Kill)
	return p
}

// Signal sends a signal, unless the process has ended.
func (p *Process) Signal(signal syscall.Signal) {
	p.t.Helper()
	if err := p.cmd.Process.Signal(signal); err != nil {
		require.ErrorIs(p.t, err, os.ErrProcessDone)
	}
}

// Wait returns the exit code, which is -1 after a kill.
func (p *Process) Wait() int {
	p.t.Helper()
	select {
	case <-p.exited:
	case <-time.After(Patience):
		require.FailNow(p.t, "the process did not exit")
	}
	return p.cmd.ProcessState.ExitCode()
}

// Kill is kill -9.
func (p *Process) Kill() {
	p.t.Helper()
	p.Signal(syscall.SIGKILL)
	p.Wait()
}

// Terminate sends SIGTERM and returns the exit code.
func (p *Process) Terminate() int {
	p.t.Helper()
	p.Signal(syscall.SIGTERM)
	return p.Wait()
}

// WaitOutput waits until the process has written something that matches, and returns the submatches.
func (p *Process) WaitOutput(pattern string) []string {
	p.t.Helper()
	expression := regexp.MustCompile(pattern)
	var match []string
	Eventually(p.t, func() error {
		exited := p.Exited()
		if match = expression.FindStringSubmatch(p.Stdout.String() + p.Stderr.String()); match != nil {
			return nil
		}
		require.False(p.t, exited, "the process exited without writing %s", pattern)
		return fmt.Errorf("nothing matches %s", pattern)
	})
	return match
}

// Exited reports whether the process has ended.
func (p *Process) Exited() bool {
	select {
	case <-p.exited:
		return true
	default:
		return false
	}
}

// Installation is a folder with a udl.yaml, in which the built binary runs.
type Installation struct {
	*Client
	Dir string
}

// Install writes the configuration, with the defaults of Start. An empty databaseURL means a private Postgres.
func Install(t testing.TB, databaseURL, yaml string) *Installation {
	t.Helper()
	text := []byte(withDefaults(yaml, FreeAddress(t), databaseURL))
	cfg, err := config.Parse(text, nil)
	require.NoError(t, err)
	in := &Installation{Client: NewClient(t, "http://"+cfg.Listen), Dir: t.TempDir()}
	in.ReadToken, in.AdminToken = cfg.ReadToken.Reveal(), cfg.AdminToken.Reveal()
	require.NoError(t, os.WriteFile(filepath.Join(in.Dir, "udl.yaml"), text, 0o600))
	return in
}

// Serve starts `udl serve` and waits until it listens. After a Kill, call it again.
func (in *Installation) Serve() *Process {
	in.t.Helper()
	in.http.CloseIdleConnections()
	process := Spawn(in.t, Command(in.t, in.Dir, "serve"))
	process.WaitOutput("listening")
	return process
}

// Run runs a command to its end.
func (in *Installation) Run(args ...string) Outcome {
	in.t.Helper()
	return Run(in.t, Command(in.t, in.Dir, args...))
}

// Outcome is what a finished command left.
type Outcome struct {
	Code   int
	Stdout string
	Stderr string
}

// Run runs a command to its end.
func Run(t testing.TB, cmd *exec.Cmd) Outcome {
	t.Helper()
	process := Spawn(t, cmd)
	return Outcome{Code: process.Wait(), Stdout: process.Stdout.String(), Stderr: process.Stderr.String()}
}
