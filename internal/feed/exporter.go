package feed

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"sync/atomic"
	"time"

	"github.com/klauspost/compress/gzip"
	"golang.org/x/sync/semaphore"
)

const (
	// maxSnapshots bounds the connections that long exports take from the pool.
	maxSnapshots = 2
	// maxSpools bounds the disk space that downloads in progress take.
	maxSpools = 32
	// exportTimeout bounds the reading of the database. The client may take longer.
	exportTimeout = 30 * time.Minute
)

// ErrBusy means that too many long exports are being downloaded.
var ErrBusy = fmt.Errorf("%d long downloads are in progress: try again later, or page with limit=%d", maxSpools, exportPage)

// Exporter produces /_sync documents. Each is one snapshot, and the database
// never waits for a client: a long document goes into a temporary file at the
// database's pace, and the client reads behind at its own.
type Exporter struct {
	log       *Log
	snapshots *semaphore.Weighted
	spools    *semaphore.Weighted
}

// NewExporter returns an exporter of the log.
func NewExporter(log *Log) *Exporter {
	return &Exporter{log: log, snapshots: semaphore.NewWeighted(maxSnapshots), spools: semaphore.NewWeighted(maxSpools)}
}

// Export calls send with the document, in gzip if compressed is set, and with an estimate of its entries. If the request is
// refused, send is not called. A failure after that appears as an error in reading the document.
func (x *Exporter) Export(ctx context.Context, request Request, compressed bool, send func(document io.Reader, entries int64) error) error {
	var short bytes.Buffer
	var entries int64
	err := x.log.View(ctx, func(snapshot *Snapshot) error {
		document, err := startExport(ctx, snapshot, request)
		if err != nil || !document.fitsOnePage() {
			return err
		}
		if entries, err = document.entries(ctx); err != nil {
			return err
		}
		if compressed {
			return document.compressTo(ctx, &short)
		}
		return document.writeTo(ctx, &short)
	})
	if err != nil {
		return err
	}
	if short.Len() > 0 {
		return send(&short, entries)
	}
	return x.exportLong(ctx, request, compressed, send)
}

// exportLong counts the entries only after it has got its turn, since counting reads as many rows as the document has.
func (x *Exporter) exportLong(ctx context.Context, request Request, compressed bool, send func(io.Reader, int64) error) (err error) {
	if !x.spools.TryAcquire(1) {
		return ErrBusy
	}
	defer x.spools.Release(1)
	file, err := newSpool()
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, exportTimeout)
	var entries atomic.Int64
	go func() { file.finish(x.fill(ctx, request, file, &entries)) }()
	defer func() {
		cancel()
		err = errors.Join(err, file.remove())
	}()

	if _, err := file.await(); err != nil {
		return err
	}
	if compressed {
		return send(file, entries.Load())
	}
	plain, err := gzip.NewReader(file)
	if err != nil {
		return err
	}
	return send(plain, entries.Load())
}

// fill sets entries before it writes anything.
func (x *Exporter) fill(ctx context.Context, request Request, file io.Writer, entries *atomic.Int64) error {
	if err := x.snapshots.Acquire(ctx, 1); err != nil {
		return err
	}
	defer x.snapshots.Release(1)
	return x.log.View(ctx, func(snapshot *Snapshot) error {
		document, err := startExport(ctx, snapshot, request)
		if err != nil {
			return err
		}
		count, err := document.entries(ctx)
		if err != nil {
			return err
		}
		entries.Store(count)
		return document.compressTo(ctx, file)
	})
}

func (e *export) compressTo(ctx context.Context, destination io.Writer) error {
	compressor, err := gzip.NewWriterLevel(destination, gzip.BestSpeed)
	if err != nil {
		return err
	}
	if err := e.writeTo(ctx, compressor); err != nil {
		return err
	}
	return compressor.Close()
}
