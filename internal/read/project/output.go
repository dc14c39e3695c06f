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

// output collects a response. Once that outgrows what it may take without waiting, output only counts. So a response
// that is too large is refused without having been built, and a large one is built in memory of exactly its size.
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

// makeRoom counts the bytes if it cannot.
func (o *output) makeRoom(more int) bool {
	wanted := min(2*(len(o.bytes)+more), bounded.Small)
	if o.uncollected > 0 || len(o.bytes)+more > wanted || !o.budget.TryTake(wanted-o.taken) {
		o.uncollected += more
		return false
	}
	o.bytes, o.room, o.taken = slices.Grow(o.bytes, wanted-len(o.bytes)), wanted, wanted
	return true
}

// rewind drops what was written after a position. A count stays as it is, so that it covers the longest the output gets.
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
