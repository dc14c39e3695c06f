package blog_test

import (
	"net/http/httptest"
	"strconv"
	"testing"

	blog "github.com/udl-go/udl/examples/source"
	"github.com/udl-go/udl/internal/testkit/sourcetest"
)

func TestConformance(t *testing.T) {
	t.Parallel()
	sourcetest.Run(t, func(t *testing.T) sourcetest.Subject {
		upstream := &simulatedBlog{}
		server := httptest.NewServer(upstream)
		t.Cleanup(server.Close)
		return sourcetest.Subject{
			Source:  blog.Source{Name: "blog", URL: server.URL, Token: token, WebhookSecret: secret},
			Secrets: []string{token, secret},
			Publish: upstream.publish,
			Hide:    upstream.hide,
			Delete:  upstream.delete,
			SetDown: upstream.down.Store,
			Ref:     strconv.Itoa,
			Webhook: signedNotice,
		}
	})
}
