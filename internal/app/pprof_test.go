package app_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/udl-go/udl/internal/testkit/apptest"
)

func TestPprofNeedsTheAdminToken(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t, "sources: {notes: {type: push}}")
	for _, path := range []string{"/admin/pprof/cpu?seconds=1", "/admin/pprof/heap", "/admin/pprof/allocs", "/admin/pprof/goroutine"} {
		assert.Equal(t, http.StatusUnauthorized, server.Get(path).Status, path)
		allowed := server.Admin(http.MethodGet, path, "")
		assert.Equal(t, http.StatusOK, allowed.Status, path)
		assert.NotEmpty(t, allowed.Body, path)
	}
}
