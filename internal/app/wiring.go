package app

import "context"

// parts holds what one step of the wiring builds for a later one.
type parts struct{}

// wiring lists the steps that build a server, in order. Each lives in a file named wire_*.go.
func (a *App) wiring() []func(context.Context) error {
	return []func(context.Context) error{
		a.wireReadiness,
	}
}
