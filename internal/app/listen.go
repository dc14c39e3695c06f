package app

import (
	"context"
	"errors"
	"fmt"
	"net"

	"github.com/udl-go/udl/internal/config"
)

// Listeners are the server's open ports. Opening them first finds a taken port before any slow work.
type Listeners struct {
	public net.Listener
	// admin is nil without admin_listen.
	admin net.Listener
}

// Listen opens `listen`, and `admin_listen` if it is set.
func Listen(ctx context.Context, cfg *config.Config) (*Listeners, error) {
	var listen net.ListenConfig
	public, err := listen.Listen(ctx, "tcp", cfg.Listen)
	if err != nil {
		return nil, fmt.Errorf("%w; choose another address with --listen", err)
	}
	listeners := &Listeners{public: public}
	if cfg.AdminListen != "" {
		if listeners.admin, err = listen.Listen(ctx, "tcp", cfg.AdminListen); err != nil {
			return nil, errors.Join(fmt.Errorf("%w; choose another admin_listen", err), public.Close())
		}
	}
	return listeners, nil
}

// URL is where this machine reaches the server.
func (l *Listeners) URL() string { return localURL(l.public) }

// AdminURL is where this machine reaches the admin routes.
func (l *Listeners) AdminURL() string {
	if l.admin == nil {
		return l.URL()
	}
	return localURL(l.admin)
}

// Close frees the ports, which Serve has already done if it ran.
func (l *Listeners) Close() {
	for _, listener := range []net.Listener{l.public, l.admin} {
		if listener != nil {
			_ = listener.Close()
		}
	}
}

func localURL(listener net.Listener) string {
	if address, ok := listener.Addr().(*net.TCPAddr); ok && address.IP.IsUnspecified() {
		return fmt.Sprintf("http://127.0.0.1:%d", address.Port)
	}
	return "http://" + listener.Addr().String()
}
