package serve

import (
	"bytes"
	"errors"
	"io"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/klauspost/compress/gzip"

	"github.com/udl-go/udl/internal/httpio"
	"github.com/udl-go/udl/internal/read/project"
)

const (
	// A smaller body fits in one packet either way.
	minCompressed = 1400
	// stallTimeout is how long a client may take over one megabyte, so that one that stops reading frees its memory soon.
	stallTimeout = 20 * time.Second
)

func (s *Service) write(w http.ResponseWriter, r *http.Request, status int, a *answer) {
	header := w.Header()
	header.Add("Vary", "Accept, Accept-Encoding, X-UDL-Normalize, X-UDL-Pin")
	if a.etag == "" {
		header.Set("Cache-Control", "no-store")
	} else {
		header.Set("Cache-Control", "no-cache")
		header.Set("Etag", a.etag)
		if strings.Contains(r.Header.Get("If-None-Match"), strings.TrimPrefix(a.etag, "W/")) {
			w.WriteHeader(http.StatusNotModified)
			return
		}
	}

	header.Set("Content-Type", mediaJSON+"; charset=utf-8")
	if httpio.Accepts(r, "Accept", mediaGraphQL) {
		header.Set("Content-Type", mediaGraphQL+"; charset=utf-8")
	}
	parts, out := [][]byte{a.head, a.body}, download{w: w, deadline: a.size() > project.FreeBytes}
	compressed := a.size() >= minCompressed && httpio.AcceptsGzip(r)
	if compressed {
		header.Set("Content-Encoding", "gzip")
	}
	var err error
	if compressed && a.owner != nil && a.size() > megabyte {
		// Compressing as it is sent spares a second copy of a large response.
		w.WriteHeader(status)
		err = s.gzip(out, parts)
	} else {
		if compressed {
			a.compress.Do(func() {
				var gzipped bytes.Buffer
				// Writing to memory cannot fail.
				_ = s.gzip(&gzipped, parts)
				a.gzipped = bytes.Clone(gzipped.Bytes())
			})
			parts = [][]byte{nil, a.gzipped}
		}
		header.Set("Content-Length", strconv.Itoa(len(parts[0])+len(parts[1])))
		w.WriteHeader(status)
		err = writeAll(out, parts)
	}
	if err != nil {
		s.log.Debug("could not send a GraphQL response", "error", err)
	}
}

func (s *Service) gzip(out io.Writer, parts [][]byte) error {
	writer, reused := s.gzipWriters.Get().(*gzip.Writer)
	if !reused {
		// Only an unknown level is an error.
		writer, _ = gzip.NewWriterLevel(nil, gzip.BestSpeed)
	}
	writer.Reset(out)
	err := errors.Join(writeAll(writer, parts), writer.Close())
	writer.Reset(nil)
	s.gzipWriters.Put(writer)
	return err
}

func writeAll(out io.Writer, parts [][]byte) error {
	for _, part := range parts {
		for piece := range slices.Chunk(part, megabyte) {
			if _, err := out.Write(piece); err != nil {
				return err
			}
		}
	}
	return nil
}

// download gives up on a client that stops reading a response that counts against the server's memory.
type download struct {
	w        http.ResponseWriter
	deadline bool
}

func (d download) Write(piece []byte) (int, error) {
	if d.deadline {
		// A dead connection fails the write anyway.
		_ = http.NewResponseController(d.w).SetWriteDeadline(time.Now().Add(stallTimeout))
	}
	return d.w.Write(piece)
}
