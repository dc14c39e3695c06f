package feed

import (
	"errors"
	"fmt"
	"io"
	"os"
	"sync"
)

// spool is a pipe through a temporary file: its one writer never waits for its one reader.
type spool struct {
	file *os.File
	// named is set where an open file cannot be unlinked.
	named bool
	read  int64

	mu      sync.Mutex
	grown   *sync.Cond
	written int64
	// end is io.EOF or the writer's failure, once it has finished.
	end error
}

func newSpool() (*spool, error) {
	file, err := os.CreateTemp("", "udl-sync-*.gz")
	if err != nil {
		return nil, fmt.Errorf("create a temporary file for the download (TMPDIR chooses where): %w", err)
	}
	// Without a name the file cannot outlive a crash.
	s := &spool{file: file, named: os.Remove(file.Name()) != nil}
	s.grown = sync.NewCond(&s.mu)
	return s, nil
}

func (s *spool) Write(data []byte) (int, error) {
	n, err := s.file.Write(data)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.written += int64(n)
	s.grown.Broadcast()
	return n, err
}

func (s *spool) finish(err error) {
	if err == nil {
		err = io.EOF
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.end = err
	s.grown.Broadcast()
}

// await returns the number of unread bytes once there are some.
func (s *spool) await() (int64, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for s.read == s.written && s.end == nil {
		s.grown.Wait()
	}
	if s.read == s.written {
		return 0, s.end
	}
	return s.written - s.read, nil
}

func (s *spool) Read(into []byte) (int, error) {
	unread, err := s.await()
	if err != nil {
		return 0, err
	}
	n, err := s.file.ReadAt(into[:min(int64(len(into)), unread)], s.read)
	s.read += int64(n)
	return n, err
}

// remove waits for the writer to finish and frees the file.
func (s *spool) remove() error {
	s.mu.Lock()
	for s.end == nil {
		s.grown.Wait()
	}
	s.mu.Unlock()
	err := s.file.Close()
	if s.named {
		err = errors.Join(err, os.Remove(s.file.Name()))
	}
	return err
}
