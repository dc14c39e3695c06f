package main

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"time"
)

// startPatience covers the first sync of a large catalogue.
const startPatience = time.Hour

// server is UDL or a peer, in a process of its own.
type server struct {
	name string
	url  string
	// relational servers take the queries that are written for PostGraphile.
	relational bool

	pid     int
	logPath string
	cancel  context.CancelFunc
	ended   chan struct{}
}

// launch starts a program, which stopServers ends.
func (r *rig) launch(ctx context.Context, s *server, env []string, program string, args ...string) error {
	log, err := os.CreateTemp(r.dir, "server-*.log")
	if err != nil {
		return err
	}
	defer log.Close()

	ctx, s.cancel = context.WithCancel(ctx)
	command := exec.CommandContext(ctx, program, args...)
	command.Env = append(os.Environ(), env...)
	command.Stdout, command.Stderr = log, log
	command.Cancel = func() error { return command.Process.Signal(syscall.SIGTERM) }
	command.WaitDelay = 30 * time.Second
	if err := command.Start(); err != nil {
		s.cancel()
		return fmt.Errorf("start %s: %w", s.name, err)
	}
	s.pid, s.logPath, s.ended = command.Process.Pid, log.Name(), make(chan struct{})
	go func() {
		// An end before its time shows in await or in the load, with the log.
		_ = command.Wait()
		close(s.ended)
	}()
	r.servers = append(r.servers, s)
	return nil
}

func (r *rig) stopServers() {
	for _, s := range r.servers {
		s.cancel()
		<-s.ended
	}
	r.servers = nil
}

// await polls until done, the server's end or the end of patience.
func (s *server) await(what string, done func() bool) error {
	deadline := time.After(startPatience)
	for !done() {
		select {
		case <-time.After(50 * time.Millisecond):
			continue
		case <-s.ended:
		case <-deadline:
		}
		return fmt.Errorf("%s never got as far as %s; its log ends:\n%s", s.name, what, s.logTail())
	}
	return nil
}

// awaitOK polls a path until it answers 200.
func (s *server) awaitOK(ctx context.Context, path string) error {
	return s.await("answering "+path, func() bool {
		_, err := s.call(ctx, http.MethodGet, path, nil)
		return err == nil
	})
}

// awaitLog returns the first whole line of the log that holds the text.
func (s *server) awaitLog(text string) (found string, err error) {
	err = s.await(fmt.Sprintf("logging %q", text), func() bool {
		log, err := os.ReadFile(s.logPath)
		for found = range strings.Lines(string(log)) {
			if err == nil && strings.Contains(found, text) && strings.HasSuffix(found, "\n") {
				return true
			}
		}
		return false
	})
	return found, err
}

func (s *server) logTail() string {
	const tail = 2000
	log, err := os.ReadFile(s.logPath)
	if err != nil {
		return err.Error()
	}
	return string(log[max(0, len(log)-tail):])
}

// call returns the body of a 200. Like wrk, it asks for no compression.
func (s *server) call(ctx context.Context, method, path string, body []byte) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, method, s.url+path, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Accept-Encoding", "identity")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	reply, err := io.ReadAll(response.Body)
	if err == nil && response.StatusCode != http.StatusOK {
		err = fmt.Errorf("%s answered %s: %.300s", s.name, response.Status, reply)
	}
	return reply, err
}

func (s *server) ask(ctx context.Context, body []byte) ([]byte, error) {
	return s.call(ctx, http.MethodPost, "/graphql", body)
}

// newServer picks a free loopback port.
func newServer(ctx context.Context, name string) (s *server, port string, err error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return nil, "", err
	}
	address := listener.Addr().String()
	_, port, _ = strings.Cut(address, ":")
	return &server{name: name, url: "http://" + address}, port, listener.Close()
}
