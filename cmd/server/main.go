// Command server is udl, the Universal Data Layer.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/alecthomas/kong"
	"golang.org/x/term"

	"github.com/udl-go/udl/internal/progress"
)

// cli lists the commands. Each has a file, and a Run method that takes a context and a *session.
type cli struct {
	Config      string           `help:"The configuration file." default:"udl.yaml" env:"UDL_CONFIG" placeholder:"FILE"`
	ShowVersion kong.VersionFlag `name:"version" hidden:""`

	Demo    demoCommand    `cmd:"" help:"Serve a simulated shop, with no configuration or account."`
	Init    initCommand    `cmd:"" help:"Write a commented udl.yaml, and a .env with generated tokens."`
	Check   checkCommand   `cmd:"" help:"Test the configuration, the database, and each source's credentials and scopes."`
	Serve   serveCommand   `cmd:"" help:"Migrate, sync and serve."`
	Sync    syncCommand    `cmd:"" help:"Sync once and exit, with or without a running server."`
	Import  importCommand  `cmd:"" help:"Import a JSON or JSON Lines file into the catalogue."`
	Status  statusCommand  `cmd:"" help:"Show each source's state."`
	History historyCommand `cmd:"" help:"Show a product's changes."`
	Forget  forgetCommand  `cmd:"" help:"Remove a source's data."`
	Backup  backupCommand  `cmd:"" help:"Write all the data to a file, also while a server runs."`
	Restore restoreCommand `cmd:"" help:"Load a backup into the database."`
	Psql    psqlCommand    `cmd:"" help:"Open the database in psql."`
	Migrate migrateCommand `cmd:"" help:"Bring the database's schema up to date."`
	Schema  schemaCommand  `cmd:"" help:"Print the GraphQL schema."`
	Codegen codegenCommand `cmd:"" help:"Write TypeScript types for the schema and the stored content."`
	Version versionCommand `cmd:"" help:"Print the version."`

	PostgresKeeper keeperCommand `cmd:"" hidden:""`
}

const (
	exitFailure = 1
	exitUsage   = 2
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// A second signal ends the process at once.
	context.AfterFunc(ctx, stop)
	os.Exit(run(ctx, os.Args[1:], os.Stdout, os.Stderr))
}

func run(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	if len(args) == 0 || args[0] == "help" {
		args = append(args[min(len(args), 1):], "--help")
	}
	var commands cli
	answered := false
	parser := kong.Must(&commands,
		kong.Name("udl"),
		kong.Description("Keeps a fresh copy of a shop's catalogue in Postgres, and serves it by GraphQL, SQL and a change feed."),
		kong.Vars{"version": versionLine()},
		kong.ConfigureHelp(kong.HelpOptions{Compact: true}),
		kong.Writers(stdout, stderr),
		kong.Exit(func(int) { answered = true }),
		kong.BindTo(ctx, (*context.Context)(nil)),
	)
	chosen, err := parser.Parse(separatePsqlArgs(args))
	if answered {
		return 0
	}
	if err != nil {
		fmt.Fprintf(stderr, "udl: %s; see udl --help\n", err)
		return exitUsage
	}
	s := &session{configPath: commands.Config, stdout: stdout, stderr: progress.New(stderr)}
	if term.IsTerminal(int(os.Stdin.Fd())) {
		s.keyboard = os.Stdin
	}
	return exitCode(chosen.Run(s), stderr)
}

// exitStatusError is the failure of a program that has already explained itself.
type exitStatusError int

func (e exitStatusError) Error() string { return fmt.Sprintf("exit status %d", int(e)) }

func exitCode(err error, stderr io.Writer) int {
	if err == nil {
		return 0
	}
	if status, ok := errors.AsType[exitStatusError](err); ok {
		return int(status)
	}
	fmt.Fprintln(stderr, "udl:", err)
	return exitFailure
}
