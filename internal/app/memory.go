package app

import (
	"os"
	"runtime/debug"

	"github.com/udl-go/udl/internal/config"
)

// LimitMemory tells the garbage collector how much the whole process should take, unless GOMEMLIMIT does.
// Left alone it lets the heap grow to twice what is in use, and most of that is caches, which leave no garbage.
func LimitMemory(cfg *config.Config) {
	const least = 900 * config.MB
	if os.Getenv("GOMEMLIMIT") == "" {
		caches := config.Size(cfg.Cache.NodesMB+cfg.Cache.ResponsesMB) * config.MB
		debug.SetMemoryLimit(int64(max(caches*6/5, 2*cfg.Limits.ResponseSize, least)))
	}
}
