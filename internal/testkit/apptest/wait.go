package apptest

import (
	"encoding/json"
	"fmt"
	"net/http"
	"reflect"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// Patience bounds every wait. It is generous because test machines are often overloaded.
const Patience = 2 * time.Minute

// Eventually calls check, on the test's goroutine, until it returns nil. It fails the test with the last error.
func Eventually(t testing.TB, check func() error) {
	t.Helper()
	const longestPause = 200 * time.Millisecond
	deadline := time.Now().Add(Patience)
	for pause := 5 * time.Millisecond; ; pause = min(2*pause, longestPause) {
		err := check()
		if err == nil {
			return
		}
		if time.Now().After(deadline) {
			require.NoError(t, err, "still so after %s", Patience)
		}
		time.Sleep(pause)
	}
}

// WaitStatus waits until a GET of path gives the status.
func (c *Client) WaitStatus(path string, status int) Reply {
	c.t.Helper()
	var reply Reply
	Eventually(c.t, func() (err error) {
		reply, err = c.Try(http.MethodGet, c.URL+path, "", Bearer(c.ReadToken)...)
		if err == nil && reply.Status != status {
			err = fmt.Errorf("%s gives %d %s", path, reply.Status, reply.Body)
		}
		return err
	})
	return reply
}

// WaitReady waits until every source has finished its first sync.
func (c *Client) WaitReady() {
	c.t.Helper()
	c.WaitStatus("/ready", http.StatusOK)
}

// WaitQuery waits until the query's data equals the JSON in want.
func (c *Client) WaitQuery(query, want string) {
	c.t.Helper()
	var wanted any
	require.NoError(c.t, json.Unmarshal([]byte(want), &wanted))
	Eventually(c.t, func() error {
		result, err := c.TryGraphQL(query, nil)
		if err != nil {
			return err
		}
		var got any
		if len(result.Errors) > 0 || json.Unmarshal(result.Data, &got) != nil || !reflect.DeepEqual(got, wanted) {
			return fmt.Errorf("want %s, got %s with errors %v", want, result.Data, result.Errors)
		}
		return nil
	})
}

// WaitSQL waits until a query of one boolean gives true.
func (s *Server) WaitSQL(query string, args ...any) {
	s.t.Helper()
	Eventually(s.t, func() error {
		var holds bool
		if err := s.DB.QueryRow(s.t.Context(), query, args...).Scan(&holds); err != nil || holds {
			return err
		}
		return fmt.Errorf("false: %s", query)
	})
}
