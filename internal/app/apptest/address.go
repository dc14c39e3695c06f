package apptest

import (
	"fmt"
	"math/rand/v2"
	"net"
	"testing"

	"github.com/stretchr/testify/require"
)

// FreeAddress returns a loopback address for a server that must know it before it starts, or keep it
// across restarts. It lies below the ports that systems hand out, so no connection takes it meanwhile.
func FreeAddress(t testing.TB) string {
	t.Helper()
	const lowest, count = 12000, 20000
	var address string
	Eventually(t, func() error {
		address = fmt.Sprintf("127.0.0.1:%d", lowest+rand.IntN(count))
		listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", address)
		if err == nil {
			require.NoError(t, listener.Close())
		}
		return err
	})
	return address
}
