package http

import (
	"errors"
	"io"
	"net/http"
	"sync"
	"time"
)

const (
	// ordinaryWebhook is the size up to which a body is always read. Nearly all real deliveries are smaller.
	ordinaryWebhook = 64 << 10
	// largeWebhooksAtOnce is how many bodies of the greatest size fit in memory together.
	largeWebhooksAtOnce = 8
)

var errCrowdedOut = errors.New("too many large bodies are arriving at once; send it again")

// webhookBodies bounds the memory of bodies that are read before their signature can be checked.
// When it is full, the largest unfinished body is cut off, so senders that never finish cannot keep others out.
type webhookBodies struct {
	mu       sync.Mutex
	room     int64
	arriving map[*webhookBody]bool
}

func newWebhookBodies(largest int64) *webhookBodies {
	return &webhookBodies{room: largeWebhooksAtOnce * largest, arriving: map[*webhookBody]bool{}}
}

// webhookBody is a request's body, counted as it is read.
type webhookBody struct {
	io.ReadCloser
	all      *webhookBodies
	response *http.ResponseController
	read     int64
	// held is the part of read that takes up room.
	held   int64
	cutOff bool
}

// track wraps a body. Call arrived once it has been read, and release when it is no longer needed.
func (all *webhookBodies) track(w http.ResponseWriter, body io.ReadCloser) *webhookBody {
	return &webhookBody{ReadCloser: body, all: all, response: http.NewResponseController(w)}
}

func (b *webhookBody) Read(buffer []byte) (int, error) {
	count, err := b.ReadCloser.Read(buffer)
	if b.read += int64(count); b.read > ordinaryWebhook && !b.hold(int64(count)) {
		return count, errCrowdedOut
	}
	return count, err
}

func (b *webhookBody) hold(bytes int64) bool {
	all := b.all
	all.mu.Lock()
	defer all.mu.Unlock()
	if b.cutOff {
		return false
	}
	b.held, all.room, all.arriving[b] = b.held+bytes, all.room-bytes, true
	for all.room < 0 && !b.cutOff {
		largest := b
		for other := range all.arriving {
			if other.held > largest.held {
				largest = other
			}
		}
		all.room, largest.held, largest.cutOff = all.room+largest.held, 0, true
		delete(all.arriving, largest)
		// This wakes a read that is waiting for the sender. A connection that has no deadlines has ended already.
		_ = largest.response.SetReadDeadline(time.Now())
	}
	return !b.cutOff
}

// arrived returns errCrowdedOut if the body was cut off. After it, the body no longer can be.
func (b *webhookBody) arrived() error {
	b.all.mu.Lock()
	defer b.all.mu.Unlock()
	delete(b.all.arriving, b)
	if b.cutOff {
		return errCrowdedOut
	}
	return nil
}

func (b *webhookBody) release() {
	b.all.mu.Lock()
	defer b.all.mu.Unlock()
	b.all.room += b.held
}
