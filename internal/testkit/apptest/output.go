package apptest

import (
	"strings"
	"sync"
	"testing"
)

// Output collects what a server or command writes, and shows its end if the test fails.
type Output struct {
	mu   sync.Mutex
	text strings.Builder
}

func newOutput(t testing.TB, name string) *Output {
	const shown = 6000
	output := &Output{}
	t.Cleanup(func() {
		if text := output.String(); t.Failed() && text != "" {
			t.Logf("%s wrote:\n%s", name, text[max(len(text)-shown, 0):])
		}
	})
	return output
}

func (o *Output) Write(text []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.text.Write(text)
}

func (o *Output) String() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.text.String()
}
