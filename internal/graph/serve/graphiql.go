package serve

import (
	"bytes"
	_ "embed"
	"net/http"
	"time"
)

//go:embed graphiql.html
var graphiqlPage []byte

// GraphiQL serves the explorer. The page holds no data, and asks for the read token itself.
func GraphiQL(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Security-Policy", "frame-ancestors 'none'")
	http.ServeContent(w, r, "graphiql.html", time.Time{}, bytes.NewReader(graphiqlPage))
}
