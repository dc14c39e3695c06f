package http_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/labstack/echo/v4"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/config"
	udlhttp "github.com/udl-go/udl/internal/http"
	"github.com/udl-go/udl/internal/jobs"
	"github.com/udl-go/udl/internal/metrics"
	"github.com/udl-go/udl/internal/source"
)

// bareServer has one route of each kind, and keeps its log.
type bareServer struct {
	*udlhttp.Server
	log    bytes.Buffer
	intake intakeFunc
}

func newBareServer(t *testing.T, yaml string) *bareServer {
	t.Helper()
	cfg, err := config.Parse([]byte(yaml+"\nsources: {shop: {type: push}}"), nil)
	require.NoError(t, err)
	s := &bareServer{}
	s.Server = udlhttp.New(cfg, slog.New(slog.NewTextHandler(&s.log, nil)), udlhttp.Parts{Intake: &s.intake, Metrics: metrics.New()})
	answer := func(c echo.Context) error { return c.String(http.StatusOK, "data") }
	for path, access := range map[string]udlhttp.Access{"/open": udlhttp.Open, "/read": udlhttp.Reader, "/admin": udlhttp.Admin} {
		s.Add(udlhttp.Route{Methods: "GET", Path: path, Access: access, Handler: answer})
	}
	return s
}

func record(handler http.Handler, method, target string, body io.Reader, headers ...string) *httptest.ResponseRecorder {
	request := httptest.NewRequest(method, target, body)
	if strings.HasPrefix(target, "/") {
		request.Host = "127.0.0.1:4000"
	}
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	reply := httptest.NewRecorder()
	handler.ServeHTTP(reply, request)
	return reply
}

func TestWhichTokenOpensWhichRoute(t *testing.T) {
	t.Parallel()
	const both = "read_token: reader\nadmin_token: the-boss-of-it-all"
	for _, test := range []struct {
		yaml, authorization string
		open, read, admin   int
	}{
		{"", "", 200, 200, 404},
		{"", "Bearer ", 200, 200, 404},
		{"admin_token: the-boss-of-it-all", "", 200, 200, 401},
		{"read_token: reader", "Bearer ", 200, 401, 404},
		{both, "", 200, 401, 401},
		{both, "Bearer reade", 200, 401, 401},
		{both, "Basic the-boss-of-it-all", 200, 401, 401},
		{both, "Bearer reader", 200, 200, 401},
		{both, "bearer  the-boss-of-it-all", 200, 200, 200},
		{both + "\npublic: true", "", 200, 401, 401},
	} {
		handler := newBareServer(t, test.yaml).Handler()
		for path, want := range map[string]int{"/health": 200, "/open": test.open, "/read": test.read, "/admin": test.admin} {
			reply := record(handler, http.MethodGet, path, nil, "Authorization", test.authorization)
			assert.Equal(t, want, reply.Code, "%s with %+v", path, test)
			if want != http.StatusOK {
				assert.Regexp(t, `^\{"error":".*token.*"\}`, reply.Body.String())
			}
		}
	}
}

func TestAdminRoutesAnswerOnlyOnTheAdminAddress(t *testing.T) {
	t.Parallel()
	s := newBareServer(t, "admin_token: the-boss-of-it-all\nadmin_listen: 127.0.0.1:4001")
	status := func(handler http.Handler, path string) int {
		return record(handler, http.MethodGet, path, nil, "Authorization", "Bearer the-boss-of-it-all").Code
	}

	assert.Equal(t, http.StatusNotFound, status(s.Handler(), "/admin"))
	assert.Equal(t, http.StatusOK, status(s.AdminHandler(), "/admin"))
	assert.Equal(t, http.StatusOK, status(s.AdminHandler(), "/ready"))
}

