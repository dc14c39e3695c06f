package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/udl-go/udl/internal/app"
	"github.com/udl-go/udl/internal/source"
)

type checkCommand struct{}

func (checkCommand) Run(ctx context.Context, s *session) error {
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
	if failures > 0 {
		return errors.New("the lines marked FAIL need attention")
	}
	return nil
}
