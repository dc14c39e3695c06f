package main

import (
	"fmt"

	"github.com/udl-go/udl/internal/graph"
)

type schemaCommand struct{}

func (schemaCommand) Run(s *session) error {
	sdl, err := graph.SDL()
	if err != nil {
		return err
	}
	_, err = fmt.Fprint(s.stdout, sdl)
	return err
}