func TestCORSNamesOnlyConfiguredOrigins(t *testing.T) {
	t.Parallel()
	const ours, other = "https://shop.example.com", "https://shop.example.com.example.net"
	handler := newBareServer(t, "read_token: r\ncors_origins: "+ours).Handler()

	preflight := record(handler, http.MethodOptions, "/read", nil,
		"Origin", ours, "Access-Control-Request-Method", "GET", "Access-Control-Request-Headers", "authorization")
	assert.Equal(t, http.StatusNoContent, preflight.Code)
	assert.Equal(t, "authorization", preflight.Header().Get("Access-Control-Allow-Headers"))
	assert.Empty(t, preflight.Header().Get("Access-Control-Allow-Credentials"))

	allowed := func(handler http.Handler, origin string) string {
		return record(handler, http.MethodGet, "/read", nil, "Origin", origin).Header().Get("Access-Control-Allow-Origin")
	}
	assert.Equal(t, ours, allowed(handler, ours))
	assert.Empty(t, allowed(handler, other))
	assert.Empty(t, allowed(newBareServer(t, "").Handler(), ours))
	assert.Equal(t, other, allowed(newBareServer(t, `cors_origins: "*"`).Handler(), other))
}

func TestRequestLogIsOptionalAndHoldsNoSecret(t *testing.T) {
	t.Parallel()
	quiet, logging := newBareServer(t, ""), newBareServer(t, "read_token: r\nlog: {requests: true}")
	for _, s := range []*bareServer{quiet, logging} {
		record(s.Handler(), http.MethodGet, "/read?token=hunter2", nil, "Authorization", "Bearer hunter2")
	}

	assert.Empty(t, quiet.log.String())
	assert.Contains(t, logging.log.String(), "method=GET path=/read status=401")
	assert.NotContains(t, logging.log.String(), "hunter2")
}

func TestReadyNamesWhatItWaitsFor(t *testing.T) {
	t.Parallel()
	for _, test := range []struct {
		synced bool
		err    error
		status int
		body   string
	}{
		{true, nil, 200, `{"status":"ready","checks":{"database":true,"source:shop":true}}`},
		{false, nil, 503, `{"status":"initializing","checks":{"database":true,"source:shop":false}}`},
		{true, io.EOF, 503, `{"status":"unavailable","checks":{"database":false}}`},
	} {
		s := newBareServer(t, "")
		s.AddReadiness(func(context.Context) (map[string]bool, error) {
			return map[string]bool{"source:shop": test.synced}, test.err
		})
		reply := record(s.Handler(), http.MethodGet, "/ready", nil)
		assert.Equal(t, test.status, reply.Code)
		assert.JSONEq(t, test.body, reply.Body.String())
	}
}

type intakeFunc func(name, handler string, delivery source.Delivery) error

func (f intakeFunc) Receive(_ context.Context, name, handler string, delivery source.Delivery) error {
	return f(name, handler, delivery)
}

func TestWebhookOutcomesBecomeStatuses(t *testing.T) {
	t.Parallel()
	for outcome, want := range map[error]int{
		nil:                202,
		jobs.ErrNoHandler:  404,
		jobs.ErrSuperseded: 409,
		fmt.Errorf("%w: private detail", jobs.ErrSignature):       401,
		fmt.Errorf("%w: no id", source.ErrBadDelivery):            400,
		&pgconn.PgError{Code: "57P01", Message: "private detail"}: 503,
		&pgconn.PgError{Code: "23505", Message: "private detail"}: 500,
		io.ErrUnexpectedEOF:          503,
		context.DeadlineExceeded:     503,
		errors.New("private detail"): 500,
	} {
		s := newBareServer(t, "read_token: r")
		s.intake = func(name, handler string, delivery source.Delivery) error {
			assert.Equal(t, []string{"shop", "sync", "/_webhooks/shop/sync?a=%20", " raw\r\n"}, []string{name, handler, delivery.URI, string(delivery.Body)})
			return outcome
		}

		reply := record(s.Handler(), http.MethodPost, "/_webhooks/shop/sync?a=%20", strings.NewReader(" raw\r\n"))

		assert.Equal(t, want, reply.Code, outcome)
		assert.NotContains(t, reply.Body.String(), "private detail")
	}
}

