package project

import (
	"context"
	"slices"
	"sync"

	"github.com/udl-go/udl/internal/read/bounded"
)

// FreeBytes is what each response may take without asking the budget.
const FreeBytes = 64 << 10

var buffers = sync.Pool{New: func() any { return new([]byte) }}

// output collects a response. Once the response outgrows the memory that it can get without waiting, output only counts its bytes. A response that
// is too large is thus refused without being built, and a large one is written again into memory of exactly its size.
type output struct {
	budget *bounded.Budget
	pooled *[]byte
	bytes  []byte
	// room is how long bytes may get, and taken how much of the budget pays for that.
	room, taken int
	// uncollected counts what did not fit.
	uncollected int
}

func newOutput(budget *bounded.Budget) output {
	pooled, _ := buffers.Get().(*[]byte)
	return output{budget: budget, pooled: pooled, bytes: (*pooled)[:0], room: FreeBytes}
}

func (o *output) size() int { return len(o.bytes) + o.uncollected }

func (o *output) reset() { o.bytes, o.uncollected = o.bytes[:0], 0 }

func (o *output) write(text string) {
	if len(o.bytes)+len(text) <= o.room || o.makeRoom(len(text)) {
		o.bytes = append(o.bytes, text...)
	}
}

func (o *output) writeBytes(text []byte) {
	if len(o.bytes)+len(text) <= o.room || o.makeRoom(len(text)) {
		o.bytes = append(o.bytes, text...)
	}
}

// makeRoom grows the buffer for more bytes. If it cannot, it only counts them, and reports false.
func (o *output) makeRoom(more int) bool {
	wanted := min(2*(len(o.bytes)+more), bounded.Small)
	if o.uncollected > 0 || len(o.bytes)+more > wanted || !o.budget.TryTake(wanted-o.taken) {
		o.uncollected += more
		return false
	}
	o.bytes, o.room, o.taken = slices.Grow(o.bytes, wanted-len(o.bytes)), wanted, wanted
	return true
}

// rewind drops what was written after a position. The count of uncollected bytes is not
// reduced, so that it covers the greatest length that the output reaches.
func (o *output) rewind(position int) {
	if o.uncollected == 0 {
		o.bytes = o.bytes[:position]
	}
}

// reserve waits for room for size bytes, and empties the output.
func (o *output) reserve(ctx context.Context, size int) error {
	o.budget.Give(o.taken)
	o.taken = 0
	if err := o.budget.Take(ctx, size); err != nil {
		return err
	}
	if o.room, o.taken = size, size; cap(o.bytes) < size {
		o.bytes = make([]byte, 0, size)
	}
	o.reset()
	return nil
}

func (o *output) release() {
	o.budget.Give(o.taken)
	if cap(o.bytes) <= 2*bounded.Small {
		*o.pooled = o.bytes
	}
	buffers.Put(o.pooled)
	*o = output{}
}
