package http

import (
	"net/http"
	"net/http/pprof"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/udl-go/udl/internal/graph/serve"
)

// Access says on which address a route answers, and to whom.
type Access int

// The kinds of access.
const (
	// Open answers on `listen` with no token. The route holds no data, or checks a token or signature itself.
	Open Access = iota
	// Reader answers on `listen`, behind the read token.
	Reader
	// Admin answers on the admin address, behind the admin token.
	Admin
	// These three answer on the admin address too. importer takes a source's own token,
	// consoleFile adds the console's headers, and openOnAdmin needs no token.
	importer
	consoleFile
	openOnAdmin
	// probe answers on both addresses with no token.
	probe
)

// Route is one line of the table. Methods are separated by spaces.
type Route struct {
	Methods string
	Path    string
	Access  Access
	Handler echo.HandlerFunc
}

func (s *Server) routes() []Route {
	graphQL := echo.WrapHandler(s.parts.Graph)
	return []Route{
		{"GET HEAD", "/health", probe, health},
		{"GET HEAD", "/ready", probe, s.ready},

		{"POST", "/graphql", Reader, graphQL},
		{"GET", "/graphql", Open, s.graphQLByGet},
		{"GET", "/graphiql", Open, echo.WrapHandler(serve.GraphiQL(s.starterQuery()))},
		{"GET", "/_sync", Reader, s.export},
		{"GET", "/ws", Open, s.feedSocket},

		{"POST", "/_webhooks/:source/:handler", Open, s.receiveWebhook},
		{"POST", "/import/:source/:kind", importer, s.importMessages},
		{"GET", "/import/schema.json", openOnAdmin, importSchema},

		{"GET", "/", consoleFile, consoleIndex},
		{"GET", "/console/*", consoleFile, consoleAssets},
		{"GET", "/admin/status", Admin, s.status},
		{"GET", "/admin/timings", Admin, s.timings},
		{"GET", "/admin/sources", Admin, s.listSources},
		{"POST", "/admin/sources/:source/sync", Admin, s.requestSync},
		{"POST", "/admin/sources/:source/refresh", Admin, s.requestRefresh},
		{"GET", "/admin/syncs/:id", Admin, s.syncJob},
		{"GET", "/admin/outbound", Admin, s.outboundStatus},
		{"GET", "/admin/outbound/targets", Admin, s.outboundTargets},
		{"GET", "/admin/outbound/deliveries/:id", Admin, s.delivery},
		{"POST", "/admin/outbound/deliveries/:id/replay", Admin, s.replay},
		{"GET", "/admin/pins", Admin, s.listPins},
		{"DELETE", "/admin/pins/*", Admin, s.deletePin},
		{"GET", "/admin/changes", Admin, s.changes},
		{"GET", "/admin/history", Admin, s.history},
		{"GET", "/admin/origins", Admin, s.origins},
		// With admin_listen, the console cannot reach /graphql.
		{"POST", "/admin/graphql", Admin, graphQL},

		{"GET", "/metrics", Admin, echo.WrapHandler(s.parts.Metrics.Handler())},
		// What `go tool pprof` reads holds stacks and counts, never data.
		{"GET", "/admin/pprof/cpu", Admin, echo.WrapHandler(http.HandlerFunc(pprof.Profile))},
		{"GET", "/admin/pprof/heap", Admin, echo.WrapHandler(pprof.Handler("heap"))},
		{"GET", "/admin/pprof/allocs", Admin, echo.WrapHandler(pprof.Handler("allocs"))},
		{"GET", "/admin/pprof/goroutine", Admin, echo.WrapHandler(pprof.Handler("goroutine"))},
	}
}

// Add serves one more route, such as the demo's pictures. Call it before Serve.
func (s *Server) Add(route Route) {
	serveOn := func(router *echo.Echo, guards ...echo.MiddlewareFunc) {
		router.Match(strings.Fields(route.Methods), route.Path, route.Handler, guards...)
	}
	switch route.Access {
	case Open:
		serveOn(s.public)
	case Reader:
		serveOn(s.public, s.requireRead)
	case Admin:
		serveOn(s.admin, s.requireAdmin)
	case importer:
		serveOn(s.admin, s.requireImporter)
	case consoleFile:
		serveOn(s.admin, s.consolePage)
	case openOnAdmin:
		serveOn(s.admin)
	case probe:
		serveOn(s.public)
		serveOn(s.admin)
	}
}
