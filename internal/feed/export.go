package feed

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"time"

	"github.com/udl-go/udl/internal/dbgen"
)

// exportPage is how many changes an export holds in memory at once.
const exportPage = 500

// EntriesHeader tells a /_sync client about how many entries to expect, for its progress bar.
const EntriesHeader = "X-UDL-Entries"

// Request chooses what an export holds. With neither Cursor nor Since that is everything.
type Request struct {
	Cursor *Cursor
	Since  time.Time
	// Types is empty for all, and Limit zero for no limit.
	Types []string
	Limit int
}

func (r Request) limit() int {
	if r.Limit == 0 {
		return math.MaxInt
	}
	return r.Limit
}

// export is one /_sync document, read from one snapshot.
type export struct {
	snapshot *Snapshot
	request  Request
	from     Cursor
	page     Page
}

// startExport judges the position and reads the first page, so that a refusal comes before any output.
func startExport(ctx context.Context, snapshot *Snapshot, request Request) (*export, error) {
	e := &export{snapshot: snapshot, request: request}
	var err error
	if request.Cursor != nil {
		e.from, err = *request.Cursor, snapshot.Check(ctx, *request.Cursor)
	} else {
		e.from, err = snapshot.Since(ctx, request.Since)
	}
	if err != nil {
		return nil, err
	}
	e.page, err = snapshot.page(ctx, e.from, request.Types, min(exportPage, request.limit()))
	return e, err
}

func (e *export) fitsOnePage() bool { return !e.page.More || len(e.page.Changes) == e.request.Limit }

func (e *export) entries(ctx context.Context) (int64, error) {
	if e.fitsOnePage() {
		return int64(len(e.page.Changes)), nil
	}
	count, err := e.snapshot.Queries.FeedCount(ctx, dbgen.FeedCountParams{
		After: e.from.Seq, DeletionsAfter: e.from.deletionsAfter(), Types: e.request.Types,
	})
	if err != nil {
		return 0, fmt.Errorf("count the changes: %w", err)
	}
	return min(count, int64(e.request.limit())), nil
}

func (e *export) writeTo(ctx context.Context, destination io.Writer) error {
	out := &listWriter{buffer: bufio.NewWriterSize(destination, 32<<10)}
	out.open(`{"updated":[`)
	deletions, err := e.writeNodes(ctx, out)
	if err != nil {
		return err
	}
	out.open(`],"deleted":[`)
	if err := e.writeDeletions(ctx, out, deletions); err != nil {
		return err
	}
	serverTime, err := e.snapshot.serverTime(ctx, e.page.Next)
	if err != nil {
		return err
	}
	out.open(fmt.Sprintf(`],"cursor":%q,"serverTime":%q,"hasMore":%t}`+"\n", e.page.Next, serverTime, e.page.More))
	return out.buffer.Flush()
}

// writeNodes leaves e.page at the last page and returns how many deletions it passed over.
func (e *export) writeNodes(ctx context.Context, out *listWriter) (deletions int, err error) {
	for left := e.request.limit(); ; {
		for _, change := range e.page.Changes {
			if change.Node == nil {
				deletions++
			} else {
				out.add(change.Node)
			}
		}
		left -= len(e.page.Changes)
		if out.err != nil || !e.page.More || left == 0 {
			return deletions, out.err
		}
		if e.page, err = e.snapshot.page(ctx, e.page.Next, e.request.Types, min(exportPage, left)); err != nil {
			return 0, err
		}
	}
}

// Deletion is an entry of a /_sync document's "deleted" list.
type Deletion struct {
	NodeID    string    `json:"nodeId"`
	NodeType  string    `json:"nodeType"`
	DeletedAt time.Time `json:"deletedAt"`
}

// writeDeletions reads them a second time, because there may be too many to keep.
func (e *export) writeDeletions(ctx context.Context, out *listWriter, count int) error {
	after := e.from.deletionsAfter()
	for ; count > 0 && out.err == nil; count -= exportPage {
		changes, err := e.snapshot.deletions(ctx, after, e.page.Next.Seq, e.request.Types, exportPage)
		if err != nil {
			return err
		}
		for _, change := range changes {
			entry, err := json.Marshal(Deletion{change.NodeID, change.NodeType, change.At.UTC()})
			if err != nil {
				return err
			}
			out.add(entry)
			after = change.Cursor.Seq
		}
	}
	return out.err
}

// listWriter writes JSON lists. A bufio.Writer repeats its first error, so err is never lost.
type listWriter struct {
	buffer    *bufio.Writer
	separator string
	err       error
}

func (w *listWriter) open(text string) {
	_, w.err = w.buffer.WriteString(text)
	w.separator = ""
}

func (w *listWriter) add(entry []byte) {
	if _, w.err = w.buffer.WriteString(w.separator); w.err == nil {
		_, w.err = w.buffer.Write(entry)
	}
	w.separator = ",\n"
}
