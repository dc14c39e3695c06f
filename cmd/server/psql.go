package main

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"github.com/udl-go/udl/internal/app"
	"github.com/udl-go/udl/internal/localpg"
)

type psqlCommand struct {
	Args []string `arg:"" optional:"" help:"Passed to psql, such as -c 'TABLE sync_status'."`
}

// separatePsqlArgs puts psql's own flags behind a "--", so that only --config and --help are read as ours.
func separatePsqlArgs(args []string) []string {
	var ours, theirs []string
	inPsql := false
	for i := 0; i < len(args); i++ {
		switch arg := args[i]; {
		case arg == "--config" && i+1 < len(args):
			ours = append(ours, arg, args[i+1])
			i++
		case strings.HasPrefix(arg, "--config="), arg == "--help":
			ours = append(ours, arg)
		case inPsql && arg == "--":
			theirs, i = append(theirs, args[i+1:]...), len(args)
		case inPsql:
			theirs = append(theirs, arg)
		case arg == "psql":
			ours, inPsql = append(ours, arg), true
		default:
			return args
		}
	}
	if len(theirs) == 0 {
		return ours
	}
	return slices.Concat(ours, []string{"--"}, theirs)
}

func (c psqlCommand) Run(ctx context.Context, s *session) error {
	program, err := localpg.FindClient(ctx, "psql")
	if err != nil {
		return err
	}
	return s.withDatabase(ctx, func(database *app.Database) error {
		target, env := psqlTarget(database.URL.Reveal())
		// Ctrl-C belongs to psql, which cancels a query with it.
		signal.Reset(os.Interrupt)
		interrupts := make(chan os.Signal, 1)
		signal.Notify(interrupts, os.Interrupt)
		defer signal.Stop(interrupts)

		cmd := exec.CommandContext(ctx, program, append([]string{"--dbname", target}, c.Args...)...)
		cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
		cmd.Env = append(os.Environ(), env...)
		cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, s.stdout, os.Stderr
		err := cmd.Run()
		if exit, ok := errors.AsType[*exec.ExitError](err); ok {
			return exitStatusError(max(exit.ExitCode(), exitFailure))
		}
		if err != nil {
			return fmt.Errorf("run psql: %w", err)
		}
		return nil
	})
}

// psqlTarget moves a URL's password to the environment, out of sight of ps, and drops the options that only our driver knows.
func psqlTarget(databaseURL string) (target string, env []string) {
	address, err := url.Parse(databaseURL)
	if err != nil || address.Scheme == "" {
		return databaseURL, nil
	}
	if password, ok := address.User.Password(); ok {
		address.User, env = url.User(address.User.Username()), []string{"PGPASSWORD=" + password}
	}
	options := address.Query()
	for name := range options {
		switch {
		case name == "password":
			env = append(env, "PGPASSWORD="+options.Get(name))
		case name == "search_path":
			env = append(env, "PGOPTIONS=-c search_path="+options.Get(name))
		case name != "default_query_exec_mode" && !strings.HasPrefix(name, "pool_") && !strings.HasSuffix(name, "_cache_capacity"):
			continue
		}
		options.Del(name)
	}
	// libpq does not read + as a space.
	address.RawQuery = strings.ReplaceAll(options.Encode(), "+", "%20")
	return address.String(), env
}
