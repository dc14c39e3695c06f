package pgtest

import (
	"context"
	"log"
	"os"
	"slices"
	"testing"

	"go.uber.org/goleak"

	"github.com/udl-go/udl/internal/localpg"
)

// Main is the TestMain of every package whose tests use Postgres. It lets the test binary be the private Postgres's
// keeper, and fails the package if a goroutine outlives its tests.
func Main(m *testing.M) {
	if slices.Equal(os.Args[1:], []string{localpg.KeeperCommand}) {
		if err := localpg.Keep(context.Background()); err != nil {
			log.Fatal(err)
		}
		return
	}
	goleak.VerifyTestMain(m,
		// An HTTP client keeps idle connections for later, and no test owns them.
		goleak.IgnoreAnyFunction("net/http.(*persistConn).readLoop"),
		goleak.IgnoreAnyFunction("net/http.(*persistConn).writeLoop"))
}
