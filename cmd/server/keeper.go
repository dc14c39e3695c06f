package main

import (
	"context"

	"github.com/udl-go/udl/internal/localpg"
)

// keeperCommand is how the private Postgres starts its keeper.
type keeperCommand struct{}

func (keeperCommand) Run(ctx context.Context) error { return localpg.Keep(ctx) }
