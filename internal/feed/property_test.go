package feed_test

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/udl-go/udl/internal/testkit/apptest"
	"github.com/udl-go/udl/internal/testkit/feedtest"
)

// lastNode is written once every writer has finished. A client that has it has had everything.
const lastNode = "s:Note::last"

// replayer builds a copy from the feed alone, until it holds lastNode.
type replayer func(ctx context.Context, server *apptest.Server, random *rand.Rand, replica map[string]string) error

func TestEveryReplayingClientEndsEqualToNodes(t *testing.T) {
	t.Parallel()
	for seed := range uint64(3) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			server := apptest.Start(t, withSockets)
			ctx, cancel := context.WithTimeout(t.Context(), apptest.Patience)
			defer cancel()

			clients := []replayer{replayByCursor, replayByCursor, replayBySince, replayBySocket, replayBySocket, replayBySocket}
			replicas := make([]map[string]string, len(clients))
			var readers, writers errgroup.Group
			for i, replay := range clients {
				replicas[i] = map[string]string{}
				readers.Go(func() error { return replay(ctx, server, rand.New(rand.NewPCG(seed, uint64(i))), replicas[i]) })
			}
			for i := range uint64(4) {
				writers.Go(func() error { return writeAtRandom(ctx, server, rand.New(rand.NewPCG(seed, 100+i))) })
			}
			require.NoError(t, writers.Wait())
			feedtest.Put(t, server.DB, lastNode, `{}`)
			require.NoError(t, readers.Wait())

			stored := feedtest.Stored(t, server.DB)
			for i, replica := range replicas {
				assert.Equal(t, stored, replica, "client %d", i)
			}
		})
	}
}

func writeAtRandom(ctx context.Context, server *apptest.Server, random *rand.Rand) error {
	for range 40 {
		tx, err := server.DB.Begin(ctx)
		if err != nil {
			return err
		}
		statements := &pgx.Batch{}
		for range 1 + random.IntN(6) {
			queueRandomStep(statements, random)
		}
		end := tx.Commit
		if err = tx.SendBatch(ctx, statements).Close(); err != nil || random.IntN(8) == 0 {
			end = tx.Rollback
		}
		if err := errors.Join(err, end(ctx)); err != nil {
			return err
		}
	}
	return nil
}

func queueRandomStep(statements *pgx.Batch, random *rand.Rand) {
	// Enough ids that many are written only once, so that a missed change stays missed.
	id := fmt.Sprint("s:Note::", random.IntN(120))
	switch roll := random.IntN(40); {
	case roll < 22:
		statements.Queue(feedtest.PutSQL, id, fmt.Sprintf(`{"v":%d}`, random.IntN(1000)))
	case roll < 32:
		statements.Queue("DELETE FROM nodes WHERE id = $1", id)
	case roll < 39:
		// Before a write this makes now() old, and after one it makes the commit late.
		statements.Queue("SELECT pg_sleep($1)", random.Float64()/50)
	default:
		statements.Queue("SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = current_database() AND query = 'LISTEN udl_changes'")
	}
}

func fetchInto(replica map[string]string, server *apptest.Server, query string) (document feedtest.Document, err error) {
	reply, err := server.Try(http.MethodGet, server.URL+"/_sync?"+query, "")
	if err != nil || reply.Status != http.StatusOK {
		return document, errors.Join(err, fmt.Errorf("%s: %d %s", query, reply.Status, reply.Body))
	}
	err = json.Unmarshal([]byte(reply.Body), &document)
	document.ApplyTo(replica)
	return document, err
}

// linger lets a random number of commits pass a client by.
func linger(ctx context.Context, random *rand.Rand) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(time.Duration(random.IntN(30)) * time.Millisecond):
		return nil
	}
}

func replayByCursor(ctx context.Context, server *apptest.Server, random *rand.Rand, replica map[string]string) (err error) {
	var page feedtest.Document
	for err == nil && replica[lastNode] == "" {
		if err = linger(ctx, random); err == nil {
			page, err = fetchInto(replica, server, fmt.Sprintf("limit=%d&cursor=%s", 1+random.IntN(12), page.Cursor))
		}
	}
	return err
}

func replayBySince(ctx context.Context, server *apptest.Server, random *rand.Rand, replica map[string]string) (err error) {
	var page feedtest.Document
	for err == nil && replica[lastNode] == "" {
		if err = linger(ctx, random); err == nil {
			limit := []string{"", "2", "9"}[random.IntN(3)]
			page, err = fetchInto(replica, server, "limit="+limit+"&since="+page.ServerTime)
		}
	}
	return err
}

func replayBySocket(ctx context.Context, server *apptest.Server, random *rand.Rand, replica map[string]string) error {
	start, err := fetchInto(replica, server, "limit=3")
	for cursor := start.Cursor; err == nil && replica[lastNode] == ""; {
		if err = linger(ctx, random); err == nil {
			cursor, err = readFrames(ctx, server.URL+"/ws?cursor="+cursor, 3+random.IntN(40), replica)
		}
	}
	return err
}

// readFrames drops the connection after count frames, and returns the last cursor that it saw.
func readFrames(ctx context.Context, url string, count int, replica map[string]string) (cursor string, err error) {
	conn, _, err := websocket.Dial(ctx, url, nil) //nolint:bodyclose // Dial closes it
	if err != nil {
		return "", err
	}
	defer conn.CloseNow() //nolint:errcheck // the drop is meant to be rude
	for ; count > 0 && replica[lastNode] == ""; count-- {
		var frame feedtest.Frame
		if err := wsjson.Read(ctx, conn, &frame); err != nil {
			return "", err
		}
		if frame.Type == "resync" || frame.Type == "error" {
			return "", fmt.Errorf("unexpected %s: %s", frame.Type, frame.Error)
		}
		if err := frame.ApplyTo(replica); err != nil {
			return "", err
		}
		cursor = cmp.Or(frame.Cursor, cursor)
	}
	return cursor, nil
}
