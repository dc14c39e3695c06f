package shopsim

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"os"
	"slices"
	"strconv"
	"time"
)

const (
	downloadLifetime = 7 * 24 * time.Hour
	// keptExports bounds the disk that a long-running shop uses.
	keptExports = 256
)

// Download is one request for an export's file.
type Download struct {
	Export ID
	// SentToken is set if the request carried credentials, which the storage
	// host of a real shop must never be given.
	SentToken bool
	Status    int
}

// Downloads returns the requests for export files, oldest first.
func (s *Shop) Downloads() []Download {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.bulk.downloads)
}

func (b *bulkState) createFile() (file *os.File, err error) {
	if b.directory == "" {
		if b.directory, err = os.MkdirTemp("", "shopsim-"); err != nil {
			return nil, fmt.Errorf("create the export folder: %w", err)
		}
	}
	for _, old := range b.operations[:max(0, len(b.operations)-keptExports)] {
		if old.path != "" && !old.Active() && os.Remove(old.path) == nil {
			old.path = ""
		}
	}
	return os.CreateTemp(b.directory, "*.jsonl")
}

// admitDownload logs the request and returns the operation as this download is to see it.
func (s *Shop) admitDownload(r *http.Request) (seen operation, status int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	_, id := ParseGID(gidPrefix + "BulkOperation/" + r.PathValue("id"))
	switch o := s.bulk.operations.get(id); {
	case o == nil || o.path == "" || o.Active():
		status = http.StatusNotFound
	case r.URL.Query().Get("Signature") != o.signature:
		status = http.StatusForbidden
	case s.now().Sub(o.CreatedAt) > downloadLifetime:
		status = http.StatusBadRequest
	default:
		seen, status = *o, http.StatusOK
		if o.fault.BrokenDownloads != 0 {
			o.fault.BrokenDownloads--
		} else if o.fault.ShortDownloads != 0 {
			o.fault.ShortDownloads--
		}
	}
	sentToken := r.Header.Get("X-Shopify-Access-Token") != "" || r.Header.Get("Authorization") != ""
	s.bulk.downloads = appendToLog(s.bulk.downloads, Download{Export: id, SentToken: sentToken, Status: status})
	return seen, status
}

func (s *Shop) serveDownload(w http.ResponseWriter, r *http.Request) {
	export, status := s.admitDownload(r)
	if status != http.StatusOK {
		http.Error(w, http.StatusText(status), status)
		return
	}
	file, err := os.Open(export.path)
	if err != nil {
		http.Error(w, "The export file is gone.", http.StatusNotFound)
		return
	}
	defer func() { _ = file.Close() }() // It was only read.

	w.Header().Set("Content-Type", "application/jsonl")
	switch {
	case export.fault.BrokenDownloads != 0:
		// The server hangs up on a body that falls short of its declared length.
		w.Header().Set("Content-Length", strconv.FormatInt(export.Bytes, 10))
		_, _ = io.CopyN(w, file, export.Bytes/2)
	case export.fault.ShortDownloads != 0:
		copyLines(w, file, export.Lines/2)
	default:
		http.ServeContent(w, r, "", export.CreatedAt, file)
	}
}

func copyLines(w io.Writer, r io.Reader, count int) {
	lines := bufio.NewReader(r)
	for range count {
		line, err := lines.ReadBytes('\n')
		if err != nil {
			return
		}
		if _, err := w.Write(line); err != nil {
			return
		}
	}
}
