package main

import (
	"context"
	"fmt"

	"github.com/udl-go/udl/internal/app"
)

type forgetCommand struct {
	Source string `arg:"" help:"The source's name, as udl status shows it."`
	Yes    bool   `help:"Do not ask first." short:"y"`
}

func (c forgetCommand) Run(ctx context.Context, s *session) error {
	cfg, err := s.config()
	if err != nil {
		return err
	}
	if !c.Yes {
		const question = "Delete the data and the history of %s? What was imported or pushed exists nowhere else."
		if err := s.confirm(ctx, fmt.Sprintf(question, c.Source)); err != nil {
			return err
		}
	}
	if err := app.Forget(ctx, cfg, s.quietLog(cfg), c.Source); err != nil {
		return err
	}
	fmt.Fprintf(s.stdout, "Removed the data of %s.\n", c.Source)
	if _, configured := cfg.Sources.Find(c.Source); configured {
		fmt.Fprintf(s.stdout, "It is still in %s, so it starts afresh when a server next starts.\n", s.configPath)
	}
	return nil
}