func TestWebhooksThatNeverReachTheSource(t *testing.T) {
	t.Parallel()
	post := func(yaml string, body io.Reader) *httptest.ResponseRecorder {
		s := newBareServer(t, yaml)
		s.intake = func(string, string, source.Delivery) error { panic("private detail") }
		return record(s.Handler(), http.MethodPost, "/_webhooks/shop/sync", body)
	}
	const limited = "limits: {webhook_body: 4}"
	withLength, chunked := strings.NewReader("12345"), io.MultiReader(strings.NewReader("12345"))

	for _, body := range []io.Reader{withLength, chunked} {
		reply := post(limited, body)
		assert.Equal(t, http.StatusRequestEntityTooLarge, reply.Code)
		assert.JSONEq(t, `{"error":"the body is larger than 4 bytes (limits.webhook_body)"}`, reply.Body.String())
	}
	assert.Equal(t, http.StatusNotFound, post("remote: {webhooks: {listen: false}}", nil).Code)
	assert.Equal(t, http.StatusBadRequest, post(limited, iotest.ErrReader(io.ErrUnexpectedEOF)).Code)

	panicked := post(limited, strings.NewReader("1234"))
	assert.Equal(t, http.StatusInternalServerError, panicked.Code)
	assert.NotContains(t, panicked.Body.String(), "private detail")
}

func TestWithoutATokenOnlyThisMachineReads(t *testing.T) {
	t.Parallel()
	const admin = "the-boss-of-it-all"
	local := newBareServer(t, "remote: {websockets: true}\nadmin_token: "+admin).Handler()
	for host, want := range map[string]int{
		"localhost:4000": 200, "LOCALHOST.": 200, "shop.localhost": 200, "127.0.0.1": 200, "[::1]:4000": 200,
		"udl.example.com": 403, "localhost.example.com": 403, "127.0.0.1.example.com:4000": 403,
	} {
		assert.Equal(t, want, record(local, http.MethodGet, "http://"+host+"/read", nil).Code, host)
	}
	for _, path := range []string{"/graphql", "/_sync", "/ws"} {
		assert.Equal(t, 403, record(local, http.MethodGet, "http://udl.example.com"+path, nil, "Upgrade", "websocket").Code, path)
	}
	assert.Equal(t, 403, record(local, http.MethodGet, "/read", nil, "X-Forwarded-Host", "udl.example.com").Code)
	assert.Equal(t, 403, record(local, http.MethodGet, "/read", nil, "X-Forwarded-For", "192.0.2.1, 127.0.0.1").Code)
	assert.Equal(t, 403, record(local, http.MethodGet, "/read", nil, "X-Real-IP", "192.0.2.1").Code)
	assert.Equal(t, 200, record(local, http.MethodGet, "/read", nil, "X-Forwarded-For", "::1", "X-Forwarded-Host", "localhost:3000").Code)
	for forwarded, want := range map[string]int{
		"proto=https;For=192.0.2.1": 403, `for=127.0.0.1;host="udl.example.com"`: 403, `for="[::1]:5000";host=localhost;proto=http`: 200,
	} {
		assert.Equal(t, want, record(local, http.MethodGet, "/read", nil, "Forwarded", forwarded).Code, forwarded)
	}

	const outside = "http://udl.example.com"
	assert.Equal(t, 200, record(local, http.MethodGet, outside+"/health", nil).Code)
	assert.Equal(t, 200, record(local, http.MethodGet, outside+"/read", nil, "Authorization", "Bearer "+admin).Code)
	assert.Equal(t, 200, record(newBareServer(t, "public: true").Handler(), http.MethodGet, outside+"/read", nil).Code)
}
