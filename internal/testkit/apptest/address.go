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
	return freeAddress(t, 12000, 20000)
}

// QuietAddress is FreeAddress for a server that is often down. Its ports are apart, so no ordinary test takes one meanwhile.
func QuietAddress(t testing.TB) string {
	t.Helper()
	return freeAddress(t, 10000, 2000)
}

func freeAddress(t testing.TB, lowest, count int) string {
	t.Helper()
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
