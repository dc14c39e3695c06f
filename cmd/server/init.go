package main

import (
	"fmt"

	"github.com/udl-go/udl/internal/config"
)

type initCommand struct{}

func (initCommand) Run(s *session) error {
	envPath, err := config.WriteStarter(s.configPath)
	if err != nil {
		return err
	}
	fmt.Fprintf(s.stdout, `Wrote %[1]s, and tokens to %[2]s. The .gitignore and .dockerignore beside them leave out the tokens and the database.

Next:
  1. Uncomment a source in %[1]s, and put its credentials in %[2]s.
  2. udl check
  3. udl serve
`, s.configPath, envPath)
	return nil
}
