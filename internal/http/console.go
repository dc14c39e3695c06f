package http

import (
	"embed"
	"errors"
	"net/http"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/udl-go/udl/internal/catalog"
	"github.com/udl-go/udl/internal/config"
	"github.com/udl-go/udl/internal/dbgen"
	"github.com/udl-go/udl/internal/feed/follow"
	"github.com/udl-go/udl/internal/graph/serve"
	"github.com/udl-go/udl/internal/model"
)

//go:embed console/*.html console/*.css console/*.js
var consoleFiles embed.FS

// Only our own files may run, whatever a shop's text contains. Pictures come from the shop's CDN.
const consolePolicy = "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; " +
	"img-src http: https: data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"

// The console's files hold no data. The page sends the admin token as a header, which no other site can make a browser do.
var (
	consoleFolder = echo.MustSubFS(consoleFiles, "console")
	consoleIndex  = echo.StaticFileHandler("index.html", consoleFolder)
	consoleAssets = echo.StaticDirectoryHandler(consoleFolder, false)
)

func (s *Server) consolePage(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		if s.cfg.AdminToken == "" {
			return refuse(http.StatusNotFound, "the console is off until admin_token is set; queries go to /graphql")
		}
		header := c.Response().Header()
		header.Set(echo.HeaderContentSecurityPolicy, consolePolicy)
		header.Set(echo.HeaderReferrerPolicy, "no-referrer")
		header.Set(echo.HeaderCacheControl, "no-cache")
		return next(c)
	}
}

// starterQuery is the explorer's first query, which should find something in the configured sources.
func (s *Server) starterQuery() string {
	switch sources := s.cfg.Sources; {
	case len(config.SourcesOf[*config.Shopify](sources)) > 0:
		return serve.ShopifyStarter
	case len(config.SourcesOf[*config.Magento](sources))+len(config.SourcesOf[*config.Catalog](sources)) > 0:
		return serve.CatalogStarter
	default:
		return serve.SchemaStarter
	}
}

type listedSource struct {
	Name  string `json:"name"`
	Type  string `json:"type"`
	State string `json:"state"`
}

// listSources is for pages that need no more than the names, since the whole status counts every node.
func (s *Server) listSources(c echo.Context) error {
	rows, err := dbgen.New(s.parts.DB).SyncStatus(c.Request().Context())
	if err != nil {
		return err
	}
	remote, err := follow.ReadStatus(c.Request().Context(), s.parts.DB)
	if err != nil {
		return err
	}
	sources := make([]listedSource, len(rows))
	for i, row := range rows {
		sources[i] = listedSource{Name: row.Source, Type: row.Type, State: row.State}
	}
	return c.JSON(http.StatusOK, map[string]any{"sources": sources, "following": remote.Following})
}

type recentChange struct {
	Event    string    `json:"event"`
	NodeID   string    `json:"nodeId"`
	NodeType string    `json:"nodeType"`
	Source   string    `json:"source"`
	Label    string    `json:"label"`
	At       time.Time `json:"at"`
}

func (s *Server) changes(c echo.Context) error {
	rows, err := dbgen.New(s.parts.DB).RecentChanges(c.Request().Context())
	if err != nil {
		return err
	}
	changes := make([]recentChange, len(rows))
	for i, row := range rows {
		changes[i] = recentChange{Event: row.Event, NodeID: row.ID, NodeType: row.Type, Source: row.Source, Label: row.Label, At: row.At}
	}
	return c.JSON(http.StatusOK, map[string]any{"changes": changes})
}

func (s *Server) origins(c echo.Context) error {
	ctx, param := c.Request().Context(), func(name string) string { return model.CleanText(c.QueryParam(name)) }
	var origins []catalog.Origin
	var err error
	if shop := param("source"); shop != "" {
		origins, err = catalog.ShopOrigins(ctx, s.parts.DB, catalog.ShopProduct{Shop: shop, Handle: param("handle"), SKU: param("sku"), Language: param("storeView")})
	} else {
		origins, err = catalog.Origins(ctx, s.parts.DB, param("storeView"), param("sku"))
	}
	if errors.Is(err, catalog.ErrNoProduct) {
		return refuse(http.StatusNotFound, err.Error())
	}
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, map[string]any{"origins": origins})
}
