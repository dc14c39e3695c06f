package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/udl-go/udl/internal/app"
	"github.com/udl-go/udl/internal/source"
)

type checkCommand struct {
	Compare bool `help:"Also compare a sample of the mirror with each shop's own answers, and print every difference."`
	Sample  int  `default:"50" help:"How many products --compare takes from each shop and store view."`
}

func (c checkCommand) Run(ctx context.Context, s *session) error {
	if c.Sample < 1 {
		return errors.New("--sample must be at least 1")
	}
	cfg, err := s.config()
	if err != nil {
		return err
	}
	failures := 0
	report := func(finding source.Finding) {
		verdict, detail := "ok", finding.Detail
		switch {
		case finding.Err != nil && finding.Optional:
			verdict, detail = "warn", finding.Err.Error()
		case finding.Err != nil:
			verdict, detail = "FAIL", finding.Err.Error()
			failures++
		}
		if detail != "" {
			detail = ": " + detail
		}
		fmt.Fprintf(s.stdout, "%-4s  %s%s\n", verdict, finding.Subject, detail)
	}
	report(source.Finding{Subject: "config", Detail: s.configPath})
	app.Check(ctx, cfg, s.quietLog(cfg), report)
	if c.Compare {
		if err := app.Compare(ctx, cfg, s.quietLog(cfg), c.Sample, report); err != nil {
			return err
		}
	}
	if failures > 0 {
		return errors.New("the lines marked FAIL need attention")
	}
	return nil
}
