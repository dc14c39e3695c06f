package app

import (
	"io"
	"log/slog"

	"github.com/udl-go/udl/internal/config"
)

// NewLogger returns the logger that the `log` settings describe.
func NewLogger(settings config.Log, out io.Writer) *slog.Logger {
	levels := map[string]slog.Level{"debug": slog.LevelDebug, "warn": slog.LevelWarn, "error": slog.LevelError}
	options := &slog.HandlerOptions{Level: levels[settings.Level]}
	if settings.Format == "json" {
		return slog.New(slog.NewJSONHandler(out, options))
	}
	return slog.New(slog.NewTextHandler(out, options))
}
