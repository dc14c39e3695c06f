package app

import (
	"context"
	"net/http"

	"github.com/udl-go/udl/internal/graph"
)

func (a *App) wireGraph(context.Context) (err error) {
	if a.graph, err = graph.New(a.serving, a.cfg, a.log); err != nil {
		return err
	}
	a.server.MountRead("/graphql", a.graph, http.MethodGet, http.MethodPost)
	a.server.MountOpen("/graphiql", http.HandlerFunc(graph.GraphiQL), http.MethodGet)
	return nil
}
