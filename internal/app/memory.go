package app

import (
	"os"
	"runtime/debug"

	"github.com/udl-go/udl/internal/config"
)

// heapFloor is never written, so it takes no memory, but the collector counts it. A sync keeps a few megabytes
// and makes gigabytes of garbage, and would otherwise spend a fifth of the server's work on collecting it.
var heapFloor []byte //nolint:unused // Being reachable is its whole job.

// LimitMemory sets the process's memory limit, unless GOMEMLIMIT does. Without a limit, Go lets the heap grow to twice the
// memory in use. Most of that memory is caches, which make no garbage, so the extra room would be wasted.
func LimitMemory(cfg *config.Config) {
	const least = 900 * config.MB
	if os.Getenv("GOMEMLIMIT") == "" {
		heapFloor = make([]byte, 32*config.MB)
		caches := config.Size(cfg.Cache.NodesMB+cfg.Cache.ResponsesMB) * config.MB
		debug.SetMemoryLimit(int64(max(caches*6/5, 2*cfg.Limits.ResponseSize, least)))
	}
}
