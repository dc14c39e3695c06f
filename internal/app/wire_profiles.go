package app

import (
	"context"
	"net/http"
	"net/http/pprof"
)

// wireProfiles serves Go's profiles to `go tool pprof`. They hold stacks and counts, never data.
func (a *App) wireProfiles(context.Context) error {
	a.server.MountAdmin("/admin/pprof/cpu", http.HandlerFunc(pprof.Profile), http.MethodGet)
	for _, name := range []string{"heap", "allocs", "goroutine"} {
		a.server.MountAdmin("/admin/pprof/"+name, pprof.Handler(name), http.MethodGet)
	}
	return nil
}
