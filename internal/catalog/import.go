package catalog

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"
	"golang.org/x/sync/errgroup"

	"github.com/udl-go/udl/internal/catalog/message"
	"github.com/udl-go/udl/internal/store"
)

const (
	// A chunk of large messages commits early, to bound memory.
	batchBytes = 16 << 20
	// A body of nothing but faults must not earn a reply many times its size.
	maxListedRejections = 10_000
)

// Result counts what an import did with its messages.
type Result struct {
	Applied int `json:"applied"`
	// Ignored messages were duplicates, were older than what is stored, or changed no value.
	Ignored  int         `json:"ignored"`
	Rejected []Rejection `json:"rejected"`
	// MoreRejected counts the rejections that there was no room to list.
	MoreRejected int `json:"moreRejected,omitempty"`
}

// Rejection says why one message was not applied. Index counts from 0.
type Rejection struct {
	Index  int    `json:"index"`
	ID     string `json:"id,omitempty"`
	Reason string `json:"error"`
}

func (r *Result) add(other Result) {
	r.Applied += other.Applied
	r.Ignored += other.Ignored
	listed := min(len(other.Rejected), maxListedRejections-len(r.Rejected))
	r.Rejected = append(r.Rejected, other.Rejected[:listed]...)
	r.MoreRejected += len(other.Rejected) - listed
}

// Import applies a JSON array or JSON Lines, committing as it reads. The
// Result counts what was committed, with an error too. After a
// *message.BodyError that is every message before the one that it names.
func (c *Catalog) Import(ctx context.Context, sourceName string, kind message.Kind, body io.Reader) (Result, error) {
	total := Result{Rejected: []Rejection{}}
	// One chunk is written while the next is read, so no lock ever waits for the sender.
	writer, ctx := errgroup.WithContext(ctx)
	writer.SetLimit(1)
	commit := func(b *importChunk) {
		writer.Go(func() error {
			result, err := c.commit(ctx, b)
			if err == nil {
				total.add(result)
			}
			return err
		})
	}

	var bodyErr error
	next := &importChunk{source: sourceName, kind: kind}
	for raw, err := range message.Split(body) {
		if bodyErr = err; err != nil || ctx.Err() != nil {
			break
		}
		next.add(c.decoders[kind], raw)
		if len(next.entries) == chunkSize || next.bytes >= batchBytes {
			commit(next)
			next = &importChunk{source: sourceName, kind: kind, first: next.first + len(next.entries)}
		}
	}
	commit(next)
	if err := writer.Wait(); err != nil {
		return total, err
	}
	return total, bodyErr
}

func (c *Catalog) commit(ctx context.Context, b *importChunk) (result Result, err error) {
	if err := ctx.Err(); err != nil || len(b.entries) == 0 {
		return Result{}, err
	}
	if err := c.writers.Acquire(ctx, 1); err != nil {
		return Result{}, err
	}
	defer c.writers.Release(1)
	err = store.Write(ctx, c.pool, func(tx pgx.Tx) error {
		if err := store.LockSource(ctx, tx, b.source); err != nil {
			return err
		}
		result, err = b.apply(ctx, tx)
		return err
	})
	return result, err
}

// ImportTx applies a pulling source's messages in tx, which holds that
// source's lock. It projects the entities that did not change too, so a sync
// repairs a node that was edited by hand.
func (c *Catalog) ImportTx(ctx context.Context, tx pgx.Tx, sourceName, kindName string, messages []json.RawMessage) (applied int, rejected []error, err error) {
	kind, err := message.ParseKind(kindName)
	if err != nil {
		return 0, nil, err
	}
	for chunk := range slices.Chunk(messages, chunkSize) {
		b := &importChunk{source: sourceName, kind: kind, repair: true}
		for _, raw := range chunk {
			b.add(c.decoders[kind], raw)
		}
		result, err := b.apply(ctx, tx)
		if err != nil {
			return 0, nil, err
		}
		applied += result.Applied
		for _, rejection := range result.Rejected {
			rejected = append(rejected, fmt.Errorf("%s %s: %s", kind, rejection.ID, rejection.Reason))
		}
	}
	return applied, rejected, nil
}

// An importChunk is a run of messages that commit together.
type importChunk struct {
	source string
	kind   message.Kind
	repair bool
	// first is the index in the body of the first entry.
	first   int
	entries []entry
	bytes   int
}

type entry struct {
	message.Message
	fault error
}

func (b *importChunk) add(decoder *message.Decoder, raw []byte) {
	decoded, err := decoder.Decode(raw, time.Now())
	b.entries = append(b.entries, entry{Message: decoded, fault: err})
	b.bytes += len(raw)
}

func (b *importChunk) apply(ctx context.Context, tx pgx.Tx) (Result, error) {
	current, err := lock(ctx, tx)
	if err != nil {
		return Result{}, err
	}
	if _, known := current.sources[b.source]; !known {
		return Result{}, errNotConfigured(b.source)
	}

	var result Result
	accepted := map[layerID][]message.Message{}
	for i, e := range b.entries {
		if e.fault == nil {
			e.fault = current.checkView(b.source, e.StoreView)
		}
		if e.fault != nil {
			result.Rejected = append(result.Rejected, Rejection{Index: b.first + i, ID: e.ID, Reason: e.fault.Error()})
			continue
		}
		name := newLayerID(b.source, b.kind, e.ID)
		accepted[name] = append(accepted[name], e.Message)
	}

	p := newProjection(tx, current)
	if result.Applied, err = p.updateLayers(ctx, accepted); err != nil {
		return Result{}, err
	}
	result.Ignored = len(b.entries) - result.Applied - len(result.Rejected)
	if b.repair {
		p.staleEntities.add(sortedKeys(accepted)...)
	}
	return result, p.write(ctx)
}
